"""What one translation made of a source pronoun and of its antecedent."""

from dataclasses import dataclass
from typing import Literal

from comealps_datasets.evaluation.translation.questions import Pronoun, last_word
from comealps_datasets.records.document import SourceMention, Span
from comealps_datasets.steps.projection.bitext import Bitext
from comealps_datasets.text.grammars.base import NONE, Classes, Grammar, key
from comealps_datasets.text.number import is_plural

Gap = Literal["empty_line", "untranslated"]

_MIN_LINKED = 0.2  # of a sentence's words; a translation has most of them linked
_MIN_WORDS = 5  # below this, a free translation may well have no link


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
    return Rendering(found, antecedent, None if found else _repeated(word, antecedent, aligned))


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
    lists = aligned.target_lists
    for index in aligned.ranked(word):
        form = aligned.target.forms[index]
        if lists.is_pronoun(form) if lists.has_word_classes else any(map(str.isalpha, form)):
            return _word(aligned, index)
    return None


def _pronoun(word: int, form: str, aligned: Bitext, grammar: Grammar) -> Word | None:
    forms, lists, linked = aligned.target.forms, aligned.target_lists, aligned.ranked(word)
    free = [index for index in aligned.ranked(word, weak=True) if not aligned.sources(index)]
    for index in (*linked, *free):
        if (classes := grammar.pronoun(forms, index, form)) is not None:
            return _word(aligned, index, classes)
    # The aligner is least sure of a pronoun of the wrong gender, which is the one that must be found.
    for index in () if linked else _unlinked_near(word, aligned):
        if lists.person(forms[index]) == 3 and (classes := grammar.pronoun(forms, index, form)):
            return _word(aligned, index, classes)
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
    rest = source.forms[head : source.words_in(mention.span).stop]
    lists, form = aligned.source_lists, source.forms[head]
    is_coordinated = any(word in lists.agreement["additive_conjunctions"] for word in rest[:4])
    if is_coordinated or lists.is_closed_class(form) or form.isdigit():
        return _word(aligned, index)  # a coordination does not agree as its first noun does
    classes = grammar.noun(forms, index, plural=is_plural(form, lists), name=mention.type == "name")
    return _word(aligned, index, classes)


def _repeated(word: int, antecedent: Word | None, aligned: Bitext) -> Word | None:
    if antecedent is None:
        return None
    # The pronoun is often linked to the noun's article alone.
    after = [index + 1 for index in aligned.ranked(word) if index + 1 in aligned.block_of(word).target]
    near = (_word(aligned, i) for i in (*aligned.ranked(word), *aligned.ranked(word, weak=True), *after))
    return next((w for w in near if w.span != antecedent.span and key(w.text) == key(antecedent.text)), None)
