"""A pronoun in its context, for a reader."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from comealps_datasets.records.document import Side, Span

Mark = Literal["pronoun", "antecedent"]


class Piece(NamedTuple):
    text: str
    mark: Mark | None = None


def passage(
    side: Side, own: range, others: Iterable[int], marks: dict[Mark, Span | None]
) -> tuple[Piece, ...]:
    """The sentences `own`, the one before them, and the `others`."""
    numbers = {*own, *others, *(first - 1 for first in own[:1] if first)}
    spans = sorted((span, mark) for mark, span in marks.items() if span)
    pieces: list[Piece] = []
    for number in sorted(numbers):
        if pieces:
            pieces.append(Piece(" " if number - 1 in numbers else " […] "))
        pieces += _pieces(side, side.sentences[number], spans)
    return tuple(pieces)


def _pieces(side: Side, sentence: Span, spans: Iterable[tuple[Span, Mark]]) -> Iterator[Piece]:
    text, done = side.segments[sentence.segment], sentence.start
    for span, mark in spans:
        if span.segment == sentence.segment and done <= span.start < sentence.end:
            yield Piece(text[done : span.start])
            yield Piece(text[span.start : (done := min(span.end, sentence.end))], mark)
    yield Piece(text[done : sentence.end])
