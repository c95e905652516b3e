"""The parallel text that models may learn from. None of it is in a test set."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from comealps_datasets.corpus.downloads.registry import find_corpus
from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.corpus.parallel.reading import read_parallel
from comealps_datasets.records.document import Document, Side

TALKS = ("dev2010", *(f"tst{year}" for year in range(2011, 2016)))  # ParCorFull's talks are in tst2010


def talks(data_dir: Path, lang: str) -> Iterator[Document]:
    return find_corpus(f"iwslt17-en-{lang}").documents("validation", subsets=TALKS, data_dir=data_dir)


def news(data_dir: Path, lang: str) -> Iterator[Document]:
    if lang != "zh":
        return find_corpus(f"wmt24-en-{lang}").documents("validation", data_dir=data_dir)
    files = (data_dir / f"unlabelled/pdc.{side}" for side in ("en", "zh"))
    return read_parallel(*files, source_lang="en", target_lang="zh")


def commentary(data_dir: Path) -> Iterator[Document]:
    """English and German. Its tokeniser cut `it’s` in three, which no other text does."""
    lines = read_lines(data_dir / "unlabelled/news-commentary-v11.de-en.tsv.gz")
    for number, (has_text, rows) in enumerate(groupby(lines, key=lambda line: bool(line.strip()))):
        if has_text:
            joined = (re.sub(r" ’ (?=(s|t|re|ve|ll|d|m)\b)", "’", row) for row in rows)
            german, _, english = zip(*(row.partition("\t") for row in joined), strict=True)
            yield Document(doc_id=str(number), source=Side("en", english), target=Side("de", german))


def wmt22(data_dir: Path, lang: str) -> Iterator[Document]:
    lines = read_lines(data_dir / f"parallel/wmt22/en-{lang}.tsv.gz")
    for number, rows in enumerate(list(rows) for has_text, rows in groupby(lines, key=bool) if has_text):
        english, other = zip(*(row.split("\t") for row in rows), strict=True)
        yield Document(doc_id=f"wmt22-{lang}-{number}", source=Side("en", english), target=Side(lang, other))
