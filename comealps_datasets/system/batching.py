"""Items in batches by their size, and length-sorted batches that keep the order of the results."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

LOOK_AHEAD = 16  # batches. It bounds the results that wait for their turn


def batched(items: Iterable[T], size: Callable[[T], int], min_size: int) -> Iterator[list[T]]:
    """Consecutive items, cut as soon as their sizes add up to `min_size`."""
    group, total = [], 0
    for item in items:
        group.append(item)
        if (total := total + size(item)) >= min_size:
            yield group
            group, total = [], 0
    if group:
        yield group


def map_by_length(
    function: Callable[[Sequence[T]], Iterable[R]], items: Iterable[T], size: Callable[[T], int], batch: int
) -> Iterator[R]:
    """The result for each item, in order. `function` gets them in batches, sorted by their size."""
    for group in batched(items, size, LOOK_AHEAD * batch):
        results: dict[int, R] = {}
        ordered = sorted(enumerate(group), key=lambda pair: size(pair[1]))
        for pairs in batched(ordered, lambda pair: size(pair[1]), batch):
            places, some = zip(*pairs, strict=True)
            results.update(zip(places, function(some), strict=True))
        yield from map(results.pop, range(len(group)))
