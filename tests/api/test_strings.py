import unicodedata
from textwrap import fill

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets import InputError
from comealps_datasets.api.strings import placed
from comealps_datasets.text.segmentation import segment

PIECES = [
    "Zoe\u0308",
    "é",
    "it",
    ". ",
    "\n",
    "\r\n",
    "\n\n",
    " ",
    "\t",
    "\0",
    "\ufeff",
    "\u2028",
    "👩‍🔬",
    "한",
    "𠮷",
]
PIECES += [unicodedata.normalize("NFD", "한국"), "\u0958", "\u2000"]  # NFC shortens, lengthens and replaces


def segments(text):
    return placed(text, "en", "the text").document.source.segments


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_each_word_is_found_again_in_the_string_as_it_was_given(text):
    found = placed(text, "en", "the text")
    side = segment(found.document.source)
    again = [unicodedata.normalize("NFC", text[slice(*found.offsets(word))]) for word in side.words]
    assert [word.strip("\0\ufeff") for word in again] == [form.strip("\ufeff") for form in side.forms]
    assert sum(map(str.isalpha, "".join(again))) == sum(map(str.isalpha, unicodedata.normalize("NFC", text)))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_line_is_a_segment_unless_its_sentence_goes_on(end):
    lines = ["The lamp", "IDA: I bought a brass", "lamp.", "it shines", "", "and so on"]
    expected = ["The lamp", "IDA: I bought a brass lamp.", "it shines", "and so on"]
    assert [" ".join(text.split()) for text in segments(end.join(lines))] == expected


def test_wrapped_paragraphs_are_segments():
    paragraph = "The painter Ida Maria Berg met Doctor Ben Alan Holm in New York last May. " * 4
    assert segments("\n\n".join([fill(paragraph, 60)] * 2)) == (paragraph.strip(),) * 2


def test_a_long_line_is_cut_between_sentences():
    text = "Dr. Berg bought a lamp. " * 3_000
    found = segments(text)
    assert len(found) > 10 and all(part.endswith("lamp.") for part in found)
    assert " ".join(found) == text.strip()


@pytest.mark.parametrize(
    ("text", "cause"),
    [(None, "NoneType"), (b"Ida", "bytes"), ("a" * 2_000_001, "limit"), ("Ida \ud83d", "surrogate")],
    ids=["None", "bytes", "long", "surrogate"],
)
def test_what_is_no_text_is_refused_by_name(text, cause):
    with pytest.raises(InputError, match=rf"texts\[3\].*{cause}"):
        placed(text, "en", "texts[3]")
