"""The user's `--word-lists` file."""

from pathlib import Path

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.languages.record import Records, parse_records


def read_records(path: Path | None) -> Records:
    return parse_records("\n".join(read_lines(path)), path) if path else ()
