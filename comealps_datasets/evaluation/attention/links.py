"""Coreference links between sentences, and the attention that falls on them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from comealps_datasets.evaluation.attention.metrics import Figures, Weights, score_link
from comealps_datasets.records.document import Document, Mention, Side, Span

SideName = Literal["source", "target"]


class CoreferenceLink(NamedTuple):
    mention: Mention
    antecedent: Mention

    @property
    def repeats_words(self) -> bool:
        return self.mention.text.casefold() == self.antecedent.text.casefold()


class ScoredLink(NamedTuple):
    link: CoreferenceLink
    figures: Figures
    chance: Figures


@dataclass(frozen=True)
class AttentionMap:
    """From the tokens of one segment to those of its context. A token outside the text is None."""

    rows: Sequence[Span | None]
    columns: Sequence[Span | None]
    weights: Weights  # (rows, columns), the mean over heads


def side_of(document: Document, side: SideName) -> tuple[Side, Sequence[Mention]]:
    if side == "source":
        return document.source, document.source_mentions
    return document.target, document.target_mentions


def links_by_segment(mentions: Iterable[Mention], context: int) -> dict[int, list[CoreferenceLink]]:
    """Each mention with every mention of its chain in the `context` sentences before its own."""
    links: dict[int, list[CoreferenceLink]] = defaultdict(list)
    chains: dict[str, list[Mention]] = defaultdict(list)
    for mention in sorted(mentions, key=lambda mention: mention.sentence):
        chain = chains[mention.cluster_id]
        for earlier in reversed(chain):
            if mention.sentence - earlier.sentence > context:
                break
            if earlier.sentence < mention.sentence:
                links[mention.segment].append(CoreferenceLink(mention, earlier))
        chain.append(mention)
    return dict(links)


def score_on(attention: AttentionMap, link: CoreferenceLink, text: Side) -> ScoredLink | None:
    """None if the map has no token of the mention or none of its antecedent."""
    rows = _overlapping(attention.rows, link.mention.span)
    sentence = _overlapping(attention.columns, text.sentences[link.antecedent.sentence])
    antecedent = _overlapping([attention.columns[column] for column in sentence], link.antecedent.span)
    if not rows or not antecedent:
        return None
    weights = attention.weights[np.ix_(rows, sentence)]
    return ScoredLink(link, *score_link(weights, range(antecedent[0], antecedent[-1] + 1)))


def _overlapping(tokens: Sequence[Span | None], span: Span) -> list[int]:
    return [
        index
        for index, token in enumerate(tokens)
        if token and token.segment == span.segment and token.start < span.end and token.end > span.start
    ]
