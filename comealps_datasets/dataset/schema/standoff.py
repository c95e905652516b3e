"""Rows without their text, for corpora that may not be passed on, and the way back."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from comealps_datasets.dataset.schema.features import (
    COLUMNS,
    MENTION_COLUMNS,
    SIDES,
    Field,
    Row,
    antecedent_ids,
    checksum,
    poor_ids,
    to_row,
    unlinked_texts,
)
from comealps_datasets.dataset.schema.privacy import with_digests
from comealps_datasets.languages.record import language_of
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError
from comealps_datasets.steps.sentence_pairs import (
    joined,
    sentences_of,
    unwrapped,
    with_sentence_pairs,
)
from comealps_datasets.text.segmentation import segment
from comealps_datasets.text.speakers import with_labelled_speakers

_POOR = "poor"  # in a packed row: the mentions after this one pass over it for their nominal antecedent
_MOST_PIECES = 40  # of a segment, when it is cut after abbreviations too
_WAY_OUT = (
    "use the corpus's original files, or annotate your text with `comealps build` or `comealps annotate`"
)


def without_text(row: Row, fields: Iterable[Field] = COLUMNS) -> Row:
    row = dict(row)
    for field in fields:
        if field.stored.is_text:
            row[field.name] = [None] * len(row[field.name]) if field.depth else None
        elif field.fields:
            row[field.name] = [without_text(item, field.fields) for item in row[field.name]]
    return row


def with_text(row: Row, document: Document, place: str) -> Row:
    """A stand-off row with the text of `document`, which must be the very text that was annotated."""
    source = with_labelled_speakers(document.source, language_of(document.source.lang))
    given = to_row(replace(document, source=source))
    for side in SIDES:
        _check_text(f"{place}, document {row['doc_id']!r}", side, given, row[f"{side}_checksums"])
    row = row | {column.name: given[column.name] for column in COLUMNS if column.stored.is_text}
    row = _update_mentions(row, lambda side, m: {"text": row[side][m["segment"]][m["start"] : m["end"]]})
    unlinked = [pronoun | unlinked_texts(pronoun, row) for pronoun in row["unlinked_pronouns"]]
    return with_digests(row | {"unlinked_pronouns": unlinked})


def paired_as(row: Row, document: Document, *, tokenized: bool) -> Document:
    """`document` as `--align-sentences` cut it. The checksums tell where each segment ends.

    It is cut wherever any release may have ended a sentence.
    """
    document = unwrapped(document)
    source, target = (
        sentences_of(segment(side, tokenized=tokenized, at_every_stop=True))
        for side in (document.source, document.target)
    )
    sizes: dict[str, list[int]] = {}
    for side, sentences in zip(SIDES, (source, target), strict=True):
        first, sizes[side] = 0, []
        for expected in row[f"{side}_checksums"]:
            fitting = (
                n
                for n in range(_MOST_PIECES + 1)
                if checksum(joined(sentences[first : first + n], row["doc_id"])) == expected
            )
            sizes[side].append(next(fitting, 1))  # `with_text` names a segment that differs
            first += sizes[side][-1]
    return with_sentence_pairs(document, source, target, list(zip(*sizes.values(), strict=True)))


def _check_text(place: str, side: str, given: Row, checksums: list[str]) -> None:
    for index, (found, expected) in enumerate(zip(given[f"{side}_checksums"], checksums, strict=False)):
        if found != expected:
            raise InputError(
                f"{place}, {side} segment {index} ({given[side][index][:40]!r}), "
                f"is not the text that was annotated; {_WAY_OUT}"
            )
    if (count := len(given[side])) != len(checksums):
        raise InputError(f"{place} has {count} segments, but {len(checksums)} were annotated; {_WAY_OUT}")


def pack(row: Row) -> Row:
    """A valid stand-off row that compresses well: what follows from the rest is null, and numbers are small.

    A target mention names its source mention by how far apart the two are in their lists.
    """
    positions = {mention["mention_id"]: index for index, mention in enumerate(row["source_mentions"])}
    poor = poor_ids(row["source_mentions"])
    sources = [
        m
        | {
            "antecedent_id": None,
            "nominal_antecedent_id": _POOR
            if m["mention_id"] in poor and m["type"] in ("name", "nominal")
            else None,
        }
        for m in row["source_mentions"]
    ]
    targets = [
        m | {"mention_id": str(positions[m["mention_id"]] - index), "cluster_id": None, "segment": None}
        for index, m in enumerate(row["target_mentions"])
    ]
    return _update_mentions(row | {"source_mentions": sources, "target_mentions": targets}, _relative)


def unpack(row: Row) -> Row:
    row = _update_mentions(row, _absolute)
    sources = row["source_mentions"]
    poor = {m["mention_id"] for m in sources if m["nominal_antecedent_id"] == _POOR}
    sources = [mention | ids for mention, ids in zip(sources, antecedent_ids(sources, poor), strict=True)]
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
    return row | {name: [m | changes(side, m) for m in row[name]] for name, side in MENTION_COLUMNS.items()}
