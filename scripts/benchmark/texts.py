"""The text that the contestants get."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, cycle
from pathlib import Path
from typing import NamedTuple

from comealps_datasets.records.document import Document, Side

TALKS = "iwslt17-en-de"
TARGET_LANG = "de"
GOLD_SETS = ("enfr", "zhen")


class GoldPair(NamedTuple):
    name: str  # one of GOLD_SETS
    line: str  # source words ||| target words
    links: str  # from 1; 3p4 is a possible link


class Talks(NamedTuple):
    """One text, in the form that each contestant reads."""

    folder: Path
    documents: int
    segments: int
    words: int  # English, between spaces

    def __str__(self) -> str:
        return (
            f"{TALKS}: {self.documents} talks, {self.segments:,} segment pairs, {self.words:,} English words"
        )


def gold_pairs(data_dir: Path, count: int | None) -> list[GoldPair]:
    """The pairs that have gold links: all of them, or `count` at even steps."""
    pairs = []
    for name in GOLD_SETS:
        lines, links = (read_lines(data_dir / "alignment" / f"{name}.{kind}") for kind in ("src-tgt", "gold"))
        pairs += [GoldPair(name, *pair) for pair in zip(lines, links, strict=True)]
    count = min(count or len(pairs), len(pairs))
    return [pairs[index * len(pairs) // count] for index in range(count)]


def read_lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def write_talks(data_dir: Path, name: str, words: int, folder: Path) -> Talks:
    """A corpus's first documents, cut after about `words`. The rivals get them tokenised for nothing."""
    from comealps_datasets.text.segmentation import segment

    talks = list(_first_talks(data_dir, name, words))
    sources, targets = [segment(talk.source) for talk in talks], [segment(talk.target) for talk in talks]
    segments = [line for side in sources for line in side.segments]
    files = {
        "source.txt": segments,
        "target.txt": (line for side in targets for line in side.segments),
        "ids.txt": (talk.doc_id for talk in talks for _ in talk.source.segments),
        "one-id.txt": ["talks"] * len(segments),
        "short-ids.txt": (f"pair-{number // 2}" for number in range(len(segments))),
        "texts.jsonl": (json.dumps("\n".join(side.segments)) for side in sources),
        "pairs.txt": map("{} ||| {}".format, _tokenized(sources), _tokenized(targets)),
    }
    folder.mkdir()
    for file, lines in files.items():
        write_lines(folder / file, lines)
    return Talks(folder, len(talks), len(segments), sum(len(line.split()) for line in segments))


def _first_talks(data_dir: Path, name: str, words: int) -> Iterator[Document]:
    """They come again if the corpus has too few words, which a run without the cache gains nothing from."""
    from comealps_datasets.corpus.downloads.registry import find_corpus

    corpus, left = find_corpus(name), words
    talks = (talk for split in ("test", "validation") for talk in corpus.documents(split, data_dir=data_dir))
    for number, talk in enumerate(cycle(talks)):
        before = list(accumulate((len(line.split()) for line in talk.source.segments), initial=0))
        kept = sum(count < left for count in before[:-1])
        source, target = (replace(side, segments=side.segments[:kept]) for side in (talk.source, talk.target))
        yield replace(talk, doc_id=f"talk-{number}", source=source, target=target)
        if (left := left - before[kept]) <= 0:
            return


def _tokenized(sides: Iterable[Side]) -> list[str]:
    return [" ".join(side.forms[words.start : words.stop]) for side in sides for words in side.segment_words]
