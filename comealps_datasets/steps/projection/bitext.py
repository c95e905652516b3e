"""Two texts' links, and what a projection rule answers. Words are numbered through their document."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from comealps_datasets.languages.record import Language
from comealps_datasets.records.document import Alignment, MentionType, Side, Span


class Placement(NamedTuple):
    """A place in the target for one source mention."""

    words: range
    head: int
    confidence: float
    type: MentionType | None = None
    clitic: Span | None = None  # the end of the head, if the mention is only that


Failure = Literal["unaligned", "function_word", "collision", "low_confidence"]
# The places that a mention could take, the best first, or why it has none.
Outcome = list[Placement] | Failure


class Block(NamedTuple):
    """The words of two stretches that translate each other."""

    source: range
    target: range


class Bitext:
    """Both parsed sides of a document, and the links between their words."""

    def __init__(
        self,
        source: Side,
        target: Side,
        alignments: Sequence[Alignment],
        target_language: Language,
        blocks: Sequence[Block] | None = None,
    ) -> None:
        """There is an alignment for each of the `blocks`, which by default are the segments."""
        segments = map(Block, source.segment_words, target.segment_words)
        self.blocks = list(segments if blocks is None else blocks)
        self.source, self.target, self.target_language = source, target, target_language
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

    def sentence_of(self, target_word: int) -> range:
        return self.target.sentence_words[self.target.sentence_at(self.target.words[target_word])]
