"""Builds every config whose corpus is in --data-dir, and packs its annotations into the package.

Each split is built and packed before the next is begun. Run again, it has the models' results from the cache.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from comealps_datasets.api.building import build
from comealps_datasets.cli.written import print_built
from comealps_datasets.corpus.downloads.registry import find_corpus, known_configs
from comealps_datasets.dataset.publishing.release import RELEASE, write_release
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.settings import Settings

PRESET = "accurate"
SPLITS = ("test", "validation")


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configs", nargs="*", metavar="CONFIG", help="default: all")
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--split", action="append", choices=SPLITS, help="default: both")
    parser.add_argument("--output", type=Path, default="runs/release", help="the dataset with its text")
    parser.add_argument("--release", type=Path, default=RELEASE, help="default: the package's")
    args = parser.parse_args(argv)
    corpora = [find_corpus(name) for name in args.configs or known_configs()]
    settings = Settings(preset=PRESET)
    for split in args.split or SPLITS:
        for corpus in corpora:
            try:
                corpus.files(split, data_dir=args.data_dir)
            except InputError as error:
                if args.configs:
                    print(f"left out: {corpus.name} {split}: {error}")
                continue
            built = build(
                corpus.name, splits=[split], data_dir=args.data_dir, output=args.output, settings=settings
            )
            print_built(built, is_shard=False)
            write_release(args.output, corpus.name, split, args.release)
    size = sum(path.stat().st_size for path in args.release.rglob("*") if path.is_file())
    print(f"the release is {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
