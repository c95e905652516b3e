"""The four figures of a system: `score` and `strict`, on all pronouns and on the hard cases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from comealps_datasets.evaluation import bootstrap
from comealps_datasets.evaluation.bootstrap import Estimate
from comealps_datasets.evaluation.translation.findings import Findings
from comealps_datasets.evaluation.translation.results import Figure, Judgement, SystemScore


@dataclass(frozen=True)
class Estimates:
    score: Estimate
    strict: Estimate
    hard: Estimate
    hard_strict: Estimate


def estimates(documents: Iterable[Sequence[Judgement]], resamples: int, seed: int) -> Estimates:
    """The same documents are drawn for every system and figure."""
    counts = [
        [_counts(judgements, hard, strict) for hard, strict in product((False, True), repeat=2)]
        for judgements in documents
        if judgements
    ]
    return Estimates(*bootstrap.estimates(counts, resamples, seed))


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
