"""Three genders, one plural and no articles, as in Russian. Only a lexicon tells a noun's class."""

from collections.abc import Collection, Sequence

from comealps_datasets.text.grammars.base import NONE, Classes, Grammar, key, word_at

_PLURAL = Classes({"pl"})


class InflectedNouns(Grammar):
    def pronoun(self, forms: Sequence[str], index: int, source: str) -> Classes | None:
        return self.pronouns.get(key(forms[index]))

    def head(self, forms: Sequence[str], candidates: Sequence[int]) -> int | None:
        words = [index for index in candidates if self.is_content_word(forms[index])]
        nouns = [index for index in words if self._by_form(forms[index])] or words
        # The head comes first: "пульт управления".
        return min((index for index in nouns if nouns[0] - 2 <= index), default=None)

    def noun(self, forms: Sequence[str], index: int, *, plural: bool, name: bool) -> Classes:
        # A foreign name takes the gender of whatever noun one thinks of: "Apple выпустила".
        found = NONE if name else self._by_form(forms[index])
        return (found & _PLURAL if plural else found - _PLURAL) or found

    def _by_form(self, form: str) -> Classes:
        return self.nouns.get(key(form)) or self.in_lexicon(key(form))

    def _functions(self, forms: Sequence[str], index: int, role: str) -> Collection[str]:
        word, before = key(forms[index]), word_at(forms, index - 1)
        if any(word_at(forms, index + step) in self.lists["agreeing_words"] for step in (-1, 1, 2)):
            return ()
        if word in self.lists["oblique_forms"]:
            return self._prepositions.get(before, ())
        # A past tense, a short adjective or a predicate may agree with it, anywhere in its sentence.
        agree = self.lexicon is None or any(self.lexicon.shows_gender(key(form)) for form in forms)
        return {"possessive"} if role == "possessive" else () if agree else {"nom", "acc"}
