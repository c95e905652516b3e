"""What was read once, kept on disk so that it can be gone through again."""

import pickle
import weakref
import zlib
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from tempfile import SpooledTemporaryFile, gettempdir
from typing import Generic, TypeVar

from comealps_datasets.system.batching import batched
from comealps_datasets.system.output import explaining_a_full_disk

T = TypeVar("T")

_BLOCK_BYTES = 1 << 18


class Spool(Generic[T]):
    """The items, compressed in a temporary file. It has no name, so only this process has written to it."""

    def __init__(self, items: Iterable[T]) -> None:
        self._file, self._ends = SpooledTemporaryFile(_BLOCK_BYTES), [0]  # noqa: SIM115 (it lives as we do)
        weakref.finalize(self, self._file.close)
        for block in batched(map(pickle.dumps, items), len, _BLOCK_BYTES):
            with explaining_a_full_disk(Path(gettempdir())):
                self._ends.append(self._ends[-1] + self._file.write(zlib.compress(pickle.dumps(block), 1)))

    def __iter__(self) -> Iterator[T]:
        for start, end in pairwise(self._ends):
            self._file.seek(start)  # another iterator may have moved it
            yield from map(pickle.loads, pickle.loads(zlib.decompress(self._file.read(end - start))))
