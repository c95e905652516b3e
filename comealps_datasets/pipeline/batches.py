"""The work on one batch of documents, in whichever process it is done."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.pipeline.steps import Job, Steps
from comealps_datasets.records.document import Document, Side
from comealps_datasets.system.batching import batched

BATCH_CHARACTERS = 12_000  # of source text: seconds of work, which is all that a dead worker loses


class Finished(NamedTuple):
    documents: list[Document]
    were_cached: list[bool]
    seconds: dict[str, float]  # by step


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    return batched(documents, size_of, BATCH_CHARACTERS)


def size_of(document: Document) -> int:
    return sum(map(len, document.source.segments)) + 1


def annotate(pipeline: Pipeline, documents: Sequence[Document]) -> Finished:
    steps = pipeline.steps
    return finish(steps, pipeline.run_models(segment(steps, list(map(pipeline.paired, documents)))))


def segment(steps: Steps, documents: Sequence[Document]) -> list[Document]:
    return list(map(steps.segmented, documents))


def finish(steps: Steps, jobs: Sequence[Job]) -> Finished:
    documents = [_without_analysis(steps.finish(job)) for job in jobs]
    cached = [bool(steps.cache.folder) and not any(p.digest for p in (j.analysis, *j.chains)) for j in jobs]
    seconds = dict(steps.seconds)
    steps.seconds.clear()
    return Finished(documents, cached, seconds)


def _without_analysis(document: Document) -> Document:
    """No row stores it, and the one process that writes them would spend its time receiving it."""
    source, target = document.source, document.target
    return replace(
        document,
        source=Side(source.lang, source.segments, source.sentences, source.words, source.speakers),
        target=Side(target.lang, target.segments, target.sentences),
        gold_chains=None,
        given_links={},
    )
