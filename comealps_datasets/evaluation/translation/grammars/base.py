"""What the verdicts ask of a language. Its tables are in the TOML file of its code."""

import tomllib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from comealps_datasets.languages.record import language_of

# The genders and numbers that a word may have, such as {"m", "n"} for German "ihm".
# It is empty for a word that shows none: the pronoun "ça", or a noun about which nothing is known.
Classes = frozenset[str]
NONE: Classes = frozenset()

_APOSTROPHES = str.maketrans("’ʼ´", "'''")


def key(form: str) -> str:
    return form.translate(_APOSTROPHES).lower()


def classes(names: str) -> Classes:
    return frozenset(names.split())


def word_at(forms: Sequence[str], index: int) -> str:
    """The key of a word, or nothing beyond the ends of the text."""
    return key(forms[index]) if 0 <= index < len(forms) else ""


def longest_ending(word: str, table: Mapping[str, Classes], *, shortest: int = 1, stem: int = 0) -> Classes:
    """The entry for the longest end of `word` in `table` that leaves at least `stem` letters before it."""
    endings = (word[start:] for start in range(max(stem, len(word) - 30), len(word) - shortest + 1))
    return next((table[ending] for ending in endings if ending in table), NONE)


class Grammar(ABC):
    def __init__(self, lang: str) -> None:
        text = Path(__file__).with_name(f"{lang}.toml").read_text("utf-8")
        self._tables = tomllib.loads(text)
        self.digest = sha256(repr(self._tables).encode()).hexdigest()[:6]
        self.lists = language_of(lang)
        self.pronouns = self._table("pronouns")
        self.nouns = self._table("nouns")
        self.endings = self._table("endings")
        self.by_source = self._table("by_source")  # what an English pronoun asks for by itself

    def _table(self, name: str) -> dict[str, Classes]:
        """A TOML table lists words under their classes; this gives each word all that it is listed under."""
        table: dict[str, Classes] = {}
        for names, words in self._tables[name].items():
            for word in words.split():
                table[word] = table.get(word, NONE) | classes(names) - {"none"}
        return table

    def _words(self, name: str) -> frozenset[str]:
        return frozenset(self._tables["words"][name].split())

    def is_content_word(self, form: str) -> bool:
        closed = self.lists.is_function_word(form) or self.lists.is_pronoun(form)
        return not closed and any(map(str.isalpha, form))

    @abstractmethod
    def pronoun(self, forms: Sequence[str], index: int, source: str) -> Classes | None:
        """What the word agrees with as a translation of the pronoun `source`; None if it is no pronoun."""

    @abstractmethod
    def head(self, forms: Sequence[str], candidates: Sequence[int]) -> int | None:
        """The noun among the words that are linked to a source noun, the surest of which is first."""

    @abstractmethod
    def noun(self, forms: Sequence[str], index: int, *, plural: bool, name: bool) -> Classes:
        """What may agree with a noun whose source is `plural` or not, and a `name` or not."""
