"""A system's judgements and scores. Scores are in percent, and None where nothing was decided."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from itertools import product
from typing import Any, NamedTuple

from comealps_datasets.evaluation.bootstrap import Estimate, accuracy, estimates
from comealps_datasets.evaluation.translation.passages import Piece
from comealps_datasets.evaluation.translation.verdicts import REASONS, Verdict

DISTANCES = ("0", "1", "2", "3+", "none")
_STRICT_KEYS = ("strict", *(f"strict_{name}" for name in ("low", "high", "n", "delta", "p")))


@dataclass(frozen=True, slots=True, kw_only=True)
class PronounContext:
    """A pronoun and its antecedent in one text, each with its sentence."""

    pronoun: str | None
    sentence: str
    antecedent: str | None
    antecedent_sentence: str | None
    # The genders and numbers that the words were taken to have.
    pronoun_classes: tuple[str, ...] = ()
    antecedent_classes: tuple[str, ...] = ()
    verb: str | None = None  # which shows a gender that no pronoun does; `pronoun_classes` are then its own
    passage: tuple[Piece, ...] = field(default=(), repr=False)  # for the page; not in the details


@dataclass(frozen=True, slots=True, kw_only=True)
class Judgement:
    doc_id: str
    mention_id: str
    segment: int
    pronoun: str  # the English one
    distance: int | None
    verdict: Verdict
    reason: str
    source: PronounContext
    reference: PronounContext
    output: PronounContext
    reliability: float | None = None  # of the link to the antecedent
    hard: bool = False
    reference_decides: bool = False  # whether it counts in `strict`

    @property
    def is_fault(self) -> bool:
        """A wrong or missing pronoun, or an omitted sentence."""
        return bool(REASONS[self.reason].fault)


@dataclass(frozen=True, slots=True, kw_only=True)
class Name:
    """A name that a chain repeats, and how each of its mentions was translated."""

    doc_id: str
    cluster_id: str
    name: str
    renderings: tuple[str, ...]

    @property
    def consistent(self) -> bool:
        return len(set(self.renderings)) == 1


def tally(judgements: Sequence[Judgement]) -> dict[str, Any]:
    counts = Counter(judgement.verdict for judgement in judgements)
    decided = counts["correct"] + counts["wrong"]
    strict = [not judgement.is_fault for judgement in judgements if judgement.reference_decides]
    return {
        "score": accuracy(counts["correct"], decided),
        "n": decided,
        **{verdict: counts[verdict] for verdict in ("correct", "wrong", "undecided")},
        "strict": accuracy(sum(strict), len(strict)),
        "strict_n": len(strict),
    }


class Figure(NamedTuple):
    score: float | None = None
    low: float | None = None
    high: float | None = None
    n: int = 0
    delta: float | None = None  # to the first system
    p: float | None = None


@dataclass(frozen=True, kw_only=True)
class SystemScore:
    name: str
    score: float | None
    low: float | None
    high: float | None
    n: int  # the pronouns that were decided
    delta: float | None  # to the first system
    p: float | None
    judgements: tuple[Judgement, ...] = field(repr=False)
    names: tuple[Name, ...] = field(repr=False)
    # The same again, of the pronouns that the reference decides.
    strict: float | None = None
    strict_low: float | None = None
    strict_high: float | None = None
    strict_n: int = 0
    strict_delta: float | None = None
    strict_p: float | None = None
    # Both on the hard cases.
    hard: Figure = field(default_factory=Figure)
    hard_strict: Figure = field(default_factory=Figure)

    def as_dict(self) -> dict[str, Any]:
        reasons = Counter(judgement.reason for judgement in self.judgements)
        consistent = sum(name.consistent for name in self.names)
        forms = Counter(map(_form, self.judgements))
        return {
            "name": self.name,
            "score": self.score,
            "low": self.low,
            "high": self.high,
            **tally(self.judgements),
            "eligible": len(self.judgements),
            "delta": self.delta,
            "p": self.p,
            **{key: getattr(self, key) for key in _STRICT_KEYS},
            "hard": self.hard._asdict() | dict(zip(_STRICT_KEYS, self.hard_strict, strict=True)),
            "by_pronoun": self._by(_form, [form for form, _ in forms.most_common()]),
            "by_distance": self._by(lambda judgement: distance_group(judgement.distance), DISTANCES),
            "reasons": {reason: reasons[reason] for reason in REASONS},
            "names": {
                "score": accuracy(consistent, len(self.names)),
                "n": len(self.names),
                "inconsistent": [asdict(name) for name in self.names if not name.consistent],
            },
        }

    def _by(self, group: Callable[[Judgement], str], order: Sequence[str]) -> dict[str, dict[str, Any]]:
        groups = {name: [j for j in self.judgements if group(j) == name] for name in order}
        return {name: tally(members) for name, members in groups.items() if members}


def _form(judgement: Judgement) -> str:
    return judgement.pronoun.casefold()


def distance_group(distance: int | None) -> str:
    return DISTANCES[-1 if distance is None else min(distance, 3)]


Findings = tuple[list[Judgement], list[Name]]  # of one system in one document


@dataclass(frozen=True)
class Estimates:
    """A system's four figures: `score` and `strict`, on all pronouns and on the hard cases."""

    score: Estimate
    strict: Estimate
    hard: Estimate
    hard_strict: Estimate


def system_estimates(documents: Iterable[Sequence[Judgement]], resamples: int, seed: int) -> Estimates:
    """The same documents are drawn for every system and figure."""
    counts = [
        [_counts(judgements, hard, strict) for hard, strict in product((False, True), repeat=2)]
        for judgements in documents
        if judgements
    ]
    return Estimates(*estimates(counts, resamples, seed))


def _counts(judgements: Iterable[Judgement], hard: bool, strict: bool) -> tuple[int, int]:
    counted = [
        not j.is_fault
        for j in judgements
        if (j.hard or not hard) and (j.reference_decides if strict else j.verdict != "undecided")
    ]
    return sum(counted), len(counted)


def system_score(
    name: str, findings: Sequence[Findings], own: Estimates, first: Estimates | None
) -> SystemScore:
    def figure(field: str) -> Figure:
        ours: Estimate = getattr(own, field)
        delta, p = ours.against(getattr(first, field)) if first else (None, None)
        low, high = ours.interval
        return Figure(ours.score, low, high, ours.n, delta, p)

    strict = figure("strict")
    return SystemScore(
        name=name,
        **figure("score")._asdict(),
        strict=strict.score,
        **{f"strict_{field}": getattr(strict, field) for field in Figure._fields[1:]},
        hard=figure("hard"),
        hard_strict=figure("hard_strict"),
        judgements=tuple(judgement for found, _ in findings for judgement in found),
        names=tuple(name for _, found in findings for name in found),
    )
