"""The frozen records that flow through the pipeline. Offsets are code points, end exclusive.

A field that is marked `Stored` is part of the dataset's schema, and nothing else has to list it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Annotated, Literal, NamedTuple

from comealps_datasets.records.parse import Parse

MentionType = Literal["pronoun", "name", "nominal"]
PronounType = Literal["personal", "possessive", "reflexive", "relative", "demonstrative"]
ProjectionStatus = Literal[
    "projected", "dropped", "unaligned", "function_word", "collision", "low_confidence"
]
Gender = Literal["masculine", "feminine", "neuter", "common"]
Number = Literal["singular", "plural"]
GOLD = "gold"  # in a mention's `resolvers`: people annotated it
Sentences = tuple[tuple[str, ...], ...]  # the words of each
SegmentFlag = Literal["bad_source", "poor_alignment"]


class Stored(NamedTuple):
    meaning: str  # Markdown, for the card
    since: int = 1  # the schema version that added it; in older rows it is null, empty or false
    is_text: bool = False  # null in a stand-off config
    per_segment: bool = False  # a list with an item for each segment


class Span(NamedTuple):
    """A stretch of one segment."""

    segment: Annotated[int, Stored("an index into that side's segments")]
    start: Annotated[int, Stored("in code points")]
    end: Annotated[int, Stored("exclusive")]


@dataclass(frozen=True, slots=True, kw_only=True)
class Mention:
    mention_id: Annotated[str, Stored("unique in the config; a projection has its source mention's")]
    cluster_id: Annotated[str, Stored("its chain: unique in the config, and the same on both sides")]
    segment: Annotated[int, Stored("an index into that side's segments")]
    start: Annotated[int, Stored("in code points")]
    end: Annotated[int, Stored("exclusive")]
    text: Annotated[str, Stored("`row[side][segment][start:end]`", is_text=True)]
    sentence: Annotated[int, Stored("an index into that side's sentences")]
    head_start: Annotated[int, Stored("where the headword starts, inside the span")]
    head_end: Annotated[int, Stored("where it ends")]
    type: Annotated[MentionType | None, Stored("null where it cannot be told")] = None
    confidence: Annotated[
        float | None,
        Stored("0 to 1: of the link to the chain (source), of the projection (target), if the tool gives it"),
    ] = None
    amended: Annotated[bool, Stored("true if a correction added or changed it", since=2)] = False
    gender: Annotated[
        Gender | None,
        Stored("of its head; null if it shows none, or the language's genders were not learnt", since=3),
    ] = None
    number: Annotated[Number | None, Stored("of its head; null if it shows none", since=3)] = None

    @property
    def span(self) -> Span:
        return Span(self.segment, self.start, self.end)

    @property
    def head(self) -> Span:
        return Span(self.segment, self.head_start, self.head_end)


@dataclass(frozen=True, slots=True, kw_only=True)
class SourceMention(Mention):
    antecedent_id: Annotated[str | None, Stored("the previous mention of the chain")] = None
    nominal_antecedent_id: Annotated[
        str | None,
        Stored(
            "the nearest earlier name or nominal of the chain, which a pronoun agrees with; a speaker's "
            "label, a predicate or a bare quantifier only if there is no other"
        ),
    ] = None
    person: Annotated[int | None, Stored("1, 2 or 3; null where it cannot be told")] = None
    resolvers: Annotated[tuple[str, ...], Stored("the tools that found it")] = ()
    projection: Annotated[ProjectionStatus | None, Stored("see below; null if that step was not run")] = None
    pronoun_type: Annotated[PronounType | None, Stored("null for other mentions", since=2)] = None
    reliability: Annotated[
        float | None,
        Stored(
            "the probability that it refers to its `nominal_antecedent_id` or, without one, to its "
            "`antecedent_id`; null for a chain's first mention, and where the link was not rated",
            since=2,
        ),
    ] = None
    margin: float | None = field(default=None, compare=False)  # its candidate's, for the rating


@dataclass(frozen=True, slots=True, kw_only=True)
class Zero:
    """The place of a pronoun that the translation leaves out."""

    mention_id: Annotated[str, Stored("of the source mention, whose `projection` is `dropped`")]
    cluster_id: Annotated[str, Stored("its chain")]
    segment: Annotated[int, Stored("an index into the target's segments")]
    position: Annotated[int, Stored("the pronoun would stand before this code point")]
    confidence: Annotated[float | None, Stored("0 to 1, of that place")] = None


@dataclass(frozen=True, slots=True, kw_only=True)
class UnlinkedPronoun:
    """A third-person pronoun of the source that is in no chain, and what the translation makes of it."""

    mention_id: Annotated[str, Stored("the id that it would have as a source mention")]
    segment: Annotated[int, Stored("an index into either side's segments")]
    start: Annotated[int, Stored("in the source, in code points")]
    end: Annotated[int, Stored("exclusive")]
    text: Annotated[str, Stored("`row['source'][segment][start:end]`", is_text=True)]
    sentence: Annotated[int, Stored("an index into the source's sentences")]
    pronoun_type: Annotated[PronounType, Stored("personal or possessive")]
    gender: Annotated[Gender | None, Stored("as a mention's")] = None
    number: Annotated[Number | None, Stored("as a mention's")] = None
    projection: Annotated[ProjectionStatus | None, Stored("as a source mention's")] = None
    target_start: Annotated[int | None, Stored("of its translation or, if it is `dropped`, its zero")] = None
    target_end: Annotated[int | None, Stored("exclusive; a zero ends where it starts")] = None
    target_text: Annotated[str | None, Stored("of its translation", is_text=True)] = None
    target_gender: Annotated[Gender | None, Stored("of its translation")] = None
    target_number: Annotated[Number | None, Stored("of its translation")] = None
    confidence: Annotated[float | None, Stored("0 to 1, of its place in the target")] = None


@dataclass(frozen=True)
class Side:
    """One language's half of a document. Readers leave `sentences`, `words` and `parse` empty."""

    lang: str
    segments: tuple[str, ...]
    sentences: tuple[Span, ...] = ()  # in text order; each holds at least one word
    words: tuple[Span, ...] = ()  # in text order; each lies inside one sentence
    speakers: tuple[str | None, ...] = ()  # of the source: one for each segment, or empty if none is known
    speakers_are_final: bool = field(default=False, compare=False)  # given by the user: no label changes them
    ambiguous_stops: tuple[int, ...] = ()  # full stops that end a sentence unless the analyser disagrees
    parse: Parse = Parse()  # noqa: RUF009 (it is a tuple)

    def text_of(self, span: Span) -> str:
        return self.segments[span.segment][span.start : span.end]

    @cached_property
    def forms(self) -> tuple[str, ...]:
        return tuple(self.segments[segment][start:end] for segment, start, end in self.words)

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

    @cached_property
    def sentence_forms(self) -> Sentences:
        return tuple(self.forms[words.start : words.stop] for words in self.sentence_words)

    def _word_ranges(self, units: Sequence[Span]) -> tuple[range, ...]:
        firsts = [bisect_left(self.words, (unit.segment, unit.start)) for unit in units]
        return tuple(range(first, stop) for first, stop in pairwise([*firsts, len(self.words)]))

    def words_in(self, span: Span) -> range:
        """The indices of the words that overlap `span`."""
        first = bisect_right(self._word_ends, (span.segment, span.start))
        return range(first, bisect_left(self.words, (span.segment, span.end)))

    @cached_property
    def _word_ends(self) -> list[tuple[int, int]]:
        return [(segment, end) for segment, _, end in self.words]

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
        starts = self.segment_offsets
        return starts[first.segment] + first.start, starts[last.segment] + last.end


@dataclass(frozen=True, kw_only=True)
class Document:
    """A row of the dataset. Readers fill in the text; each later step returns a fuller copy."""

    doc_id: Annotated[str, Stored("unique in its config")]
    source: Side
    target: Side
    subset: Annotated[str, Stored("the part of the corpus, such as `tst2017`; empty if unknown")] = ""
    domain: Annotated[str, Stored("the kind of text; empty if unknown")] = ""
    original_lang: Annotated[str | None, Stored("the language it was first written in, if known")] = None
    title: Annotated[str | None, Stored("the document's title, if known", since=2, is_text=True)] = None
    segment_flags: Mapping[int, tuple[SegmentFlag, ...]] = field(default_factory=dict)  # flagged ones only
    source_mentions: Annotated[tuple[SourceMention, ...], Stored("in text order, the longer first")] = ()
    target_mentions: Annotated[tuple[Mention, ...], Stored("their projections, in text order")] = ()
    target_zeros: Annotated[
        tuple[Zero, ...], Stored("where the pronouns that the translation leaves out would stand", since=2)
    ] = ()
    target_only_mentions: Annotated[
        tuple[Mention, ...],
        Stored("mentions of a source chain that only the translation has, with ids of their own", since=2),
    ] = ()
    unlinked_pronouns: Annotated[
        tuple[UnlinkedPronoun, ...],
        Stored("the source's third-person pronouns that are in no chain, such as a dummy *it*", since=3),
    ] = ()
    gold_words: Annotated[
        tuple[Span, ...],
        Stored("the source's words, if they came with gold annotation; else empty", since=3, is_text=True),
    ] = ()
    adjustments: Mapping[str, int] = field(
        default_factory=dict
    )  # what the steps clipped or dropped, by reason
    # What came with the text, and takes the place of a tool's result.
    gold_chains: tuple["Chain", ...] | None = None
    given_links: Mapping[str, list["Alignment"]] = field(default_factory=dict)  # by the digest of their file


@dataclass(frozen=True, slots=True)
class Candidate:
    """A mention as a resolver reports it: offsets into the segments joined by newlines."""

    start: int
    end: int
    head: tuple[int, int] | None = None
    type: MentionType | None = None
    confidence: float | None = None
    resolvers: tuple[str, ...] = ()  # filled in by the pipeline
    margin: float | None = None  # the log-odds of its chain against the resolver's next best choice


Chain = tuple[Candidate, ...]


class Link(NamedTuple):
    """Two aligned words, by their indices in their segments."""

    source: int
    target: int
    score: float = 1.0


class Alignment(NamedTuple):
    """The links of one segment pair."""

    links: tuple[Link, ...]
    weak: tuple[Link, ...] = ()  # under the threshold, but evidence for a word that has none


class SegmentSimilarity(NamedTuple):
    """Of a segment's two sides, by the cosines of their word vectors. `flags.json` has these names."""

    best: float  # the mean over both sides' words of the cosine with the nearest word across
    typical: float  # the mean over all pairs
    support: float  # the mean over both sides' words of the score of their best link


WordPair = tuple[Sequence[str], Sequence[str]]


def word_pairs(source: Side, target: Side) -> list[WordPair]:
    return [
        (source.forms[left.start : left.stop], target.forms[right.start : right.stop])
        for left, right in zip(source.segment_words, target.segment_words, strict=True)
    ]
