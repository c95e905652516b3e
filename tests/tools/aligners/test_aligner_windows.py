from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.records.document import Link
from comealps_datasets.tools.aligners.windows import windows

words = st.lists(st.text("a", max_size=12), max_size=60)


@given(words, words, st.integers(4, 60))
def test_windows_fit_and_each_source_word_is_decided_once(source, target, limit):
    cut = windows((source, target), len, limit)
    assert all(0 < len("".join(side)) <= limit for window in cut for side in (window.source, window.target))
    decided = [link.source for w in cut for link in w.place(Link(i, 0) for i in range(len(w.source)))]
    assert decided == [index for index, word in enumerate(source) if word and any(target)]


def test_a_pair_that_fits_is_left_whole():
    [window] = windows((["Ida", "left"], ["Ida", "part"]), lambda _: 1, 4)
    assert (window.source, window.target) == (("Ida", "left"), ("Ida", "part"))


def test_words_that_have_moved_a_little_still_meet():
    source = [str(number) for number in range(1000)]
    target = ["extra"] * 20 + source
    links = [
        link
        for window in windows((source, target), lambda _: 1, 100)
        for link in window.place(
            Link(i, window.target.index(word))
            for i, word in enumerate(window.source)
            if word in window.target
        )
    ]
    assert links == [Link(number, number + 20) for number in range(1000)]
