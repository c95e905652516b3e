"""Three genders, one plural and four cases, as in German. A noun's is read from its determiner or form."""

from collections.abc import Collection, Sequence
from itertools import takewhile

from comealps_datasets.languages.record import Language
from comealps_datasets.text.grammars.base import NONE, Classes, Grammar, key, word_at

_ANY = Classes({"m", "f", "n", "pl"})
_PLURAL = Classes({"pl"})
_CASES = Classes({"nom", "acc", "dat", "gen"})
_NO_UMLAUT = str.maketrans("äöü", "aou")
_CLAUSE_STARTS = {"", *'.!?:„»"'}
_LONGEST_CLAUSE = 30
_QUOTES = set("„“”\"»«‚‘'")


class GenderAndCase(Grammar):
    def __init__(self, language: Language) -> None:
        super().__init__(language)
        self._adverbs, self._copulas = self._words("adverbs"), self._words("copulas")
        self._readings = dict(self._determiners)  # such as "m.nom"
        for model, stems in self.lists.declined_like.items():
            for form in (form for form in self._determiners if form.startswith(model)):
                self._readings |= {stem + form[len(model) :]: self._determiners[form] for stem in stems.forms}
        for word in self.lists["singular_determiners"].forms & self._readings.keys():
            self._readings[word] -= {f"pl.{case}" for case in _CASES}

    def pronoun(self, forms: Sequence[str], index: int, source: str) -> Classes | None:
        word, lists = key(forms[index]), self.lists
        if word not in self.pronouns:
            return None
        if word in self._determiners:
            # "Er hob die Hand" has an article for "his"; a demonstrative has no noun after it.
            is_article = self._noun_follows(forms, index) and word_at(forms, index - 1) != ","
            if is_article or source in lists["possessive_sources"]:
                return None
        elif word in lists["expletives"] and source in lists["non_expletive_sources"]:
            return None  # "at his worst" became "als es ihm schlecht ging"
        elif word in lists["expletives"] and self._presents(forms, index):
            return NONE
        elif word in lists["polite_pronouns"] and forms[index].istitle():
            is_polite = index > 0 and forms[index - 1][-1].isalpha()
            return None if is_polite else self.pronouns[word]
        return self.pronouns[word]

    def may_not_refer(self, forms: Sequence[str], index: int) -> bool:
        word, lists = key(forms[index]), self.lists
        if word in self.language.auxiliaries:  # "sein"
            return not self._noun_follows(forms, index)
        if word not in lists["expletives"]:
            return word in self._determiners and self._noun_follows(forms, index)
        earlier, later = _clause(forms, index)
        clause, end = [*earlier[:2], *later], index + len(later) + 1
        if (
            self._is_predicative(forms, index)
            or any(word in lists["impersonal_words"] for word in clause)
            or "".join(later[:1]) in lists["plural_verbs"]
        ):
            return True
        # It may hold the place of the clause that follows: "es ist schwer, ihn zu finden".
        following = _clause(forms, end)[1] if word_at(forms, end) == "," else []
        is_clause = (
            "".join(following[:1]) in lists["complementisers"]
            or "".join(following[-2:-1]) in lists["before_infinitives"]
        )
        return is_clause and any(word in self._copulas or word in lists["linking_verbs"] for word in clause)

    def _is_predicative(self, forms: Sequence[str], index: int) -> bool:
        """Beside a copula, with a bare noun or no predicate: "als wäre es Gift", "das war es auch"."""
        copulas = [place for place in (index - 1, index + 1) if word_at(forms, place) in self._copulas]
        if not copulas:
            return False
        last = max(index, *copulas)
        is_bare = all(word in self._adverbs for word in _clause(forms, last)[1])
        return is_bare or self._noun_follows(forms, last)

    def _noun_follows(self, forms: Sequence[str], index: int) -> bool:
        for form in forms[index + 1 : index + 5]:
            if not self.is_content_word(form):
                return False
            if form[0].isupper():
                return True
            if not self._is_modifier(form):
                return False
        return False

    def _presents(self, forms: Sequence[str], index: int) -> bool:
        """Whether an expletive agrees with nothing, as in "es ist ein Fehler" and "es gibt"."""
        beside = [word_at(forms, index - 1), word_at(forms, index + 1)]
        clause = list(map(key, takewhile(lambda form: form[0].isalnum(), forms[index + 1 : index + 12])))
        last, lists = "".join(clause[-1:]), self.lists
        if any(word in lists["impersonal_verbs"] for word in beside) or last in lists["existential_verbs"]:
            return True
        first = next((word for word in clause if word not in self._copulas and word not in self._adverbs), "")
        has_copula = any(word in self._copulas for word in (*beside, last))
        return has_copula and (first in self.language.articles or first in lists["predicate_openers"])

    def _functions(self, forms: Sequence[str], index: int, role: str) -> Collection[str]:
        before, after, lists = word_at(forms, index - 1), word_at(forms, index + 1), self.lists
        has_noun = self._noun_follows(forms, index)
        if role == "possessive" and has_noun:
            return {"possessive"}
        if after == "," and word_at(forms, index + 2) in lists["relatives"]:
            return ()
        if before in self.language.adpositions and before not in lists["subordinators"]:
            return () if has_noun else {"governed"}
        earlier, clause = _clause(forms, index)
        if any(word in lists["nominative_pronouns"] for word in (*earlier[:2], after)):
            return {"nom", "acc"} if role == "subject" else {"acc"} if has_noun else {"acc", "dat"}
        # An object can stand first too, but then its subject follows, with a determiner.
        comes_first = not earlier or (before in lists["subordinators"] and after not in self._readings)
        is_subject = comes_first or any(word in self._copulas for word in (before, after))
        if (
            role == "subject"
            and is_subject
            and not any(w in lists["nominative_pronouns"] for w in clause[:2])
        ):
            return {"nom"}
        return {"nom", "acc"} if has_noun or role == "possessive" else {"nom", "acc", "dat"}

    def head(self, forms: Sequence[str], candidates: Sequence[int]) -> int | None:
        nouns = [i for i in candidates if not forms[i].islower() and self.is_content_word(forms[i])]
        if not nouns:
            return None
        index = nouns[0]
        adjectives = self.lists["name_adjectives"]
        while key(forms[index]) in adjectives and "".join(forms[index + 1 : index + 2]).istitle():
            index += 1
        return index

    def noun(self, forms: Sequence[str], index: int, *, plural: bool, name: bool) -> Classes:
        marked = self._by_determiner(forms, index)
        if name and marked == _ANY:
            return NONE  # a bare name takes any pronoun: "Apple und seine Kunden", "sie haben"
        known = self.by_form(forms[index])
        found = (known & marked) or (marked if len(marked) == 1 else NONE)
        if (not known & marked or (found == _PLURAL and not plural)) and self.in_lexicon(key(forms[index])):
            # One of the two is a slip, or the determiner is another word's.
            return known | marked if len(known | marked) < 3 else NONE
        if len(found) > 1:
            found = (found & _PLURAL if plural else found - _PLURAL) or found
        for other, form in enumerate(forms):
            if len(found) > 1 and form == forms[index]:
                found = found & self._by_determiner(forms, other) or found
        return found if len(found) < 3 else NONE

    def governor(self, forms: Sequence[str], index: int) -> int | None:
        first = self._determiner_place(forms, index)
        is_genitive = any(name.endswith("gen") for name in self._readings.get(word_at(forms, first), NONE))
        return self.head(forms, [first - 1]) if is_genitive and first > 1 else None

    def by_form(self, form: str) -> Classes:
        """What the noun may be, wherever it stands."""
        word, lists = key(form).rpartition("-")[2], self.lists
        if found := self.in_lexicon(word):
            # The record lists the usual gender alone, where the lexicon has rare ones too: "das Tag".
            return self.nouns[word] | found & _PLURAL if word in self.nouns else found
        singular = self._listed(word)
        inflected = NONE
        for suffix in (*lists["plural_suffixes"].forms, ""):
            stem = word.removesuffix(suffix)
            if word in self.nouns or (suffix and stem == word):
                continue
            stems = {stem, stem.translate(_NO_UMLAUT)} - {word}
            if genders := NONE.union(*map(self._listed, stems)):
                is_weak = suffix in lists["weak_suffixes"] and genders == {"m"}
                is_oblique = is_weak or suffix in lists["genitive_suffixes"]
                if suffix not in lists["agent_suffixes"] or genders == {"n"} or stem not in self.nouns:
                    inflected |= _PLURAL | (genders - {"f"} if is_oblique else NONE)
                if suffix in lists["agent_suffixes"] and word.translate(_NO_UMLAUT) == word:
                    inflected |= {"m"}  # "Spieler" is no plural of "Spiel"
        found = singular | inflected or self.by_ending(word, stem=2) or _ANY
        if found - {"f"} and word in lists["unchanged_plurals"]:
            found |= _PLURAL
        return found

    def _listed(self, word: str) -> Classes:
        # Short nouns end too many others by chance: "Ort" and "Antwort", "Art" and "Start".
        return self.nouns.get(word) or self.by_ending(word, of_nouns=True, shortest=4, stem=3)

    def _is_modifier(self, form: str) -> bool:
        word = key(form)
        if form.islower():
            return word in self._adverbs or (self.is_content_word(form) and word in self.lists["inflected"])
        return form in _QUOTES or form[0].isdigit() or word in self.lists["name_adjectives"]

    def _determiner_place(self, forms: Sequence[str], noun: int) -> int:
        """Before the noun's modifiers, whether or not a determiner stands there."""
        first = noun - 1
        while first >= max(noun - 4, 0) and self._is_modifier(forms[first]):
            if key(forms[first]) in self._readings:
                break
            first -= 1
        return first

    def _by_determiner(self, forms: Sequence[str], index: int) -> Classes:
        first, lists = self._determiner_place(forms, index), self.lists
        word, before = word_at(forms, first), word_at(forms, first - 1)
        if before == "," and word in lists["relatives"]:
            return _ANY  # perhaps a relative pronoun: "der Mann, der Milch kauft"
        readings = [reading.partition(".") for reading in self._readings.get(word, NONE)]
        cases = self._prepositions.get(before, _CASES)
        opens_clause = before in _CLAUSE_STARTS or before in lists["clause_openers"]
        if opens_clause and word in lists["nominative_openers"]:
            cases = Classes({"nom"})
        found = frozenset(gender for gender, _, case in readings if case in cases)
        if first < index - 1 and found == {"m", "n"} and word in lists["uninflected_determiners"]:
            if forms[index - 1] in lists["masculine_adjectives"]:
                return Classes({"m"})
            if forms[index - 1] in lists["neuter_adjectives"]:
                return Classes({"n"})
        return found or _ANY


def _clause(forms: Sequence[str], index: int) -> tuple[list[str], list[str]]:
    """The words before and after one, as far as the next mark; the nearest first."""
    sides = forms[max(index - _LONGEST_CLAUSE, 0) : index][::-1], forms[index + 1 : index + _LONGEST_CLAUSE]
    earlier, later = ([key(form) for form in takewhile(lambda f: f[0].isalnum(), side)] for side in sides)
    return earlier, later
