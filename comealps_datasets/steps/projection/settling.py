"""From each mention's possible places to the document's target mentions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from comealps_datasets.languages.record import Language
from comealps_datasets.records.document import Candidate, Chain, Document, Mention, Side, SourceMention
from comealps_datasets.steps.mention_types import is_common_noun
from comealps_datasets.steps.mentions import place_fields, text_order
from comealps_datasets.steps.merging import merge
from comealps_datasets.steps.projection.bitext import Failure, Outcome, Placement

Settled = Placement | Failure


def settle(outcomes: Sequence[Outcome]) -> list[Settled]:
    """No two mentions get the same words: the surer keeps them, and the other tries its next place."""
    settled: list[Settled] = [outcome if isinstance(outcome, str) else "collision" for outcome in outcomes]
    places = {index: outcome for index, outcome in enumerate(outcomes) if not isinstance(outcome, str)}
    taken: set[range] = set()
    for index in sorted(places, key=lambda index: -places[index][0].confidence):
        if free := next((place for place in places[index] if place.words not in taken), None):
            taken.add(free.words)
            settled[index] = free
    return settled


def merge_projections(
    document: Document, projections: Sequence[Sequence[Settled]], *, strategy: str, alpha: float
) -> list[Settled]:
    """Several aligners' projections as one. A place that the merge rejects is `low_confidence`."""
    merged = merge([_chains(document, each) for each in projections], strategy=strategy, alpha=alpha)
    kept = {(mention.start, mention.end): mention.confidence for chain in merged for mention in chain}
    outcomes: list[Outcome] = []
    for opinions in zip(*projections, strict=True):
        places = [place for place in opinions if not isinstance(place, str)]
        surviving = [
            place._replace(confidence=kept[span] or place.confidence)
            for place in places
            if (span := document.target.offsets(place.words)) in kept
        ]
        outcomes.append(surviving or ("low_confidence" if places else opinions[0]))
    return settle(outcomes)


def _chains(document: Document, settled: Sequence[Settled]) -> list[Chain]:
    chains, side = defaultdict(list), document.target
    for mention, place in zip(document.source_mentions, settled, strict=True):
        if not isinstance(place, str):
            head = side.offsets(range(place.head, place.head + 1))
            chains[mention.cluster_id].append(
                Candidate(*side.offsets(place.words), head, place.type, place.confidence)
            )
    return [tuple(chain) for chain in chains.values()]


def with_target_mentions(
    document: Document, settled: Sequence[Settled], lists: Language, min_confidence: float = 0.0
) -> Document:
    """`min_confidence` is asked of the product of the source's and the projection's confidence."""
    sources, targets = [], []
    for mention, place in zip(document.source_mentions, settled, strict=True):
        if isinstance(place, str):
            sources.append(replace(mention, projection=place))
            continue
        target = _target_mention(mention, place, document.target, lists)
        is_sure = joint_confidence(mention, target) >= min_confidence
        sources.append(replace(mention, projection="projected" if is_sure else "low_confidence"))
        if is_sure:
            targets.append(target)
    targets.sort(key=lambda mention: text_order(mention.span))
    return replace(document, source_mentions=tuple(sources), target_mentions=tuple(targets))


def joint_confidence(source: Mention, target: Mention) -> float:
    """A tool that gives no confidence is taken at its word."""
    first, second = (1.0 if m.confidence is None else m.confidence for m in (source, target))
    return first * second


def _target_mention(source: SourceMention, place: Placement, side: Side, lists: Language) -> Mention:
    span, carried = side.span_of(place.words), None if source.type == "pronoun" else source.type
    kind = place.type or ("pronoun" if lists.is_pronoun(side.text_of(span)) else carried)
    if kind == "name" and source.type != "name" and is_common_noun(side, place.words, place.head, lists):
        kind = "nominal"
    return Mention(
        mention_id=source.mention_id,
        cluster_id=source.cluster_id,
        **place_fields(side, span, place.head),
        type=kind,
        confidence=round(place.confidence, 3),
    )
