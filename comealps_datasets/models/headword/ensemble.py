"""An ensemble of two models: the mean of their antecedent probabilities."""

from collections import defaultdict
from dataclasses import replace

from comealps_datasets.models.headword.predictions import AntecedentProbabilities, NetworkOutput

_NO_MENTION = AntecedentProbabilities({}, 1.0)


def averaged(first: NetworkOutput, second: NetworkOutput) -> NetworkOutput:
    """The candidates and spans are the first's. Two candidates are the same if they have one head."""
    ours, theirs = _identities(first), _identities(second)
    numbers = {identity: number for number, identity in enumerate(ours)}
    by_identity = dict(zip(theirs, second.distributions, strict=True))
    distributions = []
    for number, (identity, distribution) in enumerate(zip(ours, first.distributions, strict=True)):
        other, sums = by_identity.get(identity, _NO_MENTION), defaultdict(float, distribution.antecedents)
        for antecedent, probability in other.antecedents.items():
            if (same := numbers.get(theirs[antecedent], number)) < number:
                sums[same] += probability
        distributions.append(
            AntecedentProbabilities(
                {n: total / 2 for n, total in sums.items()}, (distribution.unlinked + other.unlinked) / 2
            )
        )
    return replace(first, distributions=distributions)


def _identities(output: NetworkOutput) -> list[tuple[int, bool]]:
    """A coordination shares its head with its first part."""
    return [(m.head, "CCONJ" in output.tags[m.head + 1 : m.end + 1]) for m in output.candidates]
