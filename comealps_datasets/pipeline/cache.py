"""Models' results, stored under a digest of all that they depend on: text, model and settings."""

import gzip
import json
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from operator import getitem
from pathlib import Path
from typing import Any, Literal, NamedTuple

from comealps_datasets.pipeline.cache_folder import CacheFolder
from comealps_datasets.records.document import Alignment, Link, WordPair
from comealps_datasets.steps.sentence_pairs import Sentence
from comealps_datasets.tools.protocols import Aligner, Embedder, Tool

# Raise it when our code turns the same model and text into other results.
FORMAT_VERSION = 5


class Pending(NamedTuple):
    """A result whose model has run. `Cache.finish` decodes and stores it, in any process."""

    compute: Callable[[], Any]  # gives JSON
    digest: str | None = None  # under which that is to be stored


class Cache:
    def __init__(self, folder: Path | Literal["default"] | None = "default") -> None:
        """With None for a folder, nothing is kept."""
        self.folder = CacheFolder(None if folder == "default" else folder) if folder else None

    def result(self, tool: Tool, key: Any, compute: Callable[[], Any]) -> Any:
        """What `compute` gives, which must be JSON. Tuples may come back as lists."""
        (pending,) = self.begin(tool, [key], lambda _: [compute])
        return self.finish(pending)

    def begin(
        self, tool: Tool, keys: Sequence[Any], start: Callable[[list[int]], Sequence[Callable[[], Any]]]
    ) -> list[Pending]:
        """`start` gets the indices of the keys without an entry."""
        if self.folder is None:
            return list(map(Pending, start(list(range(len(keys)))))) if keys else []
        found, prefix = {}, [FORMAT_VERSION, type(tool).__qualname__, tool.fingerprint()]
        digests = [sha256(json.dumps([*prefix, key], sort_keys=True).encode()).hexdigest() for key in keys]
        for index, digest in enumerate(digests):
            # gzip's checksum shows a damaged entry, which is then as good as a missing one.
            with suppress(OSError, EOFError, zlib.error, ValueError):
                found[index] = Pending(constant(json.loads(gzip.decompress(self.folder.read(digest)))))
        if missing := [index for index in range(len(keys)) if index not in found]:
            for index, compute in zip(missing, start(missing), strict=True):
                found[index] = Pending(compute, digests[index])
        return [found[index] for index in range(len(keys))]

    def finish(self, pending: Pending) -> Any:
        value = pending.compute()
        if self.folder and pending.digest:
            content = json.dumps(value, separators=(",", ":")).encode()
            self.folder.write(pending.digest, gzip.compress(content, compresslevel=1))
        return value


def constant(value: Any) -> Callable[[], Any]:
    """Unlike a lambda, it can go to another process."""
    return partial(getitem, (value,), 0)


def cached_alignments(aligner: Aligner, pairs: Sequence[WordPair], cache: Cache) -> list[Alignment]:
    """`pairs` make one entry, and one batch: give the segments of one document."""
    return list(map(alignment_of, cache.result(aligner, pairs, lambda: aligner.align(pairs))))


def cached_sentence_pairs(
    embedder: Embedder, source: Sequence[Sentence], target: Sequence[Sentence], cache: Cache
) -> list[Sequence[int]]:
    from comealps_datasets.steps.sentence_search import find_pairs

    left, right = ([sentence.words for sentence in side] for side in (source, target))
    key = ["sentences", left, right]
    return list(cache.result(embedder, key, lambda: find_pairs(left, right, embedder.word_vectors)))


def alignment_of(entry: Any) -> Alignment:
    links, weak = entry
    return Alignment(tuple(map(Link._make, links)), tuple(map(Link._make, weak)))
