"""Whether the blank lines of a text and of its translation stand at the same places, by sentence lengths.

The sentences around a blank line are aligned as by Gale and Church (1993), once through that line and once
freely. Vectors would tell better, but the documents must be the same in `get`, which has no model.
"""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

# Wrapped lines mostly run on in lower case.
_SENTENCE_END = re.compile(r"[.!?…؟।][\"'”’“»«)]*\s|[。！？]|\n(?![a-z])")
_NEAR = 100  # sentences on each side of a blank line
_VARIANCE = 4.0  # of a translation's length, for each character
# Negative log-probabilities.
_MOVES = {(1, 1): 0.0, (1, 2): 3.0, (2, 1): 3.0}
_SKIP, _MAX_LENGTH_COST = 5.0, 10.0
_MARGIN = 3.0  # by which the free alignment must be better; more among many blank lines, where one may err
_UNRELATED = 1.15  # for each sentence; a text and its translation cost less
_SPILL = 1_000  # characters that one part has too many and the next too few, where no alignment fits


def parts_per_document(source: Iterable[str], target: Iterable[str]) -> list[int]:
    """How many of the parts between blank lines each document takes. Both sides have as many parts."""
    left, right = ([_lengths(part) for part in side] for side in (source, target))
    ratio = sum(map(np.sum, left)) / sum(map(np.sum, right))
    sizes = [1]
    for (a, b), (c, d) in pairwise(zip(left, (part * ratio for part in right), strict=True)):
        excess = a.sum() - b.sum(), d.sum() - c.sum()
        spills = excess[0] * excess[1] > 0 and min(map(abs, excess)) > _SPILL
        a, b, c, d = a[-_NEAR:], b[-_NEAR:], c[:_NEAR], d[:_NEAR]
        forced, free = _cost(a, b) + _cost(c, d), _cost(np.r_[a, c], np.r_[b, d])
        unrelated = _UNRELATED * sum(map(len, (a, b, c, d)))
        if (spills and forced > unrelated) or free < min(forced - _MARGIN - np.log(len(left)), unrelated):
            sizes[-1] += 1
        else:
            sizes.append(1)
    return sizes


def _lengths(text: str) -> np.ndarray:
    return np.array(
        [len(sentence) + 1 for sentence in _SENTENCE_END.split(f"{text} ") if sentence.strip()] or [1]
    )


def _cost(source: np.ndarray, target: np.ndarray) -> float:
    """Of the best alignment."""
    ends = [np.r_[0, side.cumsum()] for side in (source, target)]
    skips = _SKIP * np.arange(len(target) + 1)
    costs = {}
    for (a, b), prior in _MOVES.items():
        one, other = (ends[0][a:] - ends[0][:-a])[:, None], ends[1][b:] - ends[1][:-b]
        costs[a, b] = prior + np.minimum((one - other) ** 2 / (one + other) / _VARIANCE, _MAX_LENGTH_COST)
    best = [skips]
    for i in range(1, len(source) + 1):
        row = best[-1] + _SKIP
        for (a, b), cost in costs.items():
            if a <= i:
                row[b:] = np.minimum(row[b:], best[i - a][:-b] + cost[i - a])
        best.append(np.minimum.accumulate(row - skips) + skips)
    return float(best[-1][-1])
