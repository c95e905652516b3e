"""`comealps contrast`: how often a translation model prefers the right pronoun."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from comealps_datasets.cli.options import add_dataset_options, call
from comealps_datasets.cli.pronoun_options import add_pronoun_options
from comealps_datasets.cli.settings import add_runtime_options
from comealps_datasets.cli.tables import figure, interval, print_table

_GROUPS = {"by_pronoun": "source", "by_target_pronoun": "reference", "by_distance": "distance"}
_MOST_ROWS = 8  # of a group; the rarer pronouns are in the JSON


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", help="the config to make the items of, such as iwslt17-en-de")
    system = parser.add_mutually_exclusive_group(required=True)
    system.add_argument("--model", metavar="NAME", help="a Hugging Face seq2seq model: its id or its folder")
    system.add_argument(
        "--scores",
        metavar="FILE",
        help="a log-probability on each line: for each item of `export --format contrastive`, "
        "of `correct` and then of each `incorrect`",
    )
    parser.add_argument(
        "--context",
        type=int,
        default=0,
        metavar="K",
        help="earlier segments that the model reads (default: 0)",
    )
    parser.add_argument("--separator", default="", help="the model's token between segments (default: none)")
    parser.add_argument(
        "--prefix", help="text before the source (default: the task's, in the model's config)"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_dataset_options(parser)
    add_pronoun_options(parser)
    add_runtime_options(parser)
    parser.add_argument("--no-cache", action="store_true", help="neither read nor store the model's scores")


def run(args: Namespace) -> None:
    from comealps_datasets.evaluation.contrast.scoring import contrast

    result = call(contrast, args, cache=not args.no_cache, progress=True).as_dict()
    if args.json:
        print(json.dumps(result))
        return
    rows = [_row("all", result), _row("hard cases", result["hard"])]
    for field, title in _GROUPS.items():
        rows += [_row(f"{title} {name}", group) for name, group in list(result[field].items())[:_MOST_ROWS]]
    print_table(["", "items", "score", "95% interval", "chance", "most frequent"], rows)
    if result["ties"]:
        print(f"ties, which count as lost: {result['ties']:,}")
    print(result["signature"])


def _row(name: str, group: dict[str, Any]) -> list[str]:
    scores = figure(group["score"]), interval(group["low"], group["high"])
    return [name, f"{group['n']:,}", *scores, figure(group["chance"]), figure(group["most_frequent"])]
