"""The folder of cached results, kept under a size limit. Builds share it without locks.

    ab/DIGEST.json.gz          an entry, put in place by a rename; its modification time is its last use
    unfinished-v1/BUILD/NAME   the digests that one process of a build has used, a line each
    tally-v1                   as many bytes long as the entries fill blocks, so a write need not count them

An entry that cannot be stored is an error. The rest is bookkeeping, which a read-only cache does without.
"""

import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from pydantic import ByteSize, TypeAdapter

from comealps_datasets.records.errors import ComealpsError, InputError
from comealps_datasets.system.locations import cache_root

DEFAULT_LIMIT = "5GB"
ABANDONED_DAYS = 30  # without a sign of life, after which an unfinished build's results are like any others

_BLOCK = 4096  # a file takes whole blocks of the disk, and most entries are small
_SLACK = 0.1  # of the cache is written between two counts, so counting costs each write a constant
_ENTRY = re.compile(r"[0-9a-f]{64}\.json\.gz")
_DRAFT = re.compile(r"\.[0-9a-f]{32}")
_DRAFT_SECONDS = 3600  # an older draft was left by a kill


class Entry(NamedTuple):
    used: float
    size: int  # bytes on the disk
    path: str

    @property
    def digest(self) -> str:
        return Path(self.path).name.partition(".")[0]


class CacheFolder:
    def __init__(self, path: Path | None = None) -> None:
        self.path, self.limit = path or cache_root() / "results", _limit()
        self._unfinished, self._tally = self.path / "unfinished-v1", self.path / "tally-v1"
        self._journals: list[Path] = []  # ours, one for each build in progress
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

    def join(self, build: str) -> Path:
        """What this process uses from now on is kept until `build` is finished."""
        self._journals.append(journal := self._unfinished / build / uuid4().hex)
        return journal

    @contextmanager
    def building(self, build: str) -> Iterator[None]:
        """Only a block that ends without an error finishes `build`, and with it any earlier runs of it."""
        journal = self.join(build)
        try:
            yield
        finally:
            self._journals.remove(journal)
        shutil.rmtree(journal.parent, ignore_errors=True)
        self._ceiling = self.limit
        self._grow(0)

    def claim(self, digests: Sequence[str]) -> None:
        """Call it before reading or writing them, so that another build's trim cannot come between."""
        for journal in list(self._journals):
            with suppress(OSError):
                journal.parent.mkdir(parents=True, exist_ok=True)
                with journal.open("ab") as file:
                    file.write("".join(f"\n{digest}" for digest in digests).encode())

    def unfinished(self) -> dict[Path, set[str]]:
        """The digests that each unfinished build has used. Abandoned builds are forgotten here."""
        builds: dict[Path, set[str]] = {}
        for build in self._unfinished.glob("*"):
            with suppress(FileNotFoundError, PermissionError):  # it has just finished, or is another user's
                journals = list(build.iterdir())
                alive = max(path.stat().st_mtime for path in journals or [build])
                if alive > time.time() - ABANDONED_DAYS * 24 * 3600:
                    builds[build] = {line for path in journals for line in path.read_text("latin-1").split()}
                else:
                    shutil.rmtree(build, ignore_errors=True)
        return builds

    def abandon_unfinished(self) -> None:
        shutil.rmtree(self._unfinished, ignore_errors=True)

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
        claimed = set[str]().union(*self.unfinished().values())
        goal = limit * (1 - _SLACK) if size > limit else size
        for entry in entries:
            if size <= goal:
                break
            if entry.digest not in claimed and _drop(entry):
                size -= entry.size
        # Unfinished builds may hold it over the limit, where each write would count it all again.
        self._ceiling = max(self.limit, size * (1 + _SLACK))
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
