"""Two files of subtitles on one clock, though they were timed for other frame rates, lead-ins or cuts.

A cue scores at an offset if it starts and ends where cues of the other file do. For each speed, a Viterbi
search finds each cue's offset, which may drift for a small cost and jump for a large one.
"""

import logging
from collections.abc import Sequence

import numpy as np

from comealps_datasets.corpus.subtitles.cues import Cue
from comealps_datasets.records.errors import InputError

logger = logging.getLogger(__name__)

_STEP = 100  # milliseconds, the unit of what follows
_MAX_OFFSET = 1_200  # the largest offset
_TOLERANCE = 8  # a start or an end scores 1 where the other file has one, and 0 from so far away
_CHANCE_SPAN = 101  # the mean score over so long a time is what chance gives, and is taken off
_SPEEDS = (25 / 24) ** (np.arange(-5, 6) / 4)  # drift covers what lies between them
# In scores, of which a cue earns about 1.5 at best.
_CREEP, _JUMP = 0.3, 8.0
_SHIFT, _DRIFT = 0.6, 1.5  # for not leaving the times as they are
_WINDOW = 80  # cues, of which every run must fit
_MIN_FIT = 0.27  # their mean score, less the costs


class NoTiming(InputError):
    """The two files' times do not tell which cues belong together."""


def synchronised(source: Sequence[Cue], target: Sequence[Cue]) -> tuple[Sequence[Cue], Sequence[Cue]]:
    """Both files, with the times of the shorter one moved to the other's."""
    if [cue[:2] for cue in source] == [cue[:2] for cue in target]:
        return source, target
    return (
        (source, _moved(target, source)) if len(target) <= len(source) else (_moved(source, target), target)
    )


def _moved(cues: Sequence[Cue], others: Sequence[Cue]) -> list[Cue]:
    from scipy.ndimage import distance_transform_cdt, uniform_filter1d

    times, fixed = (np.array([cue[:2] for cue in side]) / _STEP for side in (cues, others))  # [cues, 2]
    # The score of a start, and of an end, at each time from -_MAX_OFFSET on.
    gaps = np.ones((2, int(max(times.max() * _SPEEDS[-1], fixed.max())) + 2 * _MAX_OFFSET + 2), bool)
    gaps[[0, 1], fixed.round().astype(int) + _MAX_OFFSET] = False
    near = np.stack([1 - distance_transform_cdt(row).clip(0, _TOLERANCE) / _TOLERANCE for row in gaps])
    profile = (near - uniform_filter1d(near, _CHANCE_SPAN)).astype(np.float32)

    searches = ((*_best_offsets(profile, (times * s).round().astype(int), s == 1), s) for s in _SPEEDS)
    _, offsets, speed = max(searches, key=lambda found: found[0])
    moved = times * speed + offsets[:, None]
    scores = profile[[0, 1], moved.round().astype(int) + _MAX_OFFSET].sum(1)
    scores[1:] -= np.minimum(np.abs(np.diff(offsets)) * _CREEP, _JUMP)
    size = min(_WINDOW, len(cues))
    fits = np.convolve(scores, np.ones(size) / size, "valid")
    shifts = (moved - times)[:, 0] * _STEP / 1000
    is_moved = np.abs(shifts).max() > 0.5
    chance_fit = 1.3 * len(cues) ** -0.28  # what the search gets out of so many unrelated cues, as simulated
    if (poor := np.flatnonzero(fits < max(_MIN_FIT, chance_fit if is_moved else 0.6 * chance_fit))).size:
        raise NoTiming(
            f"{cues[poor[0]].place}: from about here on, no offset or frame rate makes the times fit the "
            "other file's; give subtitles of the same film, or pair their text with --align-sentences"
        )
    if is_moved:
        logger.info(
            "%s: the cues are moved by %+.1f s here, and %+.1f s at the end", cues[0].place, *shifts[[0, -1]]
        )
    return [
        cue._replace(start=int(start), end=max(int(end), int(start) + 1))
        for cue, (start, end) in zip(cues, (moved * _STEP).round(), strict=True)
    ]


def _best_offsets(profile: np.ndarray, times: np.ndarray, is_as_timed: bool) -> tuple[float, np.ndarray]:
    """The best total, and its offset for each cue."""
    width = 2 * _MAX_OFFSET + 1
    totals = np.empty((len(times), width), np.float32)
    # Of two offsets that fit evenly spaced cues as well, the smaller wins.
    best = -_SHIFT - _DRIFT * (not is_as_timed) - np.abs(np.arange(width) - _MAX_OFFSET) / _MAX_OFFSET
    best[_MAX_OFFSET] += _SHIFT
    for row, (start, end) in zip(totals, times, strict=True):
        row[:] = best + profile[0, start : start + width] + profile[1, end : end + width]
        best = np.maximum(row, row.max() - _JUMP)
        np.maximum(best[1:], row[:-1] - _CREEP, out=best[1:])
        np.maximum(best[:-1], row[1:] - _CREEP, out=best[:-1])
    path = [int(totals[-1].argmax())]
    for row in totals[-2::-1]:
        here = path[-1]
        costs = {
            int(row.argmax()): _JUMP,
            max(here - 1, 0): _CREEP,
            min(here + 1, width - 1): _CREEP,
            here: 0,
        }
        path.append(max((row[offset] - cost, -cost, offset) for offset, cost in costs.items())[2])
    return float(totals[-1].max()), np.array(path[::-1]) - _MAX_OFFSET
