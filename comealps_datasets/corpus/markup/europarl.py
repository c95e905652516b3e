"""Europarl's text (Koehn, 2005): lines between `<CHAPTER>`, `<SPEAKER>` and `<P>` tags. It is streamed."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.corpus.markup.documents import attributes_of
from comealps_datasets.corpus.pairs import Pair, clean_segment
from comealps_datasets.corpus.plain import line_counts
from comealps_datasets.records.errors import InputError

_TAG = re.compile(r"\s*<(?P<name>CHAPTER|SPEAKER|P|/\w+)(?P<attributes>[\s/].*)?>\s*")


class _Turn(NamedTuple):
    """The lines from one `<CHAPTER>` or `<SPEAKER>` to the next. Those of a chapter are its heading."""

    tag: str
    place: str
    speaker: str | None
    lines: list[str]

    @property
    def length(self) -> int:
        """Without the blank lines at its end."""
        return line_counts(self.lines)[0]


def chapter_pairs(
    source: Path, target: Path | None, encodings: tuple[str | None, str | None], *, is_aligned: bool
) -> Iterator[Pair]:
    """Chapters are numbered through, since each day's start at 1. Without a `target`, that side is empty."""
    translations = _chapters(target, encodings[1]) if target else ()
    chapters = zip_longest(_chapters(source, encodings[0]), translations, fillvalue=list[_Turn]())
    for number, (turns, translated) in enumerate(chapters, 1):
        place = (turns or translated)[0].place
        if target and not (turns and translated):
            raise InputError(f"{place}: only one file has this chapter; both must hold the same chapters")
        if not is_aligned:
            translated = [_Turn("", place, None, [line for turn in translated for line in turn.lines])]
        for turn, other in zip_longest(turns, translated, fillvalue=_Turn("", place, None, [])):
            longest = max(turn.length, other.length)
            if target and is_aligned and min(len(turn.lines), len(other.lines)) < longest:
                raise InputError(
                    f"{turn.place}: this turn has {turn.length:,} lines, but {other.length:,} in {target}; "
                    "the files must be line-aligned, or else give --align-sentences"
                )
            title = next(filter(None, turn.lines), None) if turn.tag == "CHAPTER" else None
            for texts in filter(any, zip_longest(turn.lines, other.lines, fillvalue="")):
                yield Pair(texts[0], texts[1], turn.place, f"doc-{number}", speaker=turn.speaker, title=title)


def _chapters(path: Path, encoding: str | None) -> Iterator[list[_Turn]]:
    turns: list[_Turn] = []
    for number, line in enumerate(read_lines(path, encoding), 1):
        place, tag = f"{path}, line {number:,}", _TAG.fullmatch(line)
        if tag is None and (turns or line.strip()):
            turns = turns or [_Turn("", place, None, [])]
            turns[-1].lines.append(clean_segment(line, place))
        elif tag and tag["name"] == "CHAPTER":
            yield from [turns] if turns else ()
            turns = [_Turn("CHAPTER", place, None, [])]
        elif tag and tag["name"] == "SPEAKER":
            attributes = attributes_of(tag["attributes"] or "", place)
            speaker = attributes.get("name") or f"Speaker {attributes.get('id', number)}"
            turns.append(_Turn("SPEAKER", place, speaker, []))
    yield from [turns] if turns else ()
