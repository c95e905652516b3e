"""Figures in columns, for a terminal."""

from collections.abc import Sequence


def figure(value: float | None, form: str = ".1f") -> str:
    return "-" if value is None else format(value, form)


def interval(low: float | None, high: float | None) -> str:
    return "-" if low is None else f"{figure(low)} to {figure(high)}"


def print_table(header: Sequence[str], body: Sequence[Sequence[str]]) -> None:
    rows = [[c if c.isprintable() else ascii(c) for c in row] for row in (header, *body)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        aligned = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        print(name.ljust(widths[0]), *aligned, sep="  ")
    print()
