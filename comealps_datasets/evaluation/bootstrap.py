"""Intervals and paired tests. Documents are resampled, since the pronouns of one stand or fall together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from comealps_datasets.records.errors import InputError

RESAMPLES = 1000
SEED = 12345
_MAX_RESAMPLES = 1_000_000


def accuracy(correct: float, decided: int) -> float | None:
    return 100 * correct / decided if decided else None


def check_sampling(resamples: int, seed: int) -> None:
    if not 1 <= resamples <= _MAX_RESAMPLES:
        raise InputError(f"the number of resamples must be from 1 to {_MAX_RESAMPLES:,}, not {resamples:,}")
    if not 0 <= seed < 2**32:
        raise InputError(f"the seed must be from 0 to {2**32 - 1}, not {seed}")


@dataclass(frozen=True)
class Estimate:
    """An accuracy in percent."""

    score: float | None
    n: int
    documents: int  # that count towards it
    samples: NDArray[np.float64]  # NaN where a resample has nothing to count

    @property
    def interval(self) -> tuple[float, float] | tuple[None, None]:
        """The central 95%."""
        if np.isnan(self.samples).all():
            return None, None
        low, high = np.nanpercentile(self.samples, [2.5, 97.5])
        return float(low), float(high)

    def against(self, other: "Estimate") -> tuple[float | None, float | None]:
        """The difference, and its two-sided p.

        That is how often a resampled difference lies as far from the observed one as that does from 0.
        """
        if self.score is None or other.score is None:
            return None, None
        observed, differences = self.score - other.score, self.samples - other.samples
        # All resamples of one document are the same, which would make any difference look certain.
        if max(self.documents, other.documents) < 2:
            return observed, None
        differences = differences[~np.isnan(differences)]
        extreme = np.abs(differences - observed) >= abs(observed) - 1e-9
        return observed, float((extreme.sum() + 1) / (len(differences) + 1))


def estimates(counts: Sequence[Sequence[tuple[int, int]]], resamples: int, seed: int) -> list[Estimate]:
    """`counts` has, for each document and each figure, the correct ones and all that count.

    One seed draws the same documents.
    """
    table = np.array(counts, dtype=np.int64)  # (documents, figures, 2)
    random = np.random.RandomState(seed)  # unlike a Generator's, its stream is the same in every release
    sums = np.array([table[random.randint(len(table), size=len(table))].sum(0) for _ in range(resamples)])
    with np.errstate(invalid="ignore"):
        samples = 100 * sums[..., 0] / sums[..., 1]
    return [
        Estimate(accuracy(correct, n), n, int(np.count_nonzero(table[:, figure, 1])), samples[:, figure])
        for figure, (correct, n) in enumerate(table.sum(0).tolist())
    ]
