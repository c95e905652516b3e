"""Resolvers' chains as the dataset's source mentions: placed, headed, typed and named."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from comealps_datasets.languages.record import Language
from comealps_datasets.records.document import Candidate, Chain, MentionType, Side, SourceMention, Span
from comealps_datasets.text.heads import find_head

_NOUNS_HAVE_CAPITALS = ("de", "lb")


class _Placed(NamedTuple):
    span: Span
    head: int  # a word's index
    candidate: Candidate


def text_order(span: Span) -> tuple[int, int, int]:
    return span.segment, span.start, -span.end


def source_mentions(
    doc_id: str, side: Side, chains: Sequence[Chain], lists: Language
) -> tuple[tuple[SourceMention, ...], Counter[str]]:
    """The mentions in text order, and how many were clipped or left out, by reason."""
    adjustments: Counter[str] = Counter()
    taken: set[Span] = set()
    names = _Names(doc_id, side)
    mentions: list[SourceMention] = []
    for chain in chains:
        kept: dict[Span, _Placed] = {}
        for candidate in chain:
            placed = _place(candidate, side, adjustments)
            if placed is None:
                adjustments["mention_without_words"] += 1
            elif placed.span in taken or placed.span in kept:
                adjustments["repeated_mention"] += 1
            else:
                kept[placed.span] = placed
        if len(kept) > 1:
            taken.update(kept)
            mentions += _linked((kept[span] for span in sorted(kept, key=text_order)), side, names, lists)
        elif kept:
            adjustments["chain_of_one_mention"] += 1
    return tuple(sorted(mentions, key=lambda mention: text_order(mention.span))), adjustments


def words_between(side: Side, start: int, end: int) -> range:
    """The words that overlap these offsets into the joined segments."""
    first, last = _point(side, start), _point(side, end)
    return range(side.words_in(first).start, side.words_in(last).stop)


def _point(side: Side, offset: int) -> Span:
    segment = bisect_right(side.segment_offsets, offset) - 1
    place = offset - side.segment_offsets[segment]
    return Span(segment, place, place)


def _place(candidate: Candidate, side: Side, adjustments: Counter[str]) -> _Placed | None:
    """A tool's span stays as it is, but for space at its ends and what lies outside its head's segment."""
    words = words_between(side, candidate.start, candidate.end)
    if not words or candidate.end <= candidate.start:
        return None
    heads = words_between(side, *candidate.head) if candidate.head else range(0)
    if heads and heads[0] in words:
        head = heads[0]
    else:
        head = words[find_head(side.forms[words.start : words.stop], side.lang)]
    segment = side.words[head].segment
    own = side.segment_words[segment]
    inside = range(max(words.start, own.start), min(words.stop, own.stop))
    if inside != words:
        adjustments["clipped_to_segment"] += 1
    hull, offset = side.span_of(inside), side.segment_offsets[segment]
    span = Span(segment, max(hull.start, candidate.start - offset), min(hull.end, candidate.end - offset))
    return _Placed(span, head, candidate)


class _Names:
    """Ids count the characters that are not space, so they survive another segmentation of the text."""

    def __init__(self, doc_id: str, side: Side) -> None:
        self.doc_id, self.segments = doc_id, side.segments
        self.before = list(accumulate(map(_visible, side.segments), initial=0))

    def of(self, span: Span, mark: str) -> str:
        text = self.segments[span.segment]
        start = self.before[span.segment] + _visible(text[: span.start])
        return f"{self.doc_id}:{mark}{start}-{start + _visible(text[span.start : span.end])}"


def _visible(text: str) -> int:
    return sum(map(len, text.split()))


def _linked(chain: Iterable[_Placed], side: Side, names: _Names, lists: Language) -> Iterator[SourceMention]:
    cluster_id = antecedent_id = nominal_id = None
    for span, head, candidate in chain:
        cluster_id = cluster_id or names.of(span, "c")
        kind = candidate.type
        if _is_listed_pronoun(side.text_of(span), kind, lists):
            kind = "pronoun"
        mention = SourceMention(
            mention_id=names.of(span, "m"),
            cluster_id=cluster_id,
            segment=span.segment,
            start=span.start,
            end=span.end,
            text=side.text_of(span),
            sentence=side.sentence_at(span),
            head_start=max(side.words[head].start, span.start),
            head_end=min(side.words[head].end, span.end),
            type=kind or (None if candidate.head else type_by_spelling(side, head, lists)),
            confidence=None if candidate.confidence is None else round(candidate.confidence, 3),
            antecedent_id=antecedent_id,
            nominal_antecedent_id=nominal_id,
            resolvers=candidate.resolvers,
        )
        yield replace(mention, person=_person(mention.type, side.forms[head], lists))
        antecedent_id = mention.mention_id
        if mention.type in ("name", "nominal"):
            nominal_id = mention.mention_id


def _is_listed_pronoun(text: str, claimed: MentionType | None, lists: Language) -> bool:
    is_acronym = len(text) > 1 and text.isupper() and claimed != "pronoun"  # US, IT, WHO
    return lists.is_pronoun(text) and not is_acronym


def type_by_spelling(side: Side, head: int, lists: Language) -> MentionType | None:
    """For tools that give no type: a capital marks a name, unless the sentence or the language wants one."""
    form = side.forms[head]
    if not lists.classes or form.upper() == form.lower() or side.lang in _NOUNS_HAVE_CAPITALS:
        return None
    if form[0].islower():
        return "pronoun" if lists.is_pronoun(form) else "nominal"
    opens_sentence = side.sentence_words[side.sentence_at(side.words[head])].start == head
    if opens_sentence and form.istitle():
        # A word that the document never writes in lower case is a name at a sentence's start too.
        return "nominal" if form.lower() in side.vocabulary else "name"
    return "name"


def _person(kind: MentionType | None, head: str, lists: Language) -> int | None:
    if kind == "pronoun":
        return lists.person(head) or (3 if lists.is_pronoun(head) else None)
    return 3 if kind else None
