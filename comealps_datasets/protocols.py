"""What a plugin implements, under the name that plugins import it by."""

from comealps_datasets.tools.protocols import (
    Aligner,
    Concurrent,
    Installable,
    Learner,
    Resolver,
    Tool,
    WordPair,
)

__all__ = ["Aligner", "Concurrent", "Installable", "Learner", "Resolver", "Tool", "WordPair"]
