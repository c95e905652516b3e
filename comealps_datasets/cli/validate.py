"""`comealps validate`: checks a dataset's files, offsets and ids."""

from argparse import ArgumentParser, Namespace

from comealps_datasets.cli.options import add_dataset_options
from comealps_datasets.dataset.store.validation import validate


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("configs", nargs="*", metavar="CONFIG", help="default: every config")
    add_dataset_options(parser, split=None)


def run(args: Namespace) -> None:
    report = validate(args.dataset, args.configs, split=args.split, subset=args.subset)
    for problem in report.problems:
        print(problem)
    report.raise_problems()
    for (config, split), count in report.documents.items():
        print(f"{config} {split}: {count:,} documents, valid")
