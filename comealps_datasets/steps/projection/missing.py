"""A source pronoun without a translation, and the target's clause in which it would stand."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from comealps_datasets.records.document import SourceMention
from comealps_datasets.steps.projection.bitext import Bitext, is_punctuation
from comealps_datasets.steps.projection.pronouns import is_lone_pronoun, role_of

_NEIGHBOURS = 5  # source words on each side
_REACH = 6  # target words around their translations
_NOUNS = ("NOUN", "PROPN", "PRON")
_PREDICATES = ("VERB", "AUX", "ADJ")


def may_be_dropped(mention: SourceMention, text: Bitext) -> bool:
    roles: Sequence[str] = text.target_lists.dropping.roles
    if not (roles and is_lone_pronoun(mention, text) and text.source_lists.person(mention.text)):
        return False
    role = role_of(mention, text)
    return role in roles or (role == "either" and "object" in roles)


class Missing:
    """A gap goes by the number of the target word after it."""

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

    def form(self, word: int) -> str:
        return self.text.target.forms[word] if word in self.segment else ""

    def is_cut(self, gap: int) -> bool:
        """Where words have no spaces between them, a space does the work of a comma."""
        words, is_inside = self.text.target.words, self.segment.start < gap < self.segment.stop
        is_unspaced = self.text.target_lists.words.cutter == "jieba"
        return is_inside and is_unspaced and words[gap - 1].end < words[gap].start

    def starts_clause(self, gap: int) -> bool:
        return is_punctuation(self.form(gap - 1)) or self.is_cut(gap)

    def origin(self, word: int) -> str:
        """Where in the source a target word comes from."""
        sources = self.text.sources(word) if word in self.segment else {}
        steps = max(sources, key=sources.__getitem__, default=self.word) - self.word
        if not sources or not steps:
            return "own" if sources else "nowhere"
        return ("just " if abs(steps) <= 2 else "") + ("after" if steps > 0 else "before")

    def position(self, gap: int) -> int:
        words = self.text.target.words
        return words[gap].start if gap in self.segment else words[gap - 1].end

    def surroundings(self) -> range:
        """The words whose parts of speech may count."""
        start, stop = self.gaps[0] - _REACH, self.gaps[-1] + _REACH
        return range(max(start, self.segment.start), min(stop, self.segment.stop))

    def tag(self, word: int) -> str:
        """Empty for a word that no span model has read."""
        if self.form(word) in self.text.target_lists.adverbs:
            return "ADV"
        reading = self.text.readings.get(word) if word in self.segment else None
        return reading.upos.replace("PROPN", "NOUN") if reading else ""

    def _clause(self, gap: int) -> tuple[range, range]:
        """Its words before the gap and after it, the nearest first."""
        start, stop = gap, gap + 1
        while start > gap - _REACH and not self.starts_clause(start):
            start -= 1
        while stop < gap + _REACH and not self.starts_clause(stop) and not is_punctuation(self.form(stop)):
            stop += 1
        return range(gap - 1, start - 1, -1), range(gap, stop)

    def before_verb(self) -> range:
        """Where a subject would be: in its predicate's clause and before it, the nearest word first."""
        if self.role != "subject" or "content" not in self.anchors:
            return range(0)
        return self._clause(self.anchors["content"])[0]

    def nouns_before_verb(self, gap: int) -> tuple[list[int], list[int]]:
        """Those that no preposition governs, before the gap and after it: a subject, or else a topic."""
        behind, ahead = self._clause(gap)
        before, after = (list(takewhile(self._is_no_predicate, words)) for words in (behind, ahead))
        free = takewhile(lambda word: not self._is_preposition(word), [*reversed(before), *after])
        nouns = [word for word in free if self.tag(word) in _NOUNS]
        follows_verb, precedes_verb = len(before) < len(behind), len(after) < len(ahead)
        return (
            [word for word in nouns if word < gap and not follows_verb],
            [word for word in nouns if word >= gap and precedes_verb],
        )

    def _is_no_predicate(self, word: int) -> bool:
        return self.tag(word) not in _PREDICATES

    def _is_preposition(self, word: int) -> bool:
        form, lists = self.form(word), self.text.target_lists
        return (self.tag(word) == "ADP" or form in lists.adpositions) and form not in lists.conjunctions

    def link_to_verb(self, gap: int) -> float:
        """The score of the link to an object's verb, if that is before the gap and has no other object."""
        text, before = self.text, self._clause(gap)[0][:3]
        if not self.behind or text.source_lists.is_closed_class(text.source.forms[self.behind[0]]):
            return 0.0
        if not self.starts_clause(gap) and self.tag(gap) in (*_NOUNS, "NUM", "DET"):
            return 0.0
        if self.is_cut(gap):  # the clause ends here
            before = range(gap - 1, gap - 2, -1)
        scores = text.targets(self.behind[:1])
        near = takewhile(lambda word: self.tag(word) not in _NOUNS, before)
        return next((scores[word] for word in near if word in scores and self.tag(word) == "VERB"), 0.0)

    def is_filled(self, gap: int) -> bool:
        """Whether other words do the pronoun's work, or a possessive's noun has become a verb."""
        lists = self.text.target_lists
        if self.role == "possessive":
            has_possessor = any(lists.is_pronoun(self.form(word)) for word in (gap - 1, gap))
            return has_possessor or self.tag(gap) in ("VERB", "AUX", "ADV")
        if self.role != "subject" and self.link_to_verb(gap):
            return False
        before, after = self.nouns_before_verb(gap)
        # In `we have a code`, 编码有, what followed the verb has become its subject.
        is_promoted = self.role == "subject" and any(self.origin(word).endswith("after") for word in before)
        has_pronoun = any(lists.person(self.form(word)) for word in (*before, gap))
        opens_phrase = self.tag(gap) == "DET" or (self.role == "object" and self.tag(gap) in _NOUNS)
        return bool(after) or is_promoted or has_pronoun or opens_phrase

    def is_in_set_phrase(self, gap: int) -> bool:
        neighbours = self.text.targets([*self.behind[:1], *self.ahead[:1]])
        phrases = self.text.target_lists.dropping.set_phrases
        return any(self.form(word) in phrases for word in (gap, *neighbours))
