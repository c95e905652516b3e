"""A `Dataset` in memory into a dataset folder, which the other functions read."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from datasets import Dataset, DatasetDict

from comealps_datasets.api.building import default_name
from comealps_datasets.api.options import CardOptions, parsed, taking
from comealps_datasets.api.provenance import own_credits, provenance
from comealps_datasets.dataset.schema.features import SCHEMA, from_row, missing_columns, upgrade
from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.dataset.store.replacing import check_destination, check_replaceable, stored_splits
from comealps_datasets.dataset.store.validation import row_problems
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError
from comealps_datasets.text.segmentation import segment

logger = logging.getLogger(__name__)


@taking(CardOptions)
def save(
    documents: Dataset | DatasetDict,
    name: str | None = None,
    *,
    output: str | Path = "comealps",
    overwrite: bool = False,
    **options: Any,
) -> str:
    """Store annotated documents, for `export_config`, `evaluate`, `write_page`, `publish` and the commands.

    Args:
        documents: What `annotate` or `load` returned, or some of its rows. A `DatasetDict` names its splits.
        name: The config's. By default the one that it was loaded under, or else such as `custom-en-de`.
        output: The dataset's folder.
        overwrite: Replace a split even if that loses its corrections or its text.
        **options

    Returns:
        The config's name.

    Example:
        >>> export_config(save(annotate(english, german, target_lang="de")), "conllu")
    """
    (card,) = parsed(options | {"name": name}, CardOptions)
    if not isinstance(documents, Dataset | DatasetDict):
        raise InputError(f"save takes a Dataset or a DatasetDict, not a {type(documents).__name__}")
    if isinstance(documents, Dataset):
        own = str(documents.split) if documents.split and "split" not in options else card.split
        documents = {own: documents}
    splits = {str(split): _checked(rows, split) for split, rows in documents.items()}
    given = card.model_dump(exclude={"split"}, exclude_none=True)
    infos = {split: _info(rows).model_copy(update=given) for split, rows in documents.items()}
    if len(names := {(info.name, info.origin) for info in infos.values()}) != 1:
        raise InputError(
            f"save takes the splits of one config, but was given {len(names)}; save each by itself"
        )
    output, info = Path(output), next(iter(infos.values()))
    check_destination(output, info, list(splits))
    replacing = stored_splits(output, info.name)
    for split in splits.keys() & replacing.keys() if not overwrite else ():
        check_replaceable(output, split, replacing[split], splits[split].select_columns(["source", "target"]))
    write_config(
        output, infos, {split: _documents(splits[split], infos[split]) for split in splits}, replacing
    )
    return info.name


def _checked(rows: Dataset, split: str) -> Dataset:
    if missing := missing_columns(rows.column_names):
        raise InputError(f"save takes annotated documents, but the dataset has no {', '.join(missing)}")
    if not len(rows):
        raise InputError(f"split {split} has no documents; nothing was written")
    if added := [column for column in rows.column_names if column not in SCHEMA.names]:
        logger.warning("a dataset's folder has only its own columns, so %s is not stored", ", ".join(added))
    return rows.with_format(None).remove_columns(added)


def _info(rows: Dataset) -> ConfigInfo:
    (first,) = rows.with_format(None).take(1)
    languages = {key: first[key] for key in ("source_lang", "target_lang")}
    unknown = ConfigInfo(
        name=default_name(*languages.values()), corpus="custom", **languages, **own_credits(rows)
    )
    return provenance(rows) or unknown


def _documents(rows: Dataset, info: ConfigInfo) -> Iterator[Document]:
    for row in map(upgrade, rows):
        problems = row_problems(row)
        if (row["source_lang"], row["target_lang"]) != (info.source_lang, info.target_lang):
            problems.append(f"it is not {info.source_lang}-{info.target_lang}, as the config is")
        if problems:
            raise InputError(f"document {row['doc_id']!r} cannot be saved: {problems[0]}")
        document = from_row(row)
        words = (
            document.gold_words
            or segment(document.source, tokenized=bool(info.settings.get("tokenized"))).words
        )
        yield replace(document, source=replace(document.source, words=words))  # which the card counts
