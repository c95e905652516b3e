"""Two files of subtitles as pairs: cues are matched by time, and joined until a sentence ends."""

import logging
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from pathlib import Path

from comealps_datasets.corpus.pairs import Pair, clean_segment, join_texts
from comealps_datasets.corpus.subtitles.cues import Cue, Turn, read_cues
from comealps_datasets.corpus.subtitles.times import NoTiming, synchronised
from comealps_datasets.records.document import Side
from comealps_datasets.text.quotations import QUOTES
from comealps_datasets.text.segmentation import segment

logger = logging.getLogger(__name__)

_NEIGHBOURS = 8  # a cue's partner is among the cues that start this near it, which keeps the search linear
_MIN_SHARED = 0.25  # of a cue's time, with its partner
_MIN_IOU = 0.05  # so that a sign which stays on the screen takes no dialogue for its own
_MAX_PAUSE = 3_000  # milliseconds, within a sentence
_MAX_JOINED = 12  # groups of cues in a segment, for files without punctuation

_CLOSERS = rf"[\s{QUOTES}]*$"
_FULL_STOP = re.compile(rf"[.。।۔։።]{_CLOSERS}")
_ELLIPSIS = re.compile(rf"(\.\.|…|--|[–—]){_CLOSERS}")
_OTHER_END = re.compile(rf"[!?！？؟‼⁉)\]）♪♫]{_CLOSERS}")


@dataclass
class _Group:
    """What the two sides say in one stretch of time. Either may say nothing."""

    start: int
    end: int
    place: str
    texts: tuple[str, str]
    speaker: str | None
    joined: int = 1


def pair_subtitles(
    paths: tuple[Path, Path],
    encodings: tuple[str | None, str | None],
    languages: tuple[str, str],
    *,
    is_aligned: bool,
) -> list[Pair]:
    """Unless `is_aligned`, files whose times do not fit are given side by side, for the pipeline to pair."""
    source, target = map(read_cues, paths, encodings)
    try:
        matched = list(_matched(*synchronised(source, target)))
    except NoTiming:
        if is_aligned:
            raise
        return list(_side_by_side(source, target, languages))
    if alone := [cues[0] for sides in matched if not all(sides) for cues in sides if cues]:
        logger.info(
            "%d of %d cues have no partner at their time, and stand beside an empty segment; first %s",
            *(len(alone), len(source) + len(target), alone[0].place),
        )
    # Chinese subtitles, for one, have no full stops; then the other side shows where sentences end.
    punctuated = {side: languages[side] for side, cues in enumerate((source, target)) if _has_stops(cues)}
    groups = _sentences(
        (group for sides in matched for group in _groups(*sides)), punctuated or {0: languages[0]}
    )
    return [
        Pair(
            clean_segment(group.texts[0], group.place),
            clean_segment(group.texts[1], group.place),
            group.place,
            speaker=group.speaker,
        )
        for group in groups
    ]


def _side_by_side(source: Sequence[Cue], target: Sequence[Cue], languages: tuple[str, str]) -> Iterator[Pair]:
    said, translated = (
        _sentences(
            (group for cue in cues for group in _groups([cue], [cue])), {0: lang} if _has_stops(cues) else {}
        )
        for cues, lang in zip((source, target), languages, strict=True)
    )
    for own, other in zip_longest(said, translated, fillvalue=_Group(0, 0, source[-1].place, ("", ""), None)):
        yield Pair(own.texts[0], other.texts[0], own.place, speaker=own.speaker)


def _matched(source: Sequence[Cue], target: Sequence[Cue]) -> Iterator[tuple[Sequence[Cue], Sequence[Cue]]]:
    """Every cue once, in order: in the smallest runs that no link leaves, or alone."""
    links = {*_best_overlaps(source, target), *((i, j) for j, i in _best_overlaps(target, source))}
    runs: list[tuple[range, range]] = []
    for i, j in sorted(links):
        left, right = range(i, i + 1), range(j, j + 1)
        while runs and (left.start < runs[-1][0].stop or right.start < runs[-1][1].stop):
            left, right = (
                range(min(a.start, b.start), max(a.stop, b.stop))
                for a, b in zip(runs.pop(), (left, right), strict=True)
            )
        runs.append((left, right))
    i = j = 0
    for left, right in [*runs, (range(len(source), len(source)), range(len(target), len(target)))]:
        alone = [(cue, True) for cue in source[i : left.start]] + [
            (cue, False) for cue in target[j : right.start]
        ]
        for cue, is_source in sorted(alone, key=lambda item: item[0].start):
            yield ([cue], []) if is_source else ([], [cue])
        if left:
            yield source[left.start : left.stop], target[right.start : right.stop]
        i, j = left.stop, right.stop


def _best_overlaps(cues: Sequence[Cue], others: Sequence[Cue]) -> Iterator[tuple[int, int]]:
    """The index of each cue, and of the one among `others` with the highest intersection over union."""
    # Around a scene that only one file has, synchronised times run backwards.
    order = sorted(range(len(others)), key=lambda index: others[index].start)
    for index, cue in enumerate(cues):
        near = bisect_left(order, cue.start, key=lambda other: others[other].start)
        overlaps = {}
        for candidate in order[max(near - _NEIGHBOURS, 0) : near + _NEIGHBOURS]:
            other = others[candidate]
            shared = min(cue.end, other.end) - max(cue.start, other.start)
            iou = shared / (max(cue.end, other.end) - min(cue.start, other.start))
            if shared >= _MIN_SHARED * (cue.end - cue.start) and iou >= _MIN_IOU:
                overlaps[candidate] = iou
        if overlaps:
            yield index, max(overlaps, key=overlaps.__getitem__)


def _groups(source: Sequence[Cue], target: Sequence[Cue]) -> Iterator[_Group]:
    """Matched cues as one group or, where both sides change speaker as often, as one for each speaker."""
    cues = [*source, *target]
    said, translated = ([turn for cue in side for turn in cue.turns] for side in (source, target))
    speeches = _by_speaker(said)
    parts: Iterable[tuple[list[Turn], list[Turn]]] = [(said, translated)]
    if len(speeches) > 1 and not translated:
        parts = [(speech, []) for speech in speeches]
    elif len(speeches) > 1:
        for division in (_by_speaker(translated), [[turn] for turn in translated]):
            if len(division) == len(speeches):
                parts = zip(speeches, division, strict=True)
                break
    for left, right in parts:
        speakers = {turn.speaker for turn in left}
        yield _Group(
            start=min(cue.start for cue in cues),
            end=max(cue.end for cue in cues),
            place=cues[0].place,
            texts=(join_texts(turn.text for turn in left), join_texts(turn.text for turn in right)),
            speaker=speakers.pop() if len(speakers) == 1 else None,
        )


def _by_speaker(turns: Sequence[Turn]) -> list[list[Turn]]:
    return [list(run) for _, run in groupby(turns, key=lambda turn: turn.speaker)]


def _has_stops(cues: Sequence[Cue]) -> bool:
    return sum(bool(_FULL_STOP.search(cue.turns[-1].text)) for cue in cues) >= 0.1 * len(cues)


def _sentences(groups: Iterable[_Group], punctuated: dict[int, str]) -> list[_Group]:
    """`punctuated` has the language of each side whose sentence ends count."""
    sentences: list[_Group] = []
    for group in groups:
        if sentences and _continues(last := sentences[-1], group, punctuated):
            last.speaker = last.speaker if last.texts[0] else group.speaker
            last.texts = (
                join_texts([last.texts[0], group.texts[0]]),
                join_texts([last.texts[1], group.texts[1]]),
            )
            last.end, last.joined = group.end, last.joined + 1
        else:
            sentences.append(group)
    return sentences


def _continues(last: _Group, group: _Group, punctuated: dict[int, str]) -> bool:
    if group.start - last.end > _MAX_PAUSE or last.joined == _MAX_JOINED:
        return False
    if last.texts[0] and group.texts[0] and group.speaker not in (None, last.speaker):
        return False
    for side, lang in punctuated.items():
        text, following = last.texts[side], group.texts[side]
        # A cue that only one file has is often a sign or a credit, which has no full stop.
        is_sign = not all(last.texts) and not following[:1].islower()
        if text and not is_sign and _is_open(text[-200:], following, lang):
            return True
    return False


def _is_open(text: str, following: str, lang: str) -> bool:
    """Whether the last sentence of `text` goes on."""
    if _ELLIPSIS.search(text):
        return following.startswith(("..", "…")) or following[:1].islower()
    if text.endswith(".") and following[:1].isalnum():  # it may end an abbreviation
        last_word = text.rpartition(" ")[2]
        side = segment(Side(lang, (f"{last_word} {following[:40]}",)))
        keeps_stop = any(word.end == len(last_word) and word.end - word.start > 1 for word in side.words)
        return keeps_stop and all(sentence.end != len(last_word) for sentence in side.sentences)
    return not (_FULL_STOP.search(text) or _OTHER_END.search(text))
