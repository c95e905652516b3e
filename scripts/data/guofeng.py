"""GuoFeng (Xu and others): Chinese whose dropped pronouns people put back, as `<他>_S`, with its English."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.records.document import Document, Side

_RESTORED = re.compile(r"<([^<>]{1,6})>_(?:Pa|Pq|UN|[SOPR])?")


class GoldZero(NamedTuple):
    segment: int
    position: int
    pronoun: str


class WithZeros(NamedTuple):
    document: Document
    zeros: list[GoldZero]


def read(data_dir: Path, name: str) -> Iterator[WithZeros]:
    sides = (read_lines(data_dir / f"pronouns/guofeng/{name}.{lang}") for lang in ("en", "zh"))
    runs = groupby(zip(*sides, strict=True), key=lambda pair: pair[0].strip() == "[doc]")
    for number, pairs in enumerate(list(run) for is_boundary, run in runs if not is_boundary):
        yield with_zeros(f"{name}-{number}", pairs)


def with_zeros(doc_id: str, pairs: Iterable[tuple[str, str]]) -> WithZeros:
    english, marked = zip(*((source.strip(), target.strip()) for source, target in pairs), strict=True)
    zeros = [
        GoldZero(segment, len(_RESTORED.sub("", line[: match.start()])), match[1])
        for segment, line in enumerate(marked)
        for match in _RESTORED.finditer(line)
    ]
    chinese = Side("zh", tuple(_RESTORED.sub("", line) for line in marked))
    return WithZeros(Document(doc_id=doc_id, source=Side("en", english), target=chinese), zeros)


def hits(found: Iterable[tuple[int, int]], gold: Iterable[GoldZero]) -> int:
    """How many of the places `found` lie within one character of a gold place of their own."""
    free = sorted((zero.segment, zero.position) for zero in gold)
    total = len(free)
    for segment, position in sorted(found):
        if near := [place for place in free if place[0] == segment and abs(place[1] - position) <= 1]:
            free.remove(near[0])
    return total - len(free)
