"""Two genders in two numbers, as in French. A noun's is read from its determiner, a list or its ending."""

from collections.abc import Collection, Sequence
from itertools import takewhile

from comealps_datasets.languages.keys import AgreementList
from comealps_datasets.languages.record import Language
from comealps_datasets.text.grammars.base import NONE, Classes, Grammar, key, word_at

_SINGULAR, _PLURAL = Classes({"m.sg", "f.sg"}), Classes({"m.pl", "f.pl"})
_ANY = _SINGULAR | _PLURAL
_PARTICIPLES: dict[str, AgreementList] = {
    "m.sg": "participles_m_sg",
    "f.sg": "participles_f_sg",
    "m.pl": "participles_m_pl",
    "f.pl": "participles_f_pl",
}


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
            if (
                governed
                or (opens and word not in lists["opening_clitics"])
                or source not in lists["clitic_sources"]
            ):
                return None
        may_be_expletive = word in lists["expletives"] and source in lists["expletive_sources"]
        if may_be_expletive and next(after, "") in self._impersonal:
            return NONE
        if word in lists["stressed_masculines"] and (governed or source in lists["subject_sources"]):
            return Classes({"m.sg"})
        if word in lists["genderless_objects"]:
            return self.pronouns[word] & self._by_participle(forms, index) or self.pronouns[word]
        return self.pronouns.get(word)

    def _by_participle(self, forms: Sequence[str], index: int) -> Classes:
        """A participle agrees with the object before it: "je l'ai prise", but "je l'ai fait venir"."""
        lists, ahead = self.lists, (word_at(forms, place) for place in range(index + 1, index + 10))
        words = [word for word in ahead if word not in lists["around_participles"]]
        auxiliary, participle, following = (*words, "", "", "")[:3]
        if auxiliary not in lists["perfect_auxiliaries"] or following in lists["infinitives"]:
            return NONE
        return Classes(name for name, listed in _PARTICIPLES.items() if participle in lists[listed])

    def _functions(self, forms: Sequence[str], index: int, role: str) -> Collection[str]:
        before, lists = word_at(forms, index - 1), self.lists
        beside = word_at(forms, index + 1), word_at(forms, index + 2)
        if before in lists["eliding_words"] or any(
            word in lists["agreeing_words"] for word in (before, *beside)
        ):
            return ()
        if role == "possessive":
            return {"possessive"}
        if before in self.language.adpositions and key(forms[index]) not in self.language.articles:
            return {"governed"}
        if any(self._agrees(forms, place, index) for place in range(len(forms))):
            return ()
        return {"subject", "object"} if role == "subject" and before not in lists["clefts"] else {"object"}

    def _agrees(self, forms: Sequence[str], place: int, pronoun: int) -> bool:
        """Whether a word may be a predicate of the pronoun, or stand apart as "Fatiguée, elle dort" does."""
        word, before = key(forms[place]), word_at(forms, place - 1)
        if place < pronoun and not before.isalpha() and self._shows_gender(word):
            return True
        if place < pronoun - 2 or (word not in self.lists["linking_verbs"] and word != ","):
            return False
        end = min(place + (2 if word == "," else 6), len(forms))
        after = [key(forms[other]) for other in range(place + 1, end) if other != pronoun]
        predicate = takewhile(lambda form: form not in self.language.adpositions, after)
        return any(self._shows_gender(form) or form in self.language.articles for form in predicate)

    def _shows_gender(self, word: str) -> bool:
        if self.language.is_function_word(word):
            return False
        return word in self.lists["gendered_forms"] or bool(self.lexicon and self.lexicon.shows_gender(word))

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
        listed = self.nouns.get(word) or self.nouns.get(stem) or self.in_lexicon(word)
        return listed or self.by_ending(stem, stem=1)

    def _by_determiner(self, forms: Sequence[str], index: int) -> Classes:
        found, first = _ANY, index - 1
        while (word := word_at(forms, first)) in self._adjectives:
            found = found & self._adjectives[word] or found
            first -= 1
        marked = self._determiners.get(word, _ANY)
        if word in self.lists["before_vowels"] and word_at(forms, first + 1) in self.lists["vowel_initial"]:
            marked = _SINGULAR
        return found & marked or marked
