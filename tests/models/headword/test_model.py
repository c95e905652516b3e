import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file

from comealps_datasets import ModelError, resolve, score
from comealps_datasets.corpus.treebanks import read_treebank
from comealps_datasets.models.encoders.subwords import Subwords
from comealps_datasets.models.files import ModelFiles
from comealps_datasets.models.headword.catalogue import SHIPPED, find_model
from comealps_datasets.models.headword.decoding import Chains
from comealps_datasets.models.headword.windows import cut
from comealps_datasets.tools.headword import HeadwordTool


def chains_in(path):
    (document,) = read_treebank(path)
    return [[" ".join(document.nodes[n].form for n in m.nodes) for m in e] for e in document.entities]


@pytest.fixture(scope="module")
def subwords():
    return Subwords(ModelFiles("FacebookAI/roberta-base"))


@given(st.lists(st.lists(st.sampled_from(["a", "unputdownable", "", "𠮷" * 30]), max_size=90), max_size=6))
def test_windows_answer_for_each_word_once_and_fit(subwords, sentences):
    words, windows = cut(sentences, subwords, 64, 16)
    assert [word for window in windows for word in window.words] == list(range(len(words)))
    assert len(words) == sum(map(len, sentences))
    assert all(len(window.ids) <= 64 + 2 for window in windows)


def test_a_pronoun_between_two_names_joins_one_and_they_stay_apart():
    chains = Chains()
    chains.add([], [], 1.0)  # Tom
    chains.add([0], [0.1], 0.9)  # Raj
    chains.add([0, 1], [0.45, 0.5], 0.05)  # he
    assert chains.chain_of == [0, 1, 1]


def test_they_cannot_join_the_chain_of_he():
    chains = Chains()
    chains.add([], [], 1.0)  # the neighbour
    chains.add([0], [0.9], 0.1, "he")
    chains.add([0, 1], [0.0, 0.0], 1.0)  # his sons
    chains.add([0, 1, 2], [0.5, 0.3, 0.15], 0.05, "they")
    assert chains.chain_of == [0, 0, 2, 2]
    assert chains.confidence[3] == pytest.approx(0.75)


def test_a_chain_runs_through_a_document_of_several_subdocuments(monkeypatch):
    monkeypatch.setattr("comealps_datasets.models.headword.model.SUBDOCUMENT_WINDOWS", 1)
    filler = [f"Rain fell on day {day} and roads flooded .".split() for day in range(90)]
    sentences = [["Ida", "Lindqvist", "left", "."], *filler, ["Ida", "Lindqvist", "returned", "."]]
    found = (
        HeadwordTool("headword-en", None, "en", "auto", "auto").model().predict(sentences, "ontonotes").chains
    )
    assert [0, 4 + 90 * 9] in [[mention.start for mention in chain] for chain in found]
    assert max(Counter((m.start, m.end) for chain in found for m in chain).values()) == 1


@pytest.mark.parametrize(
    ("text", "chain"),
    [
        ("The teacher came late.\nShe was tired.\n", ["The teacher", "She"]),
        ("Der Lehrer kam zu spät, und er war müde.\n", ["Der Lehrer", "er"]),
        ("Le facteur est en retard et il est fatigué.\n", ["Le facteur", "il"]),
    ],
)
def test_plain_text_is_resolved_in_its_language(cli, text, chain):
    Path("story.txt").write_text(text, encoding="utf-8")
    cli("resolve", "story.txt", "--output", "story.conllu")
    assert chain in chains_in("story.conllu")


def test_conllu_keeps_its_tokens_and_no_gold_column_is_read(data_dir, tmp_path):
    key = min((data_dir / "coreference/ontogum/dev").iterdir(), key=lambda path: path.stat().st_size)
    rows = [line.split("\t") for line in key.read_text("utf-8").splitlines()]
    bare = ["\t".join(row[:2] + ["_"] * 8) if len(row) == 10 else row[0] for row in rows]
    (tmp_path / "bare.conllu").write_text("\n".join(bare) + "\n", encoding="utf-8")
    for name, path in (("full.out", key), ("bare.out", tmp_path / "bare.conllu")):
        (tmp_path / name).write_text(resolve(path), encoding="utf-8")
    assert chains_in(tmp_path / "full.out") == chains_in(tmp_path / "bare.out")
    assert score(key, tmp_path / "full.out").conll > 0.4


def test_an_unknown_scheme_lists_the_models(cli):
    Path("story.txt").write_text("Ida left.")
    assert "ontonotes, gum, litbank" in cli("resolve", "story.txt", "--scheme", "muc", fails=True)


@pytest.fixture
def copy(tmp_path):
    (tmp_path / "story.txt").write_text("Ida left.")
    return shutil.copytree(find_model("headword-en").name, tmp_path / "model")


def test_a_checkpoint_without_its_head_weights_names_them(copy):
    weights = load_file(copy / "model.safetensors")
    save_file({k: v.clone() for k, v in weights.items() if "tagger" not in k}, copy / "model.safetensors")
    with pytest.raises(ModelError, match=r"lacks the weights network\.tagger\.weight"):
        resolve(copy.parent / "story.txt", model=str(copy))


def test_a_damaged_or_newer_model_is_named(cli, copy):
    (copy / "model.safetensors").write_bytes(b"not weights")
    assert "cannot load the model 'model'" in cli("resolve", "story.txt", "--model", "model", fails=True)
    (copy / "config.json").write_text(json.dumps({"format_version": 2}))
    assert "format version 2" in cli("resolve", "story.txt", "--model", "model", fails=True)


@pytest.mark.parametrize("name", SHIPPED)
def test_shipped_weights_are_small(name):
    assert find_model(name).path("model.safetensors").stat().st_size < 15_000_000
