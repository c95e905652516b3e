import json
import shutil
from collections import Counter
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file

from comealps_datasets import ModelError, resolve
from comealps_datasets.models.catalogue import SHIPPED, find_model
from comealps_datasets.models.encoders.subwords import Subwords
from comealps_datasets.models.files import ModelFiles
from comealps_datasets.models.store import ModelStore
from comealps_datasets.models.windows import cut
from comealps_datasets.tools.headword import HeadwordTool


@pytest.fixture(scope="module")
def subwords():
    return Subwords(ModelFiles("FacebookAI/roberta-base"))


@pytest.mark.model
@given(st.lists(st.lists(st.sampled_from(["a", "unputdownable", "", "𠮷" * 30]), max_size=90), max_size=6))
def test_windows_answer_for_each_word_once_and_fit(subwords, sentences):
    words, windows = cut(sentences, subwords, 64, 16)
    assert [word for window in windows for word in window.own] == list(range(len(words)))
    assert len(words) == sum(map(len, sentences))
    assert all(len(window.ids) <= 64 + 2 for window in windows)


@pytest.mark.model
@given(st.lists(st.integers(1, 60), max_size=12))
def test_only_a_single_sentence_overfills_a_window_and_none_is_split(subwords, lengths):
    _, windows = cut([["a"] * length for length in lengths], subwords, 64, 0, fill=24)
    bounds = list(accumulate(lengths, initial=0))
    assert [word for window in windows for word in window.own] == list(range(bounds[-1]))
    for window in windows:
        sentences = bounds.index(window.own.stop) - bounds.index(window.own.start)
        assert len(window.ids) == len(window.own) + 2
        assert sentences == 1 or 0 < len(window.own) <= 24


@pytest.mark.model
def test_a_chain_runs_through_a_document_of_several_subdocuments(monkeypatch):
    monkeypatch.setattr("comealps_datasets.models.headword.model.SUBDOCUMENT_WINDOWS", 1)
    filler = [f"Rain fell on day {day} and roads flooded .".split() for day in range(90)]
    sentences = [["Ida", "Lindqvist", "left", "."], *filler, ["Ida", "Lindqvist", "returned", "."]]
    found = HeadwordTool("headword-en", None, None, ModelStore()).predict(sentences).chains
    assert [0, 4 + 90 * 9] in [[mention.start for mention in chain] for chain in found]
    assert max(Counter((m.start, m.end) for chain in found for m in chain).values()) == 1


@pytest.fixture
def copy(tmp_path):
    (tmp_path / "story.txt").write_text("Ida left.")
    return shutil.copytree(find_model("headword-en").name, tmp_path / "model")


@pytest.mark.model
def test_a_checkpoint_without_its_head_weights_names_them(copy):
    weights = load_file(copy / "model.safetensors")
    save_file({k: v.clone() for k, v in weights.items() if "tagger" not in k}, copy / "model.safetensors")
    with pytest.raises(ModelError, match=r"lacks the weights network\.tagger\.weight"):
        resolve(copy.parent / "story.txt", model=str(copy))


@pytest.mark.model
def test_a_damaged_or_newer_model_is_named(cli, copy):
    (copy / "model.safetensors").write_bytes(b"not weights")
    assert "cannot load the model 'model'" in cli("resolve", "story.txt", "--model", "model", fails=True)
    (copy / "config.json").write_text(json.dumps({"format_version": 5}))
    assert "format version 5" in cli("resolve", "story.txt", "--model", "model", fails=True)


@pytest.mark.parametrize("name", SHIPPED)
def test_shipped_weights_are_small(name):
    assert find_model(name).path("model.safetensors").stat().st_size < 15_000_000


@pytest.mark.model
def test_short_texts_that_are_decoded_together_get_what_each_gets_alone(monkeypatch):
    stories = [
        "Ida bought a lamp .|She loves it .",
        "She left .",
        "Oh",
        "",
        "Ben lost his key .|Ida has it .",
    ]
    texts = [tuple(tuple(part.split()) for part in story.split("|")) for story in stories]
    tool = HeadwordTool("headword-fast", None, None, ModelStore())
    together = tool.run_network(texts)
    monkeypatch.setattr("comealps_datasets.models.headword.model._SHORT_WORDS", 0)
    for ours, alone in zip(together, tool.run_network(texts), strict=True):
        assert ours.tags == alone.tags
        assert [(m.start, m.end, m.head) for m in ours.candidates] == [
            (m.start, m.end, m.head) for m in alone.candidates
        ]
        for choice, expected in zip(ours.distributions, alone.distributions, strict=True):
            assert choice.antecedents == pytest.approx(expected.antecedents, abs=1e-4)
