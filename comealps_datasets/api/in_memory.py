"""Annotating lists of strings, or a `datasets.Dataset`, without a folder."""

from collections.abc import Iterator, Sequence
from functools import partial

import pyarrow as pa
from datasets import Dataset

from comealps_datasets.corpus.inspection import inspect_corpus
from comealps_datasets.corpus.keyed import BATCH_ROWS, KeyedTable, arrow_records
from comealps_datasets.corpus.pairs import Pairs
from comealps_datasets.corpus.parallel import ReadingOptions, checked_corpus, plain_pairs
from comealps_datasets.corpus.plain import Lines, with_speakers
from comealps_datasets.corpus.rows import Row, cell_text, row_pairs
from comealps_datasets.dataset.features import SCHEMA, to_row
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.pipeline.engines import annotating
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.settings import Settings

_DATASET = "the dataset"


def annotate(
    source: Sequence[str] | Dataset,
    target: Sequence[str] | None = None,
    *,
    target_lang: str,
    source_lang: str = "en",
    doc_ids: Sequence[str] | None = None,
    speakers: Sequence[str | None] | None = None,
    source_column: str | int | None = None,
    target_column: str | int | None = None,
    max_segments: int | None = None,
    settings: Settings | None = None,
    progress: bool = True,
) -> Dataset:
    """A dataset with a row for each document, from two lists of segments or from a dataset.

    A dataset's columns are chosen as a table's are; see docs/formats.md. Its rows are segments, grouped by
    `doc_id` if it has one, or whole documents. `speakers` has a name or None for each segment.
    """
    options = ReadingOptions(
        source_lang=source_lang,
        target_lang=target_lang,
        source_column=source_column,
        target_column=target_column,
        max_segments=max_segments,
        align_sentences=bool(settings and settings.align_sentences),
    )
    documents = read_in_memory(source, target, options, doc_ids=doc_ids, speakers=speakers)
    inspect_corpus(documents, "annotate")
    pipeline = Pipeline(settings or Settings(), *options.languages)
    with annotating(pipeline, {"": lambda: documents}, label="annotating" if progress else None) as run:
        return Dataset(pa.Table.from_pylist(list(map(to_row, run.splits[""])), SCHEMA))


def read_in_memory(
    source: Sequence[str] | Dataset,
    target: Sequence[str] | None,
    options: ReadingOptions,
    *,
    doc_ids: Sequence[str] | None = None,
    speakers: Sequence[str | None] | None = None,
) -> list[Document]:
    """The documents of `annotate`'s arguments, cleaned and checked as those of files are."""
    ids, names = _labels("doc_ids", doc_ids), _labels("speakers", speakers)
    if isinstance(source, Dataset):
        if target is not None:
            raise InputError("a Dataset holds both sides; leave out `target`, or give two lists")
        pairs = _of_dataset(source, ids, options)
        pairs = with_speakers(pairs, _DATASET, names) if names else pairs
        return list(checked_corpus(pairs, _DATASET, options).read())
    if target is None or isinstance(source, dict):
        raise InputError("annotate takes two lists of segments, or one Dataset, such as a single split")
    if (options.source_column, options.target_column) != (None, None):
        raise InputError("source_column and target_column choose in a Dataset; two lists need neither")
    pairs = plain_pairs(Lines.of_list("source", source), Lines.of_list("target", target), ids, names, options)
    return list(checked_corpus(pairs, "doc_ids", options).read())


def _labels(name: str, labels: Sequence[str | None] | None) -> Lines | None:
    if labels is None:
        return None
    texts = (cell_text(label, f"{name}[{index}]") for index, label in enumerate(labels))
    return Lines.of_list(name, labels if isinstance(labels, str) else texts)


def _of_dataset(dataset: Dataset, ids: Lines | None, options: ReadingOptions) -> Pairs:
    if ids and ids.counts[1] != len(dataset):
        raise InputError(f"doc_ids has {ids.counts[1]:,} ids but {_DATASET} has {len(dataset):,} rows")
    batches = partial(dataset.with_format("arrow").iter, BATCH_ROWS)  # which decodes no audio or image
    table = KeyedTable(_DATASET, lambda: arrow_records(_DATASET, batches()), options.wanted())

    def rows() -> Iterator[Row]:
        given = ids.segments() if ids else None
        for number, (place, row) in enumerate(table.rows(), 1):
            numbered = {"doc_id": f"doc-{number}"} if isinstance(row["source"], list) else {}
            yield place, {**numbered, **row, **({"doc_id": next(given)} if given else {})}

    return partial(row_pairs, rows)
