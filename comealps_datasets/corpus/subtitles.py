"""The cues of an SRT or WebVTT file, without their styling."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from webvtt import Caption, WebVTT
from webvtt.errors import MalformedCaptionError, MalformedFileError

from comealps_datasets.corpus.lines import read_whole
from comealps_datasets.corpus.markup import unescape
from comealps_datasets.corpus.pairs import clean_segment, join_texts
from comealps_datasets.records.errors import InputError

_TIMING = re.compile(r"\d+:\d[\d:.,]*\s*[-–— ]+>")  # also a faulty one
_NOT_A_CUE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)\b")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>|</v>", re.IGNORECASE)
_DIALOGUE_DASH = re.compile(r"\n(?=[-–—])")
_LINE_BREAK = re.compile(r"<br\s*/?>|\\N|\\h", re.IGNORECASE)
# Only the tags of the two formats, so that `<Music>` and `a < b > c` stay text.
_STYLING = re.compile(
    r"""<rt>[^<]*  # the reading of the characters before it
    | </?(?:[bcisuv]|font|lang|ruby|rt|span)(?:[.\s][^<>]*)?> | <\d[\d:.]*> | \{\\[^{}]*\} | \{/?[biu]\}""",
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


def read_cues(path: Path, encoding: str | None) -> list[Cue]:
    """The cues that have text, by their start."""
    numbered = list(_lines(read_whole(path, encoding)))
    lines = [line for _, line in numbered]
    try:
        captions = WebVTT.from_buffer(lines, "vtt" if lines[0].startswith("WEBVTT") else "srt").captions
    except (MalformedFileError, MalformedCaptionError):
        captions = []
    _check_all_read(path, numbered, captions)
    cues = []
    for caption in captions:
        start, end = caption.start_time.in_milliseconds(), caption.end_time.in_milliseconds()
        place = f"{path}, cue at {caption.start}"
        if turns := tuple(_turns(caption.raw_text, place)):
            cues.append(Cue(start, max(end, start + 1), turns, place))
    if not cues:
        raise InputError(f"{path} is empty: it has no cue with text")
    return sorted(cues, key=lambda cue: cue.start)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Without space at their ends, and without the blank lines that open a file or a cue."""
    previous = None
    for number, line in enumerate(text.split("\n"), 1):
        opens = previous is None or (line and _TIMING.match(previous))
        if line.strip() or not opens:
            yield number, (previous := line.replace("\r", " ").strip())


def _check_all_read(path: Path, lines: Sequence[tuple[int, str]], captions: Sequence[Caption]) -> None:
    """The parser skips what it does not understand, or adds it to the cue before."""
    read = Counter(line for caption in captions for line in caption.lines)
    is_text = True
    for index, (number, line) in enumerate(lines):
        if index == 0 or not lines[index - 1][1]:
            is_text = not (_NOT_A_CUE.match(line) and lines[0][1].startswith("WEBVTT"))
        following = lines[index + 1][1] if index + 1 < len(lines) else ""
        if _TIMING.match(line):
            is_text, is_lost = True, line in read
        elif line and is_text and not (_TIMING.match(following) and not read[line]):  # else a cue's number
            is_lost = not read[line]
        else:
            is_lost = False
        if is_lost:
            raise InputError(
                f"{path}, line {number:,}: {line[:60]!r} is in no well-formed cue; a cue has a number (in "
                "SRT), a line like `00:01:02,500 --> 00:01:04,000` (WebVTT has `.` for `,`), its text and "
                "a blank line"
            )


def _turns(text: str, place: str) -> Iterator[Turn]:
    first, *rest = _VOICE.split(_LINE_BREAK.sub("\n", text))
    for speaker, said in zip([None, *rest[::2]], [first, *rest[1::2]], strict=True):
        for part in _DIALOGUE_DASH.split(_STYLING.sub("", said)):
            lines = (clean_segment(unescape(line), place) for line in part.split("\n"))
            if joined := join_texts(lines):
                yield Turn(joined, clean_segment(unescape(speaker or ""), place) or None)
