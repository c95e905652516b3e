"""Edited exports into a dataset folder: all of their changes, or none."""

import json
import logging
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from comealps_datasets.amending.differences import Difference, Edit, difference
from comealps_datasets.amending.editing import Editor
from comealps_datasets.amending.marks import Change, Mark, Sheet
from comealps_datasets.amending.sheets import read_sheets
from comealps_datasets.dataset.schema.features import SIDES, Row, to_row
from comealps_datasets.dataset.schema.manifest import Split
from comealps_datasets.dataset.schema.statistics import Statistics
from comealps_datasets.dataset.store.parquet import content_digest, write_rows
from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.dataset.store.recovery import manifest_paths
from comealps_datasets.dataset.store.staging import staging
from comealps_datasets.dataset.store.validation import row_problems
from comealps_datasets.export.base import Base
from comealps_datasets.export.ledger import record_digests
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError

logger = logging.getLogger(__name__)


def amend(
    config: str,
    files: str | Path | Sequence[str | Path],
    *,
    dataset: str | Path = "comealps",
    split: str | None = None,
    encoding: str | None = None,
    overwrite: bool = False,
) -> list[Change]:
    """Apply what was changed in `tagged`, `conllu` or `jsonl` files since they were exported.

    Other corrections stay. Where one of them and a file changed a mention differently, nothing is written.

    Args:
        config: The config that was exported.
        files: Either side or both, with any of the documents.
        dataset: The folder to change.
        split: By default, each document is found by its id.
        encoding: Of the files; by default UTF-8.
        overwrite: Make the documents just as the files have them, whatever was corrected since.

    Returns:
        What was changed.

    Example:
        >>> amend("demo-en-fr", "comealps-export/demo-en-fr.test.source.xml")
        [Change(doc_id='doc-1', side='source', kind='moved', segment=0, text='old lamp')]
    """
    sheets, digests = defaultdict(list), {}
    for path in dict.fromkeys(map(Path, [files] if isinstance(files, str | Path) else files)):
        digest, found = path.is_file() and content_digest(path), read_sheets(path, encoding)
        if digest and not any(sheet.has_more for sheet in found):
            digests[path] = digest
        for sheet in found:
            sheets[_key(sheet.doc_id)].append(sheet)
    while True:
        stored = StoredDataset(Path(dataset))
        try:
            changes = _amend(stored, config, split, dict(sheets), overwrite)
            break
        except InputError:
            # If another writer came first, the same edits are merged with what it wrote.
            if manifest_paths(Path(dataset)).get(config) == stored.manifest_paths.get(config):
                raise
    record_digests(digests)
    return changes


def _amend(
    stored: StoredDataset, config: str, only: str | None, sheets: dict[str, list[Sheet]], overwrite: bool
) -> list[Change]:
    splits = {only: stored.split(config, only)} if only else stored.manifest(config).splits
    amendments = {name: _Amendment(split, overwrite) for name, split in splits.items()}
    with staging(Path(stored.location)) as stage:
        written = {}
        for name, amendment in amendments.items():
            if sheets:
                rows = amendment.rows(stored.documents(config, name), sheets)
                new = write_rows(stage.folder, name, rows, amendment.split, "text")
                if new.edits != splits[name].history:
                    written[name] = new
        for sheet, *_ in sheets.values():
            searched = f"split {only} of {config}" if only else config
            raise InputError(f"{sheet.place}: {searched} has no document {sheet.doc_id!r}")
        if written:
            stage.commit(config, written, splits)
    if outdated := sum(amendment.outdated for amendment in amendments.values()):
        logger.info(
            f"{outdated:,} document(s) had changed since the export, and those changes stay; "
            "to take one back, export again"
        )
    return [change for amendment in amendments.values() for change in amendment.changes]


class _Amendment:
    """Of one split. Its record in `split` is complete once all the `rows` have been read."""

    def __init__(self, old: Split, overwrite: bool) -> None:
        kept = old.statistics.model_dump(include={"source_words", "adjustments", "amendments"})  # in no row
        renewed = {
            "statistics": Statistics(**kept),
            "edits": list(old.history),
            "originals": dict(old.originals),
        }
        self.split, self.changes, self.outdated = old.model_copy(update=renewed), list[Change](), 0
        self._loaded, self._revision, self._overwrite = set(old.history), len(old.history), overwrite

    def rows(self, documents: Iterator[Document], sheets: dict[str, list[Sheet]]) -> Iterator[Row]:
        """Takes the sheets of its own documents out of `sheets`."""
        for number, document in enumerate(documents):
            if own := sheets.pop(_key(document.doc_id), None):
                document = self._amended(document, number, own)
            self.split.statistics.add(document)
            yield to_row(document)

    def _amended(self, document: Document, number: int, sheets: Sequence[Sheet]) -> Document:
        current = {side: Base.of(document, side, self._revision) for side in SIDES}
        differences = self._differences(document, sheets, current)
        self.outdated += any(
            each.base.mentions != current[side].mentions for side, each in differences.items()
        )
        if not any(each.edits for each in differences.values()):
            return document
        editor = Editor(document, self.split.info)
        for side, apply in zip(SIDES, (editor.edit_source, editor.edit_target), strict=True):
            if each := differences.get(side):
                edits = {_digest(number, each.base, edit): edit for edit in each.edits}
                self.split.edits += [digest for digest in edits if digest not in self._loaded]
                marked = [edit._replace(is_loaded=digest in self._loaded) for digest, edit in edits.items()]
                apply(each._replace(edits=marked))
        if not editor.changes:
            return document
        if problems := row_problems(to_row(result := editor.result())):
            raise InputError(f"{sheets[0].place}, document {document.doc_id!r}: {problems[0]}")
        self.split.originals.setdefault(document.doc_id, {side: current[side].encoded() for side in SIDES})
        self.split.statistics.amendments += len(editor.changes)
        self.changes += sorted(editor.changes, key=lambda change: (change.side, change.segment, change.kind))
        return result

    def _differences(
        self, document: Document, sheets: Sequence[Sheet], current: Mapping[str, Base]
    ) -> dict[str, Difference]:
        found: dict[str, Difference] = {}
        chains = {mention.cluster_id for mention in document.source_mentions}
        for sheet in sheets:
            side, marks = _marks(sheet, document)
            if side in found:
                raise InputError(
                    f"{sheet.place}: the {side} of {document.doc_id!r} is given twice; load each in turn"
                )
            base = sheet.base
            if base is None or self._overwrite:
                original = None if self._overwrite else self.split.originals.get(document.doc_id)
                base = Base.decoded(original[side], sheet.place) if original else current[side]
                base = base.model_copy(update={"is_whole": sheet.is_whole})
            found[side] = difference(base, marks, getattr(document, side), chains, sheet.place)
        return found


def _digest(document: int, base: Base, edit: Edit) -> str:
    """The same each time that a file is loaded, whatever else its editor has changed meanwhile."""
    before, after = edit.before, edit.after
    facts: list[object] = [document, base.side, base.revision, before and [before.span, before.chain]]
    facts.append(after and [after.span, edit.is_rechained and after.chain, after.values])
    return sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]


def _key(doc_id: str) -> str:
    return unicodedata.normalize("NFC", " ".join(doc_id.split()))  # as CoNLL-U has it


def _marks(sheet: Sheet, document: Document) -> tuple[str, list[Mark]]:
    """Without a base, a file's name only says which side to try first."""
    errors = []
    for side in [sheet.base.side] if sheet.base else sorted(SIDES, key=lambda side: side != sheet.side):
        try:
            return side, sheet.marks(getattr(document, side))
        except InputError as error:
            errors.append(error)
    raise errors[0] if sheet.side else InputError(f"as the source, {errors[0]}; as the target, {errors[1]}")
