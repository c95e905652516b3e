"""Documents as the JSON that the page's script reads: see `assets/script/model/corpus.js`."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from comealps_datasets.records.document import Document, Mention, UnlinkedPronoun, Zero

_NO_CHAIN = 0


class _Place(NamedTuple):
    """Tuples become arrays, so that no key is written a hundred thousand times."""

    segment: int
    start: int
    end: int  # a zero ends where it starts
    confidence: float | None
    amended: int = 0
    features: str = ""  # gender and number


class _Entry(NamedTuple):
    """A mention or an unlinked pronoun, on both sides."""

    mention_id: str
    chain: int
    type: str | None
    source: _Place | None
    target: _Place | None
    projection: str | None = None
    pronoun_type: str | None = None
    antecedent: int | None = None  # the index of the entry that `reliability` rates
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
        "source": {"lang": document.source.lang, "segments": document.source.segments},
        "target": {"lang": document.target.lang, "segments": document.target.segments},
        "entries": list(_entries(document)),
    }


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
    yield from map(_unlinked_entry, document.unlinked_pronouns)


def _unlinked_entry(pronoun: UnlinkedPronoun) -> _Entry:
    features = _features(pronoun.gender, pronoun.number)
    source, target = _Place(pronoun.segment, pronoun.start, pronoun.end, None, features=features), None
    if pronoun.target_start is not None and pronoun.target_end is not None:
        span = pronoun.segment, pronoun.target_start, pronoun.target_end
        features = _features(pronoun.target_gender, pronoun.target_number)
        target = _Place(*span, _shown(pronoun.confidence), features=features)
    return _Entry(
        pronoun.mention_id, _NO_CHAIN, "pronoun", source, target, pronoun.projection, pronoun.pronoun_type
    )


def _place(mention: Mention) -> _Place:
    features = _features(mention.gender, mention.number)
    return _Place(*mention.span, _shown(mention.confidence), int(mention.amended), features)


def _zero_place(zero: Zero) -> _Place:
    return _Place(zero.segment, zero.position, zero.position, _shown(zero.confidence))


def _features(*values: str | None) -> str:
    return " ".join(filter(None, values))


def _shown(probability: float | None) -> float | None:
    """The page has only the number that it shows, so its filters cannot act on another."""
    return None if probability is None else round(probability, 2)
