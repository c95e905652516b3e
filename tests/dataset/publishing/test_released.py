"""The annotations that ship in the package."""

import json
import re
import subprocess
import sys
from pathlib import Path

import datasets

from comealps_datasets import validate
from comealps_datasets.corpus.downloads.registry import known_configs
from comealps_datasets.dataset.publishing.packed import PackedRelease
from comealps_datasets.dataset.publishing.release import RELEASE, released_configs
from comealps_datasets.dataset.store.validation import row_problems
from scripts.release.table import tables

MANUAL = (Path(__file__).parents[3] / "docs/release.md").read_text("utf-8")


def test_the_release_is_small_and_the_manual_has_its_figures():
    assert sum(path.stat().st_size for path in RELEASE.rglob("*")) < 16_000_000
    assert [table for table in tables() if table not in MANUAL] == []


def test_every_split_is_there_and_begins_with_a_valid_row_without_text():
    release = PackedRelease(RELEASE)
    for config in release.configs:
        for split in release.manifest(config).splits:
            assert row_problems(next(release.rows(config, split)), has_text=False) == []


def test_all_of_wmt24pp_has_one_english():
    """Ids follow from the source's file and its text, so the configs that share it join without loss."""
    configs = released_configs("wmt24pp-*")
    assert set(configs) == {name for name in known_configs() if name.startswith("wmt24pp")}
    index = json.loads((RELEASE / "release.json").read_bytes())["configs"]
    assert len({index[config]["test"]["source"] for config in configs}) == 1


def test_get_needs_no_torch_and_the_manual_follows_a_pronoun(data_dir, tmp_path, monkeypatch):
    program = (
        "import sys; from comealps_datasets.cli.main import main; sys.exit(main() or 'torch' in sys.modules)"
    )
    arguments = ["get", "wmt24pp-en-de", "wmt24pp-en-es", "--data-dir", data_dir.resolve()]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "hf")
    subprocess.run([sys.executable, "-c", program, *arguments], check=True)
    validate("comealps").raise_problems()
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], names := {})
    german, spanish = (list(table.mention_id) for table in names["tables"].values())
    assert german == spanish and len(german) > 4000 and Path("it.png").exists()
    assert names["shares"].loc["de", "neuter"] > 0.2 and names["shares"].loc["es", "zero"] > 0.2
