"""A system's judgements and scores. Scores are in percent, and None where nothing was decided."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from comealps_datasets.evaluation.bootstrap import accuracy
from comealps_datasets.evaluation.translation.passages import Piece
from comealps_datasets.evaluation.translation.verdicts import REASONS, Verdict

DISTANCES = ("0", "1", "2", "3+", "none")
_STRICT_KEYS = ("strict", *(f"strict_{name}" for name in ("low", "high", "n", "delta", "p")))


@dataclass(frozen=True, slots=True, kw_only=True)
class Words:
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
    source: Words
    reference: Words
    output: Words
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
