"""Builds every config whose corpus is in --data-dir, and packs its annotations into the package.

The default pipeline is used. A run that is stopped goes on from the cache.
"""

import argparse
from pathlib import Path

from comealps_datasets.api.building import build
from comealps_datasets.cli.written import print_built
from comealps_datasets.corpus.registry import find_corpus, known_configs
from comealps_datasets.dataset.release import RELEASE, write_release
from comealps_datasets.records.errors import InputError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configs", nargs="*", metavar="CONFIG", help="default: all")
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--split", action="append", choices=("test", "validation"), help="default: both")
    parser.add_argument("--output", type=Path, default="comealps", help="the dataset with its text")
    args = parser.parse_args()
    corpora = [find_corpus(name) for name in args.configs or known_configs()]
    for split in args.split or ("test", "validation"):
        for corpus in corpora:
            try:
                corpus.files(split, data_dir=args.data_dir)
            except InputError as error:
                if args.configs:
                    print(f"left out: {corpus.name} {split}: {error}")
                continue
            built = build(corpus.name, splits=[split], data_dir=args.data_dir, output=args.output)
            print_built(built, is_shard=False)
            write_release(args.output, corpus.name, split, RELEASE)
    size = sum(path.stat().st_size for path in RELEASE.rglob("*") if path.is_file())
    print(f"the release is {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
