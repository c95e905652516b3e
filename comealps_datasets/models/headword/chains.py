"""Greedy clustering of candidates under agreement constraints."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from math import log
from typing import NamedTuple

from comealps_datasets.models.headword.predictions import AntecedentProbabilities

# What is known of a mention, such as its gender. No chain has two values under one key.
Constraints = Mapping[Hashable, Hashable]

_EPSILON = 1e-6


class LinkScore(NamedTuple):
    confidence: float
    margin: float


class Chains:
    """A union-find of candidates. Each is linked once, so it never merges two earlier chains."""

    def __init__(self, constraints: Mapping[int, Constraints] | None = None) -> None:
        self._constraints = defaultdict(
            dict, {number: dict(own) for number, own in (constraints or {}).items()}
        )
        self._parent: dict[int, int] = {}
        self.links: dict[int, LinkScore] = {}  # of the candidates that have joined a chain

    def chain_of(self, number: int) -> int:
        """A chain's id is the number of its first candidate."""
        root = number
        while root in self._parent:
            root = self._parent[root]
        while number != root:
            self._parent[number], number = root, self._parent[number]
        return root

    def are_compatible(self, one: int, other: int) -> bool:
        ours, theirs = self._constraints[self.chain_of(one)], self._constraints[self.chain_of(other)]
        return all(ours[key] == theirs[key] for key in ours.keys() & theirs.keys())

    def join(self, number: int, other: int, link: LinkScore) -> None:
        first, second = sorted(map(self.chain_of, (number, other)))
        if first != second:
            self._parent[second] = first
            small, large = sorted((self._constraints[first], self._constraints.pop(second, {})), key=len)
            large.update(small)
            self._constraints[first] = large
        self.links[number] = link

    def choose(self, number: int, distribution: AntecedentProbabilities) -> None:
        """Put the candidate into the likeliest compatible chain, unless having none is likelier."""
        antecedents, unlinked = distribution
        if sum(antecedents.values()) <= unlinked:  # as most candidates are no mentions
            return
        # Training spreads the probability over all mentions of the right chain, so it is summed again.
        support: dict[int, float] = defaultdict(float)
        for antecedent, probability in antecedents.items():
            support[self.chain_of(antecedent)] += probability
        is_free = not self._constraints[self.chain_of(number)]
        compatible = (chain for chain in support if is_free or self.are_compatible(number, chain))
        ranked = sorted(compatible, key=support.__getitem__, reverse=True)
        best, *others = [support[chain] for chain in ranked] or [0.0]
        if best > unlinked:
            margin = log(best / (max([unlinked, *others]) + _EPSILON))
            self.join(number, ranked[0], LinkScore(best / (best + unlinked + sum(others)), margin))
