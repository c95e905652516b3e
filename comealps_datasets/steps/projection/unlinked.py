"""The source's third-person pronouns that are in no chain. They are projected as mentions are."""

from dataclasses import replace

from comealps_datasets.records.document import (
    Candidate,
    Document,
    Mention,
    SourceMention,
    UnlinkedPronoun,
    Zero,
)
from comealps_datasets.steps.ids import Ids
from comealps_datasets.steps.mentions import source_mention, text_order
from comealps_datasets.text.morphology import is_pronoun, person, pronoun_type

_NO_CHAIN = ""
_OF_TARGET = ("start", "end", "text", "gender", "number")
_OF_SOURCE = (*_OF_TARGET, "mention_id", "segment", "sentence", "pronoun_type", "projection")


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
        and token.relation != "goeswith"
        and span not in linked
    )
    mentions = sorted((*document.source_mentions, *unlinked), key=lambda mention: text_order(mention.span))
    return replace(document, source_mentions=tuple(mentions))


def as_unlinked(mention: SourceMention, place: Mention | Zero | None) -> UnlinkedPronoun:
    own = {name: getattr(mention, name) for name in _OF_SOURCE}
    if isinstance(place, Zero):
        own |= {"target_start": place.position, "target_end": place.position}
    elif place:
        own |= {f"target_{name}": getattr(place, name) for name in _OF_TARGET}
    return UnlinkedPronoun(**own, confidence=place.confidence if place else None)


def places_of(document: Document) -> dict[str, Mention | Zero]:
    """By the id of their source mention."""
    return {m.mention_id: m for m in document.target_mentions} | {
        z.mention_id: z for z in document.target_zeros
    }


def with_unlinked_apart(document: Document) -> Document:
    places, unlinked = places_of(document), (m for m in document.source_mentions if m.cluster_id == _NO_CHAIN)
    return replace(
        document,
        source_mentions=tuple(m for m in document.source_mentions if m.cluster_id != _NO_CHAIN),
        target_mentions=tuple(m for m in document.target_mentions if m.cluster_id != _NO_CHAIN),
        target_zeros=tuple(zero for zero in document.target_zeros if zero.cluster_id != _NO_CHAIN),
        unlinked_pronouns=tuple(as_unlinked(m, places.get(m.mention_id)) for m in unlinked),
    )
