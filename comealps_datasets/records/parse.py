"""What the analyser says of a word, in the terms of Universal Dependencies."""

from collections.abc import Container
from functools import cached_property
from typing import NamedTuple

UPOS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
RELATIONS = (
    *("acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound", "conj"),
    *("cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat", "goeswith", "iobj"),
    *("list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan", "parataxis", "punct", "reparandum"),
    *("root", "vocative", "xcomp"),
)


class Features(NamedTuple):
    """UD's values, such as `Fem`, or `Masc,Neut` for a form that leaves both open. Empty if none shows."""

    gender: str = ""
    number: str = ""
    person: str = ""
    case: str = ""
    pron_type: str = ""
    poss: str = ""
    reflex: str = ""
    verb_form: str = ""
    possessor_gender: str = ""
    possessor_number: str = ""
    clitic_person: str = ""  # of a pronoun that is written as part of the word
    clitic_gender: str = ""
    clitic_number: str = ""


class Token(NamedTuple):
    """One word of a parse."""

    upos: str
    parent: int  # how many words to the right its parent is; 0 for a root
    relation: str
    features: Features = Features()
    nominal: float = 0.0  # the probability that it is a noun, a name or a pronoun
    ends_sentence: bool = False


class Parse(tuple[Token, ...]):
    """A token for each word of a side. Each sentence is a tree, or now and then several."""

    def parent(self, word: int) -> int | None:
        return word + self[word].parent if self[word].parent else None

    @cached_property
    def children(self) -> list[list[int]]:
        """Of each word, in text order."""
        found: list[list[int]] = [[] for _ in self]
        for word, token in enumerate(self):
            if token.parent:
                found[word + token.parent].append(word)
        return found

    def dependents(self, word: int, *relations: str) -> list[int]:
        return [child for child in self.children[word] if self[child].relation in relations]

    def subtree(self, word: int) -> list[int]:
        """A word and all that is below it, in text order."""
        found = [word]
        for node in found:
            found += self.children[node]
        return sorted(found)

    def climb(self, word: int, relations: Container[str]) -> int:
        """The word, or its nearest ancestor, that is not attached by one of `relations`."""
        while self[word].parent and self[word].relation in relations:
            word += self[word].parent
        return word

    def head_of(self, words: range) -> int:
        """Of those of `words` that depend on none of the others: a nominal, and then the one with most."""
        tops = [word for word in words if self.parent(word) not in words]

        def priority(word: int) -> tuple[bool, int]:
            below = sum(other in words for other in self.subtree(word))
            return self[word].upos != "PUNCT", below + 2 * (self[word].nominal > 0.5)

        return tops[0] if len(tops) == 1 else max(tops, key=priority)
