"""Cuts a segment pair that is too long for an aligner into overlapping windows along its diagonal."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from math import ceil

from comealps_datasets.records.document import Alignment, Link, WordPair
from comealps_datasets.records.window import Window

# Aligners see only this much of a word, so that no single word can fill a window.
MAX_WORD_CHARACTERS = 100

Sentence = tuple[str, ...]
Part = tuple[Sentence, Sentence]


class CutPair:
    """`parts` of at most `limit` in size a side: one if the pair fits, none if a side is empty.

    Words of size 0 (those without subwords) are left out. Each other source word is decided by one part.
    """

    def __init__(self, pair: WordPair, size: Callable[[str], int], limit: int) -> None:
        source, target = self._sides = [_Words(words, size, limit // 4) for words in pair]
        self._windows = list(_windows(source, target, limit)) if source.sizes and target.sizes else []
        self.parts = [
            (source.forms_of(rows.words), target.forms_of(across)) for rows, across in self._windows
        ]

    @property
    def places(self) -> Iterator[tuple[list[int], list[int]]]:
        """For each part, where its words are in the pair."""
        source, target = self._sides
        for rows, across in self._windows:
            yield [source.indices[i] for i in rows.words], [target.indices[j] for j in across]

    def join(self, alignments: Iterable[Alignment]) -> Alignment:
        """The pair's alignment, from the next of `alignments` for each part."""
        source, target = self._sides
        links: list[Link] = []
        weak: list[Link] = []
        for (rows, across), found in zip(self._windows, alignments, strict=False):
            for joined, inside in ((links, found.links), (weak, found.weak)):
                joined += sorted(
                    Link(source.indices[rows.words[i]], target.indices[across[j]], score)
                    for i, j, score in inside
                    if rows.words[i] in rows.own
                )
        return Alignment(tuple(links), tuple(weak))


class _Words:
    """One side's words, found by how far through the side they are (0 to 1)."""

    def __init__(self, words: Iterable[str], size: Callable[[str], int], largest: int) -> None:
        self.forms: list[str] = []
        self.indices: list[int] = []  # where each is in the segment
        self.sizes: list[int] = []
        for index, word in enumerate(words):
            form = word[:MAX_WORD_CHARACTERS]
            while (form_size := size(form)) > largest:
                form = form[: len(form) // 2]
            if form_size:
                self.forms.append(form)
                self.indices.append(index)
                self.sizes.append(form_size)
        self.before = list(accumulate(self.sizes, initial=0))

    def forms_of(self, words: range) -> Sentence:
        return tuple(self.forms[words.start : words.stop])

    def between(self, start: float, stop: float) -> range:
        return range(max(bisect_right(self.before, start * self.before[-1]) - 1, 0), self.first_from(stop))

    def first_from(self, position: float) -> int:
        return min(bisect_left(self.before, position * self.before[-1]), len(self.forms))


def _windows(source: _Words, target: _Words, limit: int) -> Iterator[tuple[Window, range]]:
    """Each window of the source, and the target words across from it."""
    longest = max(source.before[-1], target.before[-1])
    # A window is two steps long, and may stick out by one word at each end.
    steps = 1 if longest <= limit else ceil(2 * longest / (limit - 2 * max(*source.sizes, *target.sizes)))
    for step in range(steps):
        start, stop = (step - 0.5) / steps, (step + 1.5) / steps
        if own := range(source.first_from(step / steps), source.first_from((step + 1) / steps)):
            yield Window(source.between(start, stop), own), target.between(start, stop)
