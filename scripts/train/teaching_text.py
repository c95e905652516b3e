"""Writes the news and talks that `headword-fast.toml` has its teachers label.

Of the English it takes the passages with the most third-person pronouns, where a teacher has most to teach.
"""

import argparse
import random
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.languages.record import language_of
from comealps_datasets.records.document import Document
from comealps_datasets.system.batching import batched
from comealps_datasets.system.output import write_files
from scripts.data import unlabelled

Reader = Callable[[Path], Iterable[Document]]

_PASSAGE_WORDS, _PASSAGE_PAIRS = 400, 10
# Each with its number of passages.
_ENGLISH: list[tuple[Reader, int]] = [
    (partial(unlabelled.talks, lang="de"), 400),
    (partial(unlabelled.news, lang="zh"), 400),
    (partial(unlabelled.news, lang="fr"), 550),
    (unlabelled.commentary, 250),
]
_PARALLEL: dict[str, tuple[Reader, int]] = {
    "talks.en-de": (partial(unlabelled.talks, lang="de"), 400),
    "talks.en-zh": (partial(unlabelled.talks, lang="zh"), 500),
    "news.en-fr": (partial(unlabelled.news, lang="fr"), 600),
    "news.en-zh": (partial(unlabelled.news, lang="zh"), 400),
}


def english(documents: Iterable[Document]) -> list[str]:
    """The richest in pronouns first."""
    pronouns = language_of("en").third_person
    cut = (
        batched(filter(None, d.source.segments), lambda s: len(s.split()), _PASSAGE_WORDS) for d in documents
    )
    passages = ["\n".join(lines) + "\n\n" for document in cut for lines in document]
    return sorted(passages, key=lambda text: -sum(word in pronouns for word in re.findall(r"\w+", text)))


def parallel(documents: Iterable[Document]) -> Iterator[str]:
    """In a random order."""
    pairs = (map("\t".join, zip(d.source.segments, d.target.segments, strict=True)) for d in documents)
    passages = [lines for document in pairs for lines in batched(document, lambda _: 1, _PASSAGE_PAIRS)]
    for lines in random.Random(1).sample(passages, len(passages)):
        yield "\n".join(lines) + "\n\n"


def dpr(data_dir: Path, part: str = "train") -> Iterator[str]:
    """Rahman and Ng's items in the format of GAP."""
    yield "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
    lines = map(str.strip, read_lines(data_dir / f"pronouns/dpr/{part}.c.txt.gz"))
    for number, (text, pronoun, names, right) in enumerate(batched(filter(None, lines), lambda _: 1, 4)):
        phrases = [pronoun, *map(str.strip, names.split(","))]
        found = [re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, re.IGNORECASE) for phrase in phrases]
        cells = [f"{match[0]}\t{match.start()}" for match in found if match]
        if len(cells) == len(phrases) == 3:
            verdicts = (
                f"{cell}\t{str(name == right).upper()}"
                for cell, name in zip(cells[1:], phrases[1:], strict=True)
            )
            yield "\t".join([f"dpr-{number:04}", text, cells[0], *verdicts]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--output", type=Path, default="runs/text", help="(default: %(default)s)")
    args = parser.parse_args()
    files = {
        f"parallel/{name}.tsv": islice(parallel(read(args.data_dir)), n)
        for name, (read, n) in _PARALLEL.items()
    }
    passages = (passage for read, count in _ENGLISH for passage in english(read(args.data_dir))[:count])
    write_files(
        {
            args.output / name: parts
            for name, parts in {**files, "english.txt": passages, "dpr.tsv": dpr(args.data_dir)}.items()
        }
    )


if __name__ == "__main__":
    main()
