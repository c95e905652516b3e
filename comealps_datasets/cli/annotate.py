"""`comealps annotate`."""

import argparse

from comealps_datasets.cli.corpus_options import add_corpus_options
from comealps_datasets.cli.options import add_overwrite_option
from comealps_datasets.cli.settings import add_pipeline_options, add_scale_options, read_options
from comealps_datasets.records.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpus = parser.add_argument_group("the corpus")
    corpus.add_argument("--source", metavar="LANG", help="the source language (default: en)")
    corpus.add_argument("--target", metavar="LANG", help="the target language")
    add_corpus_options(corpus)
    add = parser.add_argument_group("its name and card").add_argument
    add("--name", help="the config's whole name (default: custom-SOURCE-TARGET, such as custom-en-pt_BR)")
    add("--split", help="default: test")
    add("--domain", help="the value of the column of this name")
    add("--license", help="of the text, such as cc-by-4.0; `publish` uploads text only under an open one")
    add("--citation", metavar="BIBTEX")
    add("--description", metavar="TEXT")
    add_pipeline_options(parser)
    add_scale_options(parser)
    add_overwrite_option(parser)


def run(args: argparse.Namespace) -> None:
    from comealps_datasets.api.building import annotate_files
    from comealps_datasets.cli.written import print_built

    settings, options = read_options(args)
    for key in ("file_source", "target"):
        if key not in options:
            raise InputError(f"--{key.replace('_', '-')} is required, as a flag or in --config")
    for key in ("split", "subset"):
        if isinstance(options.get(key), list):
            raise InputError(f"{args.config}: annotate takes one {key}, not a list")
    languages = {"source_lang": options.pop("source", "en"), "target_lang": options.pop("target")}
    print_built(
        annotate_files(**languages, **options, settings=settings, overwrite=args.overwrite),
        is_shard="shard" in options,
    )
