"""Sentences and words, with exact offsets. A sentence never crosses a segment."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

from icu4py.breakers import SentenceBreaker

from comealps_datasets.languages.codes import language_code
from comealps_datasets.languages.record import Language, language_of
from comealps_datasets.records.document import Side, Span
from comealps_datasets.text.words import Offsets, find_words

_DOTTED = re.compile(r"[^\W\d]{1,2}(?:\.[^\W\d])+")  # U.S, p.m, Ph.D
_ORDINALS_TAKE_A_STOP = {"cs", "da", "de", "et", "fi", "hr", "hu", "is", "lv", "nb", "nn", "no", "sk", "sl"}
_LETTER = re.compile(r"\w")
_CLOSING = set("»›”)]")
_CJK_OPENING = set("“‘「『（《【")


def segment(side: Side, language: Language | None = None, *, tokenized: bool = False) -> Side:
    """`side` with its sentences and words. In `tokenized` text, words are what spaces separate."""
    lang = language_code(side.lang)
    sentences: list[Span] = []
    words: list[Span] = []
    for index, text in enumerate(side.segments):
        if tokenized:
            found = [match.span() for match in re.finditer(r"\S+", text)]
        else:
            found = _join_abbreviations(text, find_words(text, lang), lang)
        words += (Span(index, start, end) for start, end in found)
        firsts = _sentence_starts(text, found, lang)
        sentences += (Span(index, found[a][0], found[b - 1][1]) for a, b in pairwise([*firsts, len(found)]))
    return replace(side, sentences=tuple(sentences), words=tuple(words))


@cache
def _abbreviations(lang: str, kind: str) -> frozenset[str]:
    lists = tomllib.loads(Path(__file__).with_name("abbreviations.toml").read_text("utf-8"))
    # Names keep their English titles in languages that have no list.
    return frozenset(lists.get(lang, {"leading": "Mr Mrs Ms Dr Prof St", "other": "Jr Inc"})[kind].split())


def _join_abbreviations(text: str, words: Sequence[Offsets], lang: str) -> list[Offsets]:
    """Give abbreviations, initials and ordinals their full stop."""
    joined: list[Offsets] = []
    for index, (start, end) in enumerate(words):
        if text[start:end] == "." and joined and joined[-1][1] == start:
            following = [text[a:b] for a, b in words[index + 1 : index + 3]]
            if _keeps_stop(text[joined[-1][0] : start], following, lang):
                start = joined.pop()[0]
        joined.append((start, end))
    return joined


def _keeps_stop(form: str, following: Sequence[str], lang: str) -> bool:
    if form in _abbreviations(lang, "leading") or form in _abbreviations(lang, "other"):
        return True
    if _DOTTED.fullmatch(form):
        return True
    if not following or not following[0][0].isalnum() or _opens_sentence(following, lang):
        return False
    if form.isdigit():
        return lang in _ORDINALS_TAKE_A_STOP and len(form) <= 2
    if form in ("No", "no", "Art"):
        return following[0].isdigit()
    is_pronoun = language_of(lang).is_pronoun(form)  # "So did I. Ben left."
    return len(form) == 1 and form.isupper() and not is_pronoun


def _opens_sentence(forms: Sequence[str], lang: str) -> bool:
    """Whether `forms` begin with a word that has a capital only at the start of a sentence."""
    first, lists = forms[0], language_of(lang)
    is_initial = len(first) == 1 and "." in forms[1:2]
    return first.istitle() and not is_initial and (lists.is_pronoun(first) or lists.is_function_word(first))


def _sentence_starts(text: str, words: Sequence[Offsets], lang: str) -> list[int]:
    """The indices of the words that start a sentence: ICU's breaks, less the false ones."""
    forms = [text[start:end] for start, end in words]
    word_at = {start: index for index, (start, _) in enumerate(words)}
    starts = [0] if words else []
    for offset in accumulate(map(len, SentenceBreaker(text, lang))):
        if offset < len(text) and offset not in word_at and text[offset - 1].isspace():
            offset += 1  # a direction mark may stand before the first word
        index = word_at.get(offset, 0)
        if lang in ("zh", "ja"):  # with no space to go by, ICU leaves an opening quote in the last sentence
            while index and forms[index - 1] in _CJK_OPENING:
                index -= 1
        while (
            0 < index < len(words) and forms[index] in _CLOSING and not _LETTER.match(text, words[index][1])
        ):
            index += 1  # French puts a space before its closing quote; German opens with the same mark
        if starts and starts[-1] < index < len(words) and _is_break(forms, index, lang):
            starts.append(index)
    return starts


def _is_break(forms: Sequence[str], index: int, lang: str) -> bool:
    before, after = forms[index - 1], forms[index]
    if index == 2 and forms[0].isdigit() and before == ".":  # the number of a list item
        return False
    if before.endswith(".") and before[:-1][-1:].isalnum():
        leading = before[:-1] in _abbreviations(lang, "leading")
        return not leading and _opens_sentence(forms[index : index + 2], lang)
    # A quoted question is part of the sentence that reports it: "Why?" she asked.
    return not (after[0].islower() and before not in ("?", "!")) and after not in (",", "，", "、", "と")
