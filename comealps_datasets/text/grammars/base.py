"""What the verdicts ask of a language. Its tables and lists are in its record."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from hashlib import sha256

from comealps_datasets.languages.keys import AgreementTable
from comealps_datasets.languages.record import Language
from comealps_datasets.languages.word_lists import Words

# The genders and numbers that a word may have, such as {"m", "n"} for German "ihm".
# It is empty for a word that shows none: the pronoun "ça", or a noun about which nothing is known.
Classes = frozenset[str]
NONE: Classes = frozenset()

_APOSTROPHES = str.maketrans("’ʼ´", "'''")


def key(form: str) -> str:
    return form.translate(_APOSTROPHES).lower()


def word_at(forms: Sequence[str], index: int) -> str:
    """The key of a word, or nothing beyond the ends of the text."""
    return key(forms[index]) if 0 <= index < len(forms) else ""


class Grammar(ABC):
    def __init__(self, language: Language) -> None:
        self.language, self.lists, self._tables = language, language.agreement, language.agreement.tables
        written = {name: {k: words.text for k, words in rows.items()} for name, rows in self._tables.items()}
        self.digest = sha256(repr(written).encode()).hexdigest()[:6]
        self.pronouns = self._table("pronouns")
        self.nouns = self._table("nouns")
        self.endings = self._table("endings")
        self.by_source = self._table("by_source")  # what an English pronoun asks for by itself
        self._determiners = self._table("determiners")

    def _table(self, name: AgreementTable) -> dict[str, Classes]:
        """A TOML table lists words under their classes; this gives each word all that it is listed under."""
        table: dict[str, Classes] = {}
        for names, words in self._tables.get(name, {}).items():
            for word in words.forms:
                table[word] = table.get(word, NONE) | Classes(names.split()) - {"none"}
        return table

    def _words(self, name: str) -> Words:
        return self._tables.get("words", {}).get(name, Words())

    def by_ending(self, word: str, *, of_nouns: bool = False, shortest: int = 1, stem: int = 0) -> Classes:
        """The entry for the longest end of `word` that leaves at least `stem` letters before it."""
        table = self.nouns if of_nouns else self.endings
        endings = (word[start:] for start in range(max(stem, len(word) - 30), len(word) - shortest + 1))
        return next((table[ending] for ending in endings if ending in table), NONE)

    def is_content_word(self, form: str) -> bool:
        return not self.language.is_closed_class(form) and any(map(str.isalpha, form))

    @abstractmethod
    def pronoun(self, forms: Sequence[str], index: int, source: str) -> Classes | None:
        """What the word agrees with as a translation of the pronoun `source`; None if it is no pronoun."""

    @abstractmethod
    def head(self, forms: Sequence[str], candidates: Sequence[int]) -> int | None:
        """The noun among the words that are linked to a source noun, the surest of which is first."""

    @abstractmethod
    def noun(self, forms: Sequence[str], index: int, *, plural: bool, name: bool) -> Classes:
        """What may agree with a noun whose source is `plural` or not, and a `name` or not."""
