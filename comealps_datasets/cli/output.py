"""A command's text, to stdout or to `--output`."""

import sys
from collections.abc import Iterable
from pathlib import Path

from comealps_datasets.system.output import write_files


def write_text(parts: Iterable[str], path: Path | None) -> None:
    """Always UTF-8. An earlier file is replaced only once the new one is whole."""
    if path is None:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(part.encode() for part in parts)
        sys.stdout.buffer.flush()
    else:
        write_files({path: parts})
