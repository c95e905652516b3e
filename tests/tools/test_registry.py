"""Tools that another package adds by entry point."""

import sys

import pytest

from comealps_datasets import InputError, Settings, align, annotate_files
from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.pipeline.annotation import Pipeline

PLUGIN = """
from comealps_datasets.protocols import Alignment, Link

calls, made = [], []

class Diagonal:
    def __init__(self, argument):
        pass

    def fingerprint(self):
        return {}

    def align(self, pairs):
        calls.append(pairs)
        return [Alignment(tuple(Link(i, i) for i in range(min(map(len, pair))))) for pair in pairs]

class Concurrent(Diagonal):
    concurrent = True

class Serial(Diagonal):
    concurrent = False

class Absent(Diagonal):
    @staticmethod
    def missing():
        return "pip install absent"

class Learning(Diagonal):
    def __init__(self, argument, *, device, precision):
        self.arguments, self.corpus = (argument, device, precision), []
        made.append(self)

    def fit(self, pairs):
        self.corpus = [tuple(map(list, pair)) for pair in pairs]

    def fingerprint(self):
        return {"pairs": str(len(self.corpus))}

    def align(self, pairs):
        assert self.corpus
        return super().align(pairs)
"""
PAIRS = [(["Ida", "left"], ["Ida", "ging"]), (["She", "ran"], ["Sie", "lief"])]


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    record = tmp_path / "plugin-1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: plugin\nVersion: 1\n")
    names = "Diagonal", "Concurrent", "Serial", "Absent", "Learning"
    points = "".join(f"{name.lower()} = some_aligners:{name}\n" for name in names)
    (record / "entry_points.txt").write_text(f"[comealps.aligners]\n{points}")
    (tmp_path / "some_aligners.py").write_text(PLUGIN)
    monkeypatch.syspath_prepend(tmp_path)
    yield __import__("some_aligners")
    del sys.modules["some_aligners"]


@pytest.mark.parametrize(("name", "stays"), [("diagonal", True), ("serial", True), ("concurrent", False)])
def test_only_a_tool_that_says_so_goes_to_the_workers(plugin, name, stays):
    found = align(PAIRS * 100, method=name, cache=False, workers=2, device="cpu")
    assert [len(each.links) for each in found] == [2] * 200
    assert bool(plugin.calls) == stays


def test_the_list_shows_what_is_missing(plugin, cli):
    lines = [" ".join(line.split()) for line in cli("list").splitlines()]
    assert {"absent not installed: pip install absent", "diagonal installed"} <= set(lines)


def test_a_learner_gets_its_arguments_and_then_all_the_pairs(plugin):
    assert len(list(align(iter(PAIRS), method="learning:x", device="cpu", precision="fp32"))) == 2
    (learner,) = plugin.made
    assert (learner.arguments, learner.corpus) == (("x", "cpu", "fp32"), PAIRS)


@pytest.mark.model
def test_a_shard_fits_on_the_whole_corpus_and_a_build_records_the_unfitted_fingerprint(plugin, tmp_path):
    (tmp_path / "en").write_text("Ida left\n\nShe ran\n")
    (tmp_path / "de").write_text("Ida ging\n\nSie lief\n")
    (tmp_path / "chains.json").write_text('{"doc-1": {}, "doc-2": {}}')
    settings = Settings(
        coreference=f"file:{tmp_path}/chains.json", alignment_method="learning", projection="paper"
    )
    files = tmp_path / "en", tmp_path / "de"
    annotate_files(*files, target_lang="de", output=tmp_path / "shard", settings=settings, shard=(1, 2))
    annotate_files(*files, target_lang="de", output=tmp_path / "whole", settings=settings)
    assert [learner.corpus for learner in plugin.made] == [PAIRS, PAIRS]
    recorded = StoredDataset(tmp_path / "whole").split("custom-en-de", "test").info.tools
    assert recorded["aligners"] == {"learning": {"pairs": "0"}}


def test_a_tool_that_is_named_twice_is_refused():
    with pytest.raises(InputError, match="'Embedding' is named twice"):
        Pipeline(Settings(alignment_method=["embedding", "Embedding"]), "en", "de")
