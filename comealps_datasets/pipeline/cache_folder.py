"""The folder of cached results, kept under a size limit. Builds share it without locks.

    ab/DIGEST.json.gz   an entry, put in place by a rename; its modification time is its last use
    tally-v1            as many bytes long as the entries fill blocks, so a write need not count them

An entry that cannot be stored is an error. The rest is bookkeeping, which a read-only cache does without.
"""

import math
import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from pydantic import ByteSize, TypeAdapter

from comealps_datasets.records.errors import ComealpsError, InputError
from comealps_datasets.system.locations import cache_root

DEFAULT_LIMIT = "5GB"

_BLOCK = 4096  # a file takes whole blocks of the disk, and most entries are small
_HEADROOM = 0.1  # of the cache is written between two counts, so counting costs each write a constant
_ENTRY = re.compile(r"[0-9a-f]{64}\.json\.gz")
_DRAFT = re.compile(r"\.[0-9a-f]{32}")
_CLOCK_SECONDS = 2  # by which a file's time may lag
_DRAFT_SECONDS = 3600  # an older draft was left by a kill


class Entry(NamedTuple):
    used: float
    size: int  # bytes on the disk
    path: str


class CacheFolder:
    def __init__(self, path: Path | None = None) -> None:
        self.path, self.limit = path or cache_root() / "results", _limit()
        self._tally = self.path / "tally-v1"
        self._protected_since = math.inf  # what was used since this time stays
        self._ceiling: float = self.limit  # the size at which the next trim is due

    def read(self, digest: str) -> bytes:
        content = self._file(digest).read_bytes()
        with suppress(OSError):
            os.utime(self._file(digest))
        return content

    def write(self, digest: str, content: bytes) -> None:
        path = self._file(digest)
        draft = path.with_name(f".{uuid4().hex}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(content)
            draft.replace(path)
        except OSError as error:
            raise ComealpsError(
                f"cannot write to the cache {self.path}: {error.strerror}; "
                "make room, name another folder in COMEALPS_CACHE, or use --no-cache"
            ) from error
        finally:
            with suppress(OSError):
                draft.unlink()
        self._grow(_blocks(len(content)))

    def _file(self, digest: str) -> Path:
        return self.path / digest[:2] / f"{digest}.json.gz"

    def begin(self) -> None:
        """A build drops nothing that is used from now on, so that it can go on after a kill."""
        self._protected_since = time.time() - _CLOCK_SECONDS

    def finish(self) -> None:
        """The build has ended well, and its results are like any others."""
        self._protected_since, self._ceiling = math.inf, self.limit
        self._grow(0)

    def entries(self) -> Iterator[Entry]:
        """Files of other names are not ours, and are neither counted nor dropped."""
        stale = time.time() - _DRAFT_SECONDS
        for path in self.path.glob("[0-9a-f][0-9a-f]/*"):
            with suppress(FileNotFoundError):
                stat = path.stat()
                if _ENTRY.fullmatch(path.name) or (_DRAFT.fullmatch(path.name) and stat.st_mtime < stale):
                    yield Entry(stat.st_mtime, _blocks(stat.st_size) * _BLOCK, str(path))

    def trim(self, limit: int) -> None:
        """If the entries pass `limit`, the least recently used go until they are a tenth under it."""
        tallied = self._tallied() or 0
        entries = sorted(self.entries())
        size = total_size(entries)
        goal = limit * (1 - _HEADROOM) if size > limit else size
        for entry in entries:
            if size <= goal or entry.used >= self._protected_since:
                break
            if _drop(entry):
                size -= entry.size
        # A build may hold it over the limit, where each write would count it all again.
        self._ceiling = max(self.limit, size * (1 + _HEADROOM))
        meanwhile = max((self._tallied() or 0) - tallied, 0)
        with suppress(OSError), self._tally.open("ab") as file:
            file.truncate(size // _BLOCK + meanwhile)

    def _grow(self, blocks: int) -> None:
        """A folder without a tally is new, or was filled by a release that kept none."""
        with suppress(OSError):
            tallied = self._tallied()
            if tallied is not None:
                with self._tally.open("ab") as file:
                    file.write(bytes(blocks))
            if tallied is None or (tallied + blocks) * _BLOCK > self._ceiling:
                self.trim(self.limit)

    def _tallied(self) -> int | None:
        try:
            return self._tally.stat().st_size
        except OSError:
            return None


def total_size(entries: Iterable[Entry]) -> int:
    return sum(entry.size for entry in entries)


def _drop(entry: Entry) -> bool:
    """Whether it is gone. One that was used since the count stays."""
    path = Path(entry.path)
    with suppress(OSError):
        if path.stat().st_mtime == entry.used:
            path.unlink()
    return not path.exists()


def _blocks(size: int) -> int:
    return max(-(-size // _BLOCK), 1)


def _limit() -> int:
    given = os.environ.get("COMEALPS_CACHE_LIMIT") or DEFAULT_LIMIT
    try:
        if not re.fullmatch(r"\d*\.?\d+ ?[a-zA-Z]*", given):  # pydantic would read 5 of "5,5GB"
            raise ValueError(given)
        return int(TypeAdapter(ByteSize).validate_python(given))
    except ValueError:
        raise InputError(f"COMEALPS_CACHE_LIMIT is {given!r}; give a size such as 500MB or 20GB") from None
