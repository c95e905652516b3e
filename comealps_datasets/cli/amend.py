"""`comealps amend`: corrections that were made in an export, back into the dataset."""

from argparse import ArgumentParser, Namespace

from comealps_datasets.amending.amendment import amend
from comealps_datasets.cli.options import DEFAULT_FOLDER, call


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG")
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="tagged, conllu or jsonl; either side, or both"
    )
    parser.add_argument(
        "--dataset", default=DEFAULT_FOLDER, help="the folder to change (default: ./%(default)s)"
    )
    parser.add_argument("--split", help="change only this split (default: whichever has the documents)")
    parser.add_argument("--encoding", help="of the files (default: UTF-8)")
    parser.add_argument(
        "--overwrite",
        action="store_true",
        help="make the documents just as the files have them, whatever was corrected since their export",
    )


def run(args: Namespace) -> None:
    changes = call(amend, args)
    for doc_id, side, kind, segment, text in changes:
        print(f"{doc_id}, {side} segment {segment + 1}: {kind} {text!r}")
    print(f"{args.config}: {len(changes):,} change(s)" if changes else f"{args.config}: nothing changed")
