"""`comealps attention`: how much of a translation model's attention falls on coreference links."""

import json
import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from comealps_datasets.cli.options import add_dataset_options, call
from comealps_datasets.cli.pronoun_options import add_prompt_options
from comealps_datasets.cli.settings import add_runtime_options

_COLUMNS = {  # key: heading, format
    "max_weight": ("max weight", "{:.1f}%"),
    "non_zero": ("non-zero", "{:.1f}%"),
    "average": ("average", "{:.3f}"),
    "raw_average": ("raw average", "{:.3f}"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", help="the config whose links are scored, such as iwslt17-en-fr")
    weights = parser.add_mutually_exclusive_group(required=True)
    weights.add_argument("--model", help="a Hugging Face seq2seq or decoder-only model: its id or folder")
    weights.add_argument("--dump", help="any other model's weights, as JSON Lines (see docs/attention.md)")
    parser.add_argument(
        "--context", type=int, metavar="K", help="sentences to look back (default: 3, or as far as the dump)"
    )
    parser.add_argument(
        "--side", type=str.lower, choices=("source", "target", "both"), default="both", help="(default: both)"
    )
    add_prompt_options(parser)
    parser.add_argument(
        "--forced", action="store_true", help="the target is the reference, not the model's own translation"
    )
    parser.add_argument(
        "--project-from",
        type=str.lower,
        choices=("source", "reference"),
        default="source",
        help="whose mentions are projected onto the model's translation (default: source)",
    )
    parser.add_argument("--no-cache", action="store_true", help="keep no translations or alignments")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_dataset_options(parser)
    add_runtime_options(parser)


def run(args: Namespace) -> None:
    from comealps_datasets.evaluation.attention.scoring import score_attention

    scores = call(score_attention, args, progress=sys.stderr.isatty()).as_dict()
    if args.json:
        print(json.dumps(scores))
        return
    print(f"documents: {scores['documents']:,}; sentences of context: {scores['settings']['context']}")
    print("in brackets: a random span of the antecedent's length in its sentence")
    print(f"{'':14}{'links':>7}" + "".join(f"{heading:>16}" for heading, _ in _COLUMNS.values()))
    sides = {name: scores[name] for name in ("source", "target") if scores[name]}
    for name, side in sides.items():
        print(_row(name, side))
        print(_row("  same words", side["same_words"]))
        print(_row("  other words", side["other_words"]))
    for name, side in sides.items():
        if side["unscored"]:
            print(f"{name} links left out, because the weights do not cover them: {side['unscored']:,}")


def _row(name: str, scores: dict[str, Any]) -> str:
    cells = (
        f"{form.format(scores[key])} ({form.format(scores['chance'][key])})" if scores["links"] else "-"
        for key, (_, form) in _COLUMNS.items()
    )
    return f"{name:14}{scores['links']:7,}" + "".join(f" {cell:>15}" for cell in cells)
