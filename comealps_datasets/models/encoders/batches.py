"""Sequences in batches of one length, whichever documents they come from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

LOOK_AHEAD = 16  # batches. It bounds the results that wait for their turn


def runs(items: Iterable[T], size: Callable[[T], int], least: int) -> Iterator[list[T]]:
    """Consecutive items, cut as soon as their sizes add up to `least`."""
    run, total = [], 0
    for item in items:
        run.append(item)
        if (total := total + size(item)) >= least:
            yield run
            run, total = [], 0
    if run:
        yield run


def map_by_length(
    function: Callable[[Sequence[T]], Iterable[R]], items: Iterable[T], size: Callable[[T], int], batch: int
) -> Iterator[R]:
    """The result for each item, in order. `function` gets them in batches, sorted by their size."""
    for run in runs(items, size, LOOK_AHEAD * batch):
        results: dict[int, R] = {}
        ordered = sorted(enumerate(run), key=lambda pair: size(pair[1]))
        for pairs in runs(ordered, lambda pair: size(pair[1]), batch):
            places, some = zip(*pairs, strict=True)
            results.update(zip(places, function(some), strict=True))
        yield from map(results.pop, range(len(run)))
