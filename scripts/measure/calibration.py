"""How well ratings tell right links from wrong ones."""

from collections.abc import Sequence
from statistics import fmean

from scipy.stats import mannwhitneyu

Rated = Sequence[tuple[float, bool]]  # each link's rating, and whether it is right


def bins(links: Rated) -> list[tuple[float, float, int]]:
    """For each tenth of the scale that has links: their mean rating, the share right, their number."""
    groups = ([link for link in links if min(int(link[0] * 10), 9) == n] for n in range(10))
    return [(fmean(r for r, _ in group), precision(group), len(group)) for group in groups if group]


def precision(links: Rated) -> float:
    return fmean(is_right for _, is_right in links)


def calibration_error(links: Rated) -> float:
    return sum(abs(rating - right) * count for rating, right, count in bins(links)) / len(links)


def area_under_roc(links: Rated) -> float:
    right, wrong = ([rating for rating, is_right in links if is_right == kind] for kind in (True, False))
    return float(mannwhitneyu(right, wrong).statistic / (len(right) * len(wrong))) if right and wrong else 1.0


def surer_half(links: Rated) -> Rated:
    return sorted(links, key=lambda link: -link[0])[: max(len(links) // 2, 1)]


def summary(links: Rated) -> str:
    """The cells under `HEADINGS`."""
    shares = precision(links), calibration_error(links), precision(surer_half(links))
    right, error, half = (f"{100 * share:.1f}" for share in shares)
    return f"{len(links):,} | {right} | {error} | {area_under_roc(links):.3f} | {half}"


HEADINGS = "Links | Right | Calibration error | Area under ROC | Right in the more confident half"
