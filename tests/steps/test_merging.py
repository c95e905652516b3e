from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.records.document import Candidate
from comealps_datasets.records.errors import InputError
from comealps_datasets.steps.merging import STRATEGIES, merge


def chain(*spans, tool="", **fields):
    """Mentions from (start, end) pairs; a bare number n stands for the span n to n + 5."""
    pairs = [(span, span + 5) if isinstance(span, int) else span for span in spans]
    return tuple(Candidate(*pair, resolvers=(tool,), **fields) for pair in pairs)


def spans(chains):
    return [[(mention.start, mention.end) for mention in each] for each in chains]


def merged(strategy, *results, alpha=0.5):
    return spans(merge(results, strategy=strategy, alpha=alpha))


def test_paper_extends_a_chain_that_both_tools_found_and_drops_the_others():
    first, second = [chain(0, 10), chain(50, 60)], [chain(0, 10, 20), chain(70, 80)]
    assert merged("paper", first, second) == spans([chain(0, 10, 20)])


def test_paper_keeps_the_longest_of_overlapping_mentions():
    assert merged("paper", [chain((0, 5), (10, 19))], [chain((0, 8), (12, 14))]) == [[(0, 8), (10, 19)]]


def test_paper_aligns_a_chain_only_to_the_one_with_the_highest_overlap():
    first, second = [chain(0, 10, 20)], [chain(0, 30), chain(10, 20, 40)]
    assert merged("paper", first, second, alpha=0.1) == spans([chain(0, 10, 20, 40)])


@pytest.mark.parametrize(("alpha", "kept"), [(0, True), (0.5, True), (0.51, False)])
def test_alpha_is_the_least_share_of_both_chains_mentions_that_overlap(alpha, kept):
    assert bool(merged("paper", [chain(0, 10)], [chain(0, 20)], alpha=alpha)) == kept


def test_two_chains_with_one_partner_do_not_share_its_mentions():
    first, second = [chain(0, 10), chain(20, 30, 40)], [chain((0, 7), 10, 20, 30, 40, 50)]
    assert merged("paper", first, second) == spans([chain((0, 7), 10), chain(20, 30, 40, 50)])


def test_a_third_tool_validates_the_result_of_the_first_two():
    both = [chain(0, 10), chain(20, 30)]
    assert merged("paper", both, both, [chain(20, 30, 40)]) == spans([chain(20, 30, 40)])


def test_a_nested_mention_matches_for_the_paper_but_not_for_overlap():
    owner, owned = [chain((0, 3), (20, 23))], [chain((0, 12), (20, 32))]
    assert merged("paper", owner, owned) == spans(owned)
    assert merged("overlap", owner, owned) == []


def test_overlap_matches_a_short_and_a_long_mention_by_their_head():
    short, long = (Candidate(0, end, head=(4, 7)) for end in (7, 40))
    assert merged("overlap", [(short, *chain(50))], [(long, *chain(50))], alpha=1) == [[(0, 40), (50, 55)]]


def test_a_possessive_does_not_match_the_short_phrase_that_it_begins():
    their, their_job = chain((0, 5), (20, 25), type="pronoun"), chain((0, 9), (20, 29), type="nominal")
    assert merged("overlap", [their], [their_job]) == []


def test_agreement_splits_a_chain_that_the_other_tool_splits():
    first, second = [chain(0, 10, 20, 30, 40)], [chain((0, 7), 10), chain(20, 30, 50)]
    assert merged("agreement", first, second) == spans([chain(0, 10), chain(20, 30)])


def test_agreement_of_three_follows_the_majority():
    results = [chain(0, 10, 40)], [chain(0, 10, 20)], [chain(10, 20, 30)]
    assert merged("agreement", *results) == spans([chain(0, 10, 20)])


def test_agreement_keeps_the_only_projected_mention_of_a_chain():
    assert merged("agreement", [chain(0), chain(10)], [chain(0), chain(20)]) == spans([chain(0)])


def test_union_adds_mentions_and_chains_but_moves_none():
    first, second = [chain(0, 10), chain(20, 30)], [chain((0, 7), 10, 20, 40), chain(50, 60)]
    assert merged("union", first, second) == spans([chain(0, 10, 40), chain(20, 30), chain(50, 60)])


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize(("a", "b", "both"), [(0.6, 0.5, 0.8), (None, 0.9, 0.95), (None, None, None)])
def test_agreement_credits_both_tools_and_raises_confidence(strategy, a, b, both):
    results = [chain(0, 10, tool="a", confidence=a)], [chain(0, 10, tool="b", confidence=b)]
    [[mention, _]] = merge(results, strategy=strategy, alpha=0.5)
    assert (mention.resolvers, mention.confidence) == (("a", "b"), pytest.approx(both))


def test_a_mention_of_one_tool_is_left_as_it_was():
    second = chain(0, 10, 20, tool="b", confidence=0.3)
    assert merge([[chain(0, 10)], [second]], strategy="paper", alpha=0.5)[0][2] == second[2]


def test_bad_settings_are_refused():
    with pytest.raises(InputError, match="did you mean 'paper'"):
        merge([], strategy="papers", alpha=0.5)
    with pytest.raises(InputError, match="fraction between 0 and 1, not 50"):
        merge([], strategy="paper", alpha=50)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_one_long_chain_meets_thousands_of_short_ones(strategy):
    pairs = [chain(start, start + 10) for start in range(0, 40_000, 20)]
    assert merged(strategy, pairs, [chain(*range(0, 40_000, 10))], alpha=0) == spans(pairs)


@st.composite
def mentions(draw):
    start, length = draw(st.integers(0, 25)), draw(st.integers(1, 6))
    head = draw(st.sampled_from([None, (start, start + 1)]))
    return Candidate(start, start + length, head, confidence=draw(st.none() | st.floats(0, 1)))


chains = st.lists(st.lists(mentions(), max_size=5).map(tuple), max_size=4)
results = st.lists(chains, min_size=2, max_size=4)
alphas = st.floats(0, 1)


@pytest.mark.parametrize("strategy", STRATEGIES)
@given(results, alphas)
def test_every_mention_is_some_tools_own_and_in_one_chain(strategy, results, alpha):
    found = [mention for each in merge(results, strategy=strategy, alpha=alpha) for mention in each]
    given_places = {(m.start, m.end, m.head) for result in results for each in result for m in each}
    assert {(m.start, m.end, m.head) for m in found} <= given_places
    assert len({(m.start, m.end) for m in found}) == len(found)
    assert all(m.confidence is None or 0 <= m.confidence <= 1 for m in found)


@given(results, alphas)
def test_no_mentions_overlap_within_a_chain_of_the_paper(results, alpha):
    for each in merged("paper", *results, alpha=alpha):
        assert all(a[1] <= b[0] for a, b in combinations(each, 2))


@given(results, alphas)
def test_union_holds_each_of_the_first_tools_chains(results, alpha):
    union = merged("union", *results, alpha=alpha)
    for each in merged("union", results[0]):
        assert any(set(each) <= set(whole) for whole in union)


@pytest.mark.parametrize("strategy", STRATEGIES)
@given(st.lists(st.integers(0, 3), max_size=12), st.integers(1, 4), alphas)
def test_tools_that_agree_keep_their_result(strategy, labels, tools, alpha):
    result = [chain(*(10 * i for i, x in enumerate(labels) if x == label)) for label in dict.fromkeys(labels)]
    assert merged(strategy, *[result] * tools, alpha=alpha) == spans(result)
