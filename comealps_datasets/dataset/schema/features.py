"""The dataset's schema, as it follows from the records, and the way between a document and its row."""

from collections.abc import Container, Iterable, Iterator
from functools import cache
from hashlib import sha256
from types import NoneType
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

import pyarrow as pa

from comealps_datasets.records.document import Document, Mention, SegmentFlag, Side, Span, Stored
from comealps_datasets.steps.antecedents import antecedents, passed_over

Row = dict[str, Any]
SIDES = ("source", "target")
HEADER = ("doc_id", "subset", "domain", "source_lang", "target_lang", "original_lang")  # the first columns

_SCALARS = {str: pa.string(), int: pa.int32(), float: pa.float64(), bool: pa.bool_()}
_Strings = tuple[str, ...]


class _Segments(NamedTuple):
    """The columns that lay out a document's two sides. The others are `Document`'s own fields."""

    source_lang: Annotated[str, Stored("a language code")]
    target_lang: Annotated[str, Stored("a language code")]
    source: Annotated[_Strings, Stored("the segments, as in the corpus", is_text=True, per_segment=True)]
    target: Annotated[_Strings, Stored("their translations", is_text=True, per_segment=True)]
    source_checksums: Annotated[_Strings, Stored("of the source segments", per_segment=True)]
    target_checksums: Annotated[_Strings, Stored("of the target segments", per_segment=True)]
    segment_flags: Annotated[tuple[tuple[SegmentFlag, ...], ...], Stored("see below", per_segment=True)]
    source_sentences: Annotated[tuple[Span, ...], Stored("a segment may hold several")]
    target_sentences: Annotated[tuple[Span, ...], Stored("the same for the target")]
    speakers: Annotated[tuple[str | None, ...], Stored("who speaks", since=2, is_text=True, per_segment=True)]


class Field(NamedTuple):
    """A column, or a field of the records in a column."""

    name: str
    stored: Stored
    item: type  # a scalar type or a record...
    depth: int  # ...inside so many lists
    is_optional: bool  # whether an item may be null; a list never is
    choices: tuple[str, ...]

    @property
    def fields(self) -> tuple["Field", ...]:
        return () if self.item in _SCALARS else fields_of(self.item)

    def arrow_type(self, version: int) -> pa.DataType:
        arrow = _SCALARS.get(self.item) or pa.struct(schema(version, self.fields))
        for _ in range(self.depth):
            arrow = pa.list_(arrow)
        return arrow

    def blank(self, row: Row) -> Any:
        """Its value in a row that was written before there was such a field."""
        if self.stored.per_segment:
            return [None] * len(row["source"] or ())
        return [] if self.depth else None if self.is_optional else self.item()


@cache
def fields_of(record: type) -> tuple[Field, ...]:
    """The stored fields of a record. A later version's come after those of an earlier one."""
    fields = []
    for name, hint in get_type_hints(record, include_extras=True).items():
        if get_origin(hint) is not Annotated:
            continue
        (item, stored), depth = get_args(hint), 0
        while get_origin(item) is tuple:
            item, depth = get_args(item)[0], depth + 1
        if is_optional := NoneType in get_args(item):
            item = get_args(item)[0]
        choices = get_args(item) if get_origin(item) is Literal else ()
        fields.append(Field(name, stored, str if choices else item, depth, is_optional, choices))
    return tuple(sorted(fields, key=lambda field: field.stored.since))


_BY_NAME = {column.name: column for column in fields_of(_Segments) + fields_of(Document)}
COLUMNS = sorted(map(_BY_NAME.__getitem__, dict.fromkeys([*HEADER, *_BY_NAME])), key=lambda c: c.stored.since)
VERSION = max(field.stored.since for column in COLUMNS for field in (column, *column.fields))
# The side that each column of mentions is on.
MENTION_COLUMNS = {c.name: c.name.partition("_")[0] for c in COLUMNS if issubclass(c.item, Mention)}


def schema(version: int, fields: Iterable[Field] = COLUMNS) -> pa.Schema:
    return pa.schema((f.name, f.arrow_type(version)) for f in fields if f.stored.since <= version)


SCHEMA = schema(VERSION)


def missing_columns(names: Container[str]) -> list[str]:
    """Those that a row of any version has, and `names` lack."""
    return [column.name for column in COLUMNS if column.stored.since == 1 and column.name not in names]


def upgrade(row: Row, fields: Iterable[Field] = COLUMNS) -> Row:
    """A row of any version as one of today's. Versions only add fields, so what it lacks is blank."""
    upgraded = dict(row)
    for field in fields:
        if field.name not in row:
            upgraded[field.name] = field.blank(row)
        elif field.depth and field.fields and row[field.name]:
            upgraded[field.name] = [item and upgrade(item, field.fields) for item in row[field.name]]
    return upgraded


def checksum(segment: str) -> str:
    return sha256(segment.encode()).hexdigest()[:8]


def antecedent_ids(source_mentions: Iterable[Row], poor: Container[str]) -> Iterator[dict[str, str | None]]:
    """The two antecedent fields of each mention, as its chain and the order of the mentions imply them."""
    return antecedents(((m["mention_id"], m["cluster_id"], m["type"]) for m in source_mentions), poor)


def poor_ids(source_mentions: Iterable[Row]) -> set[str]:
    return passed_over((m["antecedent_id"], m["nominal_antecedent_id"]) for m in source_mentions)


def unlinked_texts(pronoun: Row, row: Row) -> Row:
    """An unlinked pronoun's two fields of text, as its offsets give them."""
    source, target = (row[side][pronoun["segment"]] for side in SIDES)
    translation = target[pronoun["target_start"] : pronoun["target_end"]]
    return {
        "text": source[pronoun["start"] : pronoun["end"]],
        "target_text": translation if pronoun["projection"] == "projected" else None,
    }


def to_row(document: Document) -> Row:
    source, target = document.source, document.target
    segments = _Segments(
        source_lang=source.lang,
        target_lang=target.lang,
        source=source.segments,
        target=target.segments,
        source_checksums=tuple(map(checksum, source.segments)),
        target_checksums=tuple(map(checksum, target.segments)),
        segment_flags=tuple(document.segment_flags.get(index, ()) for index in range(len(source.segments))),
        source_sentences=source.sentences,
        target_sentences=target.sentences,
        speakers=source.speakers or (None,) * len(source.segments),
    )
    values = _plain(segments, _Segments) | _plain(document, Document)
    return {column.name: values[column.name] for column in COLUMNS}


def from_row(row: Row) -> Document:
    """The document of a row, without what rows do not store: its words and its `adjustments`."""
    segments = _built(row, _Segments)
    speakers = segments.speakers if any(segments.speakers) else ()
    return _built(
        row,
        Document,
        source=Side(segments.source_lang, segments.source, segments.source_sentences, speakers=speakers),
        target=Side(segments.target_lang, segments.target, segments.target_sentences),
        segment_flags={index: flags for index, flags in enumerate(segments.segment_flags) if flags},
    )


def _plain(value: Any, item: type, depth: int = 0) -> Any:
    """Records as dicts, and tuples as lists."""
    if depth:
        return [_plain(each, item, depth - 1) for each in value]
    if item in _SCALARS:
        return value
    return {f.name: _plain(getattr(value, f.name), f.item, f.depth) for f in fields_of(item)}


def _built(value: Any, item: type, depth: int = 0, **others: Any) -> Any:
    """The way back from `_plain`. `others` are the record's fields that are not stored."""
    if depth:
        return tuple(_built(each, item, depth - 1) for each in value)
    if item in _SCALARS:
        return value
    return item(**{f.name: _built(value[f.name], f.item, f.depth) for f in fields_of(item)}, **others)
