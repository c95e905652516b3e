"""Segments whose two sides do not look like translations of each other."""

from dataclasses import replace
from statistics import fmean

from comealps_datasets.records.document import Document
from comealps_datasets.steps.projection.bitext import Bitext, is_punctuation

_MIN_WORDS = 4  # fewer tell too little
# In a sample of talks and news, 99% of true pairs had more, and 9 in 10 shifted ones less.
_MIN_SUPPORT = 0.58


def support(text: Bitext, segment: int) -> float | None:
    """The mean score of a word's best link, averaged over the two sides.

    The source counts by its content words alone, since function words link anywhere.
    """
    forms, words, lists = text.source.forms, text.source.segment_words[segment], text.source_lists
    content = [w for w in words if not (is_punctuation(forms[w]) or lists.is_closed_class(forms[w]))]
    if len(content) < _MIN_WORDS:
        return None
    translation = [w for w in text.target.segment_words[segment] if not is_punctuation(text.target.forms[w])]
    forward = [max(text.targets([word]).values(), default=0.0) for word in content]
    backward = [max(text.sources(word).values(), default=0.0) for word in translation]
    return (fmean(forward) + fmean(backward or [0.0])) / 2


def with_alignment_flags(document: Document, text: Bitext) -> Document:
    flags = dict(document.segment_flags)
    for segment in range(len(document.source.segments)):
        found = support(text, segment)
        if found is not None and found < _MIN_SUPPORT and "poor_alignment" not in flags.get(segment, ()):
            flags[segment] = (*flags.get(segment, ()), "poor_alignment")
    return replace(document, segment_flags=flags)
