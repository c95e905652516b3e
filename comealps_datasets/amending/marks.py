"""What an edited file says of one side of a document, whatever its format."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from comealps_datasets.export.base import Base
from comealps_datasets.records.document import Side, Span


class Mark(NamedTuple):
    """A mention or, with no characters, a zero."""

    span: Span
    chain: str  # as the file calls it
    place: str  # for messages
    mention_id: str | None = None  # None in a format without ids
    values: Mapping[str, Any] = {}  # of `EDITABLE`, where the format has them

    @property
    def is_zero(self) -> bool:
        return self.span.start == self.span.end


class Sheet(NamedTuple):
    doc_id: str
    place: str
    side: str | None  # `source` or `target`, where the file says which
    is_whole: bool  # whether a target has its zeros and target-only mentions
    marks: Callable[[Side], list[Mark]]  # raises if the file's text is not that side's
    base: Base | None  # release 0.1.0 wrote none
    has_more: bool = False  # comments or tags, which the dataset has no place for


class Change(NamedTuple):
    doc_id: str
    side: str
    kind: str  # added, deleted, moved, changed or rechained
    segment: int
    text: str
