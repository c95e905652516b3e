"""The stored form of a release: annotations without their text, as small as they can be made.

    release.json               the format's version, and the record and the two files of each split
    source-DIGEST.parquet      the fields that follow from the source alone; language pairs share the file
    target-DIGEST.parquet      the other fields of the same rows

Version 1 was a dataset folder whose splits have the form `packed`, which `StoredDataset` reads.
"""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock
from pydantic import BaseModel

from comealps_datasets.dataset.schema.features import COLUMNS, SCHEMA, VERSION, Row, upgrade
from comealps_datasets.dataset.schema.manifest import Manifest, Split, damaged
from comealps_datasets.dataset.schema.privacy import without_digests
from comealps_datasets.dataset.schema.standoff import pack, unpack, without_text
from comealps_datasets.dataset.store.parquet import content_digest, read_groups
from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.dataset.store.staging import LOCK
from comealps_datasets.records.errors import InputError, unknown
from comealps_datasets.system.output import write_files

INDEX = "release.json"
FORMAT_VERSION = 2

_OF_SOURCE = ("doc_id", "subset", "domain", "original_lang", "source_checksums", "source_sentences")
# The source's records, and those of their fields that depend on the translation.
_DIVIDED = {
    "source_mentions": ("projection", "reliability"),
    "unlinked_pronouns": ("projection", "confidence", "target_"),
}


class _Entry(BaseModel):
    split: Split  # as it was built: its `files` name the rows with their text
    source: str
    target: str


class _Index(BaseModel):
    format_version: int = FORMAT_VERSION
    schema_version: int = VERSION
    configs: dict[str, dict[str, _Entry]] = {}


class PackedRelease(StoredDataset):
    """A release in `folder`, read as a stand-off dataset."""

    def __init__(self, folder: Path) -> None:
        self.location, self.on_hub = str(folder), False
        self._index = _read_index(folder)

    @property
    def configs(self) -> list[str]:
        return list(self._index.configs)

    def manifest(self, config: str) -> Manifest:
        if config not in self._index.configs:
            raise unknown(f"config of {self.location}", config, self.configs)
        return Manifest(name=config, splits={n: e.split for n, e in self._index.configs[config].items()})

    def rows(self, config: str, split: str, subset: str | None = None) -> Iterator[Row]:
        entry = self._index.configs[config][split]
        for source, target in zip(self._read(entry.source), self._read(entry.target), strict=True):
            records = {c: [a | b for a, b in zip(source[c], target[c], strict=True)] for c in _DIVIDED}
            if subset in (None, source["subset"]):
                yield unpack(upgrade(source | target | records))

    def column(self, config: str, split: str, name: str) -> list[str]:
        entry = self._index.configs[config][split]
        return [row[name] for row in self._read(entry.source if name in _OF_SOURCE else entry.target, [name])]

    def _read(self, file: str, columns: list[str] | None = None) -> Iterator[Row]:
        for group in read_groups([self.file(file)], columns):
            for batch in group.to_batches(max_chunksize=8):
                yield from batch.to_pylist()


def add_split(folder: Path, config: str, name: str, split: Split, rows: Iterable[Row]) -> None:
    """Put a split with its text into the release in `folder`. Several processes may do so at once."""
    # Digests do not compress, and `get` derives them from the text.
    packed = [pack(without_text(without_digests(row))) for row in rows]
    tables = {part: pa.Table.from_pylist(packed, _schema(part)) for part in ("source", "target")}
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / LOCK):
        index = _read_index(folder) if (folder / INDEX).exists() else _Index()
        files = {part: _write_table(folder, part, table) for part, table in tables.items()}
        entry = _Entry(split=split.model_copy(update={"form": "stand-off"}), **files)
        index.configs.setdefault(config, {})[name] = entry
        index.schema_version = VERSION
        write_files({folder / INDEX: [json.dumps(index.model_dump(mode="json"), indent=0, sort_keys=True)]})
        used = {f for splits in index.configs.values() for e in splits.values() for f in (e.source, e.target)}
        for part in tables:
            for path in folder.glob(f"{part}-{'?' * 16}.parquet"):
                if path.name not in used:
                    path.unlink()


def _read_index(folder: Path) -> _Index:
    try:
        content = json.loads((folder / INDEX).read_bytes())
        if content["format_version"] <= FORMAT_VERSION and content["schema_version"] <= VERSION:
            return _Index.model_validate(content)
    except (ValueError, LookupError, TypeError) as error:
        raise damaged(folder / INDEX) from error
    raise InputError(f"the release in {folder} is of a later version than this one reads; upgrade COME-ALPs")


def _schema(part: str) -> pa.Schema:
    is_source, fields = part == "source", []
    for column in COLUMNS:
        if column.name in _DIVIDED:
            members = SCHEMA.field(column.name).type.value_type
            own = [field for field in members if field.name.startswith(_DIVIDED[column.name]) != is_source]
            fields.append(pa.field(column.name, pa.list_(pa.struct(own))))
        elif (column.name in _OF_SOURCE) == is_source:
            fields.append(SCHEMA.field(column.name))
    return pa.schema(fields)


def _write_table(folder: Path, part: str, table: pa.Table) -> str:
    draft = folder / f"{part}.partial"
    extras = dict.fromkeys(("use_dictionary", "write_statistics", "store_schema"), False)
    pq.write_table(table, draft, compression="brotli", compression_level=9, **extras)
    return draft.replace(folder / f"{part}-{content_digest(draft)}.parquet").name
