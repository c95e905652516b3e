"""The one place where a text file becomes lines."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from comealps_datasets.corpus.signatures import binary_format
from comealps_datasets.records.errors import InputError

MAX_LINE_CHARACTERS = 20_000_000  # a minified XML or JSON file is a single line
MAX_WHOLE_CHARACTERS = 100_000_000  # of a file that cannot be streamed
MAX_EXPANSION = 200  # text is about 3 times the size of its gzip file; a bomb, 1,000 times
_FREE_EXPANSION_BYTES = 16_000_000  # a small file may be as repetitive as it likes
_BLOCK = 1 << 18

_BOMS = (  # the UTF-32 mark begins with the UTF-16 one
    (codecs.BOM_UTF8, "utf-8-sig"),
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
_XML_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["'](?!utf)([\w.-]+)""", re.IGNORECASE)
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")  # surrogateescape's stand-ins for undecodable bytes


def read_lines(path: str | Path, encoding: str | None = None) -> Iterator[str]:
    """The lines of a text file, gzipped or not, without their endings, one at a time.

    A line ends at LF or CRLF. A lone CR, U+0085 or U+2028 is part of its line, since cutting there
    would shift parallel text. A byte-order mark overrides `encoding`, which defaults to what an XML
    declaration says, or else to UTF-8.
    """
    count, rest = 0, ""
    for block in read_blocks(Path(path), encoding):
        *lines, rest = (rest + block).split("\n")
        if len(lines[0] if lines else rest) > MAX_LINE_CHARACTERS:
            raise InputError(
                f"{path}, line {count + 1:,}: longer than the limit of {MAX_LINE_CHARACTERS:,} characters"
            )
        count += len(lines)
        # Files that were joined with `cat` keep their byte-order marks.
        yield from (line.rstrip("\r").lstrip("\ufeff") for line in lines)
    if rest:
        # In a file without any LF, as old Mac programs wrote them, CR is the line ending.
        yield from rest.removesuffix("\r").split("\r") if count == 0 else [rest.rstrip("\r")]


def first_line(path: Path, encoding: str | None) -> str:
    """The first line that has text, without the space around it."""
    return next(filter(None, map(str.strip, read_lines(path, encoding))), "")


def read_whole(path: Path, encoding: str | None) -> str:
    lines, size = [], 0
    for line in read_lines(path, encoding):
        lines.append(line)
        size += len(line) + 1
        if size > MAX_WHOLE_CHARACTERS:
            raise InputError(
                f"{path} is past the limit of {MAX_WHOLE_CHARACTERS:,} characters for XML, SGML, subtitles "
                "and JSON arrays; give a corpus this large as plain files, TSV, CSV or JSON Lines"
            )
    if not any(map(str.strip, lines)):
        raise InputError(f"{path} is empty")
    return "\n".join(lines)


def read_blocks(path: Path, encoding: str | None) -> Iterator[str]:
    """The text of a file in pieces, for a parser that needs no lines."""
    try:
        with path.open("rb") as file:
            zipped = file.peek(2).startswith(b"\x1f\x8b")
            stream = io.BufferedReader(gzip.GzipFile(fileobj=file)) if zipped else file
            head = stream.peek(300)
            if advice := binary_format(path, head):
                raise InputError(f"{path} is {advice}")
            encoding = _encoding(head, encoding)
            is_unproven = not codecs.lookup(encoding).name.startswith("utf")
            with io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="") as text:
                line = 1
                while block := text.read(_BLOCK):
                    if is_unproven and not block.isascii():
                        _check_not_utf8(path, block, encoding)
                        is_unproven = False
                    if fault := _NOT_TEXT.search(block):
                        line += block.count("\n", 0, fault.start())
                        raise _undecodable(path, line, encoding, is_nul=fault[0] == "\0")
                    if zipped and file.seekable():
                        _check_expansion(path, packed=file.tell(), unpacked=stream.tell())
                    line += block.count("\n")
                    yield block
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r} for {path}; try cp1252, gbk or utf-16") from None
    except UnicodeError:
        raise _undecodable(path, line, encoding) from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path} is a damaged gzip file ({error}); get it again") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _encoding(head: bytes, requested: str | None) -> str:
    for mark, encoding in _BOMS:
        if head.startswith(mark):
            return encoding
    declared = _XML_ENCODING.match(head)
    return requested or (declared[1].decode() if declared else "utf-8")


def _undecodable(path: Path, line: int, encoding: str | None, *, is_nul: bool = False) -> InputError:
    cause = "a NUL byte, as in UTF-16 or a binary file" if is_nul else f"not {encoding} text"
    return InputError(
        f"{path}, line {line:,}: {cause}; save the file as UTF-8, "
        "or name its encoding with --encoding (such as cp1252, gbk or utf-16-le)"
    )


def _check_not_utf8(path: Path, block: str, encoding: str) -> None:
    """Most encodings take any bytes, so UTF-8 would be garbled without an error. They rarely spell UTF-8."""
    try:
        text = codecs.getincrementaldecoder("utf-8")().decode(block.encode(encoding, "surrogateescape"))
    except UnicodeError:
        return
    if not text.isascii():
        raise InputError(
            f"{path} is UTF-8, and reading it as {encoding} would garble it; give --encoding utf-8 or, "
            "where the files of `annotate` differ, --source-encoding and --target-encoding"
        )


def _check_expansion(path: Path, *, packed: int, unpacked: int) -> None:
    if unpacked > max(_FREE_EXPANSION_BYTES, MAX_EXPANSION * packed):
        raise InputError(
            f"{path} expands past the limit of {MAX_EXPANSION} times its size; "
            "if it really is text, decompress it first"
        )
