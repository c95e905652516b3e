"""The columns of the dataset, and the way between a document and its row."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from typing import Any

import pyarrow as pa

from comealps_datasets.records.document import Document, Mention, Side, SourceMention, Span

Row = dict[str, Any]
SIDES = ("source", "target")

_STRINGS = pa.list_(pa.string())
_SPAN = [("segment", pa.int32()), ("start", pa.int32()), ("end", pa.int32())]
_MENTION = [
    ("mention_id", pa.string()),
    ("cluster_id", pa.string()),
    *_SPAN,
    ("text", pa.string()),
    ("sentence", pa.int32()),
    ("head_start", pa.int32()),
    ("head_end", pa.int32()),
    ("type", pa.string()),
    ("confidence", pa.float64()),
]
_SOURCE_MENTION = [
    *_MENTION,
    ("antecedent_id", pa.string()),
    ("nominal_antecedent_id", pa.string()),
    ("person", pa.int32()),
    ("resolvers", _STRINGS),
    ("projection", pa.string()),
]
SCHEMA = pa.schema(
    [
        ("doc_id", pa.string()),
        ("subset", pa.string()),
        ("domain", pa.string()),
        ("source_lang", pa.string()),
        ("target_lang", pa.string()),
        ("original_lang", pa.string()),
        ("source", _STRINGS),
        ("target", _STRINGS),
        ("source_checksums", _STRINGS),
        ("target_checksums", _STRINGS),
        ("segment_flags", pa.list_(_STRINGS)),
        ("source_sentences", pa.list_(pa.struct(_SPAN))),
        ("target_sentences", pa.list_(pa.struct(_SPAN))),
        ("source_mentions", pa.list_(pa.struct(_SOURCE_MENTION))),
        ("target_mentions", pa.list_(pa.struct(_MENTION))),
    ]
)


def __getattr__(name: str) -> Any:
    """`FEATURES` is `SCHEMA` as `datasets.Features`. That library takes a second to import, so it waits."""
    if name != "FEATURES":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from datasets import Features

    return Features.from_arrow_schema(SCHEMA)


def checksum(segment: str) -> str:
    return sha256(segment.encode()).hexdigest()[:8]


def antecedent_ids(source_mentions: Iterable[Row]) -> Iterator[dict[str, str | None]]:
    """The two antecedent fields of each mention, as its chain and the order of the mentions imply them."""
    previous: dict[str, str] = {}
    nominal: dict[str, str] = {}
    for mention in source_mentions:
        chain = mention["cluster_id"]
        yield {"antecedent_id": previous.get(chain), "nominal_antecedent_id": nominal.get(chain)}
        previous[chain] = mention["mention_id"]
        if mention["type"] in ("name", "nominal"):
            nominal[chain] = mention["mention_id"]


def to_row(document: Document) -> Row:
    source, target = document.source, document.target
    source_mentions = _records(document.source_mentions, _SOURCE_MENTION)
    return {
        "doc_id": document.doc_id,
        "subset": document.subset,
        "domain": document.domain,
        "source_lang": source.lang,
        "target_lang": target.lang,
        "original_lang": document.original_lang,
        "source": list(source.segments),
        "target": list(target.segments),
        "source_checksums": [checksum(segment) for segment in source.segments],
        "target_checksums": [checksum(segment) for segment in target.segments],
        "segment_flags": [list(document.segment_flags.get(i, ())) for i in range(len(source.segments))],
        "source_sentences": _records(source.sentences, _SPAN),
        "target_sentences": _records(target.sentences, _SPAN),
        "source_mentions": [record | {"resolvers": list(record["resolvers"])} for record in source_mentions],
        "target_mentions": _records(document.target_mentions, _MENTION),
    }


def from_row(row: Row) -> Document:
    """The document of a row, without what rows do not store: its words and its `adjustments`."""
    return Document(
        doc_id=row["doc_id"],
        source=_side(row, "source"),
        target=_side(row, "target"),
        subset=row["subset"],
        domain=row["domain"],
        original_lang=row["original_lang"],
        segment_flags={index: tuple(flags) for index, flags in enumerate(row["segment_flags"]) if flags},
        source_mentions=tuple(
            SourceMention(**mention | {"resolvers": tuple(mention["resolvers"])})
            for mention in row["source_mentions"]
        ),
        target_mentions=tuple(Mention(**mention) for mention in row["target_mentions"]),
    )


def _records(items: Iterable[object], fields: Sequence[tuple[str, pa.DataType]]) -> list[Row]:
    return [{name: getattr(item, name) for name, _ in fields} for item in items]


def _side(row: Row, side: str) -> Side:
    sentences = tuple(Span(**sentence) for sentence in row[f"{side}_sentences"])
    return Side(row[f"{side}_lang"], tuple(row[side]), sentences)
