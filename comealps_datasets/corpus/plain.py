"""Line-aligned text: a source, a target and perhaps a document id for each line."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, repeat
from pathlib import Path

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.corpus.pairs import Pair, clean_segment
from comealps_datasets.records.errors import InputError


@dataclass(frozen=True)
class Lines:
    """A file or a list that can be read more than once, so that it need not be held in memory."""

    name: str
    read: Callable[[], Iterable[str]]

    @classmethod
    def of_file(cls, path: Path, encoding: str | None) -> "Lines":
        return cls(str(path), lambda: read_lines(path, encoding))

    @cached_property
    def counts(self) -> tuple[int, int]:
        """The number of the last line that has text, and of the last line."""
        filled = number = 0
        for number, line in enumerate(self.read(), 1):
            if line.strip():
                filled = number
        if not filled:
            raise InputError(f"{self.name} is empty")
        return filled, number

    def segments(self) -> Iterator[str]:
        for number, line in enumerate(self.read(), 1):
            yield clean_segment(line, f"{self.name}, line {number:,}")


def line_pairs(source: Lines, target: Lines, doc_ids: Lines | None) -> Iterator[Pair]:
    """The pairs of line-aligned inputs, whose lengths are compared before the first is given."""
    length = _common_length([source, target, doc_ids] if doc_ids else [source, target])
    labels = doc_ids.segments() if doc_ids else repeat(None)
    rows = islice(zip(source.segments(), target.segments(), labels, strict=False), length)
    for number, (source_text, target_text, label) in enumerate(rows, 1):
        place = f"{source.name}, line {number:,}"
        if label is None:
            yield Pair(source_text, target_text, place)
        elif label:
            domain, _, doc_id = label.rpartition("\t")  # WMT's .docs files give the domain first
            yield Pair(source_text, target_text, place, doc_id.strip(), domain.strip())
        elif doc_ids and (source_text or target_text):
            raise InputError(f"{doc_ids.name}, line {number:,}: no document id for a line that has text")


def with_translation(pairs: Iterable[Pair], length: int, source_name: str, target: Lines) -> Iterator[Pair]:
    """The `length` pairs of a table or an XML file, with a system's plain lines as their target."""
    if not fits(target, length):
        raise InputError(
            f"{target.name} has {target.counts[0]:,} lines but {source_name} has {length:,} segments; "
            "the translation needs one line for each segment, in the same order"
        )
    for pair, text in zip(pairs, target.segments(), strict=False):
        yield replace(pair, target=text)


def fits(lines: Lines, length: int) -> bool:
    """Whether there are `length` lines, with or without the blank ones at the end."""
    filled, total = lines.counts
    return length in (filled, total)


def _common_length(inputs: Sequence[Lines]) -> int:
    # A blank last line is either a stray one or an empty translation; the other inputs tell which.
    longest = max(inputs, key=lambda lines: lines.counts[0])
    length, total = longest.counts
    for lines in inputs:
        if not fits(lines, length) and lines.counts[1] != total:
            raise InputError(
                f"{lines.name} has {lines.counts[0]:,} lines but {longest.name} has {length:,}; "
                "the files must be line-aligned"
            )
    return length
