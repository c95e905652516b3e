from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.records.document import Alignment, Link
from comealps_datasets.tools.aligners.windows import CutPair

words = st.lists(st.text("a", max_size=12), max_size=60)


@given(words, words, st.integers(4, 60))
def test_windows_fit_and_each_source_word_is_decided_once(source, target, limit):
    cut = CutPair((source, target), len, limit)
    assert all(0 < len("".join(side)) <= limit for part in cut.parts for side in part)
    everything = (Alignment(tuple(Link(i, 0) for i in range(len(left)))) for left, _ in cut.parts)
    decided = [link.source for link in cut.join(everything).links]
    assert decided == [index for index, word in enumerate(source) if word and any(target)]


def test_a_pair_that_fits_is_left_whole():
    cut = CutPair((["Ida", "left"], ["Ida", "part"]), lambda _: 1, 4)
    assert cut.parts == [(("Ida", "left"), ("Ida", "part"))]


def test_words_that_have_moved_a_little_still_meet():
    source = [str(number) for number in range(1000)]
    target = ["extra"] * 20 + source
    cut = CutPair((source, target), lambda _: 1, 100)
    found = (
        Alignment(tuple(Link(i, right.index(word)) for i, word in enumerate(left) if word in right))
        for left, right in cut.parts
    )
    assert cut.join(found).links == tuple(Link(number, number + 20) for number in range(1000))
