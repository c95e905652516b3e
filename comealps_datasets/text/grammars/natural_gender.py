"""Nouns have no gender, but the pronouns tell men, women and things apart, as in written Chinese."""

from collections.abc import Sequence

from comealps_datasets.text.grammars.base import NONE, Classes, Grammar


class NaturalGender(Grammar):
    verbs_agree = False

    def pronoun(self, forms: Sequence[str], index: int, source: str) -> Classes | None:
        return self.pronouns.get(forms[index])

    def variants(self, forms: Sequence[str], index: int, role: str) -> list[str]:
        """Nothing agrees with a pronoun, and its first character holds its gender: 他们, 她们, 它们."""
        first_of_class: dict[str, str] = {}
        for name, words in self._tables.get("pronouns", {}).items():
            alike = (form for form in words.text.split() if form[1:] == forms[index][1:])
            if name != "none" and (form := next(alike, None)):
                first_of_class[name] = form
        return [
            form for form in first_of_class.values() if self.pronouns[form] != self.pronouns[forms[index]]
        ]

    def head(self, forms: Sequence[str], candidates: Sequence[int]) -> int | None:
        nouns = [index for index in candidates if self.is_content_word(forms[index])]
        # The head comes last: 政府 官员.
        return max((index for index in nouns if index <= nouns[0] + 2), default=None)

    def noun(self, forms: Sequence[str], index: int, *, plural: bool, name: bool) -> Classes:
        word = forms[index].rstrip("".join(self.lists["plural_suffixes"].forms))
        listed = self.nouns.get(word) or self.by_ending(word, of_nouns=True, shortest=2)
        # The last character of a transliterated name says nothing about its bearer.
        return listed or (NONE if name else self.by_ending(word))
