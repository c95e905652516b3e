"""From a document's source mentions to all that its target has."""

from collections.abc import Sequence

from comealps_datasets.records.document import Document
from comealps_datasets.records.settings import Settings
from comealps_datasets.steps.projection.additions import with_additions
from comealps_datasets.steps.projection.bitext import Bitext, Outcome
from comealps_datasets.steps.projection.paper import project_by_hull
from comealps_datasets.steps.projection.rules import default_outcomes
from comealps_datasets.steps.projection.settling import merge_projections, settle, with_target_mentions
from comealps_datasets.steps.projection.zeros import with_zeros


def projected(document: Document, texts: Sequence[Bitext], settings: Settings) -> Document:
    """`texts` hold the links of each aligner."""
    by_hull, mentions = settings.projection == "paper", document.source_mentions

    def outcomes(text: Bitext) -> list[Outcome]:
        return [project_by_hull(m, text) for m in mentions] if by_hull else default_outcomes(mentions, text)

    settled, *others = (settle(outcomes(text), document) for text in texts)
    if others:
        settled = merge_projections(
            document, [settled, *others], strategy=settings.merge, alpha=settings.alpha
        )
    document = with_target_mentions(document, settled, settings.min_confidence)
    if by_hull:
        return document
    document = with_zeros(document, texts[0], settings.min_confidence)
    return with_additions(document, texts[0], settings.min_confidence)
