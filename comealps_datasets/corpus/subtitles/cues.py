"""The cues of an SRT or WebVTT file, without their styling."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from comealps_datasets.corpus.lines import read_whole
from comealps_datasets.corpus.markup.documents import unescape
from comealps_datasets.corpus.pairs import clean_segment, join_texts
from comealps_datasets.records.errors import InputError

_TIME = r"(?:(\d{1,3}):)?(\d\d?):(\d\d?)(?:[.,:](\d{1,3})\d*)?"
_TIMING = re.compile(rf"{_TIME}\s*-->\s*{_TIME}(?!\S)")
_FAULTY_TIMING = re.compile(r"-?\d+:\d[\d:.,]*\s*[-–— ]+>")
_NOT_A_CUE = re.compile(r"(WEBVTT|NOTE)(\s|$)|(STYLE|REGION)$")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?(?:\s([^<>]*))?>|</v>", re.IGNORECASE)
_DIALOGUE_DASH = re.compile(r"\n(?=[-–—])")
_LINE_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
# Neither format has escapes, but files that were made from SubStation Alpha keep its `\N` and `\h`.
_ESCAPE = re.compile(r"\\[Nh]")
_PATH = re.compile(r"\b[A-Za-z]:\\|\\[^Nh]|(?<!\\)[^\W\d]\\h[a-z]")
_WORD_TIME = re.compile(r"<\d[\d:.]*>")
_MIN_ROLLED = 0.25  # of the cues
# Only the tags of the two formats, so that `<Music>` and `a < b > c` stay text.
_STYLING = re.compile(
    r"""<rt>[^<]*  # the reading of the characters before it
    | </?(?:[bcisu]|font|lang|ruby|rt|span)(?:[.\s][^<>]*)?> | <\d[\d:.]*> | \{\\[^{}]*\} | \{/?[biu]\}""",
    re.IGNORECASE | re.VERBOSE,
)


class Turn(NamedTuple):
    """What one speaker says in one cue."""

    text: str
    speaker: str | None


class Cue(NamedTuple):
    start: int  # milliseconds
    end: int
    turns: tuple[Turn, ...]
    place: str


class _Block(NamedTuple):
    start: int
    end: int
    place: str
    lines: list[str]


def read_cues(path: Path, encoding: str | None) -> list[Cue]:
    """The cues that have text, by their start."""
    blocks = sorted(_blocks(path, read_whole(path, encoding)), key=lambda block: block.start)
    cues = [
        Cue(block.start, max(block.end, block.start + 1), turns, block.place)
        for block, text in zip(blocks, _unrolled(blocks), strict=True)
        if (turns := tuple(_turns(text, block.place)))
    ]
    if not cues:
        raise InputError(f"{path} is empty: it has no cue with text")
    return cues


def _blocks(path: Path, text: str) -> list[_Block]:
    """A cue reaches to the next one's times, past blank lines too, so that no text is dropped.

    webvtt-py skips the cues that are not to the letter, and pysubs2 takes comments and identifiers for text.
    """
    lines = [line.replace("\r", " ").strip() for line in text.split("\n")]
    filled = [(index, line) for index, line in enumerate(lines) if line]
    is_vtt, is_comment, count = filled[0][1].startswith("WEBVTT"), False, None
    blocks: list[_Block] = []
    for (index, line), (next_index, following) in pairwise([*filled, (0, "")]):
        place, opens = f"{path}, line {index + 1:,}", index == 0 or not lines[index - 1]
        if timing := _TIMING.match(line):
            times = timing.groups("0")
            blocks.append(_Block(_milliseconds(*times[:4]), _milliseconds(*times[4:]), place, []))
            is_comment = False
            continue
        if opens and is_vtt:  # the header may have blank lines in it
            is_comment = bool(_NOT_A_CUE.match(line)) or (is_comment and not blocks and ":" in line)
        if _TIMING.match(following):
            number = int(line) if line.isdecimal() and len(line) < 10 else None
            is_in_sequence = number is not None and (not blocks or count == number - 1)
            if is_in_sequence or (opens and next_index == index + 1 and (is_vtt or number is not None)):
                count = number  # the next cue's identifier
                continue
        if _FAULTY_TIMING.match(line) or not (blocks or is_comment):
            raise InputError(
                f"{place}: {line[:60]!r} is in no well-formed cue, which opens with a line like "
                "`00:01:02,500 --> 00:01:04,000`"
            )
        if not is_comment:
            blocks[-1].lines.append(line)
    return blocks


def _milliseconds(hours: str, minutes: str, seconds: str, fraction: str) -> int:
    return ((int(hours) * 60 + int(minutes)) * 60 + int(seconds)) * 1000 + int(fraction.ljust(3, "0"))


def _unrolled(blocks: Sequence[_Block]) -> list[str]:
    """The text of each. Where captions roll up, as automatic ones do, only what the one before lacks."""
    texts = [_unstyled("\n".join(block.lines)) for block in blocks]
    fresh = [_without_end_of(before, text) for before, text in pairwise(["", *texts])]
    rolled = [n for n, text in enumerate(texts) if fresh[n] != text]
    # People repeat themselves too, but seldom, and then the whole cue.
    is_rolling = len(rolled) >= max(_MIN_ROLLED * len(texts), 2) and any(
        texts[n] != texts[n - 1] for n in rolled
    )
    return fresh if is_rolling or any(_is_left_standing(blocks[n - 1], blocks[n]) for n in rolled) else texts


def _is_left_standing(before: _Block, block: _Block) -> bool:
    """Whether a line that appeared word by word is shown again as a whole."""
    return bool(_WORD_TIME.search(before.lines[-1]) and not _WORD_TIME.search(block.lines[0]))


def _without_end_of(before: str, text: str) -> str:
    lines = before.split("\n")
    for end in ("\n".join(lines[first:]) for first in range(max(len(lines) - 4, 0), len(lines))):
        if end and text.startswith(end) and not text[len(end) : len(end) + 1].strip():
            return text[len(end) :]
    return text


def _unstyled(text: str) -> str:
    text = _STYLING.sub("", _LINE_BREAK.sub("\n", text))
    text = text if _PATH.search(text) else _ESCAPE.sub("\n", text)
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


def _turns(text: str, place: str) -> Iterator[Turn]:
    first, *rest = _VOICE.split(text)
    for speaker, said in zip([None, *rest[::2]], [first, *rest[1::2]], strict=True):
        for part in _DIALOGUE_DASH.split(said):
            lines = (clean_segment(unescape(line), place) for line in part.split("\n"))
            if joined := join_texts(lines):
                yield Turn(joined, clean_segment(unescape(speaker or ""), place) or None)
