"""`comealps export`: a dataset in the formats of other tools."""

from argparse import ArgumentParser, Namespace

from comealps_datasets.cli.options import add_dataset_options, call
from comealps_datasets.cli.pronoun_options import add_item_options
from comealps_datasets.export.files import DEFAULT_OUTPUT, FORMATS, export_config


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", help="the config to export, such as iwslt17-en-fr")
    parser.add_argument("--format", required=True, type=str.lower, choices=FORMATS, help="what to write")
    parser.add_argument(
        "--output", default=DEFAULT_OUTPUT, help="the folder to write into (default: ./%(default)s)"
    )
    parser.add_argument(
        "--whole-target", action="store_true", help="tagged and conllu: also zeros and target-only mentions"
    )
    parser.add_argument("--word-lists", metavar="FILE", help="contrastive: language records that extend ours")
    add_item_options(parser, "contrastive: ")
    parser.add_argument("--overwrite", action="store_true", help="replace files even if they were edited")
    add_dataset_options(parser)


def run(args: Namespace) -> None:
    print(*call(export_config, args), sep="\n")
