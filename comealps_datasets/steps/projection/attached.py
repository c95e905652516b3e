"""Pronouns that are written as part of their verb: `me` and `lo` in `dámelo`."""

from collections.abc import Iterator
from dataclasses import replace

from comealps_datasets.languages.record import Language
from comealps_datasets.records.document import Document, Mention, SourceMention, Span
from comealps_datasets.steps.mentions import place_fields, text_order
from comealps_datasets.steps.projection.bitext import Bitext
from comealps_datasets.steps.projection.pronouns import is_lone_pronoun, role_of
from comealps_datasets.steps.projection.settling import joint_confidence

_VERB_WITHIN = 4  # words before the pronoun: `give the book to me`
_CONFIDENCE = 0.7
_MOST = 2  # pronouns at the end of one verb


def with_attached_pronouns(document: Document, text: Bitext, min_confidence: float) -> Document:
    if not text.target_lists.dropping.attached:
        return document
    found: dict[Span, Mention] = {}
    for source in document.source_mentions:
        if source.projection in ("projected", "low_confidence") or not is_lone_pronoun(source, text):
            continue
        for word, span in _places(source, text):
            target = Mention(
                mention_id=source.mention_id,
                cluster_id=source.cluster_id,
                **place_fields(text.target, span, word),
                type="pronoun",
                confidence=_CONFIDENCE,
            )
            if span not in found and joint_confidence(source, target) >= min_confidence:
                found[span] = target
                break
    placed = {target.mention_id for target in found.values()}
    return replace(
        document,
        source_mentions=tuple(
            replace(m, projection="projected") if m.mention_id in placed else m
            for m in document.source_mentions
        ),
        target_mentions=tuple(
            sorted([*document.target_mentions, *found.values()], key=lambda m: text_order(m.span))
        ),
    )


def _places(mention: SourceMention, text: Bitext) -> Iterator[tuple[int, Span]]:
    """The pronouns of its person at the end of the words that it, or else its verb, is linked to."""
    if role_of(mention, text) in ("subject", "possessive"):
        return
    own, lists = text.source.words_in(mention.span), text.target_lists
    before = range(own.start - 1, text.source.sentence_words[mention.sentence].start - 1, -1)[:_VERB_WITHIN]
    linked = [*text.ranked(own[0]), *text.ranked(own[0], weak=True)]
    for word in dict.fromkeys([*linked, *(target for other in before for target in text.ranked(other))]):
        span, form = text.target.words[word], text.target.forms[word]
        for start, end in () if lists.is_closed_class(form) else attached_pronouns(form, lists):
            if (lists.person(form[start:end]) or 3) == mention.person:
                yield word, Span(span.segment, span.start + start, span.start + end)


def attached_pronouns(form: str, language: Language, most: int = _MOST) -> list[tuple[int, int]]:
    """Their offsets in `form`, in order. Many a noun ends like this too, so the links must agree."""
    rules, readings = language.dropping, []
    for start in range(max(len(form) - 4, 2), len(form) - 1) if most else ():
        if form[start:] in rules.attached:
            earlier = attached_pronouns(form[:start], language, most - 1)
            if earlier or form[:start].lower() in rules.hosts:
                readings.append([*earlier, (start, len(form))])
    return max(readings, key=len, default=[])
