"""`comealps build`."""

import argparse

from comealps_datasets.api.options import CorpusOptions, ScaleOptions
from comealps_datasets.cli.options import add_overwrite_option
from comealps_datasets.cli.settings import add_options, add_pipeline_options, read_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "configs", nargs="+", metavar="CONFIG", help="such as iwslt17-en-fr; see `comealps list`"
    )
    add_options(parser, CorpusOptions)
    add_pipeline_options(parser)
    add_options(parser.add_argument_group("large corpora"), ScaleOptions)
    add_overwrite_option(parser)


def run(args: argparse.Namespace) -> None:
    from comealps_datasets.api.building import build, choose_parts
    from comealps_datasets.cli.written import print_built
    from comealps_datasets.corpus.downloads.registry import find_corpus

    settings, options = read_options(args, CorpusOptions, ScaleOptions)
    splits, subsets = options.get("splits", ()), options.get("subsets", ())
    corpora = {corpus.name: corpus for corpus in map(find_corpus, args.configs)}
    for corpus in corpora.values():  # a file that the last config lacks is reported before the first is built
        for split, chosen in choose_parts(corpus, splits, subsets).items():
            corpus.files(split, subsets=chosen, data_dir=options.get("data_dir"))
    for name in corpora:
        built = build(name, settings=settings, overwrite=args.overwrite, **options)
        print_built(built, is_shard="shard" in options)
