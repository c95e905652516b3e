"""A document's word alignment, and the result of a projection rule. Word indices are the document's."""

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


class Bitext:
    """Both parsed sides of a document, and the links between their words."""

    def __init__(
        self, source: Side, target: Side, alignments: Sequence[Alignment], target_language: Language
    ) -> None:
        """There is an alignment for each segment."""
        self.source, self.target, self.target_language = source, target, target_language
        self._links: dict[int, dict[int, float]] = defaultdict(dict)
        self._weak: dict[int, dict[int, float]] = defaultdict(dict)
        self._back: dict[int, dict[int, float]] = defaultdict(dict)
        for left, right, alignment in zip(
            source.segment_words, target.segment_words, alignments, strict=True
        ):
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
        """The target words linked to one source word, the best first."""
        scores = (self._weak if weak else self._links).get(word, {})
        return sorted(scores, key=lambda target: -scores[target])

    def sources(self, target_word: int) -> dict[int, float]:
        return self._back.get(target_word, {})

    def sentence_of(self, target_word: int) -> range:
        return self.target.sentence_words[self.target.sentence_at(self.target.words[target_word])]
