"""The frozen records that flow through the pipeline. Offsets are code points, end exclusive."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

MentionType = Literal["pronoun", "name", "nominal"]
ProjectionStatus = Literal["projected", "unaligned", "function_word", "collision", "low_confidence"]
SegmentFlag = Literal["bad_source", "poor_alignment"]


class Span(NamedTuple):
    """A stretch of one segment."""

    segment: int
    start: int
    end: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Mention:
    """A mention as the dataset stores it; docs/dataset.md explains each field."""

    mention_id: str
    cluster_id: str
    segment: int
    start: int
    end: int
    text: str
    sentence: int
    head_start: int
    head_end: int
    type: MentionType | None = None
    confidence: float | None = None

    @property
    def span(self) -> Span:
        return Span(self.segment, self.start, self.end)

    @property
    def head(self) -> Span:
        return Span(self.segment, self.head_start, self.head_end)


@dataclass(frozen=True, slots=True, kw_only=True)
class SourceMention(Mention):
    antecedent_id: str | None = None
    nominal_antecedent_id: str | None = None
    person: int | None = None
    resolvers: tuple[str, ...] = ()
    projection: ProjectionStatus | None = None  # None until the projection step has run


@dataclass(frozen=True)
class Side:
    """One language's half of a document. Readers leave `sentences` and `words` empty."""

    lang: str
    segments: tuple[str, ...]
    sentences: tuple[Span, ...] = ()  # in text order; each holds at least one word
    words: tuple[Span, ...] = ()  # in text order; each lies inside one sentence

    def text_of(self, span: Span) -> str:
        return self.segments[span.segment][span.start : span.end]

    @cached_property
    def forms(self) -> tuple[str, ...]:
        return tuple(self.text_of(word) for word in self.words)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.forms)

    @cached_property
    def segment_words(self) -> tuple[range, ...]:
        """The word indices of each segment."""
        return self._word_ranges([Span(index, 0, 0) for index in range(len(self.segments))])

    @cached_property
    def sentence_words(self) -> tuple[range, ...]:
        """The word indices of each sentence."""
        return self._word_ranges(self.sentences)

    def _word_ranges(self, units: Sequence[Span]) -> tuple[range, ...]:
        firsts = [bisect_left(self.words, (unit.segment, unit.start)) for unit in units]
        return tuple(range(first, stop) for first, stop in pairwise([*firsts, len(self.words)]))

    def words_in(self, span: Span) -> range:
        """The indices of the words that overlap `span`."""
        first = bisect_right(self.words, (span.segment, span.start), key=lambda w: (w.segment, w.end))
        return range(first, bisect_left(self.words, (span.segment, span.end)))

    def span_of(self, words: range) -> Span:
        """The span from the first to the last of `words`, which are in one segment."""
        return self.words[words[0]]._replace(end=self.words[words[-1]].end)

    def sentence_at(self, span: Span) -> int:
        """The index of the sentence in which `span` starts."""
        return max(bisect_left(self.sentences, (span.segment, span.start + 1)) - 1, 0)

    @cached_property
    def segment_offsets(self) -> tuple[int, ...]:
        """Where each segment starts in the segments joined by newlines."""
        return tuple(accumulate((len(segment) + 1 for segment in self.segments[:-1]), initial=0))

    def offsets(self, words: range) -> tuple[int, int]:
        """Where `words` start and end in the segments joined by newlines."""
        first, last = self.words[words[0]], self.words[words[-1]]
        return self.segment_offsets[first.segment] + first.start, self.segment_offsets[
            last.segment
        ] + last.end


@dataclass(frozen=True, kw_only=True)
class Document:
    """A row of the dataset. Readers fill in the text; each later step returns a fuller copy."""

    doc_id: str
    source: Side
    target: Side
    subset: str = ""
    domain: str = ""
    original_lang: str | None = None
    segment_flags: Mapping[int, tuple[SegmentFlag, ...]] = field(default_factory=dict)  # flagged ones only
    source_mentions: tuple[SourceMention, ...] = ()  # by segment, then start, then the longer first
    target_mentions: tuple[Mention, ...] = ()
    adjustments: Mapping[str, int] = field(
        default_factory=dict
    )  # how often a step clipped or dropped, and why


@dataclass(frozen=True, slots=True)
class Candidate:
    """A mention as a resolver reports it: offsets into the segments joined by newlines."""

    start: int
    end: int
    head: tuple[int, int] | None = None
    type: MentionType | None = None
    confidence: float | None = None
    resolvers: tuple[str, ...] = ()  # filled in by the pipeline


Chain = tuple[Candidate, ...]


class Link(NamedTuple):
    """Two aligned words, by their indices in their segments."""

    source: int
    target: int
    score: float = 1.0


class Alignment(NamedTuple):
    """The links of one segment pair."""

    links: tuple[Link, ...]
    weak: tuple[Link, ...] = ()  # too unsure to be links, but evidence for a word that has none
