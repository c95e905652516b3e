"""Segments whose two sides do not look like translations of each other."""

from collections.abc import Sequence
from dataclasses import replace
from math import log

from comealps_datasets.records.document import Alignment, Document, Likeness
from comealps_datasets.steps.fitted import Features, probability


def evidence(likeness: Likeness, source_words: int, target_words: int) -> Features:
    """The fewer the words, the more alike two unrelated sentences look."""
    size = log(min(source_words, target_words, 60))
    measures = likeness._asdict() | {"bias": 1.0, "lengths differ": abs(log(source_words / target_words))}
    return measures | {f"{name}, by size": value * size for name, value in measures.items()}


def with_alignment_flags(
    document: Document, likeness: Sequence[Likeness | None], weights: Features | None
) -> Document:
    """A source segment without a translation is flagged too."""
    flags = dict(document.segment_flags)
    sides = zip(likeness, document.source.segment_words, document.target.segment_words, strict=True)
    for segment, (found, source, target) in enumerate(sides):
        if found and weights:
            is_poor = probability(weights, evidence(found, len(source), len(target))) > 0.5
        else:
            is_poor = bool(source) and not target
        if is_poor and "poor_alignment" not in flags.get(segment, ()):
            flags[segment] = (*flags.get(segment, ()), "poor_alignment")
    return replace(document, segment_flags=flags)


def without_poor_segments(alignments: Sequence[Alignment], document: Document) -> list[Alignment]:
    """An aligner finds links in any two sentences, but nothing may be projected onto an unrelated one."""
    return [
        Alignment(()) if "poor_alignment" in document.segment_flags.get(segment, ()) else alignment
        for segment, alignment in enumerate(alignments)
    ]
