"""The annotations that ship in the package."""

import json
import subprocess
import sys
from itertools import islice

import pytest

from comealps_datasets import Settings, validate
from comealps_datasets.corpus.registry import find_corpus
from comealps_datasets.dataset.card import CARDS
from comealps_datasets.dataset.features import to_row
from comealps_datasets.dataset.reading import StoredDataset
from comealps_datasets.dataset.release import RELEASE
from comealps_datasets.pipeline.annotation import Pipeline

ARITHMETIC = ("backend", "precision")


def models(tools):
    """Fingerprints without what depends on the machine."""
    return {k: models(v) if isinstance(v, dict) else v for k, v in tools.items() if k not in ARITHMETIC}


def test_the_release_is_small_and_made_by_todays_default_settings_and_models():
    assert sum(path.stat().st_size for path in RELEASE.rglob("*")) < 10_000_000
    stored, default = StoredDataset(RELEASE), Settings().published()
    assert json.loads((CARDS / "quality.json").read_text("utf-8"))["settings"] == default
    for config in stored.configs:
        for split in stored.manifest(config).splits.values():
            pipeline = Pipeline(Settings(), split.info.source_lang, split.info.target_lang)
            assert (split.info.settings, split.form) == (default, "packed")
            assert models(split.info.tools) == models(pipeline.fingerprints())


@pytest.mark.parametrize("config", ["ntrex-en-fr", "ntrex-en-de", "ntrex-en-zh"])
def test_rebuilt_documents_match_the_release(data_dir, config):
    corpus = find_corpus(config)
    pipeline = Pipeline(Settings(), corpus.source_lang, corpus.target_lang)
    rebuilt = [to_row(pipeline.annotate(d)) for d in islice(corpus.documents("test", data_dir=data_dir), 4)]
    released = list(islice(StoredDataset(RELEASE).rows(config, "test"), 4))
    assert [row["target_sentences"] for row in rebuilt] == [row["target_sentences"] for row in released]
    # Another CPU rounds otherwise, which moves the few decisions that were close.
    for column, keys in (
        ("source_mentions", ("antecedent_id", "type")),
        ("target_mentions", ("start", "end")),
    ):
        ours, theirs = (
            {(m["mention_id"], *(m[key] for key in keys)) for row in rows for m in row[column]}
            for rows in (rebuilt, released)
        )
        assert 2 * len(ours & theirs) / (len(ours) + len(theirs)) > 0.85


def test_get_needs_no_torch_and_english_is_the_same_in_every_pair(data_dir, tmp_path):
    program = (
        "import sys; from comealps_datasets.cli.main import main; sys.exit(main() or 'torch' in sys.modules)"
    )
    arguments = ["get", "ntrex-en-fr", "ntrex-en-de", "--data-dir", data_dir, "--output", tmp_path]
    subprocess.run([sys.executable, "-c", program, *arguments], check=True)
    validate(tmp_path).raise_problems()
    french, german = (
        [
            m | {"projection": None}
            for row in StoredDataset(tmp_path).rows(config, "test")
            for m in row["source_mentions"]
        ]
        for config in ("ntrex-en-fr", "ntrex-en-de")
    )
    assert french == german and len(french) > 1000
