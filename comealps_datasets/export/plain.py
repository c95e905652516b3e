"""The JSON and plain-text formats."""

import json
from collections.abc import Iterable, Iterator

from comealps_datasets.dataset.schema.features import SIDES, to_row
from comealps_datasets.export.base import KEY, Base
from comealps_datasets.export.sides import AnnotatedSide
from comealps_datasets.records.document import Document

# Many tools end a line at any of these, which would shift all the lines after it.
_LINE_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_AS_SPACES = {ord(character): " " for character in _LINE_BREAKS}
_AS_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in _LINE_BREAKS}


def dictionary(sides: Iterable[AnnotatedSide]) -> Iterator[str]:
    """`{doc_id: {cluster: {"144-156": {"text": ...}}}}`, a document on each line."""
    yield "{"
    for index, annotated in enumerate(sides):
        offsets = annotated.side.segment_offsets
        clusters = {
            cluster_id: {
                f"{offsets[m.segment] + m.start}-{offsets[m.segment] + m.end}": {"text": m.text}
                for m in mentions
            }
            for cluster_id, mentions in annotated.clusters().items()
        }
        yield f"{',' if index else ''}\n{_json(annotated.document.doc_id)}: {_json(clusters)}"
    yield "\n}\n"


def rows(documents: Iterable[Document], revision: int) -> Iterator[str]:
    for document in documents:
        yield json_line(
            to_row(document) | {KEY: {s: Base.of(document, s, revision).encoded() for s in SIDES}}
        )


def json_line(value: object) -> str:
    return _json(value) + "\n"


def lines(sides: Iterable[AnnotatedSide]) -> Iterator[str]:
    return (text.translate(_AS_SPACES) + "\n" for annotated in sides for text in annotated.side.segments)


def doc_ids(documents: Iterable[Document]) -> Iterator[str]:
    """The document of each line."""
    return ((d.doc_id.translate(_AS_SPACES) + "\n") * len(d.source.segments) for d in documents)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).translate(_AS_ESCAPES)
