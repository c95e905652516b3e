import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.records.document import Side, Span
from comealps_datasets.steps.ids import Ids

TALK = ["I bought a lamp in Bergen last year.", "Thank you.", "It broke, and I kept it.", "Thank you."]


def ids_of(segments, pattern=r"\b(I|It|it|you|a lamp)\b"):
    ids = Ids("d", Side("en", tuple(segments)))
    return [
        ids.of(Span(index, *found.span()), "m")
        for index, text in enumerate(segments)
        for found in re.finditer(pattern, text)
    ]


def test_the_scheme_is_a_stored_format():
    assert ids_of(TALK)[:3] == ["d:m19fd7481a07e", "d:m3035ce84d3d4", "d:ma479d65d395b"]


@pytest.mark.parametrize(
    "edition",
    [
        ["Ida Berg: " + TALK[0], *TALK[1:]],
        ["(Applause)", "Well then.", *TALK],
        ["I bought a lamp in Bergen, which lies by the sea.", *TALK[1:]],
        [" ".join(TALK).replace(" a lamp in", "  a lamp   in")],
        [*TALK[:2], "It broke and", "I kept it.", TALK[3]],
    ],
    ids=["label", "sentence", "clause", "joined", "comma"],
)
def test_a_place_keeps_its_id_where_the_text_differs_elsewhere(edition):
    found, expected = ids_of(edition), ids_of(TALK)
    if "sea" in edition[0]:  # the first `you` is told from the second by the four words before it
        del found[2], expected[2]
    assert found == expected


def test_a_repeat_never_takes_the_id_of_one_that_is_missing():
    first, second = ids_of(TALK, "you")
    assert first not in ids_of([TALK[0], *TALK[2:]], "you") and first != second
    refrain = ["We go on and on and on."] * 6
    assert ids_of(refrain, "We")[2] not in ids_of(refrain[1:], "We")


TEXTS = st.lists(st.text("ab 𠮷😀.:'", max_size=8), min_size=1, max_size=3)


def all_spans(segments):
    ids = Ids("d", Side("en", tuple(segments)))
    return [
        (ids.of(Span(index, start, end), "m"), text[start:end].split())
        for index, text in enumerate(segments)
        for end in range(len(text) + 1)
        for start in range(end)
        if text[start:end] == text[start:end].strip()
    ]


@given(TEXTS, TEXTS, TEXTS)
def test_every_span_has_its_own_id_and_no_id_names_different_words(shared, one, other):
    spans = all_spans(one + shared)
    words = dict(spans)
    assert len(words) == len(spans)
    assert all(words.get(name, own) == own for name, own in all_spans(shared + other))
