"""Line-aligned text: a source, a target and perhaps a document id and a speaker for each line."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, groupby, islice, repeat
from operator import attrgetter
from pathlib import Path

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.corpus.pairs import MAX_SEGMENT_CHARACTERS, Pair, Pairs, clean_segment
from comealps_datasets.corpus.spool import Spool
from comealps_datasets.records.errors import InputError


@dataclass(frozen=True)
class Lines:
    """A file or a list that can be read more than once, so that it need not be held in memory."""

    name: str
    read: Callable[[], Iterable[str]]
    limit: int = MAX_SEGMENT_CHARACTERS  # of a line
    parts: tuple["Lines", ...] = ()  # the files, if it is several

    @classmethod
    def of_file(cls, path: Path, encoding: str | None) -> "Lines":
        return cls(str(path), lambda: read_lines(path, encoding))

    @classmethod
    def joined(cls, parts: Sequence["Lines"]) -> "Lines":
        if len(parts) == 1:
            return parts[0]
        name = f"{parts[0].name} with the files after it"
        return cls(name, lambda: (line for part in parts for line in part.read()), parts=tuple(parts))

    @classmethod
    def of_list(cls, name: str, segments: Iterable[str]) -> "Lines":
        if isinstance(segments, str):
            raise InputError(f"{name} must be a list with a string for each segment, not one string")
        listed = list(segments)
        for index, segment in enumerate(listed):
            if not isinstance(segment, str):
                raise InputError(f"{name}[{index}] must be a string, not {type(segment).__name__}")
        return cls(name, listed.__iter__)

    @cached_property
    def counts(self) -> tuple[int, int]:
        """See `line_counts`."""
        if not self.parts:
            return line_counts(bool(line.strip()) for line in self.read())
        filled = total = 0
        for own_filled, own_total in (part.counts for part in self.parts):
            filled, total = total + own_filled if own_filled else filled, total + own_total
        return filled, total

    def segments(self) -> Iterator[str]:
        for part in self.parts or [self]:
            for number, line in enumerate(part.read(), 1):
                yield clean_segment(line, f"{part.name}, line {number:,}", self.limit)


def line_pairs(
    source: Lines, target: Lines | None, doc_ids: Lines | None, speakers: Lines | None
) -> Iterator[Pair]:
    """The pairs of line-aligned inputs, whose lengths are compared before the first is given."""
    if target and len(source.parts) == len(target.parts):
        for files in zip(source.parts, target.parts, strict=True):
            if files[0].counts[1] != files[1].counts[1]:  # even a blank line would shift the later files
                raise _unequal(*files, count=1)
    length = _common_length([lines for lines in (source, target, doc_ids) if lines])
    translations = target.segments() if target else repeat("")
    labels = doc_ids.segments() if doc_ids else repeat(None)
    names = speaker_names(speakers, length, f"{source.name} has {length:,}") if speakers else repeat(None)
    rows = islice(zip(source.segments(), translations, labels, names, strict=False), length)
    for number, (source_text, target_text, label, speaker) in enumerate(rows, 1):
        place = f"{source.name}, line {number:,}"
        if label is None:
            yield Pair(source_text, target_text, place, speaker=speaker)
        elif label:
            domain, _, doc_id = label.rpartition("\t")  # WMT's .docs files give the domain first
            yield Pair(source_text, target_text, place, doc_id.strip(), domain.strip(), speaker=speaker)
        elif doc_ids and (source_text or target_text):
            raise InputError(f"{doc_ids.name}, line {number:,}: no document id for a line that has text")


def lines_of_documents(
    lines: Lines, sizes: Sequence[int], source_name: str, unit: str = "segment"
) -> Iterator[tuple[int, str]]:
    """A numbered line for each segment of documents of these `sizes`. A blank line may separate them."""
    (filled, total), length = lines.counts, sum(sizes)
    error = InputError(
        f"{lines.name} has {filled:,} lines but {source_name} has {length:,} {unit}s; "
        f"it needs one line for each {unit}, in the same order"
    )
    has_separators = not fits(lines, length)
    if has_separators and length + len(sizes) - 1 not in (filled, total):
        raise error
    numbered = enumerate(lines.segments(), 1)
    for number, size in enumerate(sizes):
        if has_separators and number and next(numbered)[1]:
            raise error
        yield from islice(numbered, size)


def with_translation(pairs: Pairs, source_name: str, target: Lines, unit: str = "segment") -> Pairs:
    """The pairs of a table, an XML or a CoNLL file, with a system's plain lines as their target."""
    kept = Spool(pairs())
    filled, total = line_counts(bool(pair.source or pair.doc_id) for pair in kept)
    counted = islice(kept, total if fits(target, total) else filled)
    sizes = [sum(1 for _ in run) for _, run in groupby(counted, attrgetter("doc_id"))]
    return lambda: (
        replace(pair, target=text)
        for pair, (_, text) in zip(kept, lines_of_documents(target, sizes, source_name, unit), strict=False)
    )


def with_speakers(pairs: Pairs, source_name: str, speakers: Lines) -> Pairs:
    """The pairs of a table or an XML file, with the speakers of another file in place of their own."""
    kept = Spool(pairs())
    length, _ = line_counts(bool(pair.source or pair.target or pair.doc_id) for pair in kept)
    names = partial(speaker_names, speakers, length, f"{source_name} has {length:,} segments")
    return lambda: (replace(pair, speaker=name) for pair, name in zip(kept, names(), strict=False))


def speaker_names(speakers: Lines, length: int, expected: str) -> Iterator[str | None]:
    filled, total = speakers.counts
    if not filled <= length <= total:
        raise InputError(
            f"{speakers.name} has {total if total < length else filled:,} lines but {expected}; "
            "give a speaker for each, or a blank line where none is known"
        )
    return chain((name or None for name in speakers.segments()), repeat(None))


def line_counts(have_text: Iterable[object]) -> tuple[int, int]:
    """The number of the last line that has text, and of the last line."""
    filled = number = 0
    for number, has_text in enumerate(have_text, 1):
        if has_text:
            filled = number
    return filled, number


def fits(lines: Lines, length: int) -> bool:
    """Whether there are `length` lines, with or without the blank ones at the end."""
    filled, total = lines.counts
    return length in (filled, total)


def _common_length(inputs: Sequence[Lines]) -> int:
    for lines in inputs:
        if not lines.counts[0]:
            raise InputError(f"{lines.name} is empty")
    # A blank last line is either a stray one or an empty translation; the other inputs tell which.
    longest = max(inputs, key=lambda lines: lines.counts[0])
    length, total = longest.counts
    for lines in inputs:
        if not fits(lines, length) and lines.counts[1] != total:
            raise _unequal(lines, longest, count=0)
    return length


def _unequal(one: Lines, other: Lines, *, count: int) -> InputError:
    return InputError(
        f"{one.name} has {one.counts[count]:,} lines but {other.name} has {other.counts[count]:,}; "
        "the files must be line-aligned, or else give --align-sentences"
    )
