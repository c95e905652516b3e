"""Builds every config whose corpus is in --data-dir, and packs its annotations into the package.

Each split is built and packed before the next is begun. Run again, it builds no split that --output has from
the same settings and models, and goes on with the others from the cache. After a change to the code's rules,
which no fingerprint shows, delete --output.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from comealps_datasets.api.building import build
from comealps_datasets.cli.written import print_built
from comealps_datasets.corpus.registry import CorpusConfig, find_corpus, known_configs
from comealps_datasets.dataset.quality import models_of
from comealps_datasets.dataset.release import RELEASE, write_release
from comealps_datasets.dataset.staging import read_manifests
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.settings import Settings

PRESET_OF_SPLIT = {"test": "accurate", "validation": "default"}


def is_built(output: Path, corpus: CorpusConfig, split: str, settings: Settings) -> bool:
    """Whole, uncorrected, and as `settings` and today's models would make it."""
    manifest = read_manifests(output).get(corpus.name)
    if not (stored := manifest and manifest.splits.get(split)):
        return False
    models = Pipeline(settings, corpus.source_lang, corpus.target_lang).fingerprints()
    return (
        "--subset" not in stored.info.command
        and not stored.statistics.amendments
        and stored.info.settings == settings.published()
        and models_of(stored.info.tools) == models_of(models)
    )


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configs", nargs="*", metavar="CONFIG", help="default: all")
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--split", action="append", choices=PRESET_OF_SPLIT, help="default: both")
    parser.add_argument("--output", type=Path, default="runs/release", help="the dataset with its text")
    parser.add_argument("--release", type=Path, default=RELEASE, help="default: the package's")
    args = parser.parse_args(argv)
    corpora = [find_corpus(name) for name in args.configs or known_configs()]
    for split in args.split or PRESET_OF_SPLIT:
        settings = Settings(preset=PRESET_OF_SPLIT[split])
        for corpus in corpora:
            try:
                corpus.files(split, data_dir=args.data_dir)
            except InputError as error:
                if args.configs:
                    print(f"left out: {corpus.name} {split}: {error}")
                continue
            if is_built(args.output, corpus, split, settings):
                print(f"{corpus.name} {split}: already built")
            else:
                built = build(
                    corpus.name, splits=[split], data_dir=args.data_dir, output=args.output, settings=settings
                )
                print_built(built, is_shard=False)
            write_release(args.output, corpus.name, split, args.release)
    size = sum(path.stat().st_size for path in args.release.rglob("*") if path.is_file())
    print(f"the release is {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
