import textwrap
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.records.document import Document, Side
from comealps_datasets.steps.sentence_pairs import sentences_of, unwrapped, with_sentence_pairs
from comealps_datasets.steps.sentence_search import find_pairs
from comealps_datasets.text.segmentation import segment

VECTORS = np.random.default_rng(0).normal(size=(20_011, 64)).astype(np.float32)


def vectors(sentences):
    """Of a language that is its own translation."""
    return [VECTORS[[zlib.crc32(word.encode()) % len(VECTORS) for word in words]] for words in sentences]


def cut(source, target):
    return [sentences_of(segment(side)) for side in (source, target)]


def texts(sizes):
    """Two sides whose right pairs have these sizes."""
    sides = [], []
    for number, size in enumerate(sizes):
        words = [f"{number}.{n}" for n in range(12)]
        for side, count in zip(sides, size, strict=True):
            side += (words[n::count] for n in range(count))
    return sides


def test_one_sentence_pairs_with_up_to_three_or_with_none():
    sizes = [(1, 1), (1, 3), (1, 0), (2, 1), (0, 1), (3, 1), (1, 2), (1, 1)]
    assert find_pairs(*texts(sizes), vectors) == sizes


def test_two_sentences_that_the_translation_cuts_elsewhere_are_one_pair():
    words = list("abcdefghijklmnopqrstuvwx")
    source, target = ([words[:cut], words[cut:16], words[16:]] for cut in (5, 11))
    assert find_pairs(source, target, vectors) == [(2, 2), (1, 1)]


@pytest.mark.parametrize("gap", [(1, 0), (0, 1)])
def test_a_long_text_finds_its_way_past_a_missing_preface_and_chapter(gap):
    chapter = [(1, 1), (1, 1), (1, 2), (1, 1), (2, 1)] * 30
    sizes = [gap] * 90 + chapter + [gap] * 200 + chapter
    assert find_pairs(*texts(sizes), vectors) == sizes


@given(*[st.lists(st.text("Ab .?”\u200b\t他。", max_size=25).map(str.strip), min_size=1, max_size=5)] * 2)
def test_no_text_is_lost(source, target):
    document = unwrapped(
        Document(doc_id="d", source=Side("en", tuple(source)), target=Side("zh", tuple(target)))
    )
    sides = cut(document.source, document.target)
    sizes = find_pairs(*([sentence.words for sentence in side] for side in sides), vectors)
    paired = with_sentence_pairs(document, *sides, sizes)
    for before, after in ((source, paired.source), (target, paired.target)):
        assert "".join("".join(after.segments).split()) == "".join("".join(before).split())


def test_speakers_and_flags_follow_their_sentences():
    source = Side("en", ("I left. I ran.", "Why?", "No."), speakers=("Ida", "Ben", "Ida"))
    document = Document(
        doc_id="d", source=source, target=Side("zh", ("甲。", "乙。")), segment_flags={1: ("bad_source",)}
    )
    paired = with_sentence_pairs(document, *cut(source, document.target), [(1, 0), (1, 2), (2, 0)])
    assert paired.source.segments == ("I left.", "I ran.", "Why? No.")
    assert paired.target.segments == ("", "甲。乙。", "")
    assert (paired.source.speakers, paired.segment_flags) == (("Ida", "Ida", None), {2: ("bad_source",)})


def test_wrapped_lines_are_joined_but_headings_and_sentences_are_not():
    sentence = "Ida walked down to the harbour, where her brother Ben kept an old boat."
    paragraph = " ".join([sentence] * 4)
    wrapped = Side("en", ("Chapter One", *textwrap.wrap(paragraph, 60), "", "The End"))
    listed = Side("en", ("Chapter One", *[sentence] * 4))
    document = unwrapped(Document(doc_id="d", source=wrapped, target=listed))
    assert list(filter(None, document.source.segments)) == ["Chapter One", paragraph, "The End"]
    assert document.target == listed
