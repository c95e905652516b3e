"""`comealps evaluate`: translations scored on coreference."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from comealps_datasets.cli.options import add_dataset_options, call
from comealps_datasets.cli.settings import add_runtime_options
from comealps_datasets.records.errors import InputError

DEFAULT_DETAILS = "comealps-details.jsonl"
_PRONOUN_COLUMNS = 10  # the rarer pronouns are in the JSON


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", help="the config whose source was translated, such as wmt24-en-de")
    parser.add_argument(
        "--system",
        required=True,
        nargs="+",
        action="extend",
        metavar="FILE",
        help="translations, a line for each segment; each is tested against the first",
    )
    add_dataset_options(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with every breakdown")
    parser.add_argument(
        "--details",
        nargs="?",
        const="",
        metavar="FILE",
        help="write each pronoun with its verdict and sentences as JSON Lines, to FILE or else to --output",
    )
    parser.add_argument("--output", help=f"the file or folder for the details (default: ./{DEFAULT_DETAILS})")
    parser.add_argument("--encoding", help="the files' encoding (default: UTF-8)")
    parser.add_argument("--word-lists", metavar="FILE", help="language records that extend ours")
    parser.add_argument("--resamples", type=int, default=1000, help="of the bootstrap (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=12345, help="of the bootstrap (default: %(default)s)")
    parser.add_argument(
        "--alignment-method", default="embedding", metavar="NAME", help="(default: %(default)s)"
    )
    add_runtime_options(parser)
    parser.add_argument("--no-cache", action="store_true", help="neither read nor store alignments")


def run(args: Namespace) -> None:
    from comealps_datasets.evaluation.translation import evaluate

    details = _details_path(args)
    renamed = {"systems": args.system, "aligner": args.alignment_method, "cache": not args.no_cache}
    evaluation = call(evaluate, args, **renamed, progress=True)
    for note in evaluation.notes:
        print(f"note: {note}", file=sys.stderr)
    result = evaluation.as_dict()
    if args.json:
        print(json.dumps(result))
    else:
        _print_tables(result["systems"])
        print(evaluation.signature)
    if details:
        evaluation.write_details(details)
        print(f"details: {details}", file=sys.stderr)


def _details_path(args: Namespace) -> Path | None:
    if args.details is None and args.output is None:
        return None
    if args.details and args.output:
        raise InputError("--details and --output both name a file for the details; give one of them")
    name = args.details or args.output or DEFAULT_DETAILS
    path = Path(name, DEFAULT_DETAILS) if Path(name).is_dir() or name.endswith("/") else Path(name)
    if path.exists() and not (path.is_file() and _holds_details(path)):
        # As in `--system a.txt --details b.txt`, where b.txt was meant to be a system.
        raise InputError(f"{path} exists and holds something other than details; name a new file for them")
    return path


def _holds_details(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(100)
    return not start or (start.startswith(b'{"format_version"') and b'"system":' in start)


def _print_tables(systems: Sequence[dict[str, Any]]) -> None:
    _print_table(
        ["system", "score", "95% interval", "decided", "undecided", "delta", "p", "names"],
        [
            [
                system["name"],
                _figure(system["score"]),
                f"{_figure(system['low'])} to {_figure(system['high'])}",
                f"{system['n']:,}",
                f"{system['undecided']:,}",
                _figure(system["delta"], "+.1f"),
                _figure(system["p"], ".3f"),
                _cell(system["names"]),
            ]
            for system in systems
        ],
    )
    for title, field in (("by pronoun", "by_pronoun"), ("by distance", "by_distance")):
        groups = list(systems[0][field])[:_PRONOUN_COLUMNS]
        _print_table(
            [title, *groups], [[s["name"], *(_cell(s[field][group]) for group in groups)] for s in systems]
        )


def _figure(value: float | None, form: str = ".1f") -> str:
    return "-" if value is None else format(value, form)


def _cell(group: dict[str, Any]) -> str:
    return f"{_figure(group['score'])} ({group['n']:,})"


def _print_table(header: list[str], rows: list[list[str]]) -> None:
    rows = [[c if c.isprintable() else ascii(c) for c in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        print(
            name.ljust(widths[0]),
            *(cell.rjust(w) for cell, w in zip(cells, widths[1:], strict=True)),
            sep="  ",
        )
    print()
