"""What one translation made of a source pronoun and of its antecedent."""

from dataclasses import dataclass
from typing import Literal

from comealps_datasets.evaluation.translation.questions import Pronoun, last_word
from comealps_datasets.languages.record import shipped
from comealps_datasets.records.document import SourceMention, Span
from comealps_datasets.steps.projection.bitext import Bitext
from comealps_datasets.steps.projection.pronouns import attached_pronouns
from comealps_datasets.text.grammars.antecedents import antecedent_classes
from comealps_datasets.text.grammars.base import NONE, Classes, Grammar, key
from comealps_datasets.text.number import is_plural

Gap = Literal["empty_line", "untranslated"]

_MIN_LINKED = 0.2  # of a sentence's words; a translation has most of them linked
_MIN_WORDS = 5  # below this, a free translation may well have no link
_LONGEST_COMPLEMENT = 6  # words: "of the old nesting box"


@dataclass(frozen=True)
class Word:
    text: str
    classes: Classes = NONE
    span: Span | None = None


@dataclass(frozen=True)
class Rendering:
    pronoun: Word | None = None
    antecedent: Word | None = None
    repeated: Word | None = None  # the antecedent's noun again, in the pronoun's place
    gap: Gap | None = None
    may_not_refer: bool = False  # the pronoun may be an expletive, or translate another word
    rivals: Classes = NONE  # of the other nouns in the antecedent's phrase


def render(pronoun: Pronoun, aligned: Bitext, grammar: Grammar | None) -> Rendering:
    word = last_word(aligned.source, pronoun.mention.head)
    if not aligned.target.segment_words[pronoun.mention.segment]:
        return Rendering(gap="empty_line")
    if _is_untranslated(word, aligned):
        return Rendering(gap="untranslated")
    if grammar is None:
        return Rendering(_linked_word(word, aligned))
    antecedent = _antecedent(pronoun.antecedent, aligned, grammar) if pronoun.antecedent else None
    found = _pronoun(word, pronoun.form, aligned, grammar)
    if found and antecedent and found.span and antecedent.span and antecedent.span > found.span:
        antecedent = None  # a stray link, as of `the Department ... its Division` to `seine Abteilung`
    if found is None or found.span is None:
        return Rendering(None, antecedent, _repeated(word, antecedent, aligned))
    lists, index = aligned.target_language, aligned.target.words_in(found.span).start
    # "Wenn sie ihre Arbeit unterbrechen" has no word for the "it" of "if it stops their work".
    is_personal = found.text in lists.also_personal or key(found.text) in grammar.lists["also_personal"]
    is_stray = (
        found.text in lists.possessives and not is_personal and pronoun.form not in shipped("en").possessives
    )
    return Rendering(
        found,
        antecedent,
        may_not_refer=is_stray or grammar.may_not_refer(aligned.target.forms, index),
        rivals=_rivals(pronoun.antecedent, antecedent, aligned, grammar) if pronoun.antecedent else NONE,
    )


def _word(aligned: Bitext, index: int, classes: Classes = NONE) -> Word:
    return Word(aligned.target.forms[index], classes, aligned.target.words[index])


def _is_untranslated(word: int, aligned: Bitext) -> bool:
    """Whether the sentence of `word` was left out, replaced by other text, or copied."""
    source, target = aligned.source, aligned.target
    sentence = source.sentence_words[source.sentence_at(source.words[word])]
    words = [index for index in sentence if source.forms[index].isalpha()]
    if len(words) < _MIN_WORDS:
        return False
    translated = sum(
        any(target.forms[j] != source.forms[i] and target.forms[j][0].isalpha() for j in aligned.ranked(i))
        for i in words
    )
    return translated < _MIN_LINKED * len(words)


def _linked_word(word: int, aligned: Bitext) -> Word | None:
    """In a language without rules: the linked word, which must be a pronoun if we know its pronouns."""
    lists = aligned.target_language
    for index in aligned.ranked(word):
        form = aligned.target.forms[index]
        if lists.is_pronoun(form) if lists.has_word_classes else any(map(str.isalpha, form)):
            return _word(aligned, index)
    return None


def _pronoun(word: int, form: str, aligned: Bitext, grammar: Grammar) -> Word | None:
    forms, lists, linked = aligned.target.forms, aligned.target_language, aligned.ranked(word)
    free = [index for index in aligned.ranked(word, weak=True) if not aligned.sources(index)]
    for index in (*linked, *free):
        if (classes := grammar.pronoun(forms, index, form)) is not None:
            return _word(aligned, index, classes)
    if attached := _attached(word, form, aligned, grammar):
        return attached
    # The aligner is least sure of a pronoun of the wrong gender, which is the one that must be found.
    for index in () if linked else _unlinked_near(word, aligned):
        if lists.person(forms[index]) == 3 and (classes := grammar.pronoun(forms, index, form)):
            return _word(aligned, index, classes)
    return None


def _attached(word: int, form: str, aligned: Bitext, grammar: Grammar) -> Word | None:
    """An object at the end of the word that it, or else the verb before it, is linked to: `verla`."""
    if form not in grammar.lists["clitic_sources"]:
        return None
    for index in (*aligned.ranked(word), *aligned.ranked(word - 1)):
        host, span = aligned.target.forms[index], aligned.target.words[index]
        is_verb = grammar.is_content_word(host)
        for start, end in (
            attached_pronouns(host, aligned.target_language.dropping.attached)[-1:] if is_verb else ()
        ):
            if classes := grammar.pronouns.get(key(host[start:end])):
                return Word(host[start:end], classes, span._replace(start=span.start + start))
    return None


def _unlinked_near(word: int, aligned: Bitext) -> list[int]:
    """The unlinked target words that stand where the neighbours of `word` put it, the nearest first."""
    block = aligned.block_of(word)
    places = [
        target - step
        for step in (1, -1, 2, -2)
        if word + step in block.source and aligned.source.forms[word + step][-1].isalpha()
        for target in aligned.ranked(word + step)[:1]
    ]
    near = [place + offset for offset in (0, -1, 1, -2, 2) for place in places]
    return [index for index in near if index in block.target and not aligned.sources(index)]


def _antecedent(mention: SourceMention, aligned: Bitext, grammar: Grammar) -> Word | None:
    source, forms = aligned.source, aligned.target.forms
    head = last_word(aligned.source, mention.head)
    linked = aligned.ranked(head)
    # The aligner may link only the first part of a compound whose last part is its head: 清洁 机器.
    last_parts = [
        index
        for index in aligned.ranked(head, weak=True)
        if index - 1 in linked
        and not aligned.sources(index)
        and grammar.noun(forms, index, plural=False, name=False)
    ]
    index = grammar.head(forms, linked + last_parts)
    if index is None:
        index = grammar.head(forms, aligned.ranked(head, weak=True))
    if index is None:
        return None
    classes = antecedent_classes(mention, source, shipped("en"), grammar, forms, index)
    return _word(aligned, index, classes)


def _rivals(mention: SourceMention, noun: Word | None, aligned: Bitext, grammar: Grammar) -> Classes:
    """After "the firm's site" or "the lid of the box", a translation may go on about the firm or the box."""
    source, lists, forms = aligned.source, shipped("en"), aligned.target.forms
    head, words = last_word(source, mention.head), source.words_in(mention.span)
    owners = [word - 1 for word in range(words.start + 1, head) if source.forms[word] in ("'s", "'")]
    after = range(head + 2, min(words.stop, head + _LONGEST_COMPLEMENT))
    others = *owners, *(after if after and source.forms[head + 1] in lists.adpositions else ())
    places = {
        grammar.head(forms, aligned.ranked(word)): is_plural(source.forms[word], lists) for word in others
    }
    if noun and noun.span:
        places.setdefault(grammar.governor(forms, aligned.target.words_in(noun.span).start), False)
    readings = (
        grammar.noun(forms, index, plural=plural, name=False)
        for index, plural in places.items()
        if index is not None and head not in aligned.sources(index)
    )
    return NONE.union(*(classes for classes in readings if len(classes) == 1))


def _repeated(word: int, antecedent: Word | None, aligned: Bitext) -> Word | None:
    if antecedent is None:
        return None
    # The pronoun is often linked to the noun's article alone.
    after = [index + 1 for index in aligned.ranked(word) if index + 1 in aligned.block_of(word).target]
    near = (_word(aligned, i) for i in (*aligned.ranked(word), *aligned.ranked(word, weak=True), *after))
    return next((w for w in near if w.span != antecedent.span and key(w.text) == key(antecedent.text)), None)
