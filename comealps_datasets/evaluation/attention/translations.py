"""A dataset's mentions, carried over to a model's own translation."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Literal

from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Document, Side, SourceMention

Origin = Literal["source", "reference"]


def with_translation(
    document: Document, translation: Sequence[str], origin: Origin, pipeline: Pipeline
) -> Document:
    """`document` with `translation` as its target, and mentions projected onto that."""
    annotated, mentions = document.source, document.source_mentions
    if origin == "reference":
        annotated = document.target
        mentions = tuple(SourceMention(**asdict(mention)) for mention in document.target_mentions)
    target = Side(document.target.lang, tuple(translation))
    pair = Document(doc_id=document.doc_id, source=annotated, target=target, source_mentions=mentions)
    (job,) = pipeline.run_models([pipeline.steps.segmented(pair)], resolve=False)
    projected = pipeline.steps.finish(job)
    return replace(document, target=projected.target, target_mentions=projected.target_mentions)
