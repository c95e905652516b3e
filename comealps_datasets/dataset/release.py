"""Released annotations: writing them without their text, and joining them to it again."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from comealps_datasets.corpus.registry import find_corpus
from comealps_datasets.dataset.card import CARD
from comealps_datasets.dataset.features import Row
from comealps_datasets.dataset.folder import check_amendments, check_destination
from comealps_datasets.dataset.manifest import ConfigInfo
from comealps_datasets.dataset.parquet import write_rows
from comealps_datasets.dataset.reading import StoredDataset
from comealps_datasets.dataset.staging import staging
from comealps_datasets.dataset.standoff import pack, paired_as, with_text, without_text
from comealps_datasets.dataset.statistics import Statistics
from comealps_datasets.dataset.validation import row_problems, validate
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError

logger = logging.getLogger(__name__)

RELEASE = Path(__file__).with_name("released")


def write_release(dataset: Path, config: str, split: str, output: Path) -> None:
    """Add a split to `output` without its text, in the packed form in which `RELEASE` holds it."""
    if output.resolve() == dataset.resolve():
        raise InputError(f"writing stand-off into {dataset} would delete its text; name another folder")
    validate(dataset, [config], split=split).raise_problems()
    stored = StoredDataset(dataset)
    rows = (pack(without_text(row)) for row in stored.rows(config, split))
    with staging(output) as stage:
        packed = write_rows(stage.folder, split, rows, stored.split(config, split), "packed")
        stage.commit(config, {split: packed})


def get(
    config: str,
    output: str | Path = "comealps",
    *,
    origin: str | Path | None = None,
    splits: Sequence[str] = (),
    data_dir: str | Path | None = None,
    documents: Iterable[Document] | None = None,
    overwrite: bool = False,
) -> dict[str, Statistics]:
    """Write the released annotations of `config` with their text; by default all its splits.

    They come from the package, or from the folder or Hub dataset `origin`. The text comes from the
    corpus of that name or, for one split of any corpus, from `documents`. A split whose text is missing or
    differs is an error, which is raised once the others are written.
    """
    output = Path(output)
    stored, config = find_release(config, origin, splits)
    chosen = {name: stored.split(config, name) for name in splits or stored.manifest(config).splits}
    if documents is not None and len(chosen) > 1:
        raise InputError(f"the files hold one split of {config}; name it with --split: {', '.join(chosen)}")
    for split in chosen.values():
        check_destination(output, split.info, list(chosen))
    if not overwrite:
        check_amendments(
            output, config, {name: split.statistics.amendments for name, split in chosen.items()}
        )
    written, failures = {}, {}
    with staging(output) as stage:
        for name, split in chosen.items():
            try:
                rows = stored.rows(config, name)
                if split.form != "text":
                    text = _corpus_text(stored, config, name, data_dir) if documents is None else documents
                    rows = _joined(rows, iter(text), split.info, f"{config}, split {name}")
                written[name] = write_rows(stage.folder, name, rows, split, "text")
            except InputError as error:
                failures[name] = error
        if written:
            for split in written.values():  # a split that failed stays in `output` as it was
                check_destination(output, split.info, list(written))
            stage.commit(config, written)
    if failures:
        outcome = f"; {output} now has {', '.join(written)} of {config}, but no new {', '.join(failures)}"
        raise InputError("; ".join(dict.fromkeys(map(str, failures.values()))) + outcome * bool(written))
    if origin is None and not splits:
        for name in find_corpus(config).splits:
            if name not in chosen:
                logger.warning(_how_to_build(config, name))
    return {name: split.statistics for name, split in written.items()}


def find_release(
    config: str, origin: str | Path | None = None, splits: Sequence[str] = ()
) -> tuple[StoredDataset, str]:
    """The dataset that has the annotations, and the name of `config` in it."""
    if origin is not None:
        return StoredDataset(origin), config
    corpus = find_corpus(config)
    stored = StoredDataset(RELEASE) if (RELEASE / CARD).is_file() else None
    if stored is None or corpus.name not in stored.configs:
        raise InputError(
            f"{corpus.name} has no released annotations; make them with `comealps build {corpus.name}` "
            f"(released: {', '.join(stored.configs) if stored else 'none'})"
        )
    for split in splits:
        if split in corpus.splits and split not in stored.manifest(corpus.name).splits:
            raise InputError(_how_to_build(corpus.name, split))
    return stored, corpus.name


def _how_to_build(config: str, split: str) -> str:
    return (
        f"split {split} of {config} has no released annotations; "
        f"make them with `comealps build {config} --split {split}`"
    )


def _corpus_text(
    stored: StoredDataset, config: str, split: str, data_dir: str | Path | None
) -> Iterator[Document]:
    if stored.split(config, split).info.corpus == "custom":
        raise InputError(
            f"the text of {config} is its publisher's own; give it with --file-source and --file-target"
        )
    return find_corpus(config).documents(split, subsets=stored.subsets(config, split), data_dir=data_dir)


def _joined(
    rows: Iterable[Row], documents: Iterator[Document], info: ConfigInfo, place: str
) -> Iterator[Row]:
    ahead: dict[str, Document] = {}  # stays small while both come in the same order
    for row in rows:
        while row["doc_id"] not in ahead:
            if (document := next(documents, None)) is None:
                raise InputError(
                    f"{place}: the text has no document {row['doc_id']!r}; "
                    "give the files that were annotated, cut into the same documents"
                )
            ahead[document.doc_id] = document
        if problems := row_problems(row, has_text=False):
            raise InputError(f"{place}: the annotations of {row['doc_id']!r} are damaged: {problems[0]}")
        document = ahead.pop(row["doc_id"])
        if info.settings.get("align_sentences"):
            document = paired_as(row, document, tokenized=bool(info.settings.get("tokenized")))
        yield with_text(row, document, place)
