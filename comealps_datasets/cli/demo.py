"""`comealps demo`."""

import argparse
from collections.abc import Mapping, Sequence
from itertools import cycle

from rich.console import Console
from rich.table import Table
from rich.text import Text

from comealps_datasets.cli.options import add_overwrite_option
from comealps_datasets.cli.settings import add_pipeline_options, read_options
from comealps_datasets.records.document import Document, Mention

_COLOURS = ("red", "green", "blue", "magenta", "cyan", "yellow")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_pipeline_options(parser)
    add_overwrite_option(parser)


def run(args: argparse.Namespace) -> None:
    from comealps_datasets.api.demo import build_demo
    from comealps_datasets.cli.written import print_written
    from comealps_datasets.dataset.store.reading import read_documents

    settings, options = read_options(args)
    configs = build_demo(options["output"], settings=settings, overwrite=args.overwrite)
    for built in configs:
        for document in read_documents(built.output, built.config):
            Console().print(_table(document, built.config))
    for built in configs:
        print_written(built.output, built.config, built.splits)


def _table(document: Document, title: str) -> Table:
    chains = dict.fromkeys(mention.cluster_id for mention in document.source_mentions)
    styles = dict(zip(chains, enumerate(cycle(_COLOURS), 1), strict=False))
    table = Table(document.source.lang, document.target.lang, title=title, expand=True, show_lines=True)
    sides = (document.source, document.source_mentions), (document.target, document.target_mentions)
    for column in table.columns:
        column.ratio, column.overflow = 1, "fold"
    for index in range(len(document.source.segments)):
        table.add_row(
            *(
                _marked(side.segments[index], [m for m in mentions if m.segment == index], styles)
                for side, mentions in sides
            )
        )
    return table


def _marked(segment: str, mentions: Sequence[Mention], styles: Mapping[str, tuple[int, str]]) -> Text:
    """Brackets and numbers as well as colours, so that the chains also show in a log."""
    text, opened = Text(), list[Mention]()
    for offset in range(len(segment) + 1):
        for mention in [mention for mention in reversed(opened) if mention.end == offset]:
            number, colour = styles[mention.cluster_id]
            text.append(f"]{number}", colour)
            opened.remove(mention)
        for mention in mentions:
            if mention.start == offset:
                text.append("[", styles[mention.cluster_id][1])
                opened.append(mention)
        text.append(
            segment[offset : offset + 1], f"bold {styles[opened[-1].cluster_id][1]}" if opened else ""
        )
    return text
