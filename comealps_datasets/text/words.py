"""Where the words of a segment begin and end.

ICU's rules and dictionaries cover every script. On top of them, a language's record may ask for jieba,
and its patterns name the stretches that are one word whatever ICU says: clitics, compounds, addresses.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

import regex
from icu4py.breakers import CharacterBreaker, WordBreaker

from comealps_datasets.languages.keys import WordRules
from comealps_datasets.languages.record import Language
from comealps_datasets.languages.word_lists import word_pattern

Offsets = tuple[int, int]

# Spaces, and the invisible marks that Khmer and right-to-left text put between words.
_GAP = re.compile(r"[\s\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]+")
_JOINING = regex.compile(r"[\p{M}\u200c\u200d]")
_HAN = re.compile("[\u3400-\u9fff\U00020000-\U0003134f]+")

# Every pattern is anchored or bounded, so that matching stays linear. ' stands for any apostrophe.
_ANY_LANGUAGE = r"""
    (?a: \b(?:https?://|www\.) [\w/%#?&=~+@:.-]* [\w/]
       | \b[\w.+-]{1,64} @ [\w-]{1,64} (?:\.[\w-]+)+
       | (?<!\d) \d{1,2} (?::\d\d)+ (?!\d)
       | \b(?-i: [A-Z]{1,3} & [A-Z]{1,3} )\b )
    | (?<!\S) [@\#] [a-z][\da-z_\u00c0-\u024f]*
    | \.{2,} | -{2,} | …{2,} | —{2,}
"""


def find_words(text: str, language: Language) -> list[Offsets]:
    """The words of `text`, punctuation included, in order. Between them there are only gaps."""
    # The breaker's own offsets count UTF-16 units, so the lengths of its pieces are added up instead.
    cuts = set(accumulate(map(len, WordBreaker(text, language.code)), initial=0))
    rules = language.words
    patterns = [f"{_ANY_LANGUAGE}|{pattern}" for pattern in rules.one_word] or [_ANY_LANGUAGE]
    fixed = [match.span() for pattern in patterns for match in word_pattern(pattern).finditer(text)]
    gaps = [match.span() for match in _GAP.finditer(text)]
    _cut_out(cuts, (*(_jieba_words(text, rules) if rules.cutter == "jieba" else ()), *fixed))
    if _JOINING.search(text):
        cuts &= grapheme_bounds(text)
    _cut_out(cuts, gaps)
    between = set(gaps)
    return [word for word in pairwise(sorted(cuts)) if word not in between]


def grapheme_bounds(text: str) -> set[int]:
    """The offsets at which `text` can be cut without parting a letter from its marks."""
    return set(accumulate(map(len, CharacterBreaker(text, "und")), initial=0))


def whole_graphemes(text: str, start: int, end: int) -> Offsets:
    """The stretch, widened until it parts no letter from its marks."""
    if not _JOINING.search(text, max(start - 1, 0), end + 1):
        return start, end
    bounds = grapheme_bounds(text)
    return max(bound for bound in bounds if bound <= start), min(bound for bound in bounds if bound >= end)


def _cut_out(cuts: set[int], words: Iterable[Offsets]) -> None:
    for start, end in words:
        cuts.difference_update(range(start + 1, end))
        cuts.update((start, end))


@cache
def _simplifier() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


def _jieba_words(text: str, rules: WordRules) -> Iterator[Offsets]:
    """jieba's words, and after each the words to split off it."""
    import rjieba  # loads its dictionary

    # Its dictionary is of simplified Chinese, so traditional text is cut where its conversion would be.
    if len(simplified := _simplifier().convert(text)) == len(text):
        text = simplified
    for run in _HAN.finditer(text):
        known = set(rjieba.cut(run[0], hmm=False))
        for word, start, end in rjieba.tokenize(run[0]):
            start, end = run.start() + start, run.start() + end
            yield start, end
            if word not in known:  # a guess, mostly at a name, may take in a character from beside it
                yield from ((n, n + 1) for n in (start, end - 1) if text[n] in rules.beside_names)
            for pattern in () if word in rules.unbroken else rules.inner_words:
                yield from (inner.span() for inner in word_pattern(pattern).finditer(text, start, end))
