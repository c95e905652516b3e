"""Files that are not text, known by their first bytes, so that an error can name their format."""

import re
from pathlib import Path

PARQUET = re.compile(rb"PAR1\x15")
ARROW = re.compile(rb"ARROW1\0|\xff{4}")  # a file, and a stream

_SAVE_AS_TABLE = "save it as CSV in UTF-8"
_SAVE_AS_TEXT = "save it as plain text in UTF-8, with one segment a line"
_UNPACK = "unpack it, and give the files inside"
_OFFICE = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0")  # office files are archives of these two kinds
_OFFICE_FORMATS = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls"), f"an Excel workbook; {_SAVE_AS_TABLE}"),
    **dict.fromkeys((".ods", ".numbers"), f"a spreadsheet; {_SAVE_AS_TABLE}"),
    **dict.fromkeys((".docx", ".doc"), f"a Word document; {_SAVE_AS_TEXT}"),
    **dict.fromkeys((".odt", ".pages"), f"a word processor's document; {_SAVE_AS_TEXT}"),
    ".epub": f"an EPUB book; {_SAVE_AS_TEXT}",
    ".zip": f"a ZIP archive; {_UNPACK}",
}
_OTHER_FORMATS = {
    rb"%PDF-\d": f"a PDF document; {_SAVE_AS_TEXT}",
    rb"\{\\rtf\d": f"an RTF document; {_SAVE_AS_TEXT}",
    PARQUET.pattern: "a Parquet table; only `annotate` reads one, unzipped, as its --file-source",
    ARROW.pattern: "an Arrow table; only `annotate` reads one, unzipped, as its --file-source",
    rb"SQLite format 3\0": f"an SQLite database; {_SAVE_AS_TABLE}",
    rb"(?s:.{257})ustar[\0 ]": f"a tar archive; {_UNPACK}",
    rb"7z\xbc\xaf|Rar!\x1a": f"an archive; {_UNPACK}",
    rb"BZh\d1AY&SY": "compressed with bzip2; decompress it, or use gzip",
    rb"\xfd7zXZ": "compressed with xz; decompress it, or use gzip",
    rb"\x28\xb5\x2f\xfd": "compressed with Zstandard; decompress it, or use gzip",
}


def binary_format(path: Path, head: bytes) -> str | None:
    """What a file that opens with `head` is, and how to convert it; None if it may be text."""
    if _OFFICE.match(head):
        unnamed = f"an office document or a ZIP archive; save it as CSV or plain text, or {_UNPACK}"
        return _OFFICE_FORMATS.get(path.suffix.lower(), unnamed)
    return next((advice for signature, advice in _OTHER_FORMATS.items() if re.match(signature, head)), None)
