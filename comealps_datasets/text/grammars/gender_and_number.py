"""Two genders in two numbers, as in French. A noun's is read from its determiner, a list or its ending."""

from collections.abc import Sequence

from comealps_datasets.languages.record import Language
from comealps_datasets.text.grammars.base import NONE, Classes, Grammar, key, word_at

_SINGULAR, _PLURAL = Classes({"m.sg", "f.sg"}), Classes({"m.pl", "f.pl"})
_ANY = _SINGULAR | _PLURAL


class GenderAndNumber(Grammar):
    def __init__(self, language: Language) -> None:
        super().__init__(language)
        self._adjectives, self._impersonal = self._table("adjectives"), self._words("impersonal")

    def pronoun(self, forms: Sequence[str], index: int, source: str) -> Classes | None:
        word, before, lists = key(forms[index]), word_at(forms, index - 1), self.lists
        after = (w for i in range(index + 1, index + 4) if (w := word_at(forms, i)) not in lists["preverbal"])
        governed = before in self.language.adpositions and before not in lists["before_infinitives"]
        if word in self.language.articles:
            opens = not before[-1:].isalpha() and before[-1:] not in ("'", "-", ",")
            if governed or opens or source not in lists["clitic_sources"]:
                return None
        may_be_expletive = word in lists["expletives"] and source in lists["expletive_sources"]
        if may_be_expletive and next(after, "") in self._impersonal:
            return NONE
        if word in lists["stressed_masculines"] and (governed or source in lists["subject_sources"]):
            return Classes({"m.sg"})
        return self.pronouns.get(word)

    def head(self, forms: Sequence[str], candidates: Sequence[int]) -> int | None:
        words = [
            i for i in candidates if self.is_content_word(forms[i]) and key(forms[i]) not in self._determiners
        ]
        nouns = [i for i in words if key(forms[i]) not in self._adjectives] or words
        # The head comes first: "pomme de terre".
        return min((i for i in nouns if nouns[0] - 3 <= i), default=None)

    def noun(self, forms: Sequence[str], index: int, *, plural: bool, name: bool) -> Classes:
        found = self._by_determiner(forms, index)
        if name and found == _ANY:
            return NONE
        word = key(forms[index])
        if found & _SINGULAR and found & _PLURAL:
            found &= _PLURAL if plural and word in self.lists["plural_nouns"] else _SINGULAR
        for other, form in enumerate(forms):
            if len(found) > 1 and key(form) == word:
                found = found & self._by_determiner(forms, other) or found
        genders = self.by_form(word.partition("-")[0], plural=found <= _PLURAL)
        return frozenset(reading for reading in found if reading[:1] in genders) or found

    def by_form(self, form: str, *, plural: bool = False) -> Classes:
        """The genders that the noun may have, wherever it stands."""
        word = key(form)
        stem = word[:-1] if plural and word in self.lists["plural_nouns"] else word
        return self.nouns.get(word) or self.nouns.get(stem) or self.by_ending(stem, stem=1)

    def _by_determiner(self, forms: Sequence[str], index: int) -> Classes:
        found, first = _ANY, index - 1
        while (word := word_at(forms, first)) in self._adjectives:
            found = found & self._adjectives[word] or found
            first -= 1
        marked = self._determiners.get(word, _ANY)
        if word in self.lists["before_vowels"] and word_at(forms, first + 1) in self.lists["vowel_initial"]:
            marked = _SINGULAR
        return found & marked or marked
