"""`comealps list`."""

import argparse
import textwrap
from itertools import groupby


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(args: argparse.Namespace) -> None:
    from comealps_datasets.corpus.downloads.registry import known_configs
    from comealps_datasets.models.catalogue import SHIPPED, find_model, read_config
    from comealps_datasets.tools.aligners.registry import ALIGNERS
    from comealps_datasets.tools.resolvers.registry import RESOLVERS

    print("Configs, for `comealps build`:")
    for _, names in groupby(known_configs(), key=lambda name: name.partition("-")[0]):
        print(textwrap.indent(textwrap.fill(" ".join(names), 100, break_on_hyphens=False), "  "))
    for title, registry in (
        ("Resolvers, for --coreference", RESOLVERS),
        ("Aligners, for --alignment-method", ALIGNERS),
    ):
        print(f"\n{title}:")
        for name in registry.names():
            step = registry.missing(name)
            print(f"  {name:<16}{f'not installed: {step}' if step else 'installed'}")
    print("\nHeadword models and their schemes:")
    for name in SHIPPED:
        schemes = read_config(find_model(name)).schemes
        print(f"  {name:<16}{', '.join(f'{key} ({scheme.lang})' for key, scheme in schemes.items())}")
