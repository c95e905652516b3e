"""Annotating lists of strings, or a `datasets.Dataset`, without a folder."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice

import pyarrow as pa
from datasets import Dataset, IterableDataset

from comealps_datasets.api.building import default_name
from comealps_datasets.api.provenance import described, own_credits
from comealps_datasets.corpus.pairs import Pairs
from comealps_datasets.corpus.parallel.checking import checked_corpus
from comealps_datasets.corpus.parallel.inspection import inspect_corpus
from comealps_datasets.corpus.parallel.options import NO_TARGET, ReadingOptions
from comealps_datasets.corpus.parallel.reading import plain_pairs
from comealps_datasets.corpus.plain import Lines, with_speakers
from comealps_datasets.corpus.tables.columns import SAMPLE_ROWS
from comealps_datasets.corpus.tables.keyed import BATCH_ROWS, KeyedTable, arrow_records
from comealps_datasets.corpus.tables.rows import Row, cell_text, row_pairs
from comealps_datasets.dataset.schema.features import SCHEMA, to_row
from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.pipeline.engines import annotating
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.settings import Settings

logger = logging.getLogger(__name__)

_DATASET = "the dataset"


def annotate(
    source: Sequence[str] | Dataset | IterableDataset,
    target: Sequence[str] | None = None,
    *,
    target_lang: str = NO_TARGET,
    source_lang: str = "en",
    doc_ids: Sequence[str] | None = None,
    speakers: Sequence[str | None] | None = None,
    source_column: str | int | None = None,
    target_column: str | int | None = None,
    doc_column: str | int | None = None,
    max_segments: int | None = None,
    settings: Settings | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> Dataset:
    """Annotate two lists of segments, or a dataset, in memory.

    Args:
        source: The source's segments, or a `Dataset` or `IterableDataset` with both sides, whose rows
            are segments or documents.
        target: Their translations, if `source` is a list.
        target_lang, source_lang: ISO 639 codes or BCP 47 tags. `Settings(method="coref")` needs no target.
        doc_ids, speakers: An id, and a name or None, for each segment.
        source_column, target_column, doc_column: A dataset's columns, by name or by number from 1.
            By default they are chosen as a table's are; see docs/formats.md.
        max_segments: Cut documents after so many segments.
        settings: How to annotate.
        workers: How many processes; by default one for each core, if there is enough text.
        progress: Whether to show a progress bar.

    Returns:
        A dataset with a row for each document. `save` stores it, for the functions that read a folder.

    Example:
        >>> annotate(["Ida left.", "She ran."], ["Ida ging.", "Sie lief."], target_lang="de")
    """
    settings = settings or Settings()
    options = ReadingOptions(
        source_lang=source_lang,
        target_lang=target_lang,
        source_column=source_column,
        target_column=target_column,
        doc_column=doc_column,
        max_segments=max_segments,
    ).with_settings(settings)
    documents = read_in_memory(source, target, options, doc_ids=doc_ids, speakers=speakers)
    inspect_corpus(documents, "annotate", settings, (source_lang, target_lang))
    pipeline = Pipeline(settings, *options.languages)
    with annotating(
        pipeline, {"": lambda: documents}, workers=workers, label="annotating" if progress else None
    ) as run:
        table = pa.Table.from_pylist(list(map(to_row, run.splits[""])), SCHEMA)
    info = ConfigInfo(
        name=default_name(source_lang, target_lang),
        corpus="custom",
        source_lang=options.languages[0],
        target_lang=options.languages[1],
        settings=pipeline.settings.published(),
        tools=run.tools,
        **(own_credits(source) if isinstance(source, Dataset | IterableDataset) else {}),
    )
    return described(Dataset(table), info)


def read_in_memory(
    source: Sequence[str] | Dataset | IterableDataset,
    target: Sequence[str] | None,
    options: ReadingOptions,
    *,
    doc_ids: Sequence[str] | None = None,
    speakers: Sequence[str | None] | None = None,
) -> list[Document]:
    """The documents of `annotate`'s arguments, cleaned and checked as those of files are."""
    ids, names = _labels("doc_ids", doc_ids), _labels("speakers", speakers)
    checked = partial(checked_corpus, options=options, speakers_are_final=names is not None)
    if isinstance(source, Dataset | IterableDataset):
        if target is not None:
            raise InputError("a Dataset holds both sides; leave out `target`, or give two lists")
        pairs = _of_dataset(source, ids, options)
        pairs = with_speakers(pairs, _DATASET, names) if names else pairs
        return list(checked(pairs, _DATASET, reader="parquet").read())
    if (target is None and options.needs_target) or isinstance(source, dict):
        raise InputError("annotate takes two lists of segments, or one Dataset, such as a single split")
    if options.names_columns:
        raise InputError("doc_column, source_column and target_column choose in a Dataset, not in two lists")
    if target is not None and options.target_lang == NO_TARGET:
        raise InputError("name the language of the translations with target_lang")
    translations = None if target is None else Lines.of_list("target", target)
    pairs = plain_pairs(Lines.of_list("source", source), translations, ids, names, options)
    return list(checked(pairs, "doc_ids", reader="plain").read())


def _labels(name: str, labels: Sequence[str | None] | None) -> Lines | None:
    if labels is None:
        return None
    texts = (cell_text(label, f"{name}[{index}]") for index, label in enumerate(labels))
    return Lines.of_list(name, labels if isinstance(labels, str) else texts)


def _of_dataset(dataset: Dataset | IterableDataset, ids: Lines | None, options: ReadingOptions) -> Pairs:
    batches = dataset.with_format("arrow").iter(BATCH_ROWS)  # which decodes no audio or image
    records = arrow_records(_DATASET, batches)
    first = list(islice(records, SAMPLE_ROWS))  # a stream may be slow to start, or may not start again
    table = KeyedTable(_DATASET, lambda: chain(first, records), options.table_spec())
    if "source_mentions" in table.names:
        logger.info("%s: only its text is read; `comealps amend` is what loads edited mentions", _DATASET)

    def rows() -> Iterator[Row]:
        given, number = ids.segments() if ids else None, 0
        for number, (place, row) in enumerate(table.rows(), 1):
            numbered = {"doc_id": f"doc-{number}"} if isinstance(row["source"], list) else {}
            yield place, {**numbered, **row, **({"doc_id": next(given, "none")} if given else {})}
        if ids and ids.counts[1] != number:
            raise InputError(f"doc_ids has {ids.counts[1]:,} ids but {_DATASET} has {number:,} rows")

    return partial(row_pairs, rows)
