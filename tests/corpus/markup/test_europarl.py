import pytest

from comealps_datasets import InputError

SITTING = """<CHAPTER ID=1>
{}
<SPEAKER ID=1 NAME="Chair">
{}
<P>
<SPEAKER ID="2" LANGUAGE="DE" NAME="Berg, Ida">
{}

<CHAPTER ID=1>
<SPEAKER ID=7>
{}
"""
EN, DE = ("Opening", "I open the sitting.", "I object.", "<Applause>"), ("E", "a", "b", "c")


def view(documents):
    return [(d.doc_id, d.title, d.source.speakers, d.source.segments, d.target.segments) for d in documents]


@pytest.mark.parametrize("target", [SITTING.format(*DE), "\n".join(DE)], ids=["tagged", "a system's lines"])
def test_a_chapter_is_a_document_and_the_tags_name_its_speakers(read, target):
    assert read({"ep.en": SITTING.format(*EN), "ep.de": target}, view=view) == [
        ("doc-1", "Opening", (None, "Chair", "Berg, Ida"), EN[:3], DE[:3]),
        ("doc-2", None, ("Speaker 7",), EN[3:], DE[3:]),
    ]


def test_turns_of_different_lengths_need_their_sentences_paired(read):
    files = {"ep.en": SITTING.format(*EN), "ep.de": SITTING.format("E", "a\nb", "", "c")}
    with pytest.raises(InputError, match=r"line 3: this turn has 1 lines, but 2 .* --align-sentences"):
        read(files)
    sides = read(files, align_sentences=True)[0][1:]
    assert [tuple(filter(None, side)) for side in sides] == [EN[:3], DE[:3]]
    with pytest.raises(InputError, match="line 9: only one file has this chapter"):
        read(files | {"ep.de": SITTING.format(*DE).rpartition("<CHAPTER")[0]})
