"""`comealps get`: released annotations, joined to their corpus's text."""

from argparse import ArgumentParser, Namespace
from glob import has_magic
from itertools import chain, pairwise
from pathlib import Path

from comealps_datasets.cli.options import DEFAULT_FOLDER, add_overwrite_option
from comealps_datasets.cli.settings import add_options, given
from comealps_datasets.cli.written import print_written
from comealps_datasets.corpus.parallel.options import ReadingOptions
from comealps_datasets.corpus.parallel.reading import open_corpus
from comealps_datasets.dataset.publishing.release import find_release, get, released_configs
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.settings import Settings
from comealps_datasets.records.validated import validated

_OF_READING = {"align_sentences", "tokenized", "method", "coreference"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "configs", nargs="+", metavar="CONFIG", help="a name, or a pattern in quotes, such as 'wmt24pp-*'"
    )
    parser.add_argument(
        "--from",
        dest="origin",
        metavar="NAMESPACE/NAME",
        help="a dataset on the Hub, or a folder (default: the annotations that come with the package)",
    )
    parser.add_argument(
        "--split", action="append", default=[], help="may repeat (default: every released split)"
    )
    parser.add_argument(
        "--data-dir", type=Path, help="read the corpus from this folder instead of downloading it"
    )
    parser.add_argument(
        "--output", type=Path, default=DEFAULT_FOLDER, help="the folder to write (default: ./%(default)s)"
    )
    add_overwrite_option(parser)
    own = parser.add_argument_group(
        "the text of a config that was made by `annotate`",
        "These flags mean what they mean there, but the languages are by default as they were given there.",
    )
    add_options(own, ReadingOptions, [name for name in ReadingOptions.flags() if name != "domain"])


def run(args: Namespace) -> None:
    reading = given(ReadingOptions, vars(args))
    if not args.file_source and (names := [name for name in reading if not name.endswith("_lang")]):
        raise InputError(
            f"--{names[0].replace('_', '-')} describes your own files, and goes with --file-source"
        )
    # A mistyped name is reported before anything is downloaded or written.
    asked = [released_configs(name, args.origin) if has_magic(name) else [name] for name in args.configs]
    releases = [find_release(config, args.origin, args.split) for config in dict.fromkeys(chain(*asked))]
    failures = []
    for manifest in [stored.manifest(config) for stored, config in releases]:
        split = next(name for name in (*args.split, *manifest.splits) if name in manifest.splits)
        info = manifest.splits[split].info
        # What chose the text and cut it into documents is in the command that `annotate` recorded.
        recorded = dict(pairwise(info.command))
        as_annotated = {
            "source_lang": recorded.get("--source", info.source_lang),
            "target_lang": recorded.get("--target", info.target_lang),
            "max_segments": recorded.get("--max-segments"),
        }
        own = validated(ReadingOptions, as_annotated | reading, "the options")
        settings = Settings(**{key: info.settings[key] for key in _OF_READING & info.settings.keys()})
        documents = args.file_source and open_corpus(own.with_settings(settings, split)).read()
        options = {"origin": args.origin, "splits": args.split, "data_dir": args.data_dir}
        try:
            statistics = get(
                manifest.name, args.output, documents=documents, overwrite=args.overwrite, **options
            )
        except InputError as error:  # the other configs are still worth having
            failures.append(str(error))
        else:
            print_written(args.output, manifest.name, statistics)
    if failures:
        raise InputError("; ".join(dict.fromkeys(failures)))
