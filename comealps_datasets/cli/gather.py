"""`comealps gather`: the shards of a job array become one config."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from comealps_datasets.cli.options import DEFAULT_FOLDER, add_overwrite_option
from comealps_datasets.cli.written import print_written
from comealps_datasets.dataset.store.folder import gather, sharded_configs


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("configs", nargs="*", metavar="CONFIG", help="default: every config that has shards")
    parser.add_argument(
        "--output",
        type=Path,
        default=DEFAULT_FOLDER,
        help="the folder that the shards were written to (default: ./%(default)s)",
    )
    add_overwrite_option(parser)


def run(args: Namespace) -> None:
    for config in args.configs or sharded_configs(args.output):
        print_written(args.output, config, gather(args.output, config, overwrite=args.overwrite))
