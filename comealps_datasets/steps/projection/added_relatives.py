"""Relative pronouns that the translation adds: `the lamp I bought` is `la lampe que j'ai achetée`."""

from collections.abc import Iterator, Mapping
from math import exp

from comealps_datasets.records.document import Mention, Side
from comealps_datasets.records.reading import Reading
from comealps_datasets.steps.projection.bitext import Bitext, ReadSpans
from comealps_datasets.text.grammars.base import Grammar

_CLAUSE_WITHIN = 8  # words after a noun
_OWNS_CLAUSE = 0.3  # the least probability that the noun's phrase takes in the clause


def before_relatives(sentence: range, text: Bitext) -> Iterator[int]:
    """The words that `relatives` may want read."""
    for word in sentence[1:]:
        if _may_open_clause(word, text):
            yield from range(max(word - _CLAUSE_WITHIN, sentence.start), word + 1)


def relatives(
    heads: Mapping[int, Mention], text: Bitext, read_spans: ReadSpans, grammar: Grammar | None
) -> Iterator[tuple[int, Mention]]:
    """Each with a mention of its chain. The span model says whose clause it is."""
    side, near = text.target, {}
    for head, mention in heads.items():
        after = range(head + 1, text.sentence_of(head).stop)[:_CLAUSE_WITHIN]
        word = next((word for word in after if _may_open_clause(word, text)), None)
        # A clause that belongs to a personal pronoun follows it at once: `moi, qui`.
        is_personal = text.target_lists.person(mention.text)
        if word is not None and word not in heads and not (is_personal and word > head + 2):
            near[head] = word
    readings = text.read((w for head, word in near.items() for w in range(head, word + 1)), read_spans)
    for head, word in sorted(near.items(), reverse=True):  # the nearest noun has the first claim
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
        is_relative = readings[word].upos == "PRON" and readings[head].upos not in ("VERB", "AUX")
        if is_own and is_relative and _may_agree(word, head, side, grammar):
            yield word, heads[head]


def adjacent_relatives(heads: Mapping[int, Mention], text: Bitext) -> Iterator[tuple[int, Mention]]:
    """Without a span model: a word that can be nothing else, after at most a comma and a preposition."""
    side, lists = text.target, text.target_lists
    for head, mention in heads.items():
        after = range(head + 1, text.sentence_of(head).stop)[:3]
        word = next(
            (w for w in after if side.forms[w] != "," and side.forms[w] not in lists.adpositions), None
        )
        if (
            word
            and mention.type != "pronoun"
            and _may_open_clause(word, text)
            and side.forms[word] not in lists.conjunctions
        ):
            yield word, mention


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
    if forms[word] not in lists.relatives or (forms[word] in lists.also_demonstrative and before != ","):
        return False
    # What translates `what` or `how` has no noun.
    sources = [text.source.forms[source] for source in text.sources(word)]
    return not any(form in text.source_lists.indefinites for form in sources)


def _reaches(reading: Reading, distance: int) -> float:
    return sum(map(exp, reading.ends[distance:])) / sum(map(exp, reading.ends))
