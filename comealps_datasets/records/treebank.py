"""Records of a monolingual, tokenised corpus with coreference: training data, keys and responses."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise


@dataclass(frozen=True, slots=True)
class Node:
    """A word or an empty node. Multiword tokens are not nodes; their parts are."""

    form: str
    upos: str | None = None
    parent: int | None = None  # index into the document's nodes; None for a root, or where there is no tree
    deprel: str | None = None
    empty: bool = False


@dataclass(frozen=True, slots=True)
class NodeMention:
    nodes: tuple[int, ...]  # ascending indices into the document's nodes; gaps make it discontinuous
    head: int | None = None  # one of `nodes`; None where neither the annotation nor a tree gives one


Entity = tuple[NodeMention, ...]


@dataclass(frozen=True)
class TreebankDocument:
    doc_id: str
    sentences: tuple[tuple[Node, ...], ...]
    entities: tuple[Entity, ...] = ()

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        return tuple(node for sentence in self.sentences for node in sentence)

    @property
    def sentence_forms(self) -> tuple[tuple[str, ...], ...]:
        return tuple(tuple(node.form for node in sentence) for sentence in self.sentences)

    @cached_property
    def sentence_nodes(self) -> tuple[range, ...]:
        """The node indices of each sentence."""
        bounds = accumulate(map(len, self.sentences), initial=0)
        return tuple(range(first, stop) for first, stop in pairwise(bounds))
