"""Which rule places which mention."""

from collections import defaultdict
from collections.abc import Sequence

from comealps_datasets.records.document import SourceMention
from comealps_datasets.steps.fitted import fitted
from comealps_datasets.steps.projection.bitext import Bitext, Outcome
from comealps_datasets.steps.projection.phrases import phrase_places
from comealps_datasets.steps.projection.pronouns import pronoun_places


def is_lone_pronoun(mention: SourceMention, text: Bitext) -> bool:
    return mention.type == "pronoun" and len(text.source.words_in(mention.span)) == 1


def default_outcomes(mentions: Sequence[SourceMention], text: Bitext) -> list[Outcome]:
    """Phrases go first, since a pronoun may have become one of its chain's nouns."""
    weights, nouns = fitted("projection")["phrases"], defaultdict(set)
    phrases = [None if is_lone_pronoun(m, text) else phrase_places(m, text, weights) for m in mentions]
    for mention, outcome in zip(mentions, phrases, strict=True):
        if isinstance(outcome, list):
            nouns[mention.cluster_id].add(text.target.forms[outcome[0].head])
    return [
        outcome or pronoun_places(mention, text, nouns[mention.cluster_id]) or "unaligned"
        for mention, outcome in zip(mentions, phrases, strict=True)
    ]
