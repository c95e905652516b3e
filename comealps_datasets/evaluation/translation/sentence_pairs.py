"""Which sentences of a translated paragraph belong to which of its source, told without a model.

This is Gale and Church's length model, with shared numbers, names and marks as further evidence. A wrong
cut would hide a pronoun from the aligner, while a missing one only costs time. So the paragraph is cut
only where nearly all the probability of its pairings agrees.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

Cut = tuple[int, int]  # how many source and how many target sentences come before it

_MIN_POSTERIOR = 0.97
_BAND = 12  # sentences off the diagonal; it keeps a very long paragraph linear
_VARIANCE = 9.0  # of a translation's length, for each character of the source
_ANCHOR_ODDS = 4.0
# Source sentences and target sentences in one step, and how often translators take it.
_STEPS = {
    (1, 1): 0.8, (1, 2): 0.07, (2, 1): 0.07, (2, 2): 0.015, (1, 3): 0.015, (3, 1): 0.015,
    (1, 4): 0.003, (4, 1): 0.003, (1, 0): 0.004, (0, 1): 0.004,
}  # fmt: skip
_ANCHOR = re.compile(r"\d+|[?!]|[A-Z][A-Za-z]{3}")
_FULL_WIDTH = str.maketrans("？！", "?!")


def pair_sentences(source: Sequence[str], target: Sequence[str], ratio: float) -> list[tuple[range, range]]:
    """Blocks that cover both sides in order. A full translation has `ratio` characters for each one."""
    end = len(source), len(target)
    cuts = [(0, 0), *(_confident_cuts(source, target, ratio) if min(end) > 1 else ()), end]
    return [(range(a, b), range(c, d)) for (a, c), (b, d) in pairwise(cuts)]


def _confident_cuts(source: Sequence[str], target: Sequence[str], ratio: float) -> Iterator[Cut]:
    steps = list(_steps(source, target, ratio))
    end = len(source), len(target)
    before = _log_mass((0, 0), steps)
    after = _log_mass(end, [(stop, start, weight) for start, stop, weight in reversed(steps)])
    last = 0, 0
    for cut in sorted(before.keys() & after.keys()):
        inside = last[0] < cut[0] < end[0] and last[1] < cut[1] < end[1]
        if inside and before[cut] + after[cut] - before[end] > math.log(_MIN_POSTERIOR):
            yield (last := cut)


def _steps(source: Sequence[str], target: Sequence[str], ratio: float) -> Iterator[tuple[Cut, Cut, float]]:
    """Every step from one cut to a later one, with its log weight, in the order of where it starts."""
    anchors = [
        [Counter(_ANCHOR.findall(s.translate(_FULL_WIDTH))) for s in side] for side in (source, target)
    ]
    for i in range(len(source) + 1):
        diagonal = i * len(target) // len(source)
        for j in range(max(diagonal - _BAND, 0), min(diagonal + _BAND, len(target)) + 1):
            for (a, b), prior in _STEPS.items():
                if i + a > len(source) or j + b > len(target):
                    continue
                weight = math.log(prior)
                if a and b:
                    x, y = sum(map(len, source[i : i + a])), sum(map(len, target[j : j + b])) / ratio
                    # Student's t in place of their normal: free translations have heavy tails.
                    weight -= 4 * math.log1p((x - y) ** 2 / (_VARIANCE * (x + y) / 2) / 4)
                    shared = sum(anchors[0][i : i + a], Counter()) & sum(anchors[1][j : j + b], Counter())
                    weight += shared.total() * math.log(_ANCHOR_ODDS)
                yield (i, j), (i + a, j + b), weight


def _log_mass(origin: Cut, steps: Sequence[tuple[Cut, Cut, float]]) -> dict[Cut, float]:
    """The summed weight of all paths from `origin` to each cut that they reach."""
    mass: dict[Cut, float] = defaultdict(lambda: -math.inf, {origin: 0.0})
    for start, stop, weight in steps:
        if start in mass:
            low, high = sorted((mass[stop], mass[start] + weight))
            mass[stop] = high + math.log1p(math.exp(low - high))
    return dict(mass)
