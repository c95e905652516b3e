"""`comealps annotate`."""

import argparse

from comealps_datasets.api.options import CardOptions, ScaleOptions
from comealps_datasets.cli.options import add_overwrite_option
from comealps_datasets.cli.settings import add_options, add_pipeline_options, read_options
from comealps_datasets.corpus.parallel.options import ReadingOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_options(parser.add_argument_group("the corpus"), ReadingOptions)
    add_options(parser.add_argument_group("its name and card"), CardOptions)
    add_pipeline_options(parser)
    add_options(parser.add_argument_group("large corpora"), ScaleOptions)
    add_overwrite_option(parser)


def run(args: argparse.Namespace) -> None:
    from comealps_datasets.api.building import annotate_files
    from comealps_datasets.cli.written import print_built

    settings, options = read_options(args, ReadingOptions, CardOptions, ScaleOptions)
    built = annotate_files(
        options.pop("file_source", ()), **options, settings=settings, overwrite=args.overwrite
    )
    print_built(built, is_shard="shard" in options)
