"""Two texts' links, and what a projection rule answers. Words are numbered through their document."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from comealps_datasets.languages.record import Language
from comealps_datasets.records.document import Alignment, MentionType, Side
from comealps_datasets.records.reading import Reading

ReadSpans = Callable[[Side, Sequence[int]], Mapping[int, Reading]]


class Placement(NamedTuple):
    """A place in the target for one source mention."""

    words: range
    head: int
    confidence: float
    type: MentionType | None = None


Failure = Literal["unaligned", "function_word", "collision", "low_confidence"]
# The places that a mention could take, the best first, or why it has none.
Outcome = list[Placement] | Failure


class Block(NamedTuple):
    """The words of two stretches that translate each other."""

    source: range
    target: range


class Bitext:
    """Both segmented sides of a document, their word lists, and the links between their words."""

    def __init__(
        self,
        source: Side,
        target: Side,
        alignments: Sequence[Alignment],
        source_lists: Language,
        target_lists: Language,
        blocks: Sequence[Block] | None = None,
    ) -> None:
        """There is an alignment for each of the `blocks`, which by default are the segments."""
        segments = map(Block, source.segment_words, target.segment_words)
        self.blocks = list(segments if blocks is None else blocks)
        self.source, self.target = source, target
        self.source_lists, self.target_lists = source_lists, target_lists
        self.readings: dict[int, Reading] = {}  # of the target words that have been `read`
        self._links: dict[int, dict[int, float]] = defaultdict(dict)
        self._weak: dict[int, dict[int, float]] = defaultdict(dict)
        self._back: dict[int, dict[int, float]] = defaultdict(dict)
        for (left, right), alignment in zip(self.blocks, alignments, strict=True):
            for i, j, score in alignment.links:
                self._links[left[i]][right[j]] = self._back[right[j]][left[i]] = score
            for i, j, score in alignment.weak:
                self._weak[left[i]][right[j]] = score

    def targets(self, words: Iterable[int], *, weak: bool = False) -> dict[int, float]:
        """The target words linked to any of these source words, in order, each with its best score."""
        found: dict[int, float] = {}
        for word in words:
            for target, score in (self._weak if weak else self._links).get(word, {}).items():
                found[target] = max(score, found.get(target, 0.0))
        return dict(sorted(found.items()))

    def ranked(self, word: int, *, weak: bool = False) -> list[int]:
        """The target words linked to one source word, the surest first."""
        scores = (self._weak if weak else self._links).get(word, {})
        return sorted(scores, key=lambda target: -scores[target])

    def block_of(self, word: int) -> Block:
        return next((block for block in self.blocks if word in block.source), Block(range(0), range(0)))

    def sources(self, target_word: int) -> dict[int, float]:
        return self._back.get(target_word, {})

    def read(self, words: Iterable[int], read_spans: ReadSpans) -> Mapping[int, Reading]:
        """No word goes through the span model twice."""
        if unread := sorted(set(words) - self.readings.keys()):
            self.readings.update(read_spans(self.target, unread))
        return self.readings

    def translates_pronoun(self, target_word: int) -> bool:
        return any(self.source_lists.is_pronoun(self.source.forms[w]) for w in self.sources(target_word))

    def sentence_of(self, target_word: int) -> range:
        return self.target.sentence_words[self.target_sentence(target_word)]

    def target_sentence(self, word: int) -> int:
        return self.target.sentence_at(self.target.words[word])


def is_punctuation(form: str) -> bool:
    return not any(map(str.isalnum, form))
