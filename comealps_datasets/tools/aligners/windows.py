"""Cuts a segment pair that is too long for an aligner into overlapping windows along its diagonal."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate
from math import ceil
from typing import NamedTuple

from comealps_datasets.records.document import Link
from comealps_datasets.tools.protocols import WordPair

# Aligners see only this much of a word, so that no single word can fill a window.
MAX_WORD_CHARACTERS = 100


class Window(NamedTuple):
    source: tuple[str, ...]
    target: tuple[str, ...]
    source_words: list[int]  # where each of `source` is in the segment
    target_words: list[int]
    own: range  # the segment's source words whose links this window decides

    def place(self, links: Iterable[Link]) -> list[Link]:
        """Those of the window's links that it decides, with the segment's word indices."""
        placed = (Link(self.source_words[i], self.target_words[j], score) for i, j, score in links)
        return sorted(link for link in placed if link.source in self.own)


def windows(pair: WordPair, size: Callable[[str], int], limit: int) -> list[Window]:
    """Windows of at most `limit` in size a side: one if the pair fits, none if a side is empty.

    Words of size 0 (those without subwords) are left out. Each other source word has one window.
    """
    source, target = (_Words(words, size, limit // 4) for words in pair)
    if not source.sizes or not target.sizes:
        return []
    longest = max(source.before[-1], target.before[-1])
    # A window is two steps long, and may stick out by one word at each end.
    steps = 1 if longest <= limit else ceil(2 * longest / (limit - 2 * max(*source.sizes, *target.sizes)))
    result = []
    for step in range(steps):
        start, stop = (step - 0.5) / steps, (step + 1.5) / steps
        rows, columns = source.between(start, stop), target.between(start, stop)
        own = range(source.first_from(step / steps), source.first_from((step + 1) / steps))
        if own:
            forms = tuple(source.forms[rows]), tuple(target.forms[columns])
            result.append(Window(*forms, source.indices[rows], target.indices[columns], own))
    return result


class _Words:
    """One side's words, found by how far through the side they are (0 to 1)."""

    def __init__(self, words: Iterable[str], size: Callable[[str], int], largest: int) -> None:
        self.forms: list[str] = []
        self.indices: list[int] = []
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

    def between(self, start: float, stop: float) -> slice:
        total = self.before[-1]
        return slice(
            max(bisect_right(self.before, start * total) - 1, 0), bisect_left(self.before, stop * total)
        )

    def first_from(self, position: float) -> int:
        first = bisect_left(self.before, position * self.before[-1])
        return self.indices[first] if first < len(self.indices) else self.indices[-1] + 1
