"""A text that is too long for a model is read in overlapping windows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Window:
    words: range  # what the model reads
    own: range  # those of them that this window decides; the others are context, and another's own
