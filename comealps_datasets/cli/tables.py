"""Figures in columns, for a terminal."""

from collections.abc import Mapping, Sequence
from typing import Any


def figure(value: float | None, form: str = ".1f") -> str:
    return "-" if value is None else format(value, form)


def cells(group: Mapping[str, Any]) -> list[str]:
    """A score, its interval, and its difference from the first system's with that difference's p."""
    low, high, delta, p = map(group.get, ("low", "high", "delta", "p"))
    bounds = "-" if low is None else f"{figure(low)} to {figure(high)}"
    return [figure(group["score"]), bounds, figure(delta, "+.1f"), figure(p, ".3f")]


def print_table(header: Sequence[str], body: Sequence[Sequence[str]]) -> None:
    rows = [[c if c.isprintable() else ascii(c) for c in row] for row in (header, *body)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        aligned = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        print(name.ljust(widths[0]), *aligned, sep="  ")
    print()
