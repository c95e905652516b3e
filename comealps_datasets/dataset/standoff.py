"""Rows without their text, for corpora that may not be passed on, and the way back."""

from collections.abc import Callable, Sequence

from comealps_datasets.dataset.features import SIDES, Row, antecedent_ids, checksum
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError

_WAY_OUT = (
    "use the corpus's original files, or annotate your text with `comealps build` or `comealps annotate`"
)


def without_text(row: Row) -> Row:
    blank = {side: [None] * len(row[side]) for side in SIDES}
    return _update_mentions(row | blank, lambda side, mention: {"text": None})


def with_text(row: Row, document: Document, place: str) -> Row:
    """A stand-off row with the text of `document`, which must be the very text that was annotated."""
    text = {"source": list(document.source.segments), "target": list(document.target.segments)}
    for side in SIDES:
        _check_text(f"{place}, document {row['doc_id']!r}", side, text[side], row[f"{side}_checksums"])
    return _update_mentions(
        row | text, lambda side, m: {"text": text[side][m["segment"]][m["start"] : m["end"]]}
    )


def _check_text(place: str, side: str, segments: Sequence[str], checksums: Sequence[str]) -> None:
    for index, (segment, expected) in enumerate(zip(segments, checksums, strict=False)):
        if checksum(segment) != expected:
            raise InputError(
                f"{place}, {side} segment {index} ({segment[:40]!r}), "
                f"is not the text that was annotated; {_WAY_OUT}"
            )
    if len(segments) != len(checksums):
        raise InputError(
            f"{place} has {len(segments)} segments, but {len(checksums)} were annotated; {_WAY_OUT}"
        )


def pack(row: Row) -> Row:
    """A valid stand-off row that compresses well: what follows from the rest is null, and numbers are small.

    A target mention names its source mention by how far apart the two are in their lists.
    """
    positions = {mention["mention_id"]: index for index, mention in enumerate(row["source_mentions"])}
    sources = [m | {"antecedent_id": None, "nominal_antecedent_id": None} for m in row["source_mentions"]]
    targets = [
        m | {"mention_id": str(positions[m["mention_id"]] - index), "cluster_id": None, "segment": None}
        for index, m in enumerate(row["target_mentions"])
    ]
    return _update_mentions(row | {"source_mentions": sources, "target_mentions": targets}, _relative)


def unpack(row: Row) -> Row:
    row = _update_mentions(row, _absolute)
    sources = row["source_mentions"]
    sources = [mention | ids for mention, ids in zip(sources, antecedent_ids(sources), strict=True)]
    targets = [
        m
        | {key: sources[int(m["mention_id"]) + index][key] for key in ("mention_id", "cluster_id", "segment")}
        for index, m in enumerate(row["target_mentions"])
    ]
    return row | {"source_mentions": sources, "target_mentions": targets}


def _relative(side: str, mention: Row) -> Row:
    start, head_start, head_end, end = (mention[key] for key in ("start", "head_start", "head_end", "end"))
    return {"head_start": head_start - start, "head_end": head_end - head_start, "end": end - head_end}


def _absolute(side: str, mention: Row) -> Row:
    head_start = mention["start"] + mention["head_start"]
    head_end = head_start + mention["head_end"]
    return {"head_start": head_start, "head_end": head_end, "end": head_end + mention["end"]}


def _update_mentions(row: Row, changes: Callable[[str, Row], Row]) -> Row:
    return row | {
        f"{side}_mentions": [m | changes(side, m) for m in row[f"{side}_mentions"]] for side in SIDES
    }
