"""What an evaluation returns. Scores are in percent, and None where nothing was decided."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from comealps_datasets.evaluation.translation.bootstrap import accuracy
from comealps_datasets.evaluation.translation.verdicts import VERDICTS, Verdict
from comealps_datasets.records.output import write_files

FORMAT_VERSION = 1
DISTANCES = ("0", "1", "2", "3+", "none")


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


@dataclass(frozen=True, slots=True, kw_only=True)
class Judgement:
    doc_id: str
    mention_id: str
    segment: int
    distance: int | None
    verdict: Verdict
    reason: str
    source: Words
    reference: Words
    output: Words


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


def tally(judgements: Iterable[Judgement]) -> dict[str, Any]:
    counts = Counter(judgement.verdict for judgement in judgements)
    decided = counts["correct"] + counts["wrong"]
    return {"score": accuracy(counts["correct"], decided), "n": decided} | {
        verdict: counts[verdict] for verdict in ("correct", "wrong", "undecided")
    }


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
            "by_pronoun": self._by(_form, [form for form, _ in forms.most_common()]),
            "by_distance": self._by(_distance, DISTANCES),
            "reasons": {reason: reasons[reason] for reason in VERDICTS},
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
    return (judgement.source.pronoun or "").casefold()


def _distance(judgement: Judgement) -> str:
    return DISTANCES[-1 if judgement.distance is None else min(judgement.distance, 3)]


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    signature: str
    systems: tuple[SystemScore, ...]
    notes: tuple[str, ...] = ()  # what a reader of these scores must be told

    def as_dict(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "signature": self.signature,
            "notes": list(self.notes),
            "systems": [system.as_dict() for system in self.systems],
        }

    def write_details(self, path: str | Path) -> None:
        """JSON Lines, one for each system and pronoun. An older file is replaced only by a complete one."""
        lines = (
            {"format_version": FORMAT_VERSION, "system": system.name, **asdict(judgement)}
            for system in self.systems
            for judgement in system.judgements
        )
        write_files({Path(path): (json.dumps(line, ensure_ascii=False) + "\n" for line in lines)})
