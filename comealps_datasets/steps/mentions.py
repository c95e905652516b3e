"""Resolvers' chains as the dataset's source mentions: placed, headed, typed and named."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from comealps_datasets.languages.record import Language
from comealps_datasets.records.document import Candidate, Chain, Side, SourceMention, Span
from comealps_datasets.steps.ids import Ids
from comealps_datasets.steps.mention_types import person, pronoun_type, source_type
from comealps_datasets.text.heads import find_head


def text_order(span: Span) -> tuple[int, int, int]:
    return span.segment, span.start, -span.end


def place_fields(side: Side, span: Span, head: int) -> dict[str, Any]:
    """The fields that say where a mention is, on either side. `head` is a word's index."""
    word = side.words[head]
    heads = {"head_start": max(word.start, span.start), "head_end": min(word.end, span.end)}
    return span._asdict() | heads | {"text": side.text_of(span), "sentence": side.sentence_at(span)}


def source_mentions(
    doc_id: str, side: Side, chains: Sequence[Chain], lists: Language
) -> tuple[tuple[SourceMention, ...], Counter[str]]:
    """The mentions in text order, and how many were clipped or left out, by reason."""
    adjustments: Counter[str] = Counter()
    taken: set[Span] = set()
    ids = Ids(doc_id, side)
    mentions: list[SourceMention] = []
    for chain in chains:
        kept: dict[Span, SourceMention] = {}
        for candidate in chain:
            placed = _placed(candidate, side, ids, lists, adjustments)
            if placed is None:
                adjustments["mention_without_words"] += 1
            elif placed.span in taken or placed.span in kept:
                adjustments["repeated_mention"] += 1
            else:
                kept[placed.span] = placed
        if len(kept) > 1:
            taken.update(kept)
            mentions += _linked([kept[span] for span in sorted(kept, key=text_order)], side, ids, lists)
        elif kept:
            adjustments["chain_of_one_mention"] += 1
    return tuple(sorted(mentions, key=lambda mention: text_order(mention.span))), adjustments


def _words_between(side: Side, start: int, end: int) -> range:
    """The words that overlap these offsets into the joined segments."""
    first, last = _point(side, start), _point(side, end)
    return range(side.words_in(first).start, side.words_in(last).stop)


def _point(side: Side, offset: int) -> Span:
    segment = bisect_right(side.segment_offsets, offset) - 1
    place = offset - side.segment_offsets[segment]
    return Span(segment, place, place)


def _placed(
    candidate: Candidate, side: Side, ids: Ids, lists: Language, adjustments: Counter[str]
) -> SourceMention | None:
    """A tool's span stays as it is, but for space at its ends and what lies outside its head's segment."""
    words = _words_between(side, candidate.start, candidate.end)
    if not words or candidate.end <= candidate.start:
        return None
    heads = _words_between(side, *candidate.head) if candidate.head else range(0)
    if heads and heads[0] in words:
        head = heads[0]
    else:
        head = words[find_head(side.forms[words.start : words.stop], lists)]
    segment = side.words[head].segment
    own = side.segment_words[segment]
    inside = range(max(words.start, own.start), min(words.stop, own.stop))
    if inside != words:
        adjustments["clipped_to_segment"] += 1
    hull, offset = side.span_of(inside), side.segment_offsets[segment]
    span = Span(segment, max(hull.start, candidate.start - offset), min(hull.end, candidate.end - offset))
    kind = source_type(candidate, side, span, head, lists)
    return SourceMention(
        mention_id=ids.of(span, "m"),
        cluster_id="",  # known once the chain's first mention is
        **place_fields(side, span, head),
        type=kind,
        confidence=None if candidate.confidence is None else round(candidate.confidence, 3),
        person=person(kind, side.forms[head], lists),
        resolvers=candidate.resolvers,
        margin=candidate.margin,
    )


def _linked(chain: Sequence[SourceMention], side: Side, ids: Ids, lists: Language) -> Iterator[SourceMention]:
    cluster_id = ids.of(chain[0].span, "c")
    for mention, previous in with_antecedents(replace(mention, cluster_id=cluster_id) for mention in chain):
        yield replace(mention, pronoun_type=pronoun_type(mention, previous, side, lists))


def with_antecedents(
    mentions: Iterable[SourceMention],
) -> Iterator[tuple[SourceMention, SourceMention | None]]:
    """Of mentions in text order, each with the antecedents that its chain implies, and its antecedent."""
    last: dict[str, SourceMention] = {}
    for mention in mentions:
        antecedent = noun = None
        if previous := last.get(mention.cluster_id):
            antecedent = previous.mention_id
            noun = antecedent if previous.type in ("name", "nominal") else previous.nominal_antecedent_id
        last[mention.cluster_id] = replace(mention, antecedent_id=antecedent, nominal_antecedent_id=noun)
        yield last[mention.cluster_id], previous
