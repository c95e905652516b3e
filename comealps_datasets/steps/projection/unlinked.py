"""The source's third-person pronouns that are in no chain. They are projected as mentions are."""

from dataclasses import replace
from typing import Any

from comealps_datasets.records.document import Candidate, Document, SourceMention, UnlinkedPronoun
from comealps_datasets.steps.ids import Ids
from comealps_datasets.steps.mentions import source_mention, text_order
from comealps_datasets.text.morphology import is_pronoun, person, pronoun_type

_NO_CHAIN = ""


def with_all_pronouns(document: Document) -> Document:
    """With the unlinked pronouns among the source mentions, until `with_unlinked_apart` takes them out."""
    side, ids = document.source, Ids(document.doc_id, document.source)
    linked = {mention.head for mention in document.source_mentions}
    unlinked = (
        source_mention(span, word, Candidate(0, 0), side, ids, _NO_CHAIN)
        for word, (span, token) in enumerate(zip(side.words, side.parse, strict=True))
        if is_pronoun(token)
        and person(token) == 3
        and pronoun_type(token) in ("personal", "possessive")
        and span not in linked
    )
    mentions = sorted((*document.source_mentions, *unlinked), key=lambda mention: text_order(mention.span))
    return replace(document, source_mentions=tuple(mentions))


def with_unlinked_apart(document: Document) -> Document:
    places: dict[str, dict[str, Any]] = {
        zero.mention_id: {
            "target_start": zero.position,
            "target_end": zero.position,
            "confidence": zero.confidence,
        }
        for zero in document.target_zeros
    }
    for target in document.target_mentions:
        if target.cluster_id == _NO_CHAIN:
            fields = {
                f"target_{name}": getattr(target, name)
                for name in ("start", "end", "text", "gender", "number")
            }
            places[target.mention_id] = fields | {"confidence": target.confidence}

    def pronoun(mention: SourceMention) -> UnlinkedPronoun:
        names = (
            "mention_id",
            "segment",
            "start",
            "end",
            "text",
            "sentence",
            "pronoun_type",
            "gender",
            "number",
        )
        own = {name: getattr(mention, name) for name in (*names, "projection")}
        return UnlinkedPronoun(**own, **places.get(mention.mention_id, {}))

    return replace(
        document,
        source_mentions=tuple(m for m in document.source_mentions if m.cluster_id != _NO_CHAIN),
        target_mentions=tuple(m for m in document.target_mentions if m.cluster_id != _NO_CHAIN),
        target_zeros=tuple(zero for zero in document.target_zeros if zero.cluster_id != _NO_CHAIN),
        unlinked_pronouns=tuple(pronoun(m) for m in document.source_mentions if m.cluster_id == _NO_CHAIN),
    )
