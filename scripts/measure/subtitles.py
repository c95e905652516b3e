"""Measures the pairing of subtitles, on talks that are cut into cues and timed as a film's are."""

import argparse
import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from comealps_datasets.corpus.downloads.registry import find_corpus
from comealps_datasets.corpus.parallel.reading import read_parallel
from comealps_datasets.records.errors import InputError

Cue = tuple[float, float, str]  # in seconds
Clock = Callable[[float], float]

CLOCKS: dict[str, Clock] = {
    "the same": lambda t: t,
    "2 s later": lambda t: t + 2,
    "10 s earlier": lambda t: t - 10,
    "4% slower": lambda t: t * 1.04,
    "25 for 23.976 frames a second, and 7 s later": lambda t: t * 23.976 / 25 + 7,
    "1.5% slower": lambda t: t * 1.015,
    "5 s more every 15 minutes": lambda t: t + t // 900 * 5,
}


def film(pairs: Iterable[tuple[str, str]], size: int, chance: random.Random) -> tuple[list[Cue], list[Cue]]:
    """`size` cues on each side. Cue n has the word `#n#`, before its last one."""
    sides: tuple[list[Cue], list[Cue]] = [], []
    now = 15.0
    for pair in pairs:
        words = [text.split() for text in pair]
        parts = min(len(words[0]) // 8 + 1, *map(len, words), size - len(sides[0]))
        for part in range(parts):
            own = [side[len(side) * part // parts : len(side) * (part + 1) // parts] for side in words]
            end = now + max(0.8, len(own[0]) * chance.uniform(0.25, 0.5))
            for cues, (*most, last) in zip(sides, own, strict=True):
                cues.append((now, end, " ".join([*most, f"#{len(cues)}#", last])))
            now = end + chance.choices([0.08, chance.uniform(0.2, 2), chance.uniform(2, 25)], [12, 7, 1])[0]
    return sides


def retimed(cues: Sequence[Cue], clock: Clock, jitter: float, chance: random.Random) -> Iterator[Cue]:
    """As another subtitler would have it: a tenth are split, a tenth merged and a twentieth missing."""
    rest, last = list(cues[::-1]), 0.0
    while rest:
        (start, end, text), draw = rest.pop(), chance.random()
        parts = [(start, end, text)] if draw >= 0.05 else []
        if draw > 0.9 and rest and rest[-1][0] - end < 2:
            _, end, more = rest.pop()
            parts = [(start, end, f"{text}\n{more}")]
        elif 0.8 < draw <= 0.9:
            middle = start + (end - start) * chance.uniform(0.35, 0.65)
            parts = [(start, middle, re.findall(r"#\d+#", text)[0]), (middle, end, text)]
        for start, end, text in parts:
            last = max(clock(start) + chance.gauss(0, jitter), last + 0.1)
            yield last, max(clock(end) + chance.gauss(0, jitter), last + 0.3), text


def srt(cues: Iterable[Cue]) -> str:
    def stamp(time: float) -> str:
        return f"{time // 3600:02.0f}:{time % 3600 // 60:02.0f}:{int(time % 60):02},{int(time % 1 * 1000):03}"

    return "\n".join(f"{n}\n{stamp(a)} --> {stamp(b)}\n{text}\n" for n, (a, b, text) in enumerate(cues, 1))


def share_met(source: Iterable[Cue], target: Iterable[Cue]) -> tuple[float, int]:
    """The share of translated cues whose whole translation is in their segment, and how many segments."""
    with TemporaryDirectory() as folder:
        paths = Path(folder, "en.srt"), Path(folder, "de.srt")
        for path, cues in zip(paths, (source, target), strict=True):
            path.write_text(srt(cues), "utf-8")
        (document,) = read_parallel(*paths, source_lang="en", target_lang="de")
    said, translated = (
        {(number, row) for row, text in enumerate(side.segments) for number in re.findall(r"#\d+#", text)}
        for side in (document.source, document.target)
    )
    missed = {number for number, _ in translated - said}
    return 1 - len(missed) / len({number for number, _ in translated}), len(document.source.segments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--cues", type=int, default=1500)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--jitter", type=float, default=0.2, help="of each start and end, in seconds")
    args = parser.parse_args()
    talks = list(find_corpus("iwslt17-en-de").documents(args.split, data_dir=args.data_dir))
    print("| The translation's times | Met, worst seed | Segments |\n|---|--:|--:|")
    for name, clock in CLOCKS.items():
        results = []
        for chance in map(random.Random, range(args.seeds)):
            chosen = chance.sample(talks, len(talks))
            pairs = (pair for t in chosen for pair in zip(t.source.segments, t.target.segments, strict=True))
            source, target = film(pairs, args.cues, chance)
            try:
                results.append(share_met(source, retimed(target, clock, args.jitter, chance)))
            except InputError:
                results.append((0, 0))
        print(f"| {name} | {min(results)[0]:.1%} | {min(results)[1]:,} |")


if __name__ == "__main__":
    main()
