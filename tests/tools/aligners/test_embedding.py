import pytest

from comealps_datasets import InputError, align
from comealps_datasets.models.store import ModelStore
from comealps_datasets.tools.aligners.registry import ALIGNERS


@pytest.fixture(scope="module", params=["embedding", "embedding:google-bert/bert-base-multilingual-cased"])
def aligner(request):
    return ALIGNERS.make(request.param, ModelStore())


def links(aligner, source, target):
    return [link[:2] for link in aligner.align([(source, target)])[0].links]


@pytest.mark.model
def test_a_long_segment_goes_through_windows(aligner):
    words = ["very"] * 600 + ["Ida"]
    assert (600, 600) in links(aligner, words, words)


@pytest.mark.model
def test_a_word_without_subwords_shifts_nothing(aligner):
    assert links(aligner, ["Ida", "\u200b", "left"], ["Ida", "part"]) == [(0, 0), (2, 1)]


@pytest.mark.model
def test_an_empty_side_has_no_links(aligner):
    assert links(aligner, ["Ida"], []) == links(aligner, [], []) == []


@pytest.mark.model
def test_each_visible_word_has_a_vector_that_is_near_its_translation(aligner):
    sentences = [["red", "\u200b", "house"], ["maison", "rouge"], ["very"] * 600, ["\u200b"], []]
    english, french, *others = aligner.word_vectors(sentences)
    assert (english @ french.T).argmax(1).tolist() == [1, 0]
    assert [len(vectors) for vectors in others] == [600, 0, 0]


@pytest.mark.model
def test_the_command_writes_a_line_of_links_for_each_line(cli, tmp_path):
    (tmp_path / "pairs").write_text("the red house ||| la maison rouge\n\nIda ||| Ida\n")
    assert cli("align", "pairs") == "0-0 1-2 2-1\n\n0-0\n"
    (tmp_path / "pairs").write_text("a ||| b\nno mark\n")
    assert "pairs, line 2" in cli("align", "pairs", fails=True)


def test_strings_are_not_taken_for_lists_of_letters():
    with pytest.raises(InputError, match="lists of words"):
        list(align([("a house", "une maison")]))
