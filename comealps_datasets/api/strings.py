"""A string as a document, with the mapping from a segment's offsets to the string's."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from comealps_datasets.corpus.pairs import MAX_DOCUMENT_CHARACTERS, clean_segment
from comealps_datasets.records.document import Document, Side, Span
from comealps_datasets.records.errors import InputError
from comealps_datasets.steps.sentence_pairs import unwrapped
from comealps_datasets.system.batching import batched
from comealps_datasets.text.quotations import CLOSING_MARKS, SENTENCE_ENDS
from comealps_datasets.text.segmentation import segment
from comealps_datasets.text.words import Offsets

_VISIBLE = r"[^\s\p{Cc}\ufeff\ufffe\uffff]"
_LINE = regex.compile(rf"{_VISIBLE}(?:[^\n-\r\x85\u2028\u2029]*{_VISIBLE})?")
_BREAK = regex.compile(r"\R")
_LONG = 5_000  # characters; the mentions of one segment are compared in pairs


class Placed(NamedTuple):
    """A string, its document, and where that document's segments stand in it."""

    text: str
    document: Document
    starts: Sequence[int]  # of each segment, in the composed string
    origins: Sequence[int]  # for each offset into the composed string, the one into `text`

    def offsets(self, span: Span) -> Offsets:
        start = self.starts[span.segment]
        return self.origins[start + span.start], self.origins[start + span.end]


def placed(text: str, lang: str, name: str) -> Placed:
    """A segment for each line, or for each paragraph of wrapped lines. `name` is for messages."""
    if not isinstance(text, str):
        raise InputError(f"{name} is of type {type(text).__name__}, not a string")
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(f"{name} is past the limit of {MAX_DOCUMENT_CHARACTERS:,} characters; split it")
    composed, origins = _composed(text)
    parts = [part for whole in _paragraphs(composed, lang) for part in _parts(composed, whole, lang, name)]
    segments = [clean_segment(composed[start:end], name) for start, end in parts]
    return Placed(text, _document(segments or [""], lang), [start for start, _ in parts], origins)


def _document(segments: Sequence[str], lang: str) -> Document:
    return Document(
        doc_id="text", source=Side(lang, tuple(segments)), target=Side(lang, ("",) * len(segments))
    )


def _composed(text: str) -> tuple[str, Sequence[int]]:
    """In NFC, which is what the models read."""
    if unicodedata.is_normalized("NFC", text):
        return text, range(len(text) + 1)
    graphemes = [(unicodedata.normalize("NFC", m[0]), m.span()) for m in regex.finditer(r"\X", text)]
    origins = [min(start + n, end - 1) for own, (start, end) in graphemes for n in range(len(own))]
    return "".join(own for own, _ in graphemes), [*origins, len(text)]


def _paragraphs(text: str, lang: str) -> list[Offsets]:
    """A line goes on with the one above in text that is wrapped to a width, or where its sentence does."""
    lines, spans = list[str](), list[Offsets]()  # with an empty line between paragraphs
    for match in _LINE.finditer(text):
        if spans and len(_BREAK.findall(text, spans[-1][1], match.start())) > 1:
            lines.append("")
            spans.append((0, 0))
        lines.append(match[0])
        spans.append(match.span())
    if len(lines) < 2:
        return spans
    found: list[Offsets] = []
    joined = unwrapped(_document(lines, lang)).source.segments
    for above, line, own, span in zip(["", *lines], lines, joined, spans, strict=False):
        is_open = above and not above.rstrip(f"{CLOSING_MARKS} ").endswith(SENTENCE_ENDS)
        if line and above and (not own or (is_open and line[0].islower())):
            found[-1] = found[-1][0], span[1]
        elif line:
            found.append(span)
    return found


def _parts(text: str, paragraph: Offsets, lang: str, name: str) -> Iterator[Offsets]:
    """A long paragraph is cut between sentences."""
    start, end = paragraph
    if end - start <= _LONG:
        yield paragraph
        return
    side = segment(Side(lang, (clean_segment(text[start:end], name, MAX_DOCUMENT_CHARACTERS),)))
    for run in batched(side.sentences, lambda sentence: sentence.end - sentence.start, _LONG):
        yield start + run[0].start, start + run[-1].end
