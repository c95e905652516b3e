"""The rows of any table as pairs. A row is a pair of segments, or a whole document."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from comealps_datasets.corpus.pairs import Pair, clean_segment
from comealps_datasets.records.errors import InputError

Row = tuple[str, Mapping[str, object]]  # its place, and its values by the roles of `choose_columns`

# What the multilingual TED table has for a subtitle that was not translated, also in tokenised text.
_NULL = re.compile(r" ?_ ?_ ?NULL ?_ ?_")


def row_pairs(rows: Callable[[], Iterable[Row]]) -> Iterator[Pair]:
    has_ids = None
    for place, row in rows():
        if has_ids is None:
            has_ids = "doc_id" in row
        doc_id = cell_text(row.get("doc_id"), place)
        segments = _segments(row, place)
        if has_ids != bool(doc_id) and any(source or target for source, target, _ in segments):
            raise InputError(f"{place}: give every row a doc_id, or read none with --doc-column none")
        if has_ids and not doc_id:
            continue
        is_bad = str(row.get("bad_source")).strip().lower() in ("true", "yes", "1", "1.0")
        for source, target, speaker in segments:
            yield Pair(
                source,
                target,
                place,
                doc_id or None,
                domain=_label(row.get("domain"), place) or "",
                original_lang=_label(row.get("original_lang"), place),
                flags=("bad_source",) if is_bad else (),
                speaker=speaker,
                title=_label(row.get("title"), place),
                subset=_label(row.get("subset"), place) or "",
            )
        if isinstance(row["source"], list) and not has_ids:
            yield Pair("", "", place)


def cell_text(value: object, place: str) -> str:
    """A cell as a segment. A missing one is null or, as pandas writes it, NaN."""
    if isinstance(value, dict | list | bool | bytes):
        raise InputError(f"{place}: found a {type(value).__name__} where text belongs")
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    text = str(value)
    return clean_segment(_NULL.sub("", text) if "NULL" in text else text, place)


def _segments(row: Mapping[str, object], place: str) -> list[tuple[str, str, str | None]]:
    """The source, target and speaker of a row's one pair, or of all the pairs that its lists hold."""
    sources, speakers = row["source"], row.get("speaker")
    if not isinstance(sources, list):
        return [(cell_text(sources, place), cell_text(row.get("target"), place), _label(speakers, place))]
    targets = row.get("target", [None] * len(sources))
    if not isinstance(targets, list) or len(targets) != len(sources):
        raise InputError(f"{place}: source is a list of {len(sources):,}, so target must be one too")
    speakers = speakers if isinstance(speakers, list) else [speakers] * len(sources)
    return [
        (cell_text(source, place), cell_text(target, place), _label(speaker, place))
        for source, target, speaker in zip(sources, targets, speakers, strict=True)
    ]


def _label(value: object, place: str) -> str | None:
    """What an optional column says. One that holds no text only shares its name with ours."""
    return (
        None
        if value is None or isinstance(value, dict | list | bool | bytes)
        else cell_text(value, place) or None
    )
