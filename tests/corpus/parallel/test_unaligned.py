import pytest

from comealps_datasets import InputError

FILES = {"en": "a\nb\n\n\nc\n", "de": "\nx\n\ny\nz\n\n"}
STORY = [
    ("Nora rented a van.", "Nora mietete einen Lieferwagen."),
    ("She drove to the coast.", "Sie fuhr an die Küste."),
    ("Her aunt was waiting there.", "Dort wartete ihre Tante."),
    ("They had tea.", "Sie tranken Tee."),
    ("Then it began to rain.", "Dann begann es zu regnen."),
    ("Nora stayed the night.", "Nora blieb über Nacht."),
    ("She left at dawn.", "Sie fuhr im Morgengrauen ab."),
]


def test_each_side_s_blank_lines_part_the_documents(read):
    segments = [(("a", "b"), ("x", "")), (("c", ""), ("y", "z"))]
    assert read(FILES, align_sentences=True) == [("doc-1", *segments[0]), ("doc-2", *segments[1])]
    assert read(FILES | {"ids": "p\nq\n"}, align_sentences=True) == [("p", *segments[0]), ("q", *segments[1])]


@pytest.mark.parametrize("joint", ["\n", " "])
@pytest.mark.parametrize("places", [(3, 3), (3, 4), (2, 5), (6, 1)])
def test_blank_lines_at_different_places_end_no_document(read, places, joint):
    sides = list(zip(*STORY, strict=True))
    texts = (
        f"{joint.join(side[:n])}\n\n{joint.join(side[n:])}" for side, n in zip(sides, places, strict=True)
    )
    documents = read(dict(zip(("en", "de"), texts, strict=True)), align_sentences=True)
    assert len(documents) == (2 if places == (3, 3) else 1)
    for n, side in enumerate(sides, 1):
        assert " ".join(text for document in documents for text in document[n] if text) == " ".join(side)


def test_a_line_may_be_a_whole_book(read):
    book = "Ida left. " * 6_000 + "End."
    files = {"en": f"{book}\nb\n", "de": "x\ny\n", "ids": "p\nq\n"}
    assert read(files, align_sentences=True) == [("p", (book,), ("x",)), ("q", ("b",), ("y",))]


def test_parts_that_differ_in_number_are_paragraphs(read, caplog):
    documents = read({"en": "a\n\nb\n\nc\n", "de": "x\n\ny\n"}, align_sentences=True)
    assert documents == [("doc-1", ("a", "", "b", "", "c"), ("x", "", "y", "", ""))]
    (warning,) = caplog.messages
    assert "en into 3 part(s)" in warning and "de into 2" in warning


@pytest.mark.parametrize(
    "form", ['<doc id="d"><seg>{}</seg></doc>', "<talkid>d</talkid>\n{}\n"], ids=["xml", "talks"]
)
def test_marked_documents_may_differ_in_length(read, form):
    files = {"en": form.format("a</seg><seg>b" if "seg" in form else "a\nb"), "de": form.format("x")}
    assert read(files, align_sentences=True) == [("d", ("a", "b"), ("x", ""))]
    with pytest.raises(InputError, match="give --align-sentences"):
        read(files)


def test_what_cannot_be_told_before_pairing_is_refused(read):
    with pytest.raises(InputError, match=r"ids has 3 ids, .* an id for each document"):
        read(FILES | {"ids": "p\np\nq\n"}, align_sentences=True)
    with pytest.raises(InputError, match="--max-segments would cut"):
        read(FILES, align_sentences=True, max_segments=1)
