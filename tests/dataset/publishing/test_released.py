"""The annotations that ship in the package."""

import subprocess
import sys

from comealps_datasets import validate
from comealps_datasets.dataset.publishing.release import RELEASE
from comealps_datasets.dataset.store.reading import StoredDataset


def test_the_release_is_small_packed_and_valid():
    assert sum(path.stat().st_size for path in RELEASE.rglob("*")) < 12_000_000
    stored = StoredDataset(RELEASE)
    assert {split.form for name in stored.configs for split in stored.manifest(name).splits.values()} == {
        "packed"
    }
    assert validate(RELEASE).problems == []


def test_get_needs_no_torch_and_english_is_the_same_in_every_pair(data_dir, tmp_path):
    program = (
        "import sys; from comealps_datasets.cli.main import main; sys.exit(main() or 'torch' in sys.modules)"
    )
    arguments = ["get", "ntrex-en-fr", "ntrex-en-de", "--data-dir", data_dir, "--output", tmp_path]
    subprocess.run([sys.executable, "-c", program, *arguments], check=True)
    validate(tmp_path).raise_problems()
    french, german = (
        [
            m | {"projection": None, "reliability": None}  # a rating weighs the translation's agreement too
            for row in StoredDataset(tmp_path).rows(config, "test")
            for m in row["source_mentions"]
        ]
        for config in ("ntrex-en-fr", "ntrex-en-de")
    )
    assert french == german and len(french) > 1000
