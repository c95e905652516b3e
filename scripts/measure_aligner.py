"""Prints the alignment error rate on the gold pairs of `alignment/`.

Settings are chosen on the first 100 pairs of each set, so the rest are shown apart.
"""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from comealps_datasets.api.alignment import align, read_word_pairs
from comealps_datasets.records.document import Alignment

TUNING_PAIRS = 100


def error_rate(alignments: Sequence[Alignment], gold: Sequence[str]) -> float:
    """Och and Ney's AER, in percent. Gold indices start at 1; `3p4` is a possible link."""
    right = total = 0
    for alignment, line in zip(alignments, gold, strict=True):
        marked = {(int(i) - 1, int(j) - 1): kind for i, kind, j in re.findall(r"(\d+)([-p])(\d+)", line)}
        sure = {(int(i) - 1, int(j) - 1) for i, j in re.findall(r"(\d+)-(\d+)", line)}
        found = {(link.source, link.target) for link in alignment.links}
        right += len(found & sure) + len(found & marked.keys())
        total += len(found) + len(sure)
    return 100 * (1 - right / total)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--alignment-method", default="embedding")
    parser.add_argument("--precision", default="auto")
    args = parser.parse_args()
    print("| pair | all | first 100 | the rest |\n|---|---|---|---|")
    for name in ("enfr", "zhen"):
        pairs = list(read_word_pairs(args.data_dir / "alignment" / f"{name}.src-tgt"))
        gold = (args.data_dir / "alignment" / f"{name}.gold").read_text(encoding="utf-8").splitlines()
        found = list(align(pairs, method=args.alignment_method, precision=args.precision, cache=False))
        parts = slice(None), slice(TUNING_PAIRS), slice(TUNING_PAIRS, None)
        rates = " | ".join(f"{error_rate(found[part], gold[part]):.2f}" for part in parts)
        print(f"| {name[:2]}-{name[2:]} | {rates} |")


if __name__ == "__main__":
    main()
