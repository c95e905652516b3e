"""Chains that grow one mention at a time, within what grammar allows."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from math import log
from typing import NamedTuple

from comealps_datasets.models.headword.analysis import Choice

# What is known of a mention, such as its gender. No chain has two values under one key.
Traits = Mapping[Hashable, Hashable]

_TINY = 1e-6


class Link(NamedTuple):
    confidence: float
    margin: float


class Chains:
    """Each candidate chooses its chain once, so two of them cannot join chains by disagreeing."""

    def __init__(self, traits: Mapping[int, Traits] | None = None) -> None:
        self._traits = defaultdict(dict, {number: dict(own) for number, own in (traits or {}).items()})
        self._parent: dict[int, int] = {}
        self.links: dict[int, Link] = {}  # of the candidates that have joined a chain

    def chain_of(self, number: int) -> int:
        """A chain goes by the number of its first candidate."""
        root = number
        while root in self._parent:
            root = self._parent[root]
        while number != root:
            self._parent[number], number = root, self._parent[number]
        return root

    def fit(self, one: int, other: int) -> bool:
        small, large = sorted((self._traits[self.chain_of(number)] for number in (one, other)), key=len)
        return all(large.get(key, value) == value for key, value in small.items())

    def join(self, number: int, other: int, link: Link) -> None:
        first, second = sorted(map(self.chain_of, (number, other)))
        if first != second:
            self._parent[second] = first
            small, large = sorted((self._traits[first], self._traits.pop(second, {})), key=len)
            large.update(small)
            self._traits[first] = large
        self.links[number] = link

    def choose(self, number: int, choice: Choice) -> None:
        """Put the candidate into the likeliest chain that it fits, unless having none is likelier."""
        if sum(choice.antecedents.values()) <= choice.unlinked:  # as most candidates are no mentions
            return
        # Training spreads the probability over all mentions of the right chain, so it is summed again.
        support: dict[int, float] = defaultdict(float)
        for antecedent, probability in choice.antecedents.items():
            support[self.chain_of(antecedent)] += probability
        fitting = sorted((chain for chain in support if self.fit(number, chain)), key=lambda c: -support[c])
        best, *rivals = [support[chain] for chain in fitting] or [0.0]
        if best > choice.unlinked:
            margin = log(best / (max([choice.unlinked, *rivals]) + _TINY))
            self.join(number, fitting[0], Link(best / (best + choice.unlinked + sum(rivals)), margin))
