"""Annotating lists of strings, or a `datasets.Dataset`, without a folder."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa
from datasets import Dataset

from comealps_datasets.corpus.parallel import documents_from_lines
from comealps_datasets.dataset.features import SCHEMA, to_row
from comealps_datasets.languages.codes import language_code
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.pipeline.engines import annotating
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.settings import Settings


def annotate(
    source: Sequence[str] | Dataset,
    target: Sequence[str] | None = None,
    *,
    target_lang: str,
    source_lang: str = "en",
    doc_ids: Sequence[str] | None = None,
    max_segments: int | None = None,
    settings: Settings | None = None,
    progress: bool = True,
) -> Dataset:
    """A dataset with a row for each document, from two lists of segments or from a dataset.

    A dataset has the columns `source` and `target`, columns named after the languages, or a
    `translation` column. Its rows are segments, grouped by `doc_id` if it has one, or whole documents.
    """
    languages = {"source_lang": language_code(source_lang), "target_lang": language_code(target_lang)}
    if isinstance(source, Dataset):
        documents = list(_of_dataset(source.with_format(None), target, doc_ids, max_segments, **languages))
    elif target is None or isinstance(source, dict):
        raise InputError("annotate takes two lists of segments, or one Dataset, such as a single split")
    else:
        documents = list(_of_lines(source, target, doc_ids, max_segments, **languages))
    pipeline = Pipeline(settings or Settings(), *languages.values())
    with annotating(pipeline, {"": lambda: documents}, label="annotating" if progress else None) as run:
        return Dataset(pa.Table.from_pylist(list(map(to_row, run.splits[""])), SCHEMA))


def _of_lines(
    source: Sequence[str], target: Sequence[str], ids: Any, max_segments: int | None, **languages: Any
) -> Iterator[Document]:
    return documents_from_lines(source, target, doc_ids=ids, max_segments=max_segments, **languages)


def _of_dataset(
    dataset: Dataset,
    target: Sequence[str] | None,
    ids: Sequence[str] | None,
    max_segments: int | None,
    *,
    source_lang: str,
    target_lang: str,
) -> Iterator[Document]:
    if target is not None:
        raise InputError("a Dataset holds both sides; leave out `target`, or give two lists")
    flat = dataset.flatten()
    columns = {name.lower().removeprefix("translation."): name for name in flat.column_names}

    def column(*names: str) -> list[Any] | None:
        return next((list(flat[columns[name]]) for name in names if name in columns), None)

    sources, targets = column("source", source_lang.lower()), column("target", target_lang.lower())
    if sources is None or targets is None:
        raise InputError(
            f"the dataset needs the columns source and target, or {source_lang} and {target_lang}, "
            f"but has {', '.join(flat.column_names)}; rename them with `rename_columns`"
        )
    ids = column("doc_id", "document_id", "docid") if ids is None else ids
    languages = {"source_lang": source_lang, "target_lang": target_lang}
    if not (sources and isinstance(sources[0], list)):
        yield from _of_lines(sources, targets, ids, max_segments, **languages)
        return
    names = [str(name) for name in ids or (f"doc-{n}" for n in range(1, len(sources) + 1))]
    if len(set(names)) != len(sources):
        raise InputError("each row of this dataset is a document, and needs a doc_id of its own")
    kept = {key: column(key) for key in ("subset", "domain", "original_lang")}
    for row, (name, left, right) in enumerate(zip(names, sources, targets, strict=True)):
        if len(left or ()) != len(right or ()):
            raise InputError(f"document {name!r} has not as many target segments as source segments")
        for document in _of_lines(left, right, [name] * len(left), max_segments, **languages):
            yield replace(document, **{key: values[row] for key, values in kept.items() if values})
