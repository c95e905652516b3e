"""A system's output, as one clean line for each segment of the test set."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.corpus.pairs import clean_segment
from comealps_datasets.records.errors import InputError

Output = str | Path | Sequence[str]  # a file, or its lines
Systems = str | Path | Iterable[str | Path] | Mapping[str, Output]

_CANARY = "CANARY GUID"  # the first line of WMT24's files, which is not text


def named(systems: Systems) -> list[tuple[str, Output]]:
    """Each system with its name: a file's stem, or its path where stems are alike."""
    if isinstance(systems, Mapping):
        found: list[tuple[str, Output]] = list(systems.items())
    else:
        paths = [Path(path) for path in ([systems] if isinstance(systems, str | Path) else systems)]
        stems = {path: Path(path.name.removesuffix(".gz")).stem for path in paths}
        alike = Counter(stems.values())
        found = [(stems[path] if alike[stems[path]] == 1 else str(path), path) for path in paths]
    if not found:
        raise InputError("there is no system to evaluate; name at least one file of translations")
    # A file's name need not be UTF-8, but what is printed and written must be.
    return [(os.fsencode(name).decode(errors="replace"), output) for name, output in found]


def read_output(
    name: str, output: Output, source: Sequence[str], config: str, encoding: str | None
) -> list[str]:
    """The translation of each of the segments `source`."""
    place, raw = (output, read_lines(output, encoding)) if isinstance(output, str | Path) else (name, output)
    lines = [clean_segment(line, f"{place}, line {number:,}") for number, line in enumerate(raw, 1)]
    counted = f"{len(lines):,} line{'' if len(lines) == 1 else 's'}"
    if lines and lines[0].startswith(_CANARY) and not source[0].startswith(_CANARY):
        del lines[0]
        counted += f" ({len(lines):,} without its canary)"
    if len(lines) < len(source) or any(lines[len(source) :]):
        raise InputError(
            f"{place} has {counted} but {config} has {len(source):,} segments; translate the source lines "
            "that `comealps export --format text` writes for the same split and subset, one line for each"
        )
    return lines[: len(source)]
