"""What is left out of a private corpus when it is published, besides its text.

A document's id may be a path or a title, and so may a file's name. A mention's id is a digest of a few
words, which could be found by trying. `get` has the text, and takes all of these from it again.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, cast

from comealps_datasets.dataset.schema.features import MENTION_COLUMNS, SIDES, Row
from comealps_datasets.dataset.schema.manifest import Split
from comealps_datasets.records.document import Side, Span
from comealps_datasets.steps.ids import Ids, Kind

_HIDDEN_DOCUMENT = re.compile(r"\w+-hidden-\d+")
_ID_FIELDS = ("mention_id", "cluster_id", "antecedent_id", "nominal_antecedent_id")
_COLUMNS = (*MENTION_COLUMNS, "target_zeros", "unlinked_pronouns")
_NAMING_FLAGS = ("--file-source", "--file-target", "--doc-ids", "--speakers", "--word-lists", "--id-prefix")


def has_paths(doc_ids: Iterable[str]) -> bool:
    """Whether any names a place on the user's machine, which no licence of the text is about."""
    return any(re.search(r"\\|^[~/]|^[a-z]:/|^file:", doc_id, re.IGNORECASE) for doc_id in doc_ids)


def anonymous_rows(split: str, rows: Iterable[Row], doc_ids: Iterable[str]) -> Iterator[Row]:
    """The rows without names of files and documents. Those keep their ids if all are mere numbers."""
    are_numbers = all(re.fullmatch(rf"({split}-)?(doc-)?\d+", doc_id) for doc_id in doc_ids)
    for number, row in enumerate(rows, 1):
        sources = [m | {"resolvers": _without_file(m["resolvers"])} for m in row["source_mentions"]]
        row = row | {"source_mentions": sources}
        yield row if are_numbers else with_doc_id(row, f"{split}-hidden-{number}")


def is_hidden(doc_id: str) -> bool:
    return _HIDDEN_DOCUMENT.fullmatch(doc_id) is not None


def with_doc_id(row: Row, doc_id: str) -> Row:
    old = f"{row['doc_id']}:"
    return _renamed(row, lambda name: name.replace(old, f"{doc_id}:", 1)) | {"doc_id": doc_id}


def without_digests(row: Row) -> Row:
    """Each id that follows from the text is replaced by its mention's number, as in `doc-1:m#0`."""
    numbered = {digest: number for number, digest in _derived_ids(row)}
    return _renamed(row, lambda name: numbered.get(name, name))


def with_digests(row: Row) -> Row:
    """The way back from `without_digests`, for a row that has its text again."""
    if not any("#" in m.get(key, "") for column in _COLUMNS for m in row[column] for key in _ID_FIELDS[:2]):
        return row
    digests = dict(_derived_ids(row))
    return _renamed(row, lambda name: digests.get(name, name))


def _derived_ids(row: Row) -> Iterator[tuple[str, str]]:
    source, target = (Ids(row["doc_id"], Side("", tuple(row[side]))) for side in SIDES)
    for ids, column, kinds in ((source, "source_mentions", "mc"), (target, "target_only_mentions", "t")):
        for number, mention in enumerate(row[column]):
            span = Span(mention["segment"], mention["start"], mention["end"])
            yield from ((f"{row['doc_id']}:{k}#{number}", ids.of(span, cast(Kind, k))) for k in kinds)
    for number, pronoun in enumerate(row["unlinked_pronouns"]):
        span = Span(pronoun["segment"], pronoun["start"], pronoun["end"])
        yield f"{row['doc_id']}:u#{number}", source.of(span, "m")


def _renamed(row: Row, new: Callable[[str], str]) -> Row:
    return row | {
        column: [item | {key: new(item[key]) for key in _ID_FIELDS if item.get(key)} for item in row[column]]
        for column in _COLUMNS
    }


def anonymous_split(split: Split) -> Split:
    """Its record without the names of documents and files."""
    info = split.info
    command = [
        "HIDDEN" if flag in _NAMING_FLAGS else word
        for flag, word in zip(["", *info.command], info.command, strict=False)
    ]
    settings = info.settings | ({"word_lists": "HIDDEN"} if info.settings.get("word_lists") else {})
    recorded = _without_file({"command": command, "settings": settings, "tools": info.tools})
    statistics = split.statistics.model_copy(update={"first_flagged": {}})
    hidden = info.model_copy(update=recorded)
    return split.model_copy(update={"info": hidden, "statistics": statistics, "originals": {}})


def _without_file(value: Any) -> Any:
    """The tool `file:NAME` without the name, at any depth."""
    if isinstance(value, dict):
        return {_without_file(key): _without_file(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_without_file, value))
    return re.sub(r"(?is)^file:.*", "file:HIDDEN", value) if isinstance(value, str) else value
