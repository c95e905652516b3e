"""Edited exports into a dataset folder: all of their changes, or none."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from comealps_datasets.amending.editing import Editor
from comealps_datasets.amending.marks import Change, Mark, Sheet
from comealps_datasets.amending.sheets import read_sheets
from comealps_datasets.dataset.features import Row, to_row
from comealps_datasets.dataset.parquet import write_rows
from comealps_datasets.dataset.reading import StoredDataset
from comealps_datasets.dataset.staging import staging
from comealps_datasets.dataset.statistics import Statistics
from comealps_datasets.dataset.validation import row_problems
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError


def amend(
    config: str,
    files: str | Path | Sequence[str | Path],
    *,
    dataset: str | Path = "comealps",
    split: str | None = None,
    encoding: str | None = None,
) -> list[Change]:
    """Load back `tagged`, `conllu` or `jsonl` exports. Without `split`, each document is found by its id."""
    stored, sheets = StoredDataset(Path(dataset)), defaultdict(list)
    splits = {split: stored.split(config, split)} if split else stored.manifest(config).splits
    for path in map(Path, [files] if isinstance(files, str | Path) else files):
        if not (found := list(read_sheets(path, encoding))):
            raise InputError(f"{path} has no documents")
        for sheet in found:
            sheets[_key(sheet.doc_id)].append(sheet)
    changes: list[Change] = []

    def rows(split: str, statistics: Statistics) -> Iterator[Row]:
        tokenized = bool(splits[split].info.settings.get("tokenized"))
        for document in stored.documents(config, split):
            if own := sheets.pop(_key(document.doc_id), None):
                document, made = _amended(document, own, tokenized)
                changes.extend(made)
                statistics.amendments += len(made)
            statistics.add(document)
            yield to_row(document)

    with staging(Path(dataset)) as stage:
        written = {}
        for name, old in splits.items():
            kept = old.statistics.model_dump(
                include={"source_words", "adjustments", "amendments"}
            )  # in no row
            new = old.model_copy(update={"statistics": Statistics(**kept)})
            if sheets:
                new = write_rows(stage.folder, name, rows(name, new.statistics), new, "text")
            if new.statistics.amendments > old.statistics.amendments:
                written[name] = new
        for sheet, *_ in sheets.values():
            searched = f"split {split} of {config}" if split else config
            raise InputError(f"{sheet.place}: {searched} has no document {sheet.doc_id!r}")
        if written:
            stage.commit(config, written)
    return changes


def _key(doc_id: str) -> str:
    return " ".join(doc_id.split())  # as CoNLL-U has it


def _amended(document: Document, sheets: Sequence[Sheet], tokenized: bool) -> tuple[Document, list[Change]]:
    sides: dict[str, tuple[list[Mark], bool]] = {}
    for sheet in sheets:
        side, marks = _marks(sheet, document)
        if side in sides:
            raise InputError(f"{sheet.place}: the {side} of {document.doc_id!r} is given twice")
        sides[side] = marks, sheet.is_whole
    editor = Editor(document, tokenized=tokenized)
    if "source" in sides:
        editor.mark_source(sides["source"][0])
    if "target" in sides:
        editor.mark_target(sides["target"][0], is_whole=sides["target"][1])
    if not editor.changes:
        return document, []
    if problems := row_problems(to_row(result := editor.result())):
        raise InputError(f"{sheets[0].place}, document {document.doc_id!r}: {problems[0]}")
    return result, sorted(editor.changes, key=lambda change: (change.side, change.segment, change.kind))


def _marks(sheet: Sheet, document: Document) -> tuple[str, list[Mark]]:
    errors = []
    for side in [sheet.side] if sheet.side else ["source", "target"]:
        try:
            return side, sheet.marks(getattr(document, side))
        except InputError as error:
            errors.append(error)
    raise errors[0] if sheet.side else InputError(f"as the source, {errors[0]}; as the target, {errors[1]}")
