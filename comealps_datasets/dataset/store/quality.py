"""The measured figures that a card may show: those of its own pair, settings and models."""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from comealps_datasets.dataset.schema.manifest import ConfigInfo

QUALITY = Path(str(files("comealps_cards") / "quality.json"))
_ARITHMETIC = ("backend", "precision")  # it moves a figure by a few tenths


def models_of(tools: Any) -> Any:
    """A pipeline's fingerprints, less what tells one machine from another."""
    if not isinstance(tools, dict):
        return tools
    return {key: models_of(value) for key, value in tools.items() if key not in _ARITHMETIC}


@cache
def _entries(file: Path) -> list[dict[str, Any]]:
    return list(json.loads(file.read_bytes()))


def figures_for(info: ConfigInfo) -> dict[str, float] | str:
    """By measure; or else why there are none."""
    entries = _entries(QUALITY) if info.source_lang == "en" else []
    for key, value, reason in (
        ("target_lang", info.target_lang, "there is no measurement for the language pair"),
        ("settings", info.settings, "the settings differ from the measured ones"),
        ("models", models_of(info.tools), "the models differ from the measured ones"),
    ):
        if not (entries := [entry for entry in entries if entry[key] == value]):
            return reason
    return dict(entries[0]["figures"])
