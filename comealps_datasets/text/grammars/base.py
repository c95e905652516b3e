"""What the verdicts ask of a language. Its tables and lists are in its record."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from hashlib import sha256

from comealps_datasets.languages.keys import AgreementTable
from comealps_datasets.languages.lexicon import lexicon_named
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
    verbs_agree = True  # with their subject, in number

    def __init__(self, language: Language) -> None:
        self.language, self.lists, self._tables = language, language.agreement, language.agreement.tables
        written = {name: {k: words.text for k, words in rows.items()} for name, rows in self._tables.items()}
        self.lexicon = lexicon_named(self.lists.lexicon) if self.lists.lexicon else None
        described = repr(written) + (self.lexicon.digest if self.lexicon else "")
        self.digest = sha256(described.encode()).hexdigest()[:6]
        self.pronouns = self._table("pronouns")
        self.nouns = self._table("nouns")
        self.endings = self._table("endings")
        self.by_source = self._table("by_source")  # what an English pronoun asks for by itself
        self._determiners = self._table("determiners")
        self._prepositions = self._table("prepositions")  # the cases that each governs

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

    def in_lexicon(self, word: str) -> Classes:
        return self.lexicon.classes(word) if self.lexicon else NONE

    def may_not_refer(self, forms: Sequence[str], index: int) -> bool:
        """Whether what `pronoun` takes for one may yet be an expletive, an article or a verb."""
        return False

    def governor(self, forms: Sequence[str], index: int) -> int | None:
        """The noun that another is an attribute of: "Ende" in "das Ende des Films"."""
        return None

    def tells_sex(self, noun: str) -> bool:
        """Whether a noun for a person is one of a pair, as "Lehrer" and "Lehrerin" are."""
        for suffix in self.lists["feminine_suffixes"].forms:
            stem = noun.removesuffix(suffix)
            if "m" in self.in_lexicon(stem) and "f" in self.in_lexicon(stem + suffix):
                return True
        return False

    def needs_antecedent(self, source: str) -> bool:
        """Whether the English pronoun leaves the gender of its translation open."""
        return source not in self.by_source and source not in self.lists["genderless_sources"]

    def variants(self, forms: Sequence[str], index: int, role: str) -> list[str]:
        """The pronouns of other genders that leave the sentence `forms` grammatical in the word's place.

        `role` is that of the source's pronoun: `subject`, `object`, `possessive` or `either`.
        """
        word, functions = key(forms[index]), self._functions(forms, index, role)
        paradigms = [
            words.text.split()
            for name, words in self._tables.get("paradigms", {}).items()
            if word in words and name.partition(" ")[0] in functions
        ]
        # Where the word's case is open, only a form that serves for each will do: "es" for "sie".
        first = paradigms[0] if paradigms else ()
        return [other for other in first if other != word and all(other in each for each in paradigms)]

    def _functions(self, forms: Sequence[str], index: int, role: str) -> Collection[str]:
        """The paradigms that a pronoun may belong to here; none if another word may agree with it."""
        return ()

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
