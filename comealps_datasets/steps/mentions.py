"""Resolvers' chains as the dataset's source mentions: placed, headed, typed and named."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from comealps_datasets.records.document import Candidate, Chain, Side, SourceMention, Span
from comealps_datasets.records.parse import Parse
from comealps_datasets.steps.antecedents import poor_antecedents, with_antecedents
from comealps_datasets.steps.ids import Ids
from comealps_datasets.text import morphology
from comealps_datasets.text.words import whole_graphemes


class _Placed(NamedTuple):
    span: Span
    head: int
    candidate: Candidate


def text_order(span: Span) -> tuple[int, int, int]:
    return span.segment, span.start, -span.end


def cross(one: Span, other: Span) -> bool:
    """Whether two spans overlap, and neither holds the other."""
    first, second = sorted((one, other), key=text_order)
    return first.segment == second.segment and second.start < first.end < second.end


def place_fields(side: Side, span: Span, head: int) -> dict[str, Any]:
    """The fields that follow from where a mention is, on either side. `head` is a word's index."""
    word, fields = side.words[head], {"text": side.text_of(span), "sentence": side.sentence_at(span)}
    if side.parse:
        fields |= {
            "gender": morphology.gender(side.parse[head]),
            "number": morphology.number(side.parse[head]),
        }
        for piece in side.parse.dependents(head, "goeswith"):  # of a word that the cutter took apart
            if side.words[piece].start == word.end:
                word = word._replace(end=side.words[piece].end)
    return (
        span._asdict()
        | fields
        | {"head_start": max(word.start, span.start), "head_end": min(word.end, span.end)}
    )


def source_mentions(
    doc_id: str, side: Side, chains: Sequence[Chain], *, is_gold: bool = False
) -> tuple[tuple[SourceMention, ...], Counter[str]]:
    """The mentions of a parsed side in text order, and how many were clipped or left out, by reason."""
    adjustments: Counter[str] = Counter()
    taken: dict[int, set[Span]] = defaultdict(set)  # by segment
    ids, mentions = Ids(doc_id, side), list[SourceMention]()
    for chain in chains:
        placed = [found for candidate in chain if (found := _placed(candidate, side, adjustments))]
        kept: dict[Span, _Placed] = {}
        for mention in placed if is_gold else _unnested(placed, side, adjustments):
            others = taken[mention.span.segment]
            if mention.span in others:
                adjustments["repeated_mention"] += 1
            elif not is_gold and any(cross(mention.span, other) for other in others):
                adjustments["crossing_mention"] += 1
            else:
                kept[mention.span] = mention
                others.add(mention.span)
        if len(kept) > 1:
            cluster_id = ids.of(min(kept, key=text_order), "c")
            mentions += (source_mention(*mention, side, ids, cluster_id) for mention in kept.values())
        elif kept:
            adjustments["chain_of_one_mention"] += 1
            (span,) = kept
            taken[span.segment].remove(span)
    mentions.sort(key=lambda mention: text_order(mention.span))
    return tuple(with_antecedents(mentions, poor_antecedents(mentions, side))), adjustments


def source_mention(
    span: Span, head: int, candidate: Candidate, side: Side, ids: Ids, cluster_id: str
) -> SourceMention:
    token = side.parse[head]
    kind = morphology.mention_type(token, len(side.words_in(span)))
    is_pronoun = kind == "pronoun"
    return SourceMention(
        mention_id=ids.of(span, "m"),
        cluster_id=cluster_id,
        **place_fields(side, span, head),
        type=kind,
        confidence=None if candidate.confidence is None else round(candidate.confidence, 3),
        person=(is_pronoun and morphology.person(token)) or (3 if kind else None),
        pronoun_type=morphology.pronoun_type(token) if is_pronoun else None,
        resolvers=candidate.resolvers,
        margin=candidate.margin,
    )


def _words_between(side: Side, start: int, end: int) -> range:
    """The words that overlap these offsets into the joined segments."""
    first, last = _point(side, start), _point(side, end)
    return range(side.words_in(first).start, side.words_in(last).stop)


def _point(side: Side, offset: int) -> Span:
    segment = bisect_right(side.segment_offsets, offset) - 1
    place = offset - side.segment_offsets[segment]
    return Span(segment, place, place)


def _placed(candidate: Candidate, side: Side, adjustments: Counter[str]) -> _Placed | None:
    """A tool's span stays as it is, but for space at its ends and what lies outside its head's segment."""
    words = _words_between(side, candidate.start, candidate.end)
    if not words or candidate.end <= candidate.start:
        adjustments["mention_without_words"] += 1
        return None
    heads = _words_between(side, *candidate.head) if candidate.head else range(0)
    head = heads[0] if heads and heads[0] in words else side.parse.head_of(words)
    segment = side.words[head].segment
    own = side.segment_words[segment]
    inside = range(max(words.start, own.start), min(words.stop, own.stop))
    if inside != words:
        adjustments["clipped_to_segment"] += 1
    span, offset = side.span_of(inside), side.segment_offsets[segment]
    start, end = max(span.start, candidate.start - offset), min(span.end, candidate.end - offset)
    if (start, end) != (span.start, span.end):
        span = Span(segment, *whole_graphemes(side.segments[segment], start, end))
    return _Placed(span, head, candidate)


def _unnested(chain: Iterable[_Placed], side: Side, adjustments: Counter[str]) -> list[_Placed]:
    """No mention refers to one that holds it. `[a man proud of [his] son]` becomes `[a man]`, `[his]`."""
    kept: list[_Placed] = []
    for inner in sorted(chain, key=lambda mention: text_order(mention.span)):
        outer = kept[-1] if kept else None
        if outer and outer.span.segment == inner.span.segment and inner.span.start < outer.span.end:
            first = _modifier_start(outer.head, inner.head, side.parse)
            if first is None or side.words[first - 1].end > inner.span.start:
                adjustments["repeated_mention" if inner.span == outer.span else "inside_its_antecedent"] += 1
                continue
            kept[-1] = outer._replace(span=outer.span._replace(end=side.words[first - 1].end))
        kept.append(inner)
    return kept


def _modifier_start(head: int, word: int, parse: Parse) -> int | None:
    """The first word of the modifier after `head` that holds `word`."""
    for child in parse.children[head]:
        below = parse.subtree(child)
        if word in below and below[0] > head and parse[child].relation not in ("conj", "flat", "compound"):
            return below[0] - (parse[below[0] - 1].upos == "PUNCT" and below[0] - 1 > head)
    return None
