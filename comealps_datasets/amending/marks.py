"""What an edited file says of one side of a document, whatever its format."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from comealps_datasets.records.document import Mention, Side, Span
from comealps_datasets.records.errors import InputError

M = TypeVar("M", bound=Mention)


class Mark(NamedTuple):
    """A mention or, with no characters, a zero."""

    span: Span
    chain: str  # as the file calls it
    place: str  # for messages
    mention_id: str | None = None
    head: Span | None = None
    values: Mapping[str, Any] = {}  # of further fields, where the format has them

    @property
    def is_zero(self) -> bool:
        return self.span.start == self.span.end


class Sheet(NamedTuple):
    doc_id: str
    place: str
    side: str | None  # `source` or `target`, where the file says which
    is_whole: bool  # whether a target has its zeros and target-only mentions
    marks: Callable[[Side], list[Mark]]  # raises if the file's text is not that side's


class Change(NamedTuple):
    doc_id: str
    side: str
    kind: str  # added, deleted, moved, changed or rechained
    segment: int
    text: str


def paired(marks: Sequence[Mark], stored: Sequence[M]) -> Iterator[tuple[Mark, M | None]]:
    """Each mark with the mention that it was: by its place, or else by its id, or else by overlap."""
    by_span, seen = {mention.span: mention for mention in stored}, set()
    for mark in marks:
        if mark.span in seen:
            raise InputError(f"{mark.place}: these words are marked twice; a mention is in one chain")
        seen.add(mark.span)
    free = {mention.mention_id: mention for span, mention in by_span.items() if span not in seen}
    for mark in marks:
        found = by_span.get(mark.span) or free.pop(mark.mention_id or "", None)
        if found is None and mark.mention_id is None:
            near = (
                m for m in free.values() if m.segment == mark.span.segment and _shared(m.span, mark.span) > 0
            )
            if found := max(near, key=lambda m: _shared(m.span, mark.span), default=None):
                del free[found.mention_id]
        if found and mark.mention_id is None and _was_shortened(mark, found, stored):
            mark = mark._replace(span=found.span)
        yield mark, found


def _shared(one: Span, other: Span) -> int:
    return min(one.end, other.end) - max(one.start, other.start)


def _was_shortened(mark: Mark, mention: Mention, stored: Sequence[Mention]) -> bool:
    """Brackets cannot hold two crossing mentions of one chain, so the export cut the later one."""
    if mark.span == mention.span or _shared(mark.span, mention.span) < mark.span.end - mark.span.start:
        return False
    chain = (m for m in stored if (m.cluster_id, m.segment) == (mention.cluster_id, mention.segment))
    return any(other.start < mention.start < other.end < mention.end for other in chain)
