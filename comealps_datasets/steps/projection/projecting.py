"""The order of projection: candidate places, collisions, then zeros and target-only mentions."""

from collections import defaultdict
from collections.abc import Sequence

from comealps_datasets.records.document import Document, SourceMention
from comealps_datasets.records.settings import Settings
from comealps_datasets.steps.fitted import fitted
from comealps_datasets.steps.projection.bitext import Bitext, Outcome
from comealps_datasets.steps.projection.collisions import (
    merge_projections,
    resolve_collisions,
    with_target_mentions,
)
from comealps_datasets.steps.projection.paper import project_by_hull
from comealps_datasets.steps.projection.phrases import phrase_places
from comealps_datasets.steps.projection.pronouns import is_one_word_pronoun, pronoun_places
from comealps_datasets.steps.projection.target_only import with_target_only_mentions
from comealps_datasets.steps.projection.zeros import with_zeros


def projected(document: Document, texts: Sequence[Bitext], settings: Settings) -> Document:
    """`texts` hold the links of each aligner."""
    by_hull, mentions = settings.projection == "paper", document.source_mentions

    def outcomes(text: Bitext) -> list[Outcome]:
        return [project_by_hull(m, text) for m in mentions] if by_hull else default_outcomes(mentions, text)

    projections, *others = (resolve_collisions(outcomes(text), document) for text in texts)
    if others:
        projections = merge_projections(
            document, [projections, *others], strategy=settings.merge, alpha=settings.alpha
        )
    document = with_target_mentions(document, projections, settings.min_confidence)
    if by_hull:
        return document
    document = with_zeros(document, texts[0], settings.min_confidence)
    return with_target_only_mentions(document, texts[0], settings.min_confidence)


def default_outcomes(mentions: Sequence[SourceMention], text: Bitext) -> list[Outcome]:
    """Phrases go first, since a pronoun may have become one of its chain's nouns."""
    weights, nouns = fitted("projection")["phrases"], defaultdict(set)
    phrases = [None if is_one_word_pronoun(m, text) else phrase_places(m, text, weights) for m in mentions]
    for mention, outcome in zip(mentions, phrases, strict=True):
        if isinstance(outcome, list):
            nouns[mention.cluster_id].add(text.target.forms[outcome[0].head])
    return [
        outcome or pronoun_places(mention, text, nouns[mention.cluster_id]) or "unaligned"
        for mention, outcome in zip(mentions, phrases, strict=True)
    ]
