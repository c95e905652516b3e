"""Documents as the JSON that the page's script reads: see `assets/script/corpus.js`."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from comealps_datasets.records.document import Document, Mention, Side, Zero


class _Place(NamedTuple):
    """Tuples become arrays, so that no key is written a hundred thousand times."""

    segment: int
    start: int
    end: int  # a zero ends where it starts
    confidence: float | None
    amended: int


class _Entry(NamedTuple):
    """A mention, on both sides."""

    mention_id: str
    chain: int
    type: str | None
    source: _Place | None
    target: _Place | None
    projection: str | None = None
    pronoun_type: str | None = None
    antecedent: int | None = None  # the index of the entry that `reliability` speaks of
    reliability: float | None = None


def payload(documents: Iterable[Document]) -> str:
    """Safe inside a `<script>`: it has no `<`."""
    text = json.dumps(list(map(_document, documents)), ensure_ascii=False, separators=(",", ":"))
    return text.replace("<", r"\u003c")


def _document(document: Document) -> dict[str, Any]:
    return {
        "id": document.doc_id,
        "title": document.title,
        "about": [fact for fact in (document.subset, document.domain) if fact],
        "speakers": document.source.speakers,
        "flags": dict(document.segment_flags),
        "source": _side(document.source),
        "target": _side(document.target),
        "entries": list(_entries(document)),
    }


def _side(side: Side) -> dict[str, Any]:
    # `dir="auto"` goes by the first letter, and so turns an Arabic sentence that opens with "NASA" around.
    kinds = Counter(map(unicodedata.bidirectional, "".join(side.segments)[:2000]))
    direction = "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"
    return {"lang": side.lang, "dir": direction, "segments": side.segments}


def _entries(document: Document) -> Iterator[_Entry]:
    numbers: dict[str, int] = {}

    def chain(mention: Mention) -> int:
        return numbers.setdefault(mention.cluster_id, len(numbers) + 1)

    indices = {mention.mention_id: index for index, mention in enumerate(document.source_mentions)}
    targets = {mention.mention_id: _place(mention) for mention in document.target_mentions}
    targets |= {zero.mention_id: _zero_place(zero) for zero in document.target_zeros}
    for source in document.source_mentions:
        yield _Entry(
            source.mention_id,
            chain(source),
            source.type,
            _place(source),
            targets.get(source.mention_id),
            source.projection,
            source.pronoun_type,
            indices.get(source.nominal_antecedent_id or source.antecedent_id or ""),
            _shown(source.reliability),
        )
    for added in document.target_only_mentions:
        yield _Entry(added.mention_id, chain(added), added.type, None, _place(added))


def _place(mention: Mention) -> _Place:
    return _Place(*mention.span, _shown(mention.confidence), int(mention.amended))


def _zero_place(zero: Zero) -> _Place:
    return _Place(zero.segment, zero.position, zero.position, _shown(zero.confidence), 0)


def _shown(probability: float | None) -> float | None:
    """The page has only the number that it shows, so its filters cannot act on another."""
    return None if probability is None else round(probability, 2)
