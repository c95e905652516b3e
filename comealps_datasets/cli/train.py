"""`comealps train`."""

import argparse
from pathlib import Path

from comealps_datasets.cli.settings import add_runtime_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recipe", type=Path, help="a TOML file, such as those in scripts/recipes")
    parser.add_argument("--data-dir", default=".", help="the folder that the recipe's paths start from")
    parser.add_argument(
        "--output", type=Path, help="the model's folder (default: runs/ and the recipe's name)"
    )
    add_runtime_options(parser)


def run(args: argparse.Namespace) -> None:
    from comealps_datasets.training.trainer import train

    output = args.output or Path("runs", args.recipe.stem)
    scores = train(args.recipe, output, data_dir=args.data_dir, device=args.device, precision=args.precision)
    for scheme, score in scores.items():
        print(f"{scheme}: {100 * score:.1f} on the held-out part")
    print(f"Use it with: comealps resolve FILE --model {output}")
