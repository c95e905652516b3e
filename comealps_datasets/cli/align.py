"""`comealps align`."""

import argparse
from pathlib import Path

from comealps_datasets.api.alignment import align, read_word_pairs
from comealps_datasets.cli.options import call
from comealps_datasets.cli.output import write_text
from comealps_datasets.cli.settings import add_runtime_options
from comealps_datasets.records.settings import PRESETS, Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="lines of the form: source words ||| target words")
    parser.add_argument("--preset", default="default", metavar="NAME", help=", ".join(PRESETS))
    parser.add_argument(
        "--alignment-method", metavar="NAME[:MODEL]", help="see `comealps list` (default: the preset's)"
    )
    parser.add_argument("--output", type=Path, help="the file of Pharaoh links (default: stdout)")
    parser.add_argument("--encoding", help="of the file (default: UTF-8)")
    parser.add_argument("--no-cache", action="store_true", help="neither read nor store results")
    parser.add_argument("--workers", type=int, metavar="N", help="processes (default: one for each core)")
    add_runtime_options(parser)


def run(args: argparse.Namespace) -> None:
    pairs = read_word_pairs(args.file, args.encoding)
    (presets,) = Settings(preset=args.preset).alignment_method
    alignments = call(
        align, args, pairs=pairs, method=args.alignment_method or presets, cache=not args.no_cache
    )
    lines = (" ".join(f"{i}-{j}" for i, j, _ in alignment.links) + "\n" for alignment in alignments)
    write_text(lines, args.output)
