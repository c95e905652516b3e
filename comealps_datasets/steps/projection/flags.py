"""Segments whose two sides do not look like translations of each other."""

from collections.abc import Sequence
from dataclasses import replace
from math import log

from comealps_datasets.languages.record import Language
from comealps_datasets.records.document import Alignment, Document, SegmentSimilarity, WordPair, word_pairs
from comealps_datasets.steps.fitted import Features, probability

_FOREIGN = 0.2  # a share of function words that shows a language as well as any greater one


def flag_features(
    similarity: SegmentSimilarity, pair: WordPair, languages: tuple[Language, Language]
) -> Features:
    """Two unrelated sentences look the more alike the fewer their words, and if they are in one language."""
    (source, target), (ours, theirs) = pair, languages
    size = log(min(len(source), len(target), 60))
    foreign = sum(ours.is_closed_class(form) and not theirs.is_closed_class(form) for form in target)
    measures = similarity._asdict() | {
        "bias": 1.0,
        "lengths differ": abs(log(len(source) / len(target))),
        "words of the source's language": min(foreign / len(target), _FOREIGN),
    }
    return measures | {f"{name}, by size": value * size for name, value in measures.items()}


def with_alignment_flags(
    document: Document,
    similarity: Sequence[SegmentSimilarity | None],
    languages: tuple[Language, Language],
    weights: Features | None,
) -> Document:
    """A source segment without a translation is flagged too."""
    flags = dict(document.segment_flags)
    if weights:
        # The encoder knows some languages less well, and then true pairs look less alike too.
        own = (weights.get(f"in {language.code}", weights["in another language"]) for language in languages)
        weights = {**weights, "bias": weights["bias"] + sum(own)}
    pairs = word_pairs(document.source, document.target)
    for segment, (found, pair) in enumerate(zip(similarity, pairs, strict=True)):
        if found and weights:
            is_poor = probability(weights, flag_features(found, pair, languages)) > 0.5
        else:
            is_poor = bool(pair[0]) and not pair[1]
        if is_poor and "poor_alignment" not in flags.get(segment, ()):
            flags[segment] = (*flags.get(segment, ()), "poor_alignment")
    return replace(document, segment_flags=flags)


def without_poor_segments(alignments: Sequence[Alignment], document: Document) -> list[Alignment]:
    """An aligner finds links in any two sentences, but nothing may be projected onto an unrelated one."""
    return [
        Alignment(()) if "poor_alignment" in document.segment_flags.get(segment, ()) else alignment
        for segment, alignment in enumerate(alignments)
    ]
