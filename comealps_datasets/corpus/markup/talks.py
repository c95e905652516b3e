"""IWSLT's `train.tags` files: a segment on each line, between lines of metadata. They are streamed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, zip_longest
from pathlib import Path

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.corpus.markup.documents import Metadata, attributes_of, unescape
from comealps_datasets.corpus.markup.xml_text import SPACES
from comealps_datasets.corpus.pairs import MAX_DOCUMENT_SEGMENTS, Pair, clean_segment
from comealps_datasets.corpus.plain import line_counts
from comealps_datasets.records.errors import InputError

_HEADER = ("url", "keywords", "speaker", "talkid", "title", "description")  # stand before a talk's text
_NAMES = "|".join((*_HEADER, "reviewer", "translator", "doc"))
# Only these names make a line metadata: a translation may open with `<Music>`, and must keep its place.
_OPENING = re.compile(rf"\s*<(?P<name>/?(?:{_NAMES}))(?P<attributes>[\s/][^<>]*)?>")
_CLOSING = re.compile(rf"</(?:{_NAMES})>\s*\Z")  # also of a line that has lost its opening tag


@dataclass
class _Talk:
    path: Path
    line: int
    doc_id: str = ""  # of its <doc>, which may be a running number
    metadata: Metadata = field(default_factory=Metadata)
    segments: list[str] = field(default_factory=list)

    @property
    def place(self) -> str:
        return f"{self.path}, line {self.line:,}"

    @property
    def length(self) -> int:
        """Without the blank lines at its end."""
        return line_counts(self.segments)[0]


def holds_talks(head: str, *, is_expected: bool) -> bool:
    """Whether a file that opens with `head` is one. IWSLT's XML has the same metadata, and segments too."""
    return bool(_OPENING.match(head)) and "<seg" not in head.lower() and (is_expected or "<talkid>" in head)


def talk_pairs(
    source: Path, target: Path | None, encodings: tuple[str | None, str | None], *, is_aligned: bool
) -> Iterator[Pair]:
    """Talks are matched by id. Without a `target`, the translations are empty."""
    translations = _talks(target, encodings[1]) if target else iter(())
    ahead: dict[str, _Talk] = {}  # stays small while both files have the same order
    for name, talk in _talks(source, encodings[0]):
        while target and name not in ahead:
            if (found := next(translations, None)) is None:
                raise _one_sided(name, talk, target)
            ahead[found[0]] = found[1]
        translation = ahead.pop(name, _Talk(source, talk.line))
        longest = max(talk.length, translation.length)
        if target and is_aligned and min(len(talk.segments), len(translation.segments)) < longest:
            raise InputError(
                f"talk {name!r} has {talk.length:,} segments in {talk.place} but {translation.length:,} in "
                f"{translation.place}; the files must be line-aligned, or else give --align-sentences"
            )
        place, speaker, title = talk.place, talk.metadata.speaker, talk.metadata.get("title") or None
        for texts in zip_longest(talk.segments, translation.segments, fillvalue=""):
            if any(texts):
                yield Pair(*texts, place, name, speaker=speaker, title=title)
    if extra := next(iter(ahead.items()), None) or next(translations, None):
        raise _one_sided(*extra, source)


def _one_sided(name: str, talk: _Talk, other: Path) -> InputError:
    return InputError(f"{talk.place}: talk {name!r} is not in {other}; both files must hold the same talks")


def _talks(path: Path, encoding: str | None) -> Iterator[tuple[str, _Talk]]:
    """Each under TED's id, which the development and test sets have too."""
    numbers = count(1)
    for talk in _parsed(path, encoding):
        yield talk.metadata.get("talkid") or talk.doc_id or f"talk-{next(numbers)}", talk


def _parsed(path: Path, encoding: str | None) -> Iterator[_Talk]:
    talk, is_in_doc = None, False
    for number, line in enumerate(read_lines(path, encoding), 1):
        place, tag = f"{path}, line {number:,}", _OPENING.match(line)
        name = tag["name"] if tag else None
        if name == "doc" or name in _HEADER:
            # Without <doc> elements, only the next talk's metadata ends a talk.
            if talk is None or name == "doc" or (not is_in_doc and (name in talk.metadata or talk.length)):
                yield from [talk] if talk else ()
                talk = _Talk(path, number)
            if not talk.length:
                talk.segments.clear()  # blank lines among the metadata
        if tag and talk and name == "doc":
            attributes, is_in_doc = attributes_of(tag["attributes"] or "", place), True
            talk.doc_id = attributes.get("docid") or attributes.get("id", "")
        elif tag and talk and name in _HEADER:
            talk.metadata[name] = _text(_CLOSING.sub("", line[tag.end() :]), place)
        elif name == "/doc":
            yield from [talk] if talk else ()
            talk, is_in_doc = None, False
        elif tag or _CLOSING.search(line):
            continue
        elif talk and len(talk.segments) < MAX_DOCUMENT_SEGMENTS:
            talk.segments.append(_text(line, place))
        elif talk:
            raise InputError(f"{talk.place}: this talk is past the limit of {MAX_DOCUMENT_SEGMENTS:,} lines")
        elif line.strip():
            raise InputError(
                f"{place}: this text is outside any talk; one opens with <doc>, <url> or <talkid>"
            )
    if talk and is_in_doc:
        raise InputError(f"{talk.place}: this <doc> has no </doc>; the file is cut short")
    yield from [talk] if talk else ()


def _text(line: str, place: str) -> str:
    return clean_segment(SPACES.sub(" ", unescape(line)), place)
