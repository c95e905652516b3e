"""`comealps resolve`."""

import argparse
from pathlib import Path

from comealps_datasets.cli.options import call
from comealps_datasets.cli.output import write_text
from comealps_datasets.cli.settings import add_runtime_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="CoNLL-U, CoNLL-2012 or plain text")
    parser.add_argument("--model", help="one of `comealps list`, a folder or a Hub id (default: by language)")
    parser.add_argument("--scheme", help="the annotation scheme to follow; see `comealps list`")
    parser.add_argument("--lang", "--source", help="the text's language (default: told from its words)")
    parser.add_argument("--output", type=Path, help="the CorefUD file (default: stdout)")
    parser.add_argument("--encoding", help="of the file (default: UTF-8)")
    parser.add_argument("--workers", type=int, metavar="N", help="processes (default: one for each core)")
    add_runtime_options(parser)


def run(args: argparse.Namespace) -> None:
    from comealps_datasets.api.resolution import resolve

    write_text([call(resolve, args, path=args.file)], args.output)
