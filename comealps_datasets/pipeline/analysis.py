"""The analyser's and the resolvers' results for a batch of documents, through the cache."""

from collections.abc import Callable, Sequence
from functools import cache as memoised
from functools import partial
from typing import Any, NamedTuple

from comealps_datasets.pipeline.cache import Cache, Pending, alignment_of, constant
from comealps_datasets.records.document import (
    Alignment,
    Candidate,
    Chain,
    Document,
    SegmentSimilarity,
    Sentences,
    Side,
)
from comealps_datasets.records.parse import Features, Parse, Token
from comealps_datasets.text.segmentation import with_parse
from comealps_datasets.tools.analyser import Analyser, RawAnalysis
from comealps_datasets.tools.protocols import Resolver
from comealps_datasets.tools.resolvers.headword import HeadwordResolver

Vectors = dict[Sentences, Any]


class Analysis(NamedTuple):
    """What the analyser finds in a document."""

    source: Side
    target: Side
    alignments: list[Alignment]  # for each segment
    similarity: list[SegmentSimilarity | None]


def begin_analyses(
    analyser: Analyser, pairs: Sequence[tuple[Side, Side]], cache: Cache, vectors: Vectors | None = None
) -> list[tuple[Side, Pending]]:
    """For each pair of segmented sides, the parsed source, and what `finish_analysis` takes."""
    sources: dict[int, Parse] = {}

    def start(missing: list[int]) -> list[Callable[[], Any]]:
        found = analyser.analyse([pairs[index] for index in missing], vectors)
        sources.update(zip(missing, (raw.source for raw in found), strict=True))
        return [partial(_decoded, raw) for raw in found]

    keys = [[[*_words_of(side), side.ambiguous_stops] for side in pair] for pair in pairs]
    pending = cache.begin(analyser, keys, start)
    return [
        (with_parse(source, sources[n] if n in sources else _parse(pending[n].compute()[0])), pending[n])
        for n, (source, _) in enumerate(pairs)
    ]


def finish_analysis(source: Side, target: Side, pending: Pending, cache: Cache) -> Analysis:
    _, columns, segments = cache.finish(pending)
    alignments = [alignment_of(alignment) for alignment, _ in segments]
    similarity = [found and SegmentSimilarity(*found) for _, found in segments]
    return Analysis(source, with_parse(target, _parse(columns)), alignments, similarity)


def _words_of(side: Side) -> list[Any]:
    return [
        side.lang,
        side.forms,
        *([w.stop for w in each] for each in (side.sentence_words, side.segment_words)),
    ]


def _decoded(raw: RawAnalysis) -> list[Any]:
    from comealps_datasets.tools.aligners.segments import decode_segment

    return [_columns(raw.source), _columns(raw.target), list(map(decode_segment, raw.scores))]


def _columns(parse: Parse) -> list[Any]:
    columns: list[Any] = list(zip(*parse, strict=True)) or [()] * len(Token._fields)
    columns[3] = list(map("|".join, columns[3]))
    return columns


def _parse(columns: Sequence[Sequence[Any]]) -> Parse:
    return Parse(map(Token, *columns[:3], map(_features, columns[3]), *columns[4:]))


@memoised
def _features(joined: str) -> Features:
    return Features._make(joined.split("|"))


def begin_chains(
    resolver: Resolver,
    documents: Sequence[Document],
    analyser: Analyser,
    cache: Cache,
    vectors: Vectors | None,
) -> list[Pending]:
    is_ours = isinstance(resolver, HeadwordResolver)

    def start(missing: list[int]) -> list[Callable[[], Any]]:
        some = [documents[index] for index in missing]
        if isinstance(resolver, HeadwordResolver):
            known = vectors if resolver.files == analyser.files else None
            decoders = resolver.resolve_all([document.source for document in some], known)
        else:
            decoders = [constant(resolver.resolve(document.source, document.doc_id)) for document in some]
        return [partial(_plain_chains, compute) for compute in decoders]

    parser = analyser.fingerprint() if getattr(resolver, "reads_parse", False) else None
    keys = [
        [None if is_ours else d.doc_id, d.source.segments, *_words_of(d.source), d.source.speakers, parser]
        for d in documents
    ]
    return cache.begin(resolver, keys, start)


def _plain_chains(compute: Callable[[], list[Chain]]) -> list[Any]:
    return [[(m.start, m.end, m.head, m.type, m.confidence, m.margin) for m in chain] for chain in compute()]


def finish_chains(name: str, pending: Pending, cache: Cache) -> list[Chain]:
    return [
        tuple(
            Candidate(start, end, head and tuple(head), kind, confidence, (name,), margin)
            for start, end, head, kind, confidence, margin in chain
        )
        for chain in cache.finish(pending)
    ]
