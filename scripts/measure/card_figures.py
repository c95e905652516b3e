"""Stores measured figures for the cards, under the settings and models that they hold for."""

import json
from pathlib import Path

from comealps_datasets.dataset.store.quality import models_of
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.settings import Settings

_FILE = Path(__file__).parents[2] / "cards/quality.json"


def store(target_lang: str, settings: Settings, figures: dict[str, float]) -> None:
    """Figures of earlier models stay, since datasets that they made still get cards."""
    models = models_of(Pipeline(settings, "en", target_lang).fingerprints())
    key = {"target_lang": target_lang, "settings": settings.published(), "models": models}
    entries = json.loads(_FILE.read_bytes())
    entry = next((entry for entry in entries if key.items() <= entry.items()), None)
    if entry is None:
        entries.append(entry := key | {"figures": {}})
    entry["figures"] |= {measure: round(value, 1) for measure, value in figures.items()}
    _FILE.write_text(json.dumps(entries, indent=1) + "\n", encoding="utf-8")
