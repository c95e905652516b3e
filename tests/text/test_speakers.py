import pytest
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.corpus.downloads.registry import find_corpus
from comealps_datasets.languages.record import language_of
from comealps_datasets.records.document import Side
from comealps_datasets.text.quotations import quotations
from comealps_datasets.text.segmentation import segment
from comealps_datasets.text.speakers import turns, with_labelled_speakers

ENGLISH = language_of("en")


def speakers(*lines, given=(), are_final=False):
    side = with_labelled_speakers(Side("en", lines, speakers=given, speakers_are_final=are_final), ENGLISH)
    assert side.segments == lines
    return side.speakers


def test_a_label_holds_until_the_next_in_any_letter_case():
    found = speakers("MARTA: I sold it.", "It was old.", "Joel: Why?", "Marta: I moved.")
    assert found == ("MARTA", "MARTA", "Joel", "MARTA")


@pytest.mark.parametrize(
    "line", ["Update: I was wrong.", "Note: we close at six.", "At 10:30 I left.", "He said: I agree."]
)
def test_a_heading_is_no_speaker(line):
    assert speakers(line, "That is all.") == ()


def test_given_speakers_come_before_labels():
    assert speakers("Ida: I came.", "Ben: I left.", given=("A", "B")) == ("A", "B")


def test_one_speaker_whom_the_user_gave_overrides_the_labels_too():
    assert speakers("Ida: I came.", "Ben: I left.", given=("A", "A"), are_final=True) == ("A", "A")


@pytest.mark.parametrize(
    "names",
    [
        ("LADY MACBETH", "MACBETH", "LADY MACBETH", "MACBETH"),
        ("Lady Macbeth", "Banquo", "Macbeth"),
        ("Young Tom", "Tom"),
        ("Young Tom", "Ida", "Tom", "Ida", "Young Tom"),
        ("Tom", "Young Tom", "Tom"),
    ],
)
def test_a_name_that_is_part_of_another_may_be_another_speaker_s(names):
    assert speakers(*(f"{name}: I did it." for name in names)) == names


def test_a_name_that_was_given_in_full_once_is_shortened():
    found = speakers(*(f"{name}: I did it." for name in ("Omar Diaz", "Ida Berg", "Diaz", "Ida", "OD")))
    assert found == ("Omar Diaz", "Ida Berg", "Omar Diaz", "Ida Berg", "Omar Diaz")


def test_initials_give_the_floor_back_to_the_talks_speaker():
    lines = "Thank you.", "Omar Diaz: Can I ask why?", "IB: I was curious.", "That is all."
    assert speakers(*lines, given=("Ida Berg",) * 4) == ("Ida Berg", "Omar Diaz", "Ida Berg", "Ida Berg")


def test_a_talk_has_one_speaker_unless_labels_say_otherwise(data_dir):
    talks = find_corpus("iwslt17-en-fr").documents("test", data_dir=data_dir)
    counts = {t.doc_id: len(set(with_labelled_speakers(t.source, ENGLISH).speakers)) for t in talks}
    assert counts["2341"] == 1 and counts["2455"] == 2


LINES = st.lists(st.sampled_from(["Ida:", "BEN:", "I", "left.", '"', "“", "”", "Note:", "-"])).map(" ".join)


@given(st.lists(LINES, max_size=6))
def test_turns_cover_the_words_and_quotations_do_not_overlap(lines):
    side = segment(with_labelled_speakers(Side("en", tuple(lines)), ENGLISH))
    assert [word for turn in turns(side) for word in turn.words] == list(range(len(side.words)))
    sentences = [side.forms[words.start : words.stop] for words in side.sentence_words]
    quoted = [word for words in quotations(sentences) for word in words]
    assert quoted == sorted(set(quoted))
