"""Sentences and words, with exact offsets. A sentence never crosses a segment."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from icu4py.breakers import SentenceBreaker

from comealps_datasets.languages.record import Language, language_of
from comealps_datasets.records.document import Side, Span
from comealps_datasets.records.parse import Parse
from comealps_datasets.text.quotations import SPACED_CLOSERS
from comealps_datasets.text.words import Offsets, find_words

_DOTTED = re.compile(r"[^\W\d]{1,2}(?:\.[^\W\d])+")  # U.S, p.m, Ph.D
_LETTER = re.compile(r"\w")
_SHORT = 5  # code points


def segment(
    side: Side, language: Language | None = None, *, tokenized: bool = False, at_every_stop: bool = False
) -> Side:
    """`side` with its sentences and words. In `tokenized` text, words are what spaces separate."""
    language = language or language_of(side.lang)
    language = language.cut_as or language
    sentences: list[Span] = []
    words: list[Span] = []
    for index, text in enumerate(side.segments):
        if tokenized:
            found = [match.span() for match in re.finditer(r"\S+", text)]
        else:
            found = _join_abbreviations(text, find_words(text, language), language)
        words += (Span(index, start, end) for start, end in found)
        firsts = _sentence_starts(text, found, language, at_every_stop)
        sentences += (Span(index, found[a][0], found[b - 1][1]) for a, b in pairwise([*firsts, len(found)]))
    side = replace(side, sentences=tuple(sentences), words=tuple(words))
    knows_titles = "titles" in language.sentences.model_fields_set
    return side if knows_titles else replace(side, ambiguous_stops=tuple(_ambiguous_stops(side)))


def _ambiguous_stops(side: Side) -> Iterator[int]:
    """Full stops inside a segment, after a word that is short enough to be an abbreviation."""
    for sentence, following in pairwise(side.sentence_words):
        stop = sentence[-1]
        if len(sentence) > 1 and side.forms[stop] == ".":
            word, mark, after = (side.words[index] for index in (stop - 1, stop, following[0]))
            if word.end == mark.start and mark.segment == after.segment and word.end - word.start <= _SHORT:
                yield stop


def with_parse(side: Side, parse: Parse) -> Side:
    """With the sentences joined that the analyser finds to go on after an ambiguous stop."""
    false = {stop for stop in side.ambiguous_stops if not parse[stop].ends_sentence}
    sentences = tuple(map(side.span_of, joined_sentences(side, false))) if false else side.sentences
    return replace(side, sentences=sentences, ambiguous_stops=(), parse=parse)


def joined_sentences(side: Side, false_ends: Container[int]) -> list[range]:
    stops = [words.stop for words in side.sentence_words if words[-1] not in false_ends]
    return [range(start, stop) for start, stop in pairwise([0, *stops])]


def _join_abbreviations(text: str, words: Sequence[Offsets], language: Language) -> list[Offsets]:
    """Give abbreviations, initials and ordinals their full stop."""
    joined: list[Offsets] = []
    for index, (start, end) in enumerate(words):
        if text[start:end] == "." and joined and joined[-1][1] == start:
            following = [text[a:b] for a, b in words[index + 1 : index + 3]]
            if _keeps_stop(text[joined[-1][0] : start], following, language):
                start = joined.pop()[0]
        joined.append((start, end))
    return joined


def _keeps_stop(form: str, following: Sequence[str], language: Language) -> bool:
    rules = language.sentences
    if form in rules.titles or form in rules.abbreviations or _DOTTED.fullmatch(form):
        return True
    if not following or not following[0][0].isalnum() or _opens_sentence(following, language):
        return False
    if form.isdigit():
        return rules.ordinals_take_a_stop and len(form) <= 2
    if form in rules.before_numbers:
        return following[0].isdigit()
    return len(form) == 1 and form.isupper() and not language.is_pronoun(form)  # "So did I. Ben left."


def _opens_sentence(forms: Sequence[str], language: Language) -> bool:
    """Whether `forms` begin with a word that has a capital only at the start of a sentence."""
    is_initial = len(forms[0]) == 1 and "." in forms[1:2]
    return forms[0].istitle() and not is_initial and language.is_closed_class(forms[0])


def _sentence_starts(
    text: str, words: Sequence[Offsets], language: Language, at_every_stop: bool
) -> list[int]:
    """The indices of the words that start a sentence: ICU's breaks, less the false ones."""
    forms = [text[start:end] for start, end in words]
    word_at = {start: index for index, (start, _) in enumerate(words)}
    starts = [0] if words else []
    for offset in accumulate(map(len, SentenceBreaker(text, language.code))):
        if offset < len(text) and offset not in word_at and text[offset - 1].isspace():
            offset += 1  # a direction mark may stand before the first word
        index = word_at.get(offset, 0)
        while index and forms[index - 1] in language.sentences.opening_quotes:
            index -= 1  # with no space to go by, ICU leaves an opening quote in the last sentence
        while (
            0 < index < len(words)
            and forms[index] in SPACED_CLOSERS
            and not _LETTER.match(text, words[index][1])
        ):
            index += 1  # French puts a space before its closing quote; German opens with the same mark
        if (
            starts
            and starts[-1] < index < len(words)
            and (at_every_stop or _is_break(forms, index, language))
        ):
            starts.append(index)
    return starts


def _is_break(forms: Sequence[str], index: int, language: Language) -> bool:
    before, after = forms[index - 1], forms[index]
    if index == 2 and forms[0].isdigit() and before == ".":  # the number of a list item
        return False
    if before.endswith(".") and before[:-1][-1:].isalnum():
        is_title = before[:-1] in language.sentences.titles
        return not is_title and _opens_sentence(forms[index : index + 2], language)
    # A quoted question is part of the sentence that reports it: "Why?" she asked.
    is_reported = after[0].islower() and before not in ("?", "!")
    return not is_reported and after not in language.sentences.continuers
