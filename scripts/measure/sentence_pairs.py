"""Measures `--align-sentences` on a config without its line breaks, and without some target lines."""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from comealps_datasets.corpus.downloads.registry import find_corpus
from comealps_datasets.corpus.pairs import join_texts
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Document, Side
from comealps_datasets.records.settings import Settings


def with_deletions(document: Document, share: float, chance: random.Random) -> Document:
    kept = tuple("" if chance.random() < share else text for text in document.target.segments)
    return replace(document, target=Side(document.target.lang, kept))


def without_breaks(document: Document) -> Document:
    source, target = (Side(s.lang, (join_texts(s.segments),)) for s in (document.source, document.target))
    return Document(doc_id=document.doc_id, source=source, target=target)


def rows_of(lines: Sequence[str], rows: Sequence[str]) -> dict[int, set[int]]:
    """For each line, the rows that hold a letter or digit of it. Both must spell the same text."""
    old, new = (
        [(n, c) for n, text in enumerate(texts) for c in "".join(text.split())] for texts in (lines, rows)
    )
    if [character for _, character in old] != [character for _, character in new]:
        raise ValueError("text was lost or changed")
    found = defaultdict(set)
    for (line, character), (row, _) in zip(old, new, strict=True):
        if character.isalnum():
            found[line].add(row)
    return found


def counts(gold: Document, paired: Document) -> Counter[str]:
    sources = rows_of(gold.source.segments, paired.source.segments)
    targets = rows_of(gold.target.segments, paired.target.segments)
    lines_in = Counter(row for line in sources for row in sources[line] | targets.get(line, set()))
    found: Counter[str] = Counter()
    for line, rows in sources.items():
        if line in targets:
            found["pairs"] += 1
            found["found"] += rows == targets[line]
            found["found, apart from other lines"] += rows == targets[line] and all(
                lines_in[r] == 1 for r in rows
            )
        else:
            found["deleted"] += 1
            found["left alone"] += not any(paired.target.segments[row] for row in rows)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configs", nargs="+", metavar="CONFIG")
    parser.add_argument("--data-dir", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--documents", type=int, help="only the first so many")
    parser.add_argument("--preset", default="default")
    parser.add_argument("--deleted", type=float, default=0.06, help="the share of target lines to delete")
    parser.add_argument("--keep-breaks", action="store_true", help="leave the remaining lines as they are")
    args = parser.parse_args()
    print("| config | pairs | found | apart from other lines | deleted | left alone |\n|---|" + "--:|" * 5)
    for corpus in map(find_corpus, args.configs):
        settings = Settings(preset=args.preset, align_sentences=True)
        pipeline, chance = Pipeline(settings, corpus.source_lang, corpus.target_lang), random.Random(0)
        total: Counter[str] = Counter()
        for document in islice(corpus.documents(args.split, data_dir=args.data_dir), args.documents):
            gold = with_deletions(document, args.deleted, chance)
            total += counts(gold, pipeline.paired(gold if args.keep_breaks else without_breaks(gold)))
        pairs, deleted = total["pairs"], total["deleted"]
        print(
            f"| {corpus.name} | {pairs:,} | {total['found'] / pairs:.1%} "
            f"| {total['found, apart from other lines'] / pairs:.1%} "
            f"| {deleted:,} | {total['left alone'] / max(deleted, 1):.1%} |"
        )


if __name__ == "__main__":
    main()
