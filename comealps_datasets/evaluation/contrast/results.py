"""How often the correct translation scored best, beside two baselines. Scores are in percent."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from itertools import groupby
from typing import Any, NamedTuple

from comealps_datasets.evaluation.bootstrap import accuracy, estimates
from comealps_datasets.evaluation.contrast.items import Item
from comealps_datasets.evaluation.translation.results import DISTANCES, distance_group

FORMAT_VERSION = 1


class Outcome(NamedTuple):
    item: Item
    wins: bool
    frequent_wins: float  # the share of the win that the commonest of its pronouns would get


@dataclass(frozen=True, kw_only=True)
class Accuracy:
    score: float | None
    low: float | None
    high: float | None
    n: int
    chance: float | None  # of picking a candidate at random
    most_frequent: float | None  # of always picking the pronoun that is most often correct for the source's
    delta: float | None = None  # to the first run
    p: float | None = None


@dataclass(frozen=True, kw_only=True)
class Run(Accuracy):
    """One model with one size of context, or one file of scores."""

    name: str
    hard: Accuracy
    by_pronoun: dict[str, Accuracy]  # the source's
    by_target_pronoun: dict[str, Accuracy]  # the reference's
    by_distance: dict[str, Accuracy]
    ties: int  # items whose correct translation only shares the best score; they count as lost
    signature: str


@dataclass(frozen=True, kw_only=True)
class Contrast(Run):
    """The first run, and all of them."""

    systems: tuple[Run, ...]
    left_out: dict[str, int]  # the pronouns that gave no item, by reason

    def as_dict(self) -> dict[str, Any]:
        """The keys of a single run stand at the top too."""
        own = {field.name for field in fields(Run)} if len(self.systems) > 1 else set()
        values = {key: value for key, value in asdict(self).items() if key not in own}
        return {"format_version": FORMAT_VERSION, **values, "systems": list(values["systems"])}


def outcomes(items: Sequence[Item], scores: Iterable[Sequence[float]]) -> list[Outcome]:
    counts = Counter((_source(item), _target(item)) for item in items)
    found = []
    for item, (correct, *incorrect) in zip(items, scores, strict=True):
        frequencies = [counts[_source(item), pronoun.casefold()] for pronoun in item.pronouns]
        share = (frequencies[0] == max(frequencies)) / frequencies.count(max(frequencies))
        found.append(Outcome(item, correct > max(incorrect), share))
    return found


def accuracies(
    found: Sequence[Outcome], first: Sequence[Outcome] | None, resamples: int, seed: int
) -> dict[str, Any]:
    """The fields of a `Run` that follow from its outcomes, and from the `first` run's on the same items."""

    def of(numbers: Sequence[int]) -> Accuracy:
        members = [found[n] for n in numbers]
        documents = [list(own) for _, own in groupby(numbers, lambda n: found[n].item.document.doc_id)]
        counts = [
            [(sum(run[n].wins for n in own), len(own)) for run in (found, first or found)]
            for own in documents
        ]
        ours, theirs = estimates(counts, resamples, seed) if counts else (None, None)
        low, high = ours.interval if ours else (None, None)
        delta, p = ours.against(theirs) if first and ours and theirs else (None, None)
        return Accuracy(
            score=accuracy(sum(outcome.wins for outcome in members), len(members)),
            low=low,
            high=high,
            n=len(members),
            chance=accuracy(sum(1 / len(outcome.item.pronouns) for outcome in members), len(members)),
            most_frequent=accuracy(sum(outcome.frequent_wins for outcome in members), len(members)),
            delta=delta,
            p=p,
        )

    def by(group: Callable[[Item], str]) -> dict[str, Accuracy]:
        groups = defaultdict(list)
        for number, outcome in enumerate(found):
            groups[group(outcome.item)].append(number)
        return {name: of(groups[name]) for name in sorted(groups, key=lambda name: -len(groups[name]))}

    distances = by(lambda item: distance_group(item.distance))
    return asdict(of(range(len(found)))) | {
        "hard": of([number for number, outcome in enumerate(found) if outcome.item.hard]),
        "by_pronoun": by(_source),
        "by_target_pronoun": by(_target),
        "by_distance": {name: distances[name] for name in DISTANCES if name in distances},
    }


def _source(item: Item) -> str:
    return item.mention.text.casefold()


def _target(item: Item) -> str:
    return item.pronouns[0].casefold()
