"""Which sentences of a text and its translation belong together, by the vectors of their words.

A word scores in the sentence that holds its mutual nearest neighbour, and dynamic programming finds the pairs
with the highest total. It looks at one window of sentences at a time, so it is linear in a long document.
The window follows a coarse-to-fine search over the vectors of sentences and of groups of them, so a chapter
that one side lacks is passed over.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from comealps_datasets.steps.sentence_pairs import MAX_JOINED

Words = Sequence[str]
WordVectors = Callable[[Sequence[Words]], list[np.ndarray]]
Size = tuple[int, int]  # how many sentences a pair takes of the source and of the target

_SIZES = ((1, 1), (2, 2), *(size for n in range(2, MAX_JOINED + 1) for size in ((1, n), (n, 1))))
_WINDOW = 64  # sentences on each side. Only the pairs of its first half are kept
_GROUP = 4
_MAX_WORDS = 128  # that stand for a sentence
_CHUNK, _KEPT_CHUNKS = 32, 32  # a side of more sentences is encoded twice, and its vectors are never all held

# Chosen on WMT's news and on talks, in German and Chinese, with LaBSE and with MiniLM. Costs are in words.
_SHARPNESS = 2.0  # for each standard deviation by which a similarity falls short of the best
_WORD_COST = 0.35
_BALANCE = 0.15  # taken off that cost for as many words as both sides have
_PAIR_BONUS = 1.0  # so that two short sentences pair for their place alone
_CROSSING_COST = 0.06  # more for each word of two and two, which always earn what two pairs of one would


class _Units(NamedTuple):
    """One side's sentences, or groups of them."""

    length: int
    vectors: Callable[[range], list[np.ndarray]]  # [words, width] for each


def find_pairs(source: Sequence[Words], target: Sequence[Words], word_vectors: WordVectors) -> list[Size]:
    """The pairs in text order. They cover both sides; a sentence without a partner is (1, 0) or (0, 1)."""
    if not source or not target:
        return [(1, 0)] * len(source) + [(0, 1)] * len(target)
    left, right = (_sentences(side, word_vectors) for side in (source, target))
    if max(len(source), len(target)) <= _WINDOW:
        return _search(left, right, [(len(source), len(target))])
    return _search(left, right, _guide(_means(left), _means(right)))


def _sentences(sentences: Sequence[Words], word_vectors: WordVectors) -> _Units:
    half = _MAX_WORDS // 2

    @lru_cache(_KEPT_CHUNKS)
    def chunk(number: int) -> list[np.ndarray]:
        some = sentences[number * _CHUNK : (number + 1) * _CHUNK]
        found = word_vectors([[*words[:half], *words[half:][-half:]] for words in some])
        return [_unit(words) if len(words) else np.zeros((1, words.shape[1]), words.dtype) for words in found]

    return _Units(len(sentences), lambda indices: [chunk(i // _CHUNK)[i % _CHUNK] for i in indices])


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)


def _means(side: _Units) -> np.ndarray:
    """A vector for each sentence, without what all of its side share: the language and the subject."""
    means = np.stack([side.vectors(range(n, n + 1))[0].mean(0) for n in range(side.length)])
    return _unit(means - means.mean(0))


def _guide(source: np.ndarray, target: np.ndarray) -> list[Size]:
    """Points that the pairs pass near, from one vector for each sentence."""
    points = [(len(source), len(target))]
    if max(points[0]) > _WINDOW:
        groups = (_unit(np.add.reduceat(side, range(0, len(side), _GROUP))) for side in (source, target))
        points = [(min(_GROUP * i, len(source)), min(_GROUP * j, len(target))) for i, j in _guide(*groups)]
    sizes = _search(_as_words(source), _as_words(target), points)
    return list(zip(*map(accumulate, zip(*sizes, strict=True)), strict=True))


def _as_words(vectors: np.ndarray) -> _Units:
    return _Units(len(vectors), lambda indices: list(vectors[indices.start : indices.stop, None]))


def _search(source: _Units, target: _Units, guide: Sequence[Size]) -> list[Size]:
    """Each window reaches from the last pair that was kept to a point of `guide`, whose last is the end."""
    sizes: list[Size] = []
    i = j = 0
    while (i, j) != guide[-1]:
        reach = bisect_right(guide, _WINDOW, key=lambda point: max(point[0] - i, point[1] - j)) - 1
        rows, columns = range(i, max(guide[reach][0], i)), range(j, max(guide[reach][1], j))
        for size in _best_pairs(source.vectors(rows), target.vectors(columns)):
            sizes.append(size)
            i, j = i + size[0], j + size[1]
            if reach < len(guide) - 1 and max(i - rows.start, j - columns.start) >= _WINDOW // 2:
                break
    return sizes


def _best_pairs(source: Sequence[np.ndarray], target: Sequence[np.ndarray]) -> list[Size]:
    n, m = len(source), len(target)
    gains = _gains(source, target) if n and m else {}
    moves = [*gains, (1, 0), (0, 1)]
    best = np.zeros((n + 1, m + 1))
    chosen = np.full((n + 1, m + 1), len(moves) - 1)
    for i in range(1, n + 1):
        options = np.full((len(moves) - 1, m + 1), -np.inf)
        options[-1] = best[i - 1]
        for option, ((a, b), gain) in zip(options, gains.items(), strict=False):
            if a <= i:
                option[b:] = best[i - a, :-b] + gain[i - a]
        direct = options.max(0)
        best[i] = np.maximum.accumulate(direct)  # passing over a sentence is free
        chosen[i] = np.where(direct == best[i], options.argmax(0), len(moves) - 1)
    sizes = []
    while n or m:
        sizes.append(moves[chosen[n, m]])
        n, m = n - sizes[-1][0], m - sizes[-1][1]
    return sizes[::-1]


def _gains(source: Sequence[np.ndarray], target: Sequence[np.ndarray]) -> dict[Size, np.ndarray]:
    """For each size that fits, what a pair gains: [its first source sentence, its first target sentence]."""
    similarity = np.concatenate(source) @ np.concatenate(target).T
    spread = max(similarity.std(), 1e-6)
    similarity -= (similarity.max(1, keepdims=True) + similarity.max(0, keepdims=True)) / 2
    lengths = [np.array([len(words) for words in side]) for side in (source, target)]
    starts = [np.cumsum(side) - side for side in lengths]
    # [word, sentence of the other side]: 1 if it holds a word that is as near to this one as any.
    forward, backward = (
        np.exp(_SHARPNESS / spread * np.maximum.reduceat(matrix, across, 1))
        for matrix, across in ((similarity, starts[1]), (similarity.T, starts[0]))
    )

    def credit(by_word: np.ndarray, own_starts: np.ndarray, own: int, other: int) -> np.ndarray:
        return _runs(np.add.reduceat(_runs(by_word.T, other).max(-1).T, own_starts), own).sum(-1)

    gains = {}
    for a, b in _SIZES:
        if a <= len(source) and b <= len(target):
            left, right = _runs(lengths[0], a).sum(-1)[:, None], _runs(lengths[1], b).sum(-1)
            cost = _WORD_COST * (left + right) - 2 * _BALANCE * np.minimum(left, right)
            cost += (a == b == 2) * _CROSSING_COST * (left + right)
            earned = credit(forward, starts[0], a, b) + credit(backward, starts[1], b, a).T
            gains[a, b] = earned - cost + _PAIR_BONUS
    return gains


def _runs(rows: np.ndarray, length: int) -> np.ndarray:
    """Each run of `length` rows, along a new last axis."""
    return np.lib.stride_tricks.sliding_window_view(rows, length, axis=0)
