"""Models' results, stored under a digest of all that they depend on: text, model and settings."""

import gzip
import json
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import astuple
from hashlib import sha256
from itertools import accumulate
from pathlib import Path
from typing import Any, Literal

from comealps_datasets.pipeline.cache_folder import CacheFolder
from comealps_datasets.records.document import Alignment, Candidate, Chain, Link, Side
from comealps_datasets.records.reading import Reading
from comealps_datasets.steps.sentence_pairs import Sentence
from comealps_datasets.tools.protocols import (
    Aligner,
    DocumentAligner,
    Embedder,
    Resolver,
    Tool,
    WordPair,
    word_pairs,
)
from comealps_datasets.tools.span_model import SpanModel

# Raise it when our code turns the same model and text into other results.
FORMAT_VERSION = 3


class Cache:
    def __init__(self, folder: Path | Literal["default"] | None = "default") -> None:
        """With None for a folder, nothing is kept."""
        self.folder = CacheFolder(None if folder == "default" else folder) if folder else None

    def result(self, tool: Tool, question: Any, compute: Callable[[], Any]) -> Any:
        """What `compute` gives, which must be JSON. Tuples may come back as lists."""
        return self.results(tool, [question], lambda _: [compute()])[0]

    def results(
        self, tool: Tool, questions: Sequence[Any], compute: Callable[[Sequence[Any]], Sequence[Any]]
    ) -> list[Any]:
        """An entry for each question. `compute` gets those without one, all at once."""
        if self.folder is None:
            return list(compute(questions)) if questions else []
        found, maker = {}, [FORMAT_VERSION, type(tool).__qualname__, tool.fingerprint()]
        digests = [sha256(json.dumps([*maker, q], sort_keys=True).encode()).hexdigest() for q in questions]
        for index, digest in enumerate(digests):
            # gzip's checksum shows a damaged entry, which is then as good as a missing one.
            with suppress(OSError, EOFError, zlib.error, ValueError):
                found[index] = json.loads(gzip.decompress(self.folder.read(digest)))
        if missing := [index for index in range(len(questions)) if index not in found]:
            for index, value in zip(missing, compute([questions[i] for i in missing]), strict=True):
                content = json.dumps(value, separators=(",", ":")).encode()
                self.folder.write(digests[index], gzip.compress(content, compresslevel=3))
                found[index] = value
        return [found[index] for index in range(len(questions))]


def cached_chains(resolver: Resolver, text: Side, doc_id: str, cache: Cache) -> list[Chain]:
    def compute() -> list[list[tuple[Any, ...]]]:
        return [[astuple(mention) for mention in chain] for chain in resolver.resolve(text, doc_id)]

    question = [doc_id, text.lang, text.segments, text.sentences, text.words, *text.speakers]
    return [
        tuple(
            Candidate(start, end, tuple(head) if head else None, kind, confidence, margin=margin)
            for start, end, head, kind, confidence, _, margin in chain
        )
        for chain in cache.result(resolver, question, compute)
    ]


def cached_alignments(aligner: Aligner, pairs: Sequence[WordPair], cache: Cache) -> list[Alignment]:
    """`pairs` make one entry, and one batch: give the segments of one document."""
    return list(map(_alignment, cache.result(aligner, pairs, lambda: aligner.align(pairs))))


def document_alignments(aligner: Aligner, source: Side, target: Side, cache: Cache) -> list[Alignment]:
    pairs = word_pairs(source, target)
    if not isinstance(aligner, DocumentAligner):
        return cached_alignments(aligner, pairs, cache)
    question = {"pairs": pairs, "sentences": [source.sentences, target.sentences]}
    return list(map(_alignment, cache.result(aligner, question, lambda: aligner.align_sides(source, target))))


def separately_cached_alignments(
    aligner: Aligner, pairs: Sequence[WordPair], cache: Cache
) -> list[Alignment]:
    """Each pair is an entry, for pairs that will come back in other company."""
    return list(map(_alignment, cache.results(aligner, pairs, aligner.align)))


def cached_sentence_pairs(
    embedder: Embedder, source: Sequence[Sentence], target: Sequence[Sentence], cache: Cache
) -> list[Sequence[int]]:
    from comealps_datasets.steps.sentence_search import find_pairs

    left, right = ([sentence.words for sentence in side] for side in (source, target))
    question = ["sentences", left, right]
    return list(cache.result(embedder, question, lambda: find_pairs(left, right, embedder.word_vectors)))


def cached_readings(model: SpanModel, side: Side, anchors: Sequence[int], cache: Cache) -> dict[int, Reading]:
    """`anchors` ascend. Only their sentences are read, unless the aligner has read them all."""
    if not anchors:
        return {}
    numbers = [side.sentence_at(side.words[anchor]) for anchor in anchors]
    needed = {n: side.sentence_words[n] for n in (range(len(side.sentences)) if model.is_shared else numbers)}
    firsts = dict(zip(needed, accumulate(map(len, needed.values()), initial=0), strict=False))
    places = [firsts[n] + anchor - needed[n].start for anchor, n in zip(anchors, numbers, strict=True)]
    sentences = [side.forms[words.start : words.stop] for words in needed.values()]
    found = cache.result(model, [sentences, places], lambda: model.read(sentences, places))
    return dict(zip(anchors, map(Reading._make, found), strict=True))


def _alignment(entry: Any) -> Alignment:
    links, weak = entry
    return Alignment(tuple(map(Link._make, links)), tuple(map(Link._make, weak)))
