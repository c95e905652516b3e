"""Prints the tables of docs/release.md."""

import argparse

from comealps_datasets.dataset.publishing.packed import PackedRelease
from comealps_datasets.dataset.publishing.release import RELEASE
from comealps_datasets.dataset.schema.statistics import Statistics


def shares(counts: Statistics) -> str:
    values = (
        counts.projection["projected"] / counts.source_mentions,
        counts.projection["dropped"] / counts.source_mentions,
        counts.flags["poor_alignment"] / counts.segments,
    )
    return " | ".join(f"{100 * value:.1f}" for value in values)


def tables() -> list[str]:
    """Of the WMT24++ configs, three abreast, and of the other splits."""
    release = PackedRelease(RELEASE)
    languages = []
    splits = [
        "| Config | Split | Documents | Segments | Chains | Mentions | Projected | Zeros | Flagged |",
        "|---|---|" + "--:|" * 7,
    ]
    for config in release.configs:
        for name, split in release.manifest(config).splits.items():
            counts = split.statistics
            if split.info.corpus == "wmt24pp":
                languages.append(f"`{config.removeprefix('wmt24pp-en-')}` | {shares(counts)}")
            else:
                sizes = counts.documents, counts.segments, counts.source_chains, counts.source_mentions
                splits.append(
                    f"| `{config}` | {name} | {' | '.join(f'{n:,}' for n in sizes)} | {shares(counts)} |"
                )
    height = -(-len(languages) // 3)
    abreast = ["| `XX` | Projected | Zeros | Flagged " * 3 + "|", "|---|--:|--:|--:" * 3 + "|"]
    abreast += (f"| {' | '.join(languages[row::height])} |" for row in range(height))
    return ["\n".join(abreast), "\n".join(splits)]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    print(*tables(), sep="\n\n")


if __name__ == "__main__":
    main()
