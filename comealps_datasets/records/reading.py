"""What a model makes of a word: its part of speech, and the phrase that it would head."""

from collections.abc import Sequence
from typing import NamedTuple

from comealps_datasets.records.document import MentionType

_TYPES: dict[str, MentionType] = {
    "PRON": "pronoun",
    "DET": "pronoun",
    "PROPN": "name",
    "NOUN": "nominal",
    "NUM": "nominal",
    "ADJ": "nominal",
}


def mention_type(upos: str, words: int) -> MentionType | None:
    """From the part of speech of the head. `some of the children` is a nominal; a verb has no type."""
    kind = _TYPES.get(upos)
    return "nominal" if kind == "pronoun" and words > 2 else kind


class Reading(NamedTuple):
    """One word as a mention's anchor. All numbers but `head` are log-probabilities."""

    upos: str
    mention: float
    head: int  # how many words to the left UD's head is; not 0 for a conjunction
    starts: Sequence[float]  # by distance to the left
    ends: Sequence[float]  # by distance to the right
