"""`comealps score`: coreference scores of a response against a key."""

import json
from argparse import ArgumentParser, Namespace

from comealps_datasets.cli.options import call
from comealps_datasets.evaluation.coreference import MATCHES, score

_NAMES = {"muc": "MUC", "bcub": "B-cubed", "ceafe": "CEAF-e", "ceafm": "CEAF-m", "lea": "LEA"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("key", help="the gold annotation: a CoNLL-U or CoNLL-2012 file, or a folder of them")
    parser.add_argument("response", help="the same documents as a system annotated them")
    parser.add_argument(
        "--match", type=str.lower, choices=MATCHES, default="head", help="when mentions match (default: head)"
    )
    parser.add_argument("--keep-singletons", action="store_true", help="also score entities of one mention")
    parser.add_argument("--lang", help="the language, to find heads in files that have no heads and no trees")
    parser.add_argument("--encoding", help="the files' encoding (default: UTF-8)")
    parser.add_argument("--json", action="store_true", help="print JSON, in fractions of 1")


def run(args: Namespace) -> None:
    scores = call(score, args, key_path=args.key, response_path=args.response).as_dict()
    if args.json:
        print(json.dumps(scores))
        return
    print(f"{args.match} match, {'with' if args.keep_singletons else 'without'} singletons")
    print(f"{'':8}{'recall':>10}{'precision':>10}{'F1':>10}")
    for metric, name in _NAMES.items():
        print(f"{name:8}" + "".join(f"{100 * figure:10.2f}" for figure in scores[metric].values()))
    print(f"{'CoNLL':8}{100 * scores['conll']:30.2f}")
