import pytest

from comealps_datasets.records.document import Side
from comealps_datasets.text.segmentation import segment
from tests.support.annotating import pipeline

pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def resolver():
    return pipeline("de").resolvers["headword"]


def chains(resolver, text):
    found = resolver.resolve(segment(Side("en", (text,))), "d")
    return [[text[mention.start : mention.end] for mention in chain] for chain in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We met the doctor who lives here. She was tired.", [["the doctor", "who", "She"]]),
        ("They sold the old house, which had no roof.", [["the old house", "which"]]),
        ("This is the box in which Ida keeps letters.", [["the box", "which"]]),
        ("Ida wrote a book that nobody read.", [["a book", "that"]]),
        ("Ida told Ben that nobody came.", []),
        ("Nobody asked Ida which train was late.", []),
    ],
)
def test_a_relative_pronoun_joins_its_noun_whose_mention_ends_before_it(resolver, text, expected):
    assert chains(resolver, text) == expected


def test_a_scheme_that_is_named_is_kept_to():
    found = chains(
        pipeline("de", coreference="headword:#ontonotes").resolvers["headword:#ontonotes"],
        "We met the doctor who lives here. She was tired.",
    )
    assert found == [["the doctor who lives here", "She"]]
