"""Personal pronouns that the translation adds, often where the source has a participle or an article."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from comealps_datasets.records.document import Mention
from comealps_datasets.steps.projection.bitext import Bitext, ReadSpans
from comealps_datasets.text.grammars.base import NONE, Classes, Grammar, key
from comealps_datasets.text.number import is_plural

_WITHIN = 30  # words between a pronoun and what it agrees with


def repeated(
    heads: Mapping[int, Mention], text: Bitext, grammar: Grammar | None
) -> Iterator[tuple[int, Mention]]:
    """One that translates no pronoun, and repeats one that its sentence has for a single chain."""
    side, lists = text.target, text.target_lists
    owners: dict[tuple[int, str], dict[str, Mention]] = defaultdict(dict)

    def usage(word: int) -> tuple[int, str]:
        form = side.forms[word]
        return text.target_sentence(word), "I" if form in lists.speech.speaker_pronouns else key(form)

    for head, mention in heads.items():
        if mention.type == "pronoun":
            owners[usage(head)][mention.cluster_id] = mention
    for word, form in enumerate(side.forms):
        may_be_empty = grammar is not None and key(form) in grammar.lists["expletives"]
        may_refer = _is_added(word, text) and form not in lists.articles and not may_be_empty
        if may_refer and len(chains := owners.get(usage(word), {})) == 1:
            yield word, next(iter(chains.values()))


def before_pronouns(sentence: range, text: Bitext) -> Iterator[int]:
    """The words that `agreeing` may want read."""
    for word in sentence:
        if _is_third_person(word, text):
            yield from (*_before(word, text), word)


def agreeing(
    heads: Mapping[int, Mention], text: Bitext, read_spans: ReadSpans, grammar: Grammar
) -> Iterator[tuple[int, Mention]]:
    """One of the third person that agrees with a single chain before it in its sentence."""
    side, lists = text.target, text.target_lists
    classes = _classes_of_chains(heads, text, grammar)
    for word, form in enumerate(side.forms):
        if word in heads or not _is_third_person(word, text) or key(form) in grammar.lists["expletives"]:
            continue
        used, before = grammar.pronoun(*side.sentence_around(word), "it") or NONE, _before(word, text)
        fitting = [
            other
            for other in before
            if other in heads
            and heads[other].type
            and lists.person(side.forms[other]) not in (1, 2)
            and used & (classes.get(heads[other].cluster_id) or _of_noun(other, text, grammar))
        ]
        if len({heads[other].cluster_id for other in fitting}) != 1:
            continue
        readings = text.read([*before, word], read_spans)
        is_referring = readings[word].upos in (("PRON", "DET") if form in lists.possessives else ("PRON",))
        if is_referring and not _has_rival(word, used, fitting, heads, text, grammar):
            yield word, heads[fitting[-1]]


def _has_rival(
    word: int, used: Classes, fitting: list[int], heads: Mapping[int, Mention], text: Bitext, grammar: Grammar
) -> bool:
    """What the source leaves unsaid is mostly the subject: the last pronoun, or else an early noun."""
    owner, lists = heads[fitting[-1]], text.target_lists
    for other in (other for other in _before(word, text) if other not in heads):
        form, upos = text.target.forms[other], text.readings[other].upos
        is_pronoun = upos == "PRON" and lists.person(form) == 3 and form not in lists.bound_reflexives
        is_noun = upos in ("NOUN", "PROPN") and other not in text.target.words_in(owner.span)
        if is_pronoun and other > fitting[-1]:
            classes = grammar.pronouns.get(key(form), NONE)
        elif is_noun and other < fitting[0] and owner.type != "pronoun":
            classes = _of_noun(other, text, grammar)
        else:
            continue
        if used & classes or not classes:
            return True
    return False


def _is_added(word: int, text: Bitext) -> bool:
    form, lists = text.target.forms[word], text.target_lists
    return (
        bool(lists.person(form)) and form not in lists.bound_reflexives and not text.translates_pronoun(word)
    )


def _is_third_person(word: int, text: Bitext) -> bool:
    form, lists = text.target.forms[word], text.target_lists
    is_article = form in lists.articles and bool(text.sources(word))
    return lists.person(form) == 3 and _is_added(word, text) and not is_article


def _before(word: int, text: Bitext) -> range:
    return range(max(text.sentence_of(word).start, word - _WITHIN), word)


def _classes_of_chains(heads: Mapping[int, Mention], text: Bitext, grammar: Grammar) -> dict[str, Classes]:
    """The genders and numbers of the pronouns that a chain already has."""
    found: dict[str, Classes] = defaultdict(Classes)
    for head, mention in heads.items():
        if text.target_lists.person(form := text.target.forms[head]) == 3:
            found[mention.cluster_id] |= grammar.pronouns.get(key(form), NONE)
    return found


def _of_noun(word: int, text: Bitext, grammar: Grammar) -> Classes:
    if not grammar.is_content_word(text.target.forms[word]):
        return NONE
    plural = any(is_plural(text.source.forms[source], text.source_lists) for source in text.sources(word))
    return grammar.noun(*text.target.sentence_around(word), plural=plural, name=False)
