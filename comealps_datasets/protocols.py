"""What a plugin implements, and the records that it takes and returns."""

from comealps_datasets.records.document import (
    Alignment,
    Candidate,
    Chain,
    Document,
    Link,
    Side,
    Span,
    WordPair,
)
from comealps_datasets.tools.protocols import Aligner, Concurrent, Installable, Learner, Resolver, Tool

__all__ = [
    "Aligner",
    "Alignment",
    "Candidate",
    "Chain",
    "Concurrent",
    "Document",
    "Installable",
    "Learner",
    "Link",
    "Resolver",
    "Side",
    "Span",
    "Tool",
    "WordPair",
]
