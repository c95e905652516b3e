"""Two models' opinions of the antecedents, as one."""

from collections import defaultdict
from dataclasses import replace

from comealps_datasets.models.headword.analysis import Choice, Evidence

_NO_MENTION = Choice({}, 1.0)


def averaged(first: Evidence, second: Evidence) -> Evidence:
    """The candidates and spans are the first's. Two candidates are the same if they have one head."""
    ours, theirs = _identities(first), _identities(second)
    numbers = {identity: number for number, identity in enumerate(ours)}
    opinions = dict(zip(theirs, second.choices, strict=True))
    choices = []
    for number, (identity, choice) in enumerate(zip(ours, first.choices, strict=True)):
        other, sums = opinions.get(identity, _NO_MENTION), defaultdict(float, choice.antecedents)
        for antecedent, probability in other.antecedents.items():
            if (same := numbers.get(theirs[antecedent], number)) < number:
                sums[same] += probability
        choices.append(
            Choice({n: total / 2 for n, total in sums.items()}, (choice.unlinked + other.unlinked) / 2)
        )
    return replace(first, choices=choices)


def _identities(evidence: Evidence) -> list[tuple[int, bool]]:
    """A coordination shares its head with its first part."""
    return [(m.head, "CCONJ" in evidence.tags[m.head + 1 : m.end + 1]) for m in evidence.candidates]
