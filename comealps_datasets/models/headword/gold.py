"""A document's annotation as training targets."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from comealps_datasets.languages.record import Language
from comealps_datasets.models.analyser.labels import UNKNOWN
from comealps_datasets.records.parse import UPOS
from comealps_datasets.records.treebank import Node, NodeMention, TreebankDocument


class GoldMentions(NamedTuple):
    """Mentions, each tensor [mentions], with word indices and inclusive ends."""

    anchor: Tensor  # the word that stands for the mention; no two share one
    start: Tensor
    end: Tensor
    head: Tensor
    entity: Tensor  # -1 for a singleton

    def within(self, words: range, device: torch.device) -> "GoldMentions":
        """The mentions that lie in `words`, counted from its first."""
        inside = (self.start >= words.start) & (self.end < words.stop)
        places = (part[inside].to(device) - words.start for part in self[:4])
        anchor, start, end, head = places
        return GoldMentions(anchor, start, end, head, self.entity[inside].to(device))


class Syntax(NamedTuple):
    upos: Tensor  # [words]
    parent: Tensor  # [words] distance to the parent: 0 for a root, far out of reach where there is no tree


def gold_syntax(nodes: Sequence[Node]) -> Syntax:
    upos = [UPOS.index(node.upos) if node.upos in UPOS else UNKNOWN for node in nodes]
    parents = [
        node.parent - index if node.parent is not None else 0 if node.deprel == "root" else UNKNOWN
        for index, node in enumerate(nodes)
    ]
    return Syntax(torch.tensor(upos), torch.tensor(parents))


def gold_mentions(
    document: TreebankDocument, language: Language, *, number_singletons: bool = False
) -> GoldMentions:
    """With `number_singletons`, a singleton keeps the number of its entity."""
    by_head: dict[int, list[tuple[NodeMention, int]]] = defaultdict(list)
    for number, entity in enumerate(document.entities):
        for mention in entity:
            head = mention.nodes[0] if mention.head is None else mention.head
            by_head[head].append((mention, number if number_singletons or len(entity) > 1 else -1))

    rows: dict[int, tuple[int, ...]] = {}
    for head, mentions in by_head.items():
        shortest = min(mention.nodes[-1] for mention, _ in mentions)
        # Where two mentions still want one word, a chain's wins over a singleton, then the longer.
        for mention, entity_number in sorted(mentions, key=lambda pair: (pair[1] >= 0, len(pair[0].nodes))):
            anchor = _conjunction(mention, head, shortest, document.nodes, language) or head
            rows[anchor] = (anchor, mention.nodes[0], mention.nodes[-1], head, entity_number)
    return GoldMentions(*torch.tensor(sorted(rows.values()), dtype=torch.long).reshape(-1, 5).T)


def _conjunction(
    mention: NodeMention, head: int, inner_end: int, nodes: Sequence[Node], language: Language
) -> int | None:
    """The word that stands for a coordination, so that `Ida and Ben` and `Ida` do not share one.

    `inner_end` is where the shortest mention with the same head ends.
    """
    later = [index for index in mention.nodes if index > head]
    if nodes[head].deprel is None:
        words = [i for i in later if nodes[i].form in language.coordinators]
        # A conjunction right after the head joins whole phrases, whether or not the first is marked.
        return next((i for i in words if i > inner_end or i == head + 1), None)
    conjuncts = {index for index in later if nodes[index].parent == head and nodes[index].deprel == "conj"}
    for relation in ("cc", "punct"):
        for index in later:
            if nodes[index].parent in conjuncts and nodes[index].deprel == relation:
                return index
    return None
