"""Mentions that only the translation has. A word joins a chain only where a single one can claim it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from comealps_datasets.records.document import Document, Mention
from comealps_datasets.steps.ids import Ids
from comealps_datasets.steps.mentions import place_fields, text_order
from comealps_datasets.steps.projection.added_pronouns import agreeing, repeated
from comealps_datasets.steps.projection.added_relatives import adjacent_relatives, relatives
from comealps_datasets.steps.projection.bitext import Bitext, ReadSpans
from comealps_datasets.text.grammars.base import Grammar

_CONFIDENCE = {"relative": 0.85, "name": 0.9, "repeated": 0.8, "agreeing": 0.75, "reflexive": 0.7}


class Addition(NamedTuple):
    words: range
    head: int
    owner: Mention  # a projected mention of its chain


def with_additions(
    document: Document,
    text: Bitext,
    read_spans: ReadSpans | None,
    grammar: Grammar | None,
    min_confidence: float,
) -> Document:
    side, ids = document.target, Ids(document.doc_id, document.target)
    heads = {side.words_in(mention.head).start: mention for mention in document.target_mentions}
    clauses = relatives(heads, text, read_spans, grammar) if read_spans else adjacent_relatives(heads, text)
    kinds = {
        "relative": _pronouns(clauses),
        "name": _names(heads, text),
        "repeated": _pronouns(repeated(heads, text, grammar)),
        "agreeing": _pronouns(agreeing(heads, text, read_spans, grammar) if read_spans and grammar else ()),
        "reflexive": _pronouns(_reflexives(heads, text)),
    }
    taken, spans, found = set(heads), {mention.span for mention in document.target_mentions}, []
    for kind in (kind for kind in kinds if _CONFIDENCE[kind] >= min_confidence):
        for words, head, owner in kinds[kind]:
            span = side.span_of(words)
            is_sound = "poor_alignment" not in document.segment_flags.get(span.segment, ())
            if is_sound and head not in taken and span not in spans:
                taken.add(head)
                found.append(
                    Mention(
                        mention_id=ids.of(span, "t"),
                        cluster_id=owner.cluster_id,
                        **place_fields(side, span, head),
                        type="name" if kind == "name" else "pronoun",
                        confidence=_CONFIDENCE[kind],
                    )
                )
    return replace(document, target_only_mentions=tuple(sorted(found, key=lambda m: text_order(m.span))))


def _pronouns(found: Iterable[tuple[int, Mention]]) -> Iterator[Addition]:
    return (Addition(range(word, word + 1), word, owner) for word, owner in found)


def _names(heads: Mapping[int, Mention], text: Bitext) -> Iterator[Addition]:
    """A chain's name again, word for word, where the source has a pronoun or nothing."""
    side, covered = text.target, {w for m in heads.values() for w in text.target.words_in(m.span)}
    names: dict[tuple[str, ...], dict[str, tuple[Mention, int]]] = defaultdict(dict)
    for head, mention in heads.items():
        if mention.type == "name" and len(mention.text) > 1:
            words = side.words_in(mention.span)
            names[side.forms[words.start : words.stop]][mention.cluster_id] = mention, head - words.start
    lengths = sorted(set(map(len, names)), reverse=True)
    for sentence in side.sentence_words:
        for words in (
            range(start, start + n) for start in sentence for n in lengths if start + n <= sentence.stop
        ):
            chains = names.get(side.forms[words.start : words.stop], {})
            if (
                len(chains) == 1
                and covered.isdisjoint(words)
                and all(_is_added(word, text) for word in words)
            ):
                ((mention, head),) = chains.values()
                covered.update(words)
                yield Addition(words, words.start + head, mention)


def _is_added(word: int, text: Bitext) -> bool:
    return all(text.source_lists.is_closed_class(text.source.forms[source]) for source in text.sources(word))


def _reflexives(heads: Mapping[int, Mention], text: Bitext) -> Iterator[tuple[int, Mention]]:
    """One that follows its mention at once: `Ida elle-même`, 他自己. The `se` of a verb refers to nothing."""
    side, lists = text.target, text.target_lists
    for mention in heads.values():
        word = side.words_in(mention.span).stop
        form = side.forms[word] if word in side.sentence_words[mention.sentence] else ""
        if form in lists.reflexives and form not in lists.bound_reflexives:
            yield word, mention
