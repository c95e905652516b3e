"""Prints the alignment error rate on the gold pairs of `alignment/`, XL-WA's among them.

Settings are chosen on the first 100 pairs of en-fr and zh-en, so the rest are shown apart.
"""

import argparse
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from comealps_datasets.api.alignment import align, read_word_pairs
from comealps_datasets.records.document import Alignment
from comealps_datasets.records.settings import Settings

TUNING_PAIRS = 100


def error_rate(alignments: Sequence[Alignment], gold: Sequence[str], *, first: int = 1) -> float:
    """Och and Ney's AER, in percent. Gold indices start at `first`; `3p4` is a possible link."""
    right = total = 0
    for alignment, line in zip(alignments, gold, strict=True):
        marked = {
            (int(i) - first, int(j) - first): kind for i, kind, j in re.findall(r"(\d+)([-p])(\d+)", line)
        }
        sure = {(int(i) - first, int(j) - first) for i, j in re.findall(r"(\d+)-(\d+)", line)}
        found = {(link.source, link.target) for link in alignment.links}
        right += len(found & sure) + len(found & marked.keys())
        total += len(found) + len(sure)
    return 100 * (1 - right / total)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--alignment-method", help="default: the preset's")
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--card", action="store_true", help="store XL-WA's figures for the cards")
    args = parser.parse_args()
    named = {"alignment_method": (args.alignment_method,)} if args.alignment_method else {}
    settings = Settings.model_validate({"preset": args.preset, **named})
    aligned = partial(align, method=settings.alignment_method[0], precision=args.precision, cache=False)
    print("| pair | all | first 100 | the rest |\n|---|---|---|---|")
    for name in ("enfr", "zhen"):
        pairs = list(read_word_pairs(args.data_dir / "alignment" / f"{name}.src-tgt"))
        gold = (args.data_dir / "alignment" / f"{name}.gold").read_text(encoding="utf-8").splitlines()
        found = list(aligned(pairs))
        parts = slice(None), slice(TUNING_PAIRS), slice(TUNING_PAIRS, None)
        rates = " | ".join(f"{error_rate(found[part], gold[part]):.2f}" for part in parts)
        print(f"| {name[:2]}-{name[2:]} | {rates} |")
    for path in sorted((args.data_dir / "alignment/xl-wa").glob("*.tsv")):
        rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
        pairs = [(source.split(), target.split()) for source, target, _ in rows]
        found = list(aligned(pairs))
        lang, rate = path.name[:2], error_rate(found, [row[2] for row in rows], first=0)
        print(f"| en-{lang}, XL-WA | {rate:.2f} | | |")
        if args.card:
            from scripts.measure import card_figures

            card_figures.store(
                lang, settings, {"XL-WA: alignment error rate (the chains were not measured)": rate}
            )


if __name__ == "__main__":
    main()
