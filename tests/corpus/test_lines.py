import bz2
import gzip
import lzma
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.corpus import lines
from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.records.errors import InputError

LINES = st.lists(st.text("a é他😀\x85\u2028\t", min_size=1), min_size=1, max_size=5)


@given(
    LINES,
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.booleans(),
    st.booleans(),
)
def test_every_way_of_saving_gives_the_same_lines(
    tmp_path_factory, expected, ending, encoding, final, zipped
):
    content = (ending.join(expected) + ending * final).encode(encoding)
    path = tmp_path_factory.getbasetemp() / "saved.txt"
    path.write_bytes(gzip.compress(content) if zipped else content)
    assert list(read_lines(path)) == expected


def test_a_carriage_return_ends_a_line_only_in_a_file_without_line_feeds(tmp_path):
    path = tmp_path / "text"
    path.write_bytes(b"Ida\rleft.\nShe ran.\n")
    assert list(read_lines(path)) == ["Ida\rleft.", "She ran."]
    path.write_bytes(b"Ida left.\rShe ran.\r")
    assert list(read_lines(path)) == ["Ida left.", "She ran."]


@pytest.mark.parametrize(("text", "encoding"), [("Café", "cp1252"), ("她走了", "gbk")])
def test_another_encoding_is_an_error_until_it_is_named(tmp_path, text, encoding):
    path = tmp_path / "old.txt"
    path.write_bytes(("plain text\n" * 30_000 + text).encode(encoding))
    with pytest.raises(InputError, match=r"old.txt, line 30,001: .*--encoding"):
        list(read_lines(path))
    assert list(read_lines(path, encoding))[-1] == text


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        ("Ida".encode("utf-16-le"), None, "NUL byte.*--encoding"),
        ("她走了".encode(), "gbk", "is UTF-8"),
        ('<?xml version="1.0" encoding="latin-1"?>é'.encode(), None, "is UTF-8"),
        (b"Ida", "klingon", "unknown encoding 'klingon'"),
        (b"Ida", "utf-16", "not utf-16 text"),
        (gzip.compress(b"Ida left.\n" * 50)[:-12], None, "damaged gzip"),
        (gzip.compress((b"a" * 999 + b"\n") * 20_000), None, "expands past the limit"),
    ],
    ids=range(7),
)
def test_unreadable_bytes_are_explained(tmp_path, content, encoding, message):
    (tmp_path / "text").write_bytes(content)
    with pytest.raises(InputError, match=message):
        list(read_lines(tmp_path / "text", encoding))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.XLSX", b"PK\3\4\x14\0", "an Excel workbook; save it as CSV"),
        ("t.xls", b"\xd0\xcf\x11\xe0", "an Excel workbook"),
        ("t.docx", b"PK\3\4\x14\0", "a Word document; save it as plain text"),
        ("t.csv", b"PK\3\4\x14\0", "an office document or a ZIP archive"),
        ("t.txt", b"%PDF-1.7\n", "a PDF document; save it as plain text"),
        ("t.rtf", rb"{\rtf1 Ida}", "an RTF document"),
        ("t.tgz", gzip.compress(tarfile.TarInfo("talks.en").tobuf()), "a tar archive; unpack it"),
        ("t.bz2", bz2.compress(b"Ida"), "compressed with bzip2"),
        ("t.xz", lzma.compress(b"Ida"), "compressed with xz"),
    ],
    ids=range(9),
)
@pytest.mark.parametrize("encoding", [None, "latin-1"])
def test_a_file_that_is_no_text_is_told_its_format(tmp_path, name, content, message, encoding):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name} is {message}"):
        list(read_lines(tmp_path / name, encoding))


def test_an_endless_line_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_CHARACTERS", 300_000)
    (tmp_path / "text").write_text("short\n" + "a" * 300_001 + "\n")
    with pytest.raises(InputError, match="line 2: longer than the limit"):
        list(read_lines(tmp_path / "text"))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*absent.txt"):
        list(read_lines(tmp_path / "absent.txt"))
