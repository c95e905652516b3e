"""Documents through the pipeline, as far as a script needs them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.pipeline.batches import batches
from comealps_datasets.pipeline.steps import Job
from comealps_datasets.records.document import Chain, Document


def jobs(pipeline: Pipeline, documents: Iterable[Document], *, resolve: bool = True) -> Iterator[Job]:
    for batch in batches(documents):
        yield from pipeline.run_models(list(map(pipeline.steps.segmented, batch)), resolve=resolve)


def annotated(
    pipeline: Pipeline, documents: Iterable[Document], gold: Iterable[Sequence[Chain]] | None = None
) -> list[Document]:
    """With the `gold` chains of each document, if they are given."""
    if gold is not None:
        documents = (replace(d, gold_chains=tuple(chains)) for d, chains in zip(documents, gold, strict=True))
    return list(map(pipeline.steps.finish, jobs(pipeline, documents, resolve=gold is None)))
