"""Tunes the aligner on news and talks in French, German and Chinese, and writes the shipped update."""

import argparse
import random
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from comealps_datasets.records.document import Document, Side
from comealps_datasets.text.segmentation import segment
from comealps_datasets.tools.aligners.embedding import UPDATE
from comealps_datasets.tools.aligners.windows import Part
from comealps_datasets.training.aligner import tune_aligner
from scripts.data import unlabelled

_SHARES = {
    (unlabelled.news, "fr"): 0.3,
    (unlabelled.news, "zh"): 0.25,
    (unlabelled.talks, "zh"): 0.2,
    (unlabelled.talks, "de"): 0.25,
}


def sentence_pairs(documents: Iterable[Document]) -> Iterator[Part]:
    """In a random order."""
    pairs = [(d, n) for d in documents for n in range(len(d.source.segments))]
    for document, number in random.Random(1).sample(pairs, len(pairs)):
        source, target = (
            segment(Side(side.lang, side.segments[number : number + 1])).forms
            for side in (document.source, document.target)
        )
        if all(5 <= len(words) <= 40 for words in (source, target)):
            yield source, target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--pairs", type=int, default=3_000, help="(default: %(default)s)")
    parser.add_argument("--output", type=Path, default=UPDATE.name, help="(default: the shipped folder)")
    args = parser.parse_args()
    pairs = [
        pair
        for (read, lang), share in _SHARES.items()
        for pair in islice(sentence_pairs(read(args.data_dir, lang)), int(share * args.pairs))
    ]
    tune_aligner(pairs, args.output)


if __name__ == "__main__":
    main()
