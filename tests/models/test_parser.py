import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.models.analyser.parser import best_trees
from comealps_datasets.models.config import REACH
from comealps_datasets.models.pointer import IMPOSSIBLE, Pointer, neighbourhood
from comealps_datasets.records.document import Side
from comealps_datasets.text.segmentation import segment
from tests.support.parsed import with_any_parse

SIDE = segment(Side("en", ("a b c d e f",)))


@given(with_any_parse(SIDE), st.integers(0, 5), st.integers(1, 6))
def test_a_spans_head_depends_on_nothing_inside_it(side, start, length):
    words = range(start, min(start + length, 6))
    head = side.parse.head_of(words)
    assert head in words and side.parse.parent(head) not in words


@given(st.lists(st.integers(1, 12), min_size=1, max_size=4), st.integers(0, 2**16))
def test_any_scores_give_trees_that_stay_in_their_sentences(lengths, seed):
    sentence = np.repeat(np.arange(len(lengths)), lengths)
    words, is_end = np.arange(len(sentence)), np.diff(sentence, append=-1) != 0
    around = np.pad(sentence, REACH, constant_values=-1)[words[:, None] + np.arange(2 * REACH + 1)]
    scores = np.where(
        around == sentence[:, None], np.random.default_rng(seed).normal(size=around.shape), IMPOSSIBLE
    )
    parents, tops = words + best_trees(scores, is_end), words
    for _ in words:
        tops = parents[tops]
    assert (sentence[parents] == sentence).all() and (parents[tops] == tops).all()


@given(st.integers(1, 200))
def test_pointing_from_every_word_gives_the_scores_of_naming_them_all(count):
    torch.manual_seed(count)
    pointer, vectors, words = Pointer(8, 4), torch.randn(count, 8), torch.arange(count)
    around, outside = neighbourhood(words, torch.zeros_like(words))
    expected = pointer(vectors, words, around)
    torch.testing.assert_close(pointer.from_every_word(vectors)[~outside], expected[~outside])
