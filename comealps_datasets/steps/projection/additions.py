"""Mentions that only the translation has. A word joins a chain only where a single one can claim it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import exp
from typing import NamedTuple

from comealps_datasets.records.document import Document, Mention, Side
from comealps_datasets.records.reading import Reading
from comealps_datasets.steps.mentions import Names, place_fields, text_order
from comealps_datasets.steps.projection.bitext import Bitext, ReadSpans
from comealps_datasets.text.grammars.base import Grammar

_CLAUSE_WITHIN = 8  # words after a noun
_OWNS_CLAUSE = 0.3  # the least probability that the noun's phrase takes in the clause
_CONFIDENCE = {"relative": 0.85, "name": 0.9, "repeated": 0.8, "reflexive": 0.7}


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
    side, names = document.target, Names(document.doc_id, document.target)
    heads = {side.words_in(mention.head).start: mention for mention in document.target_mentions}
    kinds = {
        "relative": _relatives(heads, text, read_spans, grammar)
        if read_spans
        else _adjacent_relatives(heads, text),
        "name": _names(heads, text),
        "repeated": _repeated_pronouns(heads, text, grammar),
        "reflexive": _reflexives(heads, text),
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
                        mention_id=names.of(span, "t"),
                        cluster_id=owner.cluster_id,
                        **place_fields(side, span, head),
                        type="name" if kind == "name" else "pronoun",
                        confidence=_CONFIDENCE[kind],
                    )
                )
    return replace(document, target_only_mentions=tuple(sorted(found, key=lambda m: text_order(m.span))))


def _pronoun(word: int, owner: Mention) -> Addition:
    return Addition(range(word, word + 1), word, owner)


def _relatives(
    heads: Mapping[int, Mention], text: Bitext, read_spans: ReadSpans, grammar: Grammar | None
) -> Iterator[Addition]:
    """`the lamp I bought` is `la lampe que j'ai achetée`. The span model says whose clause it is."""
    side, near = text.target, {}
    for head in heads:
        after = range(head + 1, side.sentence_words[text.target_sentence(head)].stop)[:_CLAUSE_WITHIN]
        word = next((word for word in after if _may_open_clause(word, text)), None)
        if word is not None and word not in heads:
            near[head] = word
    readings = text.read((w for head, word in near.items() for w in range(head, word + 1)), read_spans)
    for head, word in near.items():
        between = {other: readings[other].upos for other in range(head + 1, word)}
        rivals = [
            other
            for other, upos in between.items()
            if upos in ("NOUN", "PROPN")
            and not _is_name_of(other, heads[head], side)
            and _may_agree(word, other, side, grammar)
        ]
        chance, *others = (_reaches(readings[noun], word - noun) for noun in (head, *rivals))
        # A verb may come between where the clause is set off: `an Orten gesehen, an denen`.
        is_set_off = readings[head].upos == "NOUN" and "," in side.forms[word - 2 : word]
        barriers = {"PRON", "CCONJ", *(() if is_set_off else ("VERB", "AUX"))}
        is_next = not rivals and barriers.isdisjoint(between.values())
        is_own = is_next or chance >= max([_OWNS_CLAUSE, *others])
        if is_own and readings[word].upos == "PRON" and _may_agree(word, head, side, grammar):
            yield _pronoun(word, heads[head])


def _adjacent_relatives(heads: Mapping[int, Mention], text: Bitext) -> Iterator[Addition]:
    """Without a span model: a word that can be nothing else, after at most a comma and a preposition."""
    side, lists = text.target, text.target_lists
    for head, mention in heads.items():
        after = range(head + 1, side.sentence_words[text.target_sentence(head)].stop)[:3]
        word = next(
            (w for w in after if side.forms[w] != "," and side.forms[w] not in lists.adpositions), None
        )
        if (
            word
            and mention.type != "pronoun"
            and _may_open_clause(word, text)
            and side.forms[word] not in lists.conjunctions
        ):
            yield _pronoun(word, mention)


def _is_name_of(word: int, mention: Mention, side: Side) -> bool:
    return mention.type == "name" and word in side.words_in(mention.span)


def _may_agree(pronoun: int, noun: int, side: Side, grammar: Grammar | None) -> bool:
    if grammar is None or side.forms[pronoun] not in grammar.pronouns:
        return True
    forms, place = side.sentence_around(noun)
    used = grammar.pronouns[side.forms[pronoun]]
    singular, plural = (grammar.noun(forms, place, plural=number, name=False) for number in (False, True))
    return not (used and singular and plural) or bool(used & (singular | plural))


def _may_open_clause(word: int, text: Bitext) -> bool:
    """A relative that is an article too needs its comma: `der Mann, der`, `das Haus, in dem`."""
    forms, lists = text.target.forms, text.target_lists
    before = forms[word - 2] if forms[word - 1] in lists.adpositions else forms[word - 1]
    return forms[word] in lists.relatives and (forms[word] not in lists.also_demonstrative or before == ",")


def _reaches(reading: Reading, distance: int) -> float:
    return sum(map(exp, reading.ends[distance:])) / sum(map(exp, reading.ends))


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


def _repeated_pronouns(
    heads: Mapping[int, Mention], text: Bitext, grammar: Grammar | None
) -> Iterator[Addition]:
    """One that translates no pronoun, and repeats one that its sentence has for a single chain."""
    side, lists = text.target, text.target_lists
    owners: dict[tuple[int, str], dict[str, Mention]] = defaultdict(dict)

    def key(word: int) -> tuple[int, str]:
        form = side.forms[word]
        return text.target_sentence(word), "I" if form in lists.speech.speaker_pronouns else form.casefold()

    for head, mention in heads.items():
        if mention.type == "pronoun":
            owners[key(head)][mention.cluster_id] = mention
    for word, form in enumerate(side.forms):
        if not lists.person(form) or form in lists.articles or form in lists.bound_reflexives:
            continue
        is_translation = any(text.source_lists.is_pronoun(text.source.forms[w]) for w in text.sources(word))
        may_be_empty = grammar is not None and form.casefold() in grammar.lists["expletives"]
        if not (is_translation or may_be_empty) and len(chains := owners.get(key(word), {})) == 1:
            yield _pronoun(word, *chains.values())


def _reflexives(heads: Mapping[int, Mention], text: Bitext) -> Iterator[Addition]:
    """One that follows its mention at once: `Ida elle-même`, 他自己. The `se` of a verb refers to nothing."""
    side, lists = text.target, text.target_lists
    for mention in heads.values():
        word = side.words_in(mention.span).stop
        form = side.forms[word] if word in side.sentence_words[mention.sentence] else ""
        if form in lists.reflexives and form not in lists.bound_reflexives:
            yield _pronoun(word, mention)
