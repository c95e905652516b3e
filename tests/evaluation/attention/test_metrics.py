"""Small matrices whose figures are worked out in the comments."""

from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.evaluation.attention.metrics import renormalised, score_link
from comealps_datasets.models.translation.offsets import locate, spell

# N = 4, so weights of at most 0.25 go. The first row becomes 1, 0.6, 0, 0; the second 0, 0, 1, 0.
WEIGHTS = np.array([[0.5, 0.3, 0.1, 0.1], [0.25, 0.1, 0.4, 0.25]])


def test_small_weights_go_and_the_largest_becomes_one():
    assert renormalised(WEIGHTS).tolist() == [[1, 0.6, 0, 0], [0, 0, 1, 0]]


def test_a_link_of_one_token_and_its_chance():
    figures, chance = score_link(WEIGHTS, range(1, 2))
    assert astuple(figures) == pytest.approx((0, 100, 0.6, 0.3))
    # The four places have 1, 0.6, 1, 0, and raw 0.5, 0.3, 0.4, 0.25.
    assert astuple(chance) == pytest.approx((50, 75, 2.6 / 4, 1.45 / 4))


def test_a_link_of_two_tokens_takes_their_maximum():
    figures, chance = score_link(WEIGHTS[:1], range(2, 4))
    assert astuple(figures) == pytest.approx((0, 0, 0, 0.1))
    # The three places have 1, 0.6, 0, and raw 0.5, 0.3, 0.1.
    assert astuple(chance) == pytest.approx((100 / 3, 200 / 3, 1.6 / 3, 0.3))


@given(st.integers(1, 200))
def test_uniform_attention_scores_nothing(size):
    uniform = np.full((2, size), 1 / size, dtype=np.float32).astype(np.float64)
    assert score_link(uniform, range(1))[0].non_zero == 0


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8), st.data())
def test_chance_is_the_mean_over_every_place(row, data):
    weights, length = np.array([row]), data.draw(st.integers(1, len(row)))
    places = [score_link(weights, range(n, n + length)) for n in range(len(row) - length + 1)]
    assert np.mean([astuple(figures) for figures, _ in places], 0) == pytest.approx(astuple(places[0][1]))


@pytest.mark.parametrize(
    "tokens",
    [
        ["▁L", "'", "été", "▁lam", "pe", "</s>"],
        ["l", "&apos;", "été", "lam@@", "pe"],
        ["[CLS]", "l", "'", "ete", "lam", "##pe"],
        ["L", "'", "Ã©tÃ©", "Ġlam", "pe"],
        ["▁L", "'", "<unk>", "▁lam", "pe"],
    ],
)
def test_any_toolkits_tokens_are_found_in_the_text(tokens):
    text = "L’été lampe"
    offsets, coverage = locate(tokens, text)
    assert [text[slice(*span)] for span in offsets if span] == ["L", "’", "été", "lam", "pe"]
    assert coverage == 1 and spell(tokens).endswith(" lampe")
