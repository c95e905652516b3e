"""Where a pronoun that the translation leaves out would stand, unless its sentence was recast.

One linear model chooses among the gaps between words, and a second says if the pronoun was dropped there.
Both go by the links of its neighbours, so what they learnt on Chinese carries over to other languages.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from math import exp, log
from typing import NamedTuple

from comealps_datasets.languages.record import Language
from comealps_datasets.records.document import Document, SourceMention, Zero
from comealps_datasets.steps.fitted import Features, fitted, probability, score
from comealps_datasets.steps.projection.bitext import Bitext, is_punctuation
from comealps_datasets.steps.projection.pronouns import is_lone_pronoun, role_of

_NEIGHBOURS = 5  # source words on each side
_REACH = 6  # target words around their translations
_CLASSES = ("conjunctions", "adpositions", "auxiliaries", "articles", "particles", "pronouns")


class Best(NamedTuple):
    gap: int
    chance: float


def with_zeros(document: Document, text: Bitext, min_confidence: float) -> Document:
    model = fitted("zeros")
    taken: dict[tuple[int, int], Zero] = {}
    for pronoun in missing_pronouns(document, text):
        best = pronoun.best_gap(model["place"])
        chance = pronoun.chance_dropped(best, model["dropped"])
        mention, confidence = pronoun.mention, round(chance * best.chance, 3)
        if chance >= model["threshold"] and confidence * (mention.confidence or 1.0) >= min_confidence:
            place = mention.segment, pronoun.position(best.gap)
            if place not in taken or (taken[place].confidence or 0) < confidence:
                taken[place] = Zero(
                    mention_id=mention.mention_id,
                    cluster_id=mention.cluster_id,
                    segment=place[0],
                    position=place[1],
                    confidence=confidence,
                )
    dropped = {zero.mention_id for zero in taken.values()}
    sources = (
        replace(m, projection="dropped") if m.mention_id in dropped else m for m in document.source_mentions
    )
    return replace(
        document, source_mentions=tuple(sources), target_zeros=tuple(taken[p] for p in sorted(taken))
    )


def missing_pronouns(document: Document, text: Bitext) -> Iterator["Missing"]:
    """Those that the target's language may drop, and whose neighbours have a translation."""
    roles: Sequence[str] = text.target_lists.dropping.roles
    for mention in document.source_mentions if roles else ():
        is_personal = is_lone_pronoun(mention, text) and text.source_lists.person(mention.text)
        if is_personal and mention.projection not in ("projected", "low_confidence"):
            pronoun = Missing(mention, text)
            may_drop = pronoun.role in roles or (pronoun.role == "either" and "object" in roles)
            if may_drop and pronoun.gaps:
                yield pronoun


class Missing:
    """A source pronoun without a translation. A gap goes by the number of the target word after it."""

    def __init__(self, mention: SourceMention, text: Bitext) -> None:
        self.mention, self.text, self.role = mention, text, role_of(mention, text)
        self.word = word = text.source.words_in(mention.span).start
        self.segment = text.target.segment_words[mention.segment]
        sentence = text.source.sentence_words[mention.sentence]
        self.ahead = self._in_clause(range(word + 1, sentence.stop))
        self.behind = self._in_clause(range(word - 1, sentence.start - 1, -1))
        forms, lists = text.source.forms, text.source_lists
        self.opens_clause = all(forms[other] in lists.conjunctions for other in self.behind[:1])
        self.content = [other for other in self.ahead if not lists.is_closed_class(forms[other])]
        after, content, before = (
            self._translation(words) for words in (self.ahead, self.content, self.behind)
        )
        places = {
            "next": after[:1],
            "content": content[:1],
            "leftmost": list(text.targets(self.ahead[:3]))[:1],
            "previous": [target + 1 for target in before[-1:]],
            "own": (text.ranked(word) or text.ranked(word, weak=True))[:1],
        }
        self.anchors = {name: found[0] for name, found in places.items() if found}
        near = {place + step for place in self.anchors.values() for step in range(-_REACH, _REACH + 1)}
        inside = sorted(gap for gap in near if self.segment.start <= gap <= self.segment.stop)
        self.gaps = inside if after or before else []

    def _in_clause(self, words: range) -> list[int]:
        forms = self.text.source.forms
        return list(takewhile(lambda word: not is_punctuation(forms[word]), words[:_NEIGHBOURS]))

    def _translation(self, words: Iterable[int]) -> list[int]:
        """Of the first of `words` that has one."""
        return next((list(linked) for word in words if (linked := self.text.targets([word]))), [])

    def _form(self, word: int) -> str:
        return self.text.target.forms[word] if word in self.segment else ""

    def _is_cut(self, gap: int) -> bool:
        """Where words have no spaces between them, a space does the work of a comma."""
        words, is_inside = self.text.target.words, self.segment.start < gap < self.segment.stop
        is_unspaced = self.text.target_lists.words.cutter == "jieba"
        return is_inside and is_unspaced and words[gap - 1].end < words[gap].start

    def _starts_clause(self, gap: int) -> bool:
        return is_punctuation(self._form(gap - 1)) or self._is_cut(gap)

    def _origin(self, word: int) -> str:
        """Where in the source a target word comes from."""
        sources = self.text.sources(word) if word in self.segment else {}
        steps = max(sources, key=sources.__getitem__, default=self.word) - self.word
        if not sources or not steps:
            return "own" if sources else "nowhere"
        return ("just " if abs(steps) <= 2 else "") + ("after" if steps > 0 else "before")

    def position(self, gap: int) -> int:
        words = self.text.target.words
        return words[gap].start if gap in self.segment else words[gap - 1].end

    def signs(self, gap: int) -> list[str]:
        left, right, lists = self._form(gap - 1), self._form(gap), self.text.target_lists
        signs = [f"left is {_class(left, lists)}", f"right is {_class(right, lists)}"]
        signs += [f"left {left}", f"right {right}", f"from {self._origin(gap - 1)}, {self._origin(gap)}"]
        if starts := self._starts_clause(gap):
            signs += ["starts a clause", f"starts a clause, in the source {self.opens_clause}"]
        if is_punctuation(right) or self._is_cut(gap):
            signs += [f"ends a clause, in the source {not self.ahead}"]
        for name, place in self.anchors.items():
            between = range(min(gap, place), max(gap, place))
            if any(self._starts_clause(word + 1) for word in between):
                signs += [f"in another clause than {name}"]
                continue
            signs += [f"{name} {max(min(gap - place, 3), -4):+}"]
            if gap <= place and starts:
                signs += [f"starts the clause of {name}"]
            if gap < place and all(self._origin(word) in ("nowhere", "own") for word in between):
                signs += [f"only unlinked words before {name}"]
        return signs

    def features(self, gap: int) -> Features:
        return self._by_role(self.signs(gap))

    def _by_role(self, signs: Iterable[str]) -> dict[str, float]:
        """A subject and an object stand in different places, so only `either` borrows their weights."""
        roles = {"subject": 0.5, "object": 0.5, "either": 1.0} if self.role == "either" else {self.role: 1.0}
        return {f"{role}: {sign}": share for sign in signs for role, share in roles.items()}

    def best_gap(self, weights: Features) -> Best:
        scores = {gap: score(weights, self.features(gap)) for gap in self.gaps}
        gap = max(scores, key=scores.__getitem__)
        return Best(gap, 1 / sum(exp(each - scores[gap]) for each in scores.values()))

    def chance_dropped(self, best: Best, weights: Features) -> float:
        """Gold data seldom marks a dropped possessive, but it is one if its noun's translation is there."""
        chance = probability(weights, self.evidence(best))
        if self.role == "possessive" and self.ahead[:1] == self.content[:1]:
            return max(chance, self.text.targets(self.content[:1]).get(best.gap, 0.0))
        return chance

    def evidence(self, best: Best) -> Features:
        """Of a clause that is still there, and lacks only the pronoun."""
        text, forms = self.text, self.text.source.forms
        neighbours = self.ahead + self.behind
        near = (self._form(word) for word in range(best.gap - 3, best.gap + 3))
        before = _class(forms[self.behind[0]], text.source_lists) if self.behind else "nothing"
        signs = [
            "bias",
            f"pronoun {self.mention.text.casefold()}",
            f"source before is {before}",
            f"first content word is linked {bool(text.targets(self.content[:1]))}",
            f"is linked {bool(text.targets([self.word]))}",
            f"its person is near {self.mention.person in map(text.target_lists.person, near)}",
            *(
                sign
                for sign in self.signs(best.gap)
                if sign.startswith(("from", "starts", "ends", "left is", "right is"))
            ),
        ]
        linked = sum(max(text.targets([word]).values(), default=0.0) for word in neighbours) / len(neighbours)
        return self._by_role(signs) | {"place": log(best.chance), "neighbours linked": linked}


def _class(form: str, language: Language) -> str:
    if is_punctuation(form):
        return "punctuation"
    return next((name for name in _CLASSES if form in getattr(language, name)), "open")
