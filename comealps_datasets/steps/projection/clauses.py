"""A source pronoun's role in its clause, and the target word that would govern its translation."""

from typing import Literal

from comealps_datasets.records.parse import Parse
from comealps_datasets.steps.projection.bitext import Bitext
from comealps_datasets.steps.projection.phrases import INSIDE_A_NOMINAL

Role = Literal["subject", "object", "possessive", "oblique", "expletive", "other"]

# The relations by which a word in each role depends on its governor.
RELATIONS: dict[Role, tuple[str, ...]] = {
    "subject": ("nsubj", "csubj", "dislocated"),  # a topic is mostly the subject
    "object": ("obj", "iobj"),
    "possessive": ("det", "nmod"),
    "oblique": ("obl", "iobj", "obj"),
    "expletive": ("expl", "nsubj"),
    "other": (),
}
_OF_A_PREDICATE = ("aux", "cop", "mark", "advmod", "case", *INSIDE_A_NOMINAL)


def role_of(word: int, parse: Parse) -> Role:
    token = parse[word]
    if token.features.poss and token.relation in RELATIONS["possessive"]:
        return "possessive"
    if not token.parent or parse.dependents(word, "conj"):
        return "other"
    roles: dict[str, Role] = {"nsubj": "subject", "obj": "object", "iobj": "object", "expl": "expletive"}
    return roles.get(token.relation) or ("oblique" if parse.dependents(word, "case") else "other")


class Clause:
    """Where the translation of a source word's governor is, and what fills the word's role there."""

    def __init__(self, word: int, text: Bitext) -> None:
        self.word, self.text, self.role = word, text, role_of(word, text.source.parse)
        self.governor: int | None = None
        self.support = 0.0  # the score of the link that it was found by
        if self.role != "other":
            self._find_governor()

    def _find_governor(self) -> None:
        text, source, parse = self.text, self.text.source.parse, self.text.target.parse
        above = self.word + source[self.word].parent
        helpers = source.dependents(above, "xcomp", "aux", "cop") if self.role != "possessive" else []
        for word, share in ((above, 1.0), *((helper, 0.8) for helper in helpers)):
            linked = text.targets([word]) or {w: s / 2 for w, s in text.targets([word], weak=True).items()}
            linked = {w: score for w, score in linked.items() if parse[w].upos not in ("PUNCT", "PRON")}
            if linked:
                found = max(linked, key=lambda w: (parse[w].relation not in _OF_A_PREDICATE, linked[w]))
                self.governor, self.support = self._top(found), share * linked[found]
                return

    def _top(self, word: int) -> int:
        parse = self.text.target.parse
        if self.role == "possessive":
            return parse.climb(word, INSIDE_A_NOMINAL)
        word = parse.climb(word, _OF_A_PREDICATE)
        # A verb may have become the object of a light verb, and a subject is that of the controlling one.
        if parse[word].upos == "NOUN" and parse[word].relation in ("obj", "obl"):
            word += parse[word].parent
        return parse.climb(word, ("xcomp",)) if self.role == "subject" else word

    def fillers(self) -> list[int]:
        """The target words that are in the same role."""
        parse = self.text.target.parse
        if self.governor is None:
            return []
        verbs = [self.governor, *parse.dependents(self.governor, "aux", "cop")]
        return [word for verb in verbs for word in parse.dependents(verb, *RELATIONS[self.role])]
