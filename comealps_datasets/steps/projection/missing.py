"""A source pronoun without a translation, and the features of each gap of the target where it could stand."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from comealps_datasets.records.document import SourceMention
from comealps_datasets.steps.projection.bitext import Bitext
from comealps_datasets.steps.projection.clauses import Clause
from comealps_datasets.text.morphology import FUNCTION_WORDS, is_pronoun, person

_NEIGHBOURS = 5  # source words on each side
_REACH = 6  # target words around their translations


class MissingPronoun(Clause):
    """A gap has the index of the target word after it."""

    def __init__(self, mention: SourceMention, text: Bitext) -> None:
        super().__init__(text.source.words_in(mention.span).start, text)
        self.mention, self.parse = mention, text.target.parse
        self.segment = text.target.segment_words[mention.segment]
        source, sentence = text.source.parse, text.source.sentence_words[mention.sentence]
        self.ahead = self._in_clause(range(self.word + 1, sentence.stop))
        self.behind = self._in_clause(range(self.word - 1, sentence.start - 1, -1))
        self.opens_clause = all(source[other].upos in ("CCONJ", "SCONJ") for other in self.behind[:1])
        content = (other for other in self.ahead if source[other].upos not in (*FUNCTION_WORDS, "PRON"))
        places = {
            "governor": [] if self.governor is None else [self.governor],
            "next": self._translation(self.ahead)[:1],
            "content": self._translation(content)[:1],
            "leftmost": list(text.targets(self.ahead[:3]))[:1],
            "previous": [target + 1 for target in self._translation(self.behind)[-1:]],
        }
        self.anchors = {name: found[0] for name, found in places.items() if found}
        if self.anchors and (own := text.ranked(self.word) or text.ranked(self.word, weak=True)):
            self.anchors["own"] = own[0]
        near = {place + step for place in self.anchors.values() for step in range(-_REACH, _REACH + 1)}
        self.gaps = sorted(gap for gap in near if self.segment.start <= gap <= self.segment.stop)

    def _in_clause(self, words: range) -> list[int]:
        return list(takewhile(lambda word: self.text.source.parse[word].upos != "PUNCT", words[:_NEIGHBOURS]))

    def _translation(self, words: Iterable[int]) -> list[int]:
        """Of the first of `words` that has one."""
        return next((list(linked) for word in words if (linked := self.text.targets([word]))), [])

    def form(self, word: int) -> str:
        return self.text.target.forms[word] if word in self.segment else ""

    def tag(self, word: int) -> str:
        return self.parse[word].upos.replace("PROPN", "NOUN") if word in self.segment else "PUNCT"

    def position(self, gap: int) -> int:
        words = self.text.target.words
        return words[gap].start if gap in self.segment else words[gap - 1].end

    def _is_cut(self, gap: int) -> bool:
        """Where words have no spaces between them, a space does the work of a comma."""
        words, is_inside = self.text.target.words, self.segment.start < gap < self.segment.stop
        is_unspaced = self.text.target_language.words.cutter == "jieba"
        return is_inside and is_unspaced and words[gap - 1].end < words[gap].start

    def _starts_clause(self, gap: int) -> bool:
        return self.tag(gap - 1) == "PUNCT" or self._is_cut(gap)

    def start_of_phrase(self, gap: int) -> int:
        """In a verb-final language, a pronoun stands neither before a postposition nor inside a compound."""
        while self.text.target_language.dropping.verb_final and self.segment.start < gap < self.segment.stop:
            if self.tag(gap) not in ("ADP", "PART") and self.parse[gap - 1].relation != "compound":
                break
            gap -= 1
        return gap

    def end_of_verb(self) -> int | None:
        """The gap after the governor and its complements, if nothing but particles follows in the clause."""
        if self.governor is None or self.tag(self.governor) != "VERB":
            return None
        after = range(self.governor + 1, self.segment.stop)
        rest = list(takewhile(lambda word: self.tag(word) != "PUNCT" and not self._is_cut(word), after))
        if len(rest) > 2 or any(self.tag(word) not in ("AUX", "PART", "VERB", "ADV") for word in rest):
            return None
        return after.start + len(list(takewhile(lambda word: self.tag(word) != "PART", rest)))

    def _origin(self, word: int) -> str:
        """Where in the source a target word comes from."""
        sources = self.text.sources(word) if word in self.segment else {}
        steps = max(sources, key=sources.__getitem__, default=self.word) - self.word
        if not sources or not steps:
            return "own" if sources else "nowhere"
        return ("just " if abs(steps) <= 2 else "") + ("after" if steps > 0 else "before")

    def is_filled(self, gap: int) -> bool:
        """Whether other words do the pronoun's work, or a possessive's noun has become a verb."""
        parse, is_inside = self.parse, gap in self.segment
        if is_inside and (
            parse[gap].upos == "DET" or (person(parse[gap]) == self.mention.person and is_pronoun(parse[gap]))
        ):
            return True
        if self.role == "possessive":
            return self.tag(gap) in ("VERB", "AUX", "ADV", "PRON")
        # A parser takes many a word of time or place for a subject, but those stand before the gap.
        return any(
            word >= gap or is_pronoun(parse[word]) or self._origin(word).endswith("after")
            for word in self.fillers()
        )

    def context_features(self, gap: int) -> Iterator[str]:
        """What is on either side of a gap. It counts both for the place and for there being a zero."""
        yield from (f"tag left {self.tag(gap - 1)}", f"tag right {self.tag(gap)}")
        yield f"from {self._origin(gap - 1)}, {self._origin(gap)}"
        for side, word in (("left", gap - 1), ("right", gap)):
            if word in self.segment:
                yield f"relation {side} {self.parse[word].relation}"
        if self._starts_clause(gap):
            yield from ("starts a clause", f"starts a clause, in the source {self.opens_clause}")
        if self.tag(gap) == "PUNCT" or self._is_cut(gap):
            yield f"ends a clause, in the source {not self.ahead}"

    def place_features(self, gap: int) -> Iterator[str]:
        yield from self.context_features(gap)
        yield from (f"left {self.form(gap - 1)}", f"right {self.form(gap)}")
        yield f"tags around {self.tag(gap - 1)} {self.tag(gap)}"
        yield f"next tags {self.tag(gap)} {self.tag(gap + 1)}"
        for name, place in self.anchors.items():
            between = range(min(gap, place), max(gap, place))
            if any(self._starts_clause(word + 1) for word in between):
                yield f"in another clause than {name}"
                continue
            yield f"{name} {max(min(gap - place, 3), -4):+}"
            if gap <= place and self._starts_clause(gap):
                yield f"starts the clause of {name}"
            if gap < place and all(self._origin(word) in ("nowhere", "own") for word in between):
                yield f"only unlinked words before {name}"
        for child in () if self.governor is None else self.parse.children[self.governor]:
            if min(gap, self.governor or 0) <= child < max(gap, self.governor or 0):
                yield f"across {self.parse[child].relation}"
                yield f"across a word from {self._origin(child).removeprefix('just ')}"

    def clause_features(self) -> Iterator[str]:
        """Whether the clause is still there, and lacks only the pronoun."""
        text, source, parse = self.text, self.text.source.parse, self.parse
        above = self.word + source[self.word].parent
        yield from ("bias", f"is linked {'own' in self.anchors}")
        if self.mention.person == 3:  # between the other two, a corpus would only reflect its genre
            yield f"third person {source[self.word].features.gender}"
        yield from (f"source governor {source[above].upos}", f"source clause {source[above].relation}")
        yield f"source verb form {source[above].features.verb_form}"
        if self.governor is None:
            yield "no governor"
            return
        governor = parse[self.governor]
        yield from (f"governor {governor.upos}", f"clause {governor.relation}")
        yield f"governor is linked {above in text.sources(self.governor)}"
        for word in self.fillers():
            kind = "pronoun" if is_pronoun(parse[word]) else "noun"
            yield f"filled by a {kind} from {self._origin(word).removeprefix('just ')}"
            yield from ["filled by its person"] * (person(parse[word]) == self.mention.person)
        if (higher := parse.parent(self.governor)) is not None and parse.dependents(higher, "nsubj"):
            yield f"under a subject, as {governor.relation}"
