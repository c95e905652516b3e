"""From each mention's candidate places to the document's target mentions, without collisions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from comealps_datasets.records.document import Candidate, Chain, Document, Mention, Side, SourceMention, Span
from comealps_datasets.records.parse import Features
from comealps_datasets.steps.mentions import cross, place_fields, text_order
from comealps_datasets.steps.merging import merge
from comealps_datasets.steps.projection.bitext import Failure, Outcome, Placement
from comealps_datasets.text.morphology import gender, number

Projection = Placement | Failure


def resolve_collisions(outcomes: Sequence[Outcome], document: Document) -> list[Projection]:
    """Where two mentions collide, the more confident stays, and the other tries its next place."""
    chosen: list[Projection] = [outcome if isinstance(outcome, str) else "collision" for outcome in outcomes]
    places = {index: outcome for index, outcome in enumerate(outcomes) if not isinstance(outcome, str)}
    taken: dict[int, list[tuple[SourceMention, Span]]] = defaultdict(list)  # by segment
    for index in sorted(places, key=lambda index: -places[index][0].confidence):
        mention = document.source_mentions[index]
        for place in places[index]:
            span = place.clitic or document.target.span_of(place.words)
            if not any(_clash(mention, span, *other) for other in taken[span.segment]):
                taken[span.segment].append((mention, span))
                chosen[index] = place
                break
    return chosen


def _clash(mention: SourceMention, span: Span, other: SourceMention, other_span: Span) -> bool:
    """Mentions nest or stay apart, and those of one chain nest only if they do in the source."""
    if span.end <= other_span.start or other_span.end <= span.start:
        return False
    are_apart = mention.end <= other.start or other.end <= mention.start
    return (
        span == other_span
        or cross(span, other_span)
        or (are_apart and mention.cluster_id == other.cluster_id)
    )


def merge_projections(
    document: Document, projections: Sequence[Sequence[Projection]], *, strategy: str, alpha: float
) -> list[Projection]:
    """Several aligners' projections as one. A place that the merge rejects is `low_confidence`."""
    merged = merge([_chains(document, each) for each in projections], strategy=strategy, alpha=alpha)
    kept = {(mention.start, mention.end): mention.confidence for chain in merged for mention in chain}
    outcomes: list[Outcome] = []
    for alternatives in zip(*projections, strict=True):
        places = [place for place in alternatives if not isinstance(place, str)]
        surviving = [
            place._replace(confidence=kept[span] or place.confidence)
            for place in places
            if (span := document.target.offsets(place.words)) in kept
        ]
        outcomes.append(surviving or ("low_confidence" if places else alternatives[0]))
    return resolve_collisions(outcomes, document)


def _chains(document: Document, chosen: Sequence[Projection]) -> list[Chain]:
    chains, side = defaultdict(list), document.target
    for mention, place in zip(document.source_mentions, chosen, strict=True):
        if not isinstance(place, str):
            head = side.offsets(range(place.head, place.head + 1))
            chains[mention.cluster_id].append(
                Candidate(*side.offsets(place.words), head, place.type, place.confidence)
            )
    return [tuple(chain) for chain in chains.values()]


def with_target_mentions(
    document: Document, chosen: Sequence[Projection], min_confidence: float = 0.0
) -> Document:
    """`min_confidence` applies to the product of the source's and the projection's confidence."""
    sources, targets = [], []
    for mention, place in zip(document.source_mentions, chosen, strict=True):
        if isinstance(place, str):
            sources.append(replace(mention, projection=place))
            continue
        target = _target_mention(mention, place, document.target)
        is_confident = joint_confidence(mention, target) >= min_confidence
        sources.append(replace(mention, projection="projected" if is_confident else "low_confidence"))
        if is_confident:
            targets.append(target)
    targets.sort(key=lambda mention: text_order(mention.span))
    return replace(document, source_mentions=tuple(sources), target_mentions=tuple(targets))


def joint_confidence(source: Mention, target: Mention) -> float:
    """A missing confidence counts as 1."""
    first, second = (1.0 if m.confidence is None else m.confidence for m in (source, target))
    return first * second


def _target_mention(source: SourceMention, place: Placement, side: Side) -> Mention:
    fields = place_fields(side, place.clitic or side.span_of(place.words), place.head)
    if place.clitic:
        host = side.parse[place.head]
        own = host._replace(features=Features(host.features.clitic_gender, host.features.clitic_number))
        is_last = place.clitic.end == side.words[place.head].end  # the tagger describes only that one
        fields |= {"gender": gender(own) if is_last else None, "number": number(own) if is_last else None}
    return Mention(
        mention_id=source.mention_id,
        cluster_id=source.cluster_id,
        **fields,
        type=place.type,
        confidence=round(place.confidence, 3),
    )
