"""Scores for a paper: `--table` and `--plot`."""

import csv
import io
import re
import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from comealps_datasets.cli.tables import cells
from comealps_datasets.records.errors import InputError, unknown
from comealps_datasets.system.output import write_files

_PLOTS = ("pdf", "svg", "png")
_NUMBERS = ("score", "low", "high", "n", "delta", "p")
_LATEX = {c: f"\\{c}" for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after \\, these two would be its arguments
    "*": "{*}",
}


class Line(NamedTuple):
    name: str
    figures: Mapping[str, Mapping[str, Any]]  # by title: a `score`, and those of `_NUMBERS` that it has


def add_report_options(parser: ArgumentParser) -> None:
    printed = parser.add_mutually_exclusive_group()
    printed.add_argument("--json", action="store_true", help="print JSON, with every breakdown")
    printed.add_argument(
        "--table", type=str.lower, choices=("markdown", "latex", "csv"), help="print one table, for a paper"
    )
    parser.add_argument(
        "--plot", metavar="FILE", help="draw the scores with their intervals: PDF, SVG or PNG"
    )


def check_plot(name: str | None, others: Iterable[str | Path | None]) -> None:
    """Before the work. `others` are the run's other files."""
    if name is None:
        return
    if _format_of(name) not in _PLOTS:
        raise InputError(f"--plot {name}: {unknown('ending', _format_of(name), _PLOTS)}")
    if Path(name).is_dir() or Path(name).resolve() in [Path(other).resolve() for other in others if other]:
        raise InputError(f"--plot {name} names a folder or another file of this run; name a new one")
    if not find_spec("matplotlib"):
        raise InputError("--plot needs matplotlib; run: pip install 'comealps-datasets[plot]'")


def _format_of(name: str) -> str:
    return Path(name).suffix[1:].lower()


def _titles(lines: Sequence[Line]) -> list[str]:
    """Of the figures that have something to count."""
    titles = list(lines[0].figures)
    return [title for title in titles if lines[0].figures[title]["n"]] or titles[:1]


def paper_table(lines: Sequence[Line], format: str) -> str:
    titles = _titles(lines)
    names = [" ".join(line.name.split()) for line in lines]
    if format == "csv":
        return _csv(names, lines, titles)
    width = (
        4 if any(figure.get("delta") is not None for line in lines for figure in line.figures.values()) else 2
    )
    rows = [[cell for title in titles for cell in cells(line.figures[title])[:width]] for line in lines]
    headings = [f"{title} (n = {lines[0].figures[title]['n']:,})" for title in titles]
    return (_latex if format == "latex" else _markdown)(names, headings, rows, width)


def _csv(names: Sequence[str], lines: Sequence[Line], titles: Sequence[str]) -> str:
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow(
        ["system", *(re.sub(r"\W+", "_", f"{t} {key}".lower()) for t in titles for key in _NUMBERS)]
    )
    for name, line in zip(names, lines, strict=True):
        values = (line.figures[title].get(key) for title in titles for key in _NUMBERS)
        # A spreadsheet would run a name that looks like a formula.
        writer.writerow([re.sub(r"^(?=[-=+@])", "'", name), *(value and round(value, 4) for value in values)])
    return text.getvalue().rstrip("\n")


def _markdown(names: Sequence[str], headings: Sequence[str], rows: Sequence[list[str]], width: int) -> str:
    header = ["System", *(cell for heading in headings for cell in (heading, "95% CI", "Δ", "p")[:width])]
    body = (
        [re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", name), *row] for name, row in zip(names, rows, strict=True)
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---", *["--:"] * len(rows[0])], *body))


def _latex(names: Sequence[str], headings: Sequence[str], rows: Sequence[list[str]], width: int) -> str:
    def number(cell: str) -> str:
        return "--" if cell == "-" else f"[{cell.replace(' to ', ', ')}]" if " to " in cell else f"${cell}$"

    def row(*parts: str) -> str:
        return " & ".join(parts) + r" \\"

    firsts = range(2, 2 + len(headings) * width, width)
    return "\n".join(
        [
            r"% needs \usepackage{booktabs}",
            rf"\begin{{tabular}}{{l{'r' * len(rows[0])}}}",
            r"\toprule",
            row("", *(rf"\multicolumn{{{width}}}{{c}}{{{h.replace('(n ', '($n$ ')}}}" for h in headings)),
            " ".join(rf"\cmidrule(lr){{{first}-{first + width - 1}}}" for first in firsts),
            row("System", *(r"\%", r"95\% CI", r"$\Delta$", "$p$")[:width] * len(headings)),
            r"\midrule",
            *(
                row("".join(_LATEX.get(c, c) for c in n), *map(number, own))
                for n, own in zip(names, rows, strict=True)
            ),
            r"\bottomrule",
            r"\end{tabular}",
        ]
    )


def write_plot(lines: Sequence[Line], label: str, name: str) -> None:
    """A panel for each figure, and in it a dot with its interval for each system."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    titles = _titles(lines)
    # Publishers refuse Type 3 fonts, and a `$` in a name is no mathematics.
    with rc_context({"font.size": 9, "pdf.fonttype": 42, "svg.fonttype": "none", "text.parse_math": False}):
        names = 0.3 + 0.07 * max(len(line.name) for line in lines)  # inches
        figure = Figure(figsize=(names + 2.4 * len(titles), 0.9 + 0.24 * len(lines)), layout="constrained")
        for title, axes in zip(
            titles, figure.subplots(1, len(titles), sharey=True, squeeze=False)[0], strict=True
        ):
            for row, own in enumerate(line.figures[title] for line in lines):
                if own.get("low") is not None:
                    axes.hlines(row, own["low"], own["high"], color="black", linewidth=1)
                if own["score"] is not None:
                    face = "black" if "low" in own else "white"  # a baseline has no interval
                    axes.plot(
                        own["score"],
                        row,
                        "o",
                        color="black",
                        markerfacecolor=face,
                        markersize=4,
                        clip_on=False,
                    )
            axes.set_title(f"{title} (n = {lines[0].figures[title]['n']:,})", fontsize=9)
            axes.set(
                xlabel=label,
                ylim=(len(lines) - 0.5, -0.5),
                xlim=(max(axes.get_xlim()[0], 0), min(axes.get_xlim()[1], 100)),
            )
            axes.set_yticks(range(len(lines)), [line.name for line in lines])
            axes.tick_params(axis="y", length=0)
            axes.grid(color="0.9", linewidth=0.6)
            axes.set_axisbelow(True)
            axes.spines[["top", "right", "left"]].set_visible(False)
        figure.savefig(content := io.BytesIO(), format=_format_of(name), dpi=300, bbox_inches="tight")
    write_files({Path(name): [content.getvalue()]})
    print(f"plot: {name}", file=sys.stderr)
