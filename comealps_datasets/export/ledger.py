"""Which files an export may replace: those that it wrote itself, and those whose edits `amend` has loaded.

The digests of both are kept in the user's cache, so that an export's folder holds nothing but its files.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from comealps_datasets.dataset.store.parquet import content_digest
from comealps_datasets.records.errors import InputError
from comealps_datasets.system.locations import cache_root


def record_digests(digests: Mapping[Path, str]) -> None:
    with suppress(OSError):  # without a cache, replacing a file takes --overwrite
        for path, digest in digests.items():
            _entry(path).parent.mkdir(parents=True, exist_ok=True)
            _entry(path).write_text(digest)


def check_unedited(path: Path, new_digest: str) -> None:
    saved = _entry(path).read_text() if _entry(path).is_file() else None
    if path.exists() and content_digest(path) not in (saved, new_digest):
        raise InputError(
            f"{path} may hold edits: it is not as an export wrote it; load them with `comealps amend`, "
            "name another --output, or discard them with --overwrite"
        )


def _entry(path: Path) -> Path:
    return cache_root() / "exports" / sha256(os.fsencode(path.resolve())).hexdigest()[:32]
