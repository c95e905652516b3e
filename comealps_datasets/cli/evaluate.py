"""`comealps evaluate`: translations scored on coreference."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from comealps_datasets.cli.options import add_dataset_options, call
from comealps_datasets.cli.pronoun_options import add_pronoun_options
from comealps_datasets.cli.reports import Line, add_report_options, check_plot, paper_table, write_plot
from comealps_datasets.cli.settings import add_runtime_options
from comealps_datasets.cli.tables import cells, figure, print_table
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
    parser.add_argument(
        "--second-reference", metavar="FILE", help="another human translation, shown as the level to expect"
    )
    parser.add_argument(
        "--reverse", action="store_true", help="the systems translated the config's target into its English"
    )
    add_dataset_options(parser)
    parser.add_argument(
        "--page", metavar="FILE", help="write an HTML page of the wrong and the missing pronouns"
    )
    add_report_options(parser)
    parser.add_argument(
        "--details",
        "--output",
        nargs="?",
        action="append",
        metavar="FILE",
        help=f"write each pronoun with its verdict and sentences as JSON Lines (default: {DEFAULT_DETAILS})",
    )
    parser.add_argument("--encoding", help="the files' encoding (default: UTF-8)")
    add_pronoun_options(parser)
    parser.add_argument(
        "--alignment-method", default="embedding", metavar="NAME", help="(default: %(default)s)"
    )
    add_runtime_options(parser)
    parser.add_argument(
        "--workers", type=int, metavar="N", help="processes (default: one for each core that memory allows)"
    )
    parser.add_argument(
        "--no-cache", action="store_true", help="neither read nor store parses and alignments"
    )


def run(args: Namespace) -> None:
    from comealps_datasets.evaluation.translation.scoring import evaluate

    details = args.details and _details_path(args.details)
    if args.page is not None:
        _check_page(args, details)
    check_plot(args.plot, [*args.system, args.second_reference, details, args.page])
    renamed = {"systems": args.system, "aligner": args.alignment_method, "cache": not args.no_cache}
    evaluation = call(evaluate, args, **renamed, progress=True)
    for note in evaluation.notes:
        print(f"note: {note}", file=sys.stderr)
    result = evaluation.as_dict()
    ranked = sorted(result["systems"], key=lambda system: -(system["strict"] or 0))
    rows = [*filter(None, [result["second_reference"]]), *ranked]
    lines = [Line(s["name"], {"Strict": _strict(s), "Strict, hard cases": _strict(s["hard"])}) for s in rows]
    if args.json:
        print(json.dumps(result))
    elif args.table:
        print(paper_table(lines, args.table))
        print(evaluation.signature, file=sys.stderr)
    else:
        _print_tables(rows, result["systems"][0])
        print(evaluation.signature)
    if details:
        evaluation.write_details(details)
        print(f"details: {details}", file=sys.stderr)
    if args.plot:
        write_plot(lines, "Pronouns without a fault (%)", args.plot)
    if args.page:
        evaluation.write_page(args.page)
        print(f"page: {args.page}", file=sys.stderr)


def _details_path(given: list[str | None]) -> Path:
    name, *others = set(filter(None, given)) or [DEFAULT_DETAILS]
    if others:
        raise InputError("two files are named for the details; give one of them")
    path = Path(name, DEFAULT_DETAILS) if Path(name).is_dir() or name.endswith("/") else Path(name)
    if path.exists() and not (path.is_file() and _holds_details(path)):
        # As in `--system a.txt --details b.txt`, where b.txt was meant to be a system.
        raise InputError(f"{path} exists and holds something other than details; name a new file for them")
    return path


def _holds_details(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(100)
    return not start or (start.startswith(b'{"format_version"') and b'"system":' in start)


def _check_page(args: Namespace, details: Path | None) -> None:
    """Before the work, and so that a slip such as `--page b.txt` costs no system its file."""
    path = Path(args.page)
    others = [Path(name).resolve() for name in (*args.system, args.second_reference, details) if name]
    if path.is_dir() or path.resolve() in others:
        raise InputError(
            f"--page {path} names a folder or another file of this run; name a new one, such as page.html"
        )


def _print_tables(rows: list[dict[str, Any]], first: dict[str, Any]) -> None:
    print_table(
        ["system", *_header("strict"), *_header("score"), "decided", "undecided", "names"],
        [
            [s["name"], *_figures(s), f"{s['n']:,}", f"{s['undecided']:,}", _cell(s["names"], "score", "n")]
            for s in rows
        ],
    )
    if any(system["hard"]["n"] or system["hard"]["strict_n"] for system in rows):
        print_table(
            [f"hard cases ({first['hard']['strict_n']:,})", *_header("strict"), *_header("score"), "decided"],
            [[s["name"], *_figures(s["hard"]), f"{s['hard']['n']:,}"] for s in rows],
        )
    else:
        print("hard cases: none\n")
    for title, field in (("strict by pronoun", "by_pronoun"), ("strict by distance", "by_distance")):
        groups = list(first[field])[:_PRONOUN_COLUMNS]
        print_table(
            [title, *groups],
            [[s["name"], *(_cell(s[field][group], "strict", "strict_n") for group in groups)] for s in rows],
        )
    print(
        f"strict is of the {first['strict_n']:,} pronouns that the reference decides: a wrong or missing one "
        "counts against it, a sound rewording does not. score is of those decided in the system's own output."
    )
    if len(rows) > 1:
        print(f"delta and p are against {first['name']!r}.")


def _header(name: str) -> list[str]:
    return [name, "95% interval", "delta", "p"]


def _strict(group: dict[str, Any]) -> dict[str, Any]:
    return {"score": group["strict"]} | {
        key: group[f"strict_{key}"] for key in ("low", "high", "n", "delta", "p")
    }


def _figures(group: dict[str, Any]) -> list[str]:
    return [*cells(_strict(group)), *cells(group)]


def _cell(group: dict[str, Any], score: str, count: str) -> str:
    return f"{figure(group[score])} ({group[count]:,})"
