"""A phrase's place in the translation: a head, and where its span starts and ends.

A log-linear model chooses the three together, by the links and by the target's tree.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, takewhile
from math import exp
from typing import NamedTuple

from comealps_datasets.records.document import SourceMention
from comealps_datasets.records.parse import Token
from comealps_datasets.steps.fitted import Features, score
from comealps_datasets.steps.projection.bitext import Bitext, Outcome, Placement
from comealps_datasets.text.morphology import FUNCTION_WORDS, is_pronoun, mention_type
from comealps_datasets.text.quotations import PAIRED_MARKS

INSIDE_A_NOMINAL = ("det", "clf", "amod", "nummod", "compound", "flat", "goeswith", "fixed")

_MAX_HEADS, _REACH = 6, 60
_MIN_ODDS = 0.03  # of the best place's odds; a place under it is not worth having after a collision
_GROUPS = {
    **dict.fromkeys(("det", "clf"), "determiner"),
    **dict.fromkeys(("amod", "nummod"), "attribute"),
    **dict.fromkeys(("compound", "flat", "goeswith", "fixed"), "part"),
    **{relation: relation for relation in ("nmod", "appos", "acl", "conj", "case", "punct", "advmod")},
}


class Boundary(NamedTuple):
    word: int
    cumulative: Features  # counts for this boundary and for all that are further out
    final: Features  # counts for this boundary alone


class Head(NamedTuple):
    word: int
    features: Features
    starts: list[Boundary]  # from the head outwards
    ends: list[Boundary]


def phrase_places(mention: SourceMention, text: Bitext, weights: Features) -> Outcome:
    phrase = Phrase(mention, text)
    scored: dict[range, tuple[float, int]] = {}
    for head in phrase.heads():
        base, ends = score(weights, head.features), _best(head.ends, weights)
        for left, start in _best(head.starts, weights):
            for right, end in ends:
                words, total = range(start, end + 1), base + left + right
                scored[words] = max(scored.get(words, (total, head.word)), (total, head.word))
    if not scored:
        return "function_word" if phrase.linked else "unaligned"
    top = max(scored.values())[0]
    odds = {words: exp(total - top) for words, (total, _) in scored.items()}
    ranked = sorted((words for words in odds if odds[words] > _MIN_ODDS), key=lambda words: -odds[words])
    return [phrase.placement(words, scored[words][1], odds[words] / sum(odds.values())) for words in ranked]


def _best(boundaries: list[Boundary], weights: Features) -> list[tuple[float, int]]:
    taken = accumulate(score(weights, boundary.cumulative) for boundary in boundaries)
    scores = ((total + score(weights, b.final), b.word) for total, b in zip(taken, boundaries, strict=True))
    return sorted(scores, reverse=True)[:3]


class Phrase:
    """A source mention, and the features of each place that it could have in the target."""

    def __init__(self, mention: SourceMention, text: Bitext) -> None:
        self.mention, self.text, self.parse = mention, text, text.target.parse
        self.head, self.own = text.source.words_in(mention.head).start, text.source.words_in(mention.span)
        # A possessive clitic has no word of its own in most languages, so its links stray.
        if self.own[-1] > self.head and _marks_possessor(text.source.parse[self.own[-1]]):
            self.own = self.own[:-1]
        self.linked, self.weak = text.targets(self.own), text.targets(self.own, weak=True)
        self.kind = "nominal" if mention.type else "clause" if len(self.own) > 1 else "verb"

    def heads(self) -> Iterator[Head]:
        text, parse = self.text, self.parse
        direct, weak = text.targets([self.head]), text.targets([self.head], weak=True)
        words = [*direct, *weak, *(word for word in self.linked if self._is_content(word))]
        above = [parse.climb(word, INSIDE_A_NOMINAL) for word in words]
        candidates = (w for w in dict.fromkeys([*words, *above]) if self._may_head(w))
        for word in list(candidates)[:_MAX_HEADS]:
            token, parent = parse[word], parse.parent(word)
            features = self._links_of(word) | {
                "head is linked": direct.get(word, 0.0),
                "head is weakly linked": weak.get(word, 0.0),
                "head is above a linked one": word in above[: len(direct)] and word not in direct,
                f"{self.kind}: head is nominal": token.nominal,
                f"{self.kind}: head is {token.upos}": 1.0,
                f"{self.kind}: head is {_GROUPS.get(token.relation, 'other')}": 1.0,
                "its parent is linked": parent in self.linked,
            }
            yield Head(word, features, list(self._boundaries(word, -1)), list(self._boundaries(word, 1)))

    def _may_head(self, word: int) -> bool:
        token = self.parse[word]
        is_event = token.upos == "AUX" and self.kind != "nominal"
        return self._is_content(word) or is_event or is_pronoun(token) or token.nominal > 0.2

    def _is_content(self, word: int) -> bool:
        return self.parse[word].upos not in FUNCTION_WORDS

    def _link_score(self, word: int) -> float:
        """The score of its best link into the mention, or else minus that of its best other link."""
        return self.linked.get(word) or -max(self.text.sources(word).values(), default=0.0)

    def _links_of(self, word: int) -> dict[str, float]:
        signed, kind = self._link_score(word), "content" if self._is_content(word) else "function"
        if signed:
            return {f"{kind} word linked {'inside' if signed > 0 else 'outside'}": abs(signed)}
        return {f"{kind} word {'weakly linked' if word in self.weak else 'unlinked'}": 1.0}

    def _boundaries(self, head: int, step: int) -> Iterator[Boundary]:
        parse, source, sentence = self.parse, self.text.source.parse, self.text.sentence_of(head)
        side, edge = ("start", self.own[0]) if step < 0 else ("end", self.own[-1])
        branches = {
            child: parse.subtree(child) for child in parse.children[head] if (child - head) * step > 0
        }
        branch_of = {word: child for child, words in branches.items() for word in words}
        furthest = max((word - head) * step for word in (head, *branch_of, *self.linked) if word in sentence)
        words = range(head, head + step * (min(furthest, _REACH) + 2), step)
        # Every dependent counts against the span until it is taken in, so that heads can be compared.
        labels = {child: self._label(child, below) for child, below in branches.items()}
        opening: dict[str, float] = defaultdict(float)
        for label in labels.values():
            opening[f"leaves {label}"] += 1
        for word in takewhile(lambda word: word in sentence and not self._governs(word, head), words):
            upos, branch = parse[word].upos, branch_of.get(word)
            cumulative = opening if word == head else self._links_of(word)
            if word in labels:
                cumulative |= {f"leaves {labels[word]}": -1.0, f"takes {labels[word]}": 1.0}
            elif branch is None and word != head:
                cumulative[f"{self.kind}: outside the subtree"] = 1.0
                cumulative[f"{self.kind}: {upos} outside the subtree"] = 1.0
            is_alike = upos == source[edge].upos
            outsiders = [other for other in self.text.sources(word) if other not in self.own]
            final = {
                f"{side} at {upos}{' as in the source' * is_alike}": 1.0,
                f"{side} is linked to the source's": self.text.sources(word).get(edge, 0.0),
                f"{self.kind}: {side} at the head": word == head,
                f"{side} at the head as in the source": word == head and edge == self.head,
            }
            if step < 0 and any(source[other].upos == "ADP" for other in outsiders):
                # Corpora differ on whether a contraction, such as `im` or `du`, is part of the mention.
                final[f"{self.text.target.lang}: start at {upos} for a preposition"] = 1.0
            if word + step in sentence:
                final[f"{side} beside {parse[word + step].upos}"] = 1.0
                if parse.parent(word + step) == word and parse[word + step].relation in INSIDE_A_NOMINAL:
                    final[f"{side} parts a word from its dependent"] = 1.0
            if branch is not None and branch_of.get(word + step) == branch:
                final[f"{side} splits a dependent"] = 1.0
            yield Boundary(word, cumulative, final)

    def _governs(self, word: int, head: int) -> bool:
        """A span ends at its own verb, though a relative clause may follow that: `ein Haus gebaut, das`."""
        is_foreign_verb = (
            self.kind == "nominal" and self.parse[word].upos == "VERB" and self._link_score(word) < 0
        )
        return is_foreign_verb and word != head and head in self.parse.subtree(word)

    def _label(self, child: int, below: list[int]) -> str:
        signed = sum(map(self._link_score, list(filter(self._is_content, below)) or below))
        status = "unlinked" if not signed else "linked inside" if signed > 0 else "linked outside"
        group = _GROUPS.get(self.parse[child].relation, "clausal")
        return f"{group}, {status}" if self.kind == "nominal" else f"{self.kind}'s dependent, {status}"

    def placement(self, words: range, head: int, share: float) -> Placement:
        parse, source = self.parse, self.mention
        while parse.parent(head) in words and parse[head].relation in INSIDE_A_NOMINAL:
            head += parse[head].parent
        while words[0] < head and parse[words[0]].upos == "PUNCT" and source.text[0].isalnum():
            words = words[1:]  # the comma before a conjunct depends on it
        is_copied = source.text.endswith(self.text.target.forms[words[-1]])
        if words[-1] > head and _marks_possessor(parse[words[-1]]) and not is_copied:
            words = words[:-1]
        kind = mention_type(parse[head], len(words)) if source.type else None
        # A foreign name looks like a common word to a tagger, above all in a script without capitals.
        if source.type == "name" and kind != "pronoun" and self.head in self.text.sources(head):
            kind = "name"
        elif source.type and kind is None and parse[head].nominal > 0.1:
            kind = "nominal"
        support = max((self.linked.get(word, 0.2) for word in words), default=0.2)
        missed = sum(score for w, score in self.linked.items() if w not in words and self._is_content(w))
        return Placement(balanced(words, self.text), head, share * support * 0.8**missed, kind)


def _marks_possessor(token: Token) -> bool:
    return (token.relation, token.upos) == ("case", "PART")


def balanced(words: range, text: Bitext) -> range:
    """With the bracket or quotation mark that closes, or opens, one that is inside."""
    forms, sentence = text.target.forms, text.sentence_of(words[0])
    before, after = (forms[word] if word in sentence else None for word in (words.start - 1, words.stop))
    inside = forms[words.start : words.stop]
    for opening, closers in PAIRED_MARKS.items():
        if sum(form in (opening, *closers) for form in inside) % 2:
            if after in tuple(closers) and opening in inside[:-1]:
                return range(words.start, words.stop + 1)
            if before == opening and any(form in tuple(closers) for form in inside[1:]):
                return range(words.start - 1, words.stop)
    return words
