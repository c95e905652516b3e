"""The records that a plugin takes and returns, under the name that plugins import them by."""

from comealps_datasets.records.document import (
    Alignment,
    Candidate,
    Chain,
    Document,
    Link,
    Mention,
    MentionType,
    ProjectionStatus,
    PronounType,
    SegmentFlag,
    Side,
    SourceMention,
    Span,
    Zero,
)

__all__ = [
    "Alignment",
    "Candidate",
    "Chain",
    "Document",
    "Link",
    "Mention",
    "MentionType",
    "ProjectionStatus",
    "PronounType",
    "SegmentFlag",
    "Side",
    "SourceMention",
    "Span",
    "Zero",
]
