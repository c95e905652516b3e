"""`comealps contrast`: how often a translation model prefers the right pronoun."""

import json
import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from comealps_datasets.cli.options import add_dataset_options, call
from comealps_datasets.cli.pronoun_options import add_item_options, add_prompt_options, add_pronoun_options
from comealps_datasets.cli.reports import Line, add_report_options, check_plot, paper_table, write_plot
from comealps_datasets.cli.settings import add_runtime_options
from comealps_datasets.cli.tables import cells, figure, print_table

_GROUPS = {"by_pronoun": "source", "by_target_pronoun": "reference", "by_distance": "distance"}
_MOST_ROWS = 8  # of a group; the rarer pronouns are in the JSON


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", help="the config to make the items of, such as iwslt17-en-de")
    system = parser.add_mutually_exclusive_group(required=True)
    system.add_argument(
        "--model",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="Hugging Face seq2seq or decoder-only models, by id or folder",
    )
    system.add_argument(
        "--scores",
        nargs="+",
        action="extend",
        metavar="FILE",
        help="a log-probability on each line: for each item of `export --format contrastive`, "
        "of `correct` and then of each `incorrect`",
    )
    parser.add_argument(
        "--context",
        type=int,
        nargs="+",
        action="extend",
        metavar="K",
        help="earlier segments that a model reads (default: 0); each run is tested against the first",
    )
    add_prompt_options(parser)
    add_item_options(parser)
    add_report_options(parser)
    add_dataset_options(parser)
    add_pronoun_options(parser)
    add_runtime_options(parser)
    parser.add_argument("--no-cache", action="store_true", help="neither read nor store parses and scores")


def run(args: Namespace) -> None:
    from comealps_datasets.evaluation.contrast.scoring import contrast

    check_plot(args.plot, args.scores or ())
    result = call(contrast, args, context=args.context or 0, cache=not args.no_cache, progress=True).as_dict()
    runs, signatures = (
        result["systems"],
        "\n".join(dict.fromkeys(run["signature"] for run in result["systems"])),
    )
    groups = ({"Hard cases": run} if args.hard else {"All": run, "Hard cases": run["hard"]} for run in runs)
    lines = [Line(run["name"], own) for run, own in zip(runs, groups, strict=True)]
    if args.json:
        print(json.dumps(result))
    elif args.table:
        print(paper_table([*lines, *_baselines(lines[0])], args.table))
        print(signatures, file=sys.stderr)
    else:
        for each in runs:
            _print_run(each, runs)
        print(signatures)
    if args.plot:
        write_plot([*lines, *_baselines(lines[0])], "Accuracy (%)", args.plot)


def _baselines(line: Line) -> list[Line]:
    return [
        Line(name, {title: {"score": group[key]} for title, group in line.figures.items()})
        for key, name in (("chance", "chance"), ("most_frequent", "most frequent"))
    ]


def _print_run(run: dict[str, Any], runs: list[dict[str, Any]]) -> None:
    groups = [("all", run), ("hard cases", run["hard"])]
    for field, title in _GROUPS.items():
        groups += [(f"{title} {name}", group) for name, group in list(run[field].items())[:_MOST_ROWS]]
    header = [
        run["name"] * (len(runs) > 1),
        "items",
        "score",
        "95% interval",
        "chance",
        "most frequent",
        "delta",
        "p",
    ]
    columns = slice(-2 if run is runs[0] else None)
    print_table(header[columns], [_row(*each)[columns] for each in groups])
    if run["ties"]:
        print(f"ties, which count as lost: {run['ties']:,}")
    if run is runs[-1] and len(runs) > 1:
        print(f"delta and p are against {runs[0]['name']!r}.")


def _row(name: str, group: dict[str, Any]) -> list[str]:
    score, bounds, *test = cells(group)
    return [
        name,
        f"{group['n']:,}",
        score,
        bounds,
        figure(group["chance"]),
        figure(group["most_frequent"]),
        *test,
    ]
