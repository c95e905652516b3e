"""From word pairs to links: subwords, batches without padding, and the two softmaxes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from scipy.ndimage import correlate
from torch import Tensor, nn

from comealps_datasets.models.encoders.base import Encoder
from comealps_datasets.models.encoders.runtime import Runtime
from comealps_datasets.models.encoders.subwords import Subwords
from comealps_datasets.records.document import Alignment, Link, WordPair
from comealps_datasets.system.batching import map_by_length
from comealps_datasets.tools.aligners.windows import MAX_WORD_CHARACTERS, CutPair, Part, Sentence

_PAIRS_AT_ONCE = 128  # bounds the vectors that a long document holds
_MIN_WEAK_PROBABILITY = 0.25  # the least probability, in one direction, of a weak link


# For our tuned encoder, chosen on the first 100 gold pairs of each set.
TEMPERATURE = 2.5
ROUNDS = 2
# What a link adds to the logits of the word pairs around it: a prior for monotone alignment.
NEIGHBOUR_KERNEL = (
    np.array([[1, 1, 0, 0, 0], [1, 4, 2, 1, 0], [0, 2, 0, 2, 0], [0, 1, 2, 4, 1], [0, 0, 0, 1, 1]]) / 2
)


class Encoded(NamedTuple):
    vectors: Tensor  # [subwords, width]
    starts: np.ndarray  # [words] each word's first subword

    def part(self, words: range) -> "Encoded":
        first = self.starts[words.start]
        stop = self.starts[words.stop] if words.stop < len(self.starts) else len(self.vectors)
        return Encoded(self.vectors[first:stop], self.starts[words.start : words.stop] - first)


class Similarity(NamedTuple):
    """All that the links of two runs of words depend on. It is small enough to send to another process."""

    products: np.ndarray  # [source subwords, target subwords]
    norms: tuple[np.ndarray, np.ndarray]
    starts: tuple[np.ndarray, np.ndarray]


def similarity_of(source: Encoded, target: Encoded) -> Similarity:
    left, right = (side.vectors.norm(dim=1).cpu().numpy() for side in (source, target))
    products = (source.vectors @ target.vectors.T).cpu().numpy()
    return Similarity(products, (left, right), (source.starts, target.starts))


def word_of_subwords(starts: np.ndarray, subwords: int) -> np.ndarray:
    """The word of each subword."""
    return np.searchsorted(starts, np.arange(subwords), "right") - 1


@dataclass(frozen=True)
class Matcher:
    encoder: Encoder
    subwords: Subwords
    runtime: Runtime
    threshold: float
    uses_neighbours: bool = False
    link: nn.Linear | None = None  # maps a word's first and last subword to its one vector

    @property
    def _max_subwords(self) -> int:
        """Of a sequence, without its special tokens."""
        return min(self.encoder.max_subwords, 512) - len(self.subwords.sequence([]))

    def align(self, pairs: Sequence[WordPair]) -> list[Alignment]:
        pieces = self.subwords.by_word(
            w[:MAX_WORD_CHARACTERS] for pair in pairs for side in pair for w in side
        )

        def size(word: str) -> int:
            if word not in pieces:  # a model with short windows has had it shortened
                (pieces[word],) = self.subwords.of([word])
            return len(pieces[word])

        cuts = [CutPair(pair, size, self._max_subwords) for pair in pairs]
        found = self._alignments([part for cut in cuts for part in cut.parts], pieces)
        return [cut.join(found) for cut in cuts]

    def word_vectors(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """The mean of each word's subwords. A sentence that is too long is read in parts."""
        pieces = self.subwords.by_word(word for sentence in sentences for word in sentence)
        cuts = [list(_halved(sentence, pieces, self._max_subwords)) for sentence in sentences]
        with torch.inference_mode():
            encoded = self.encode([(part, part) for cut in cuts for part in cut], pieces)
        means = {
            part: np.add.reduceat(vectors.cpu().numpy(), starts) / np.diff([*starts, len(vectors)])[:, None]
            for part, (vectors, starts) in encoded.items()
        }
        nothing = np.zeros((0, self.link.out_features if self.link else self.encoder.width), np.float32)
        return [np.concatenate([means[p] for p in cut] or [nothing], dtype=np.float32) for cut in cuts]

    def _alignments(self, parts: Sequence[Part], pieces: Mapping[str, list[int]]) -> Iterator[Alignment]:
        for first in range(0, len(parts), _PAIRS_AT_ONCE):
            some = parts[first : first + _PAIRS_AT_ONCE]
            with torch.inference_mode():
                encoded = self.encode(some, pieces)
            for source, target in some:
                yield match(
                    similarity_of(encoded[source], encoded[target]), self.threshold, self.uses_neighbours
                )

    def encode(self, parts: Sequence[Part], pieces: Mapping[str, list[int]]) -> dict[Sentence, Encoded]:
        """Each distinct sentence once."""
        ids = {s: self.subwords.sequence([pieces[word] for word in s]) for part in parts for s in part}

        def read(batch: Sequence[Sentence]) -> Iterator[Encoded]:
            lengths = [len(ids[sentence]) for sentence in batch]
            with self.runtime.autocast():
                hidden = self.encoder(torch.tensor([n for s in batch for n in ids[s]]), lengths)
            for sentence, vectors in zip(batch, hidden.float().split(lengths), strict=True):
                yield self._of_words(vectors, [len(pieces[word]) for word in sentence])

        return dict(
            zip(ids, map_by_length(read, ids, lambda s: len(ids[s]), self.runtime.batch), strict=True)
        )

    def _of_words(self, vectors: Tensor, sizes: Sequence[int]) -> Encoded:
        vectors, bounds = vectors[len(self.subwords.opening) :], np.cumsum([0, *sizes])
        if self.link is None:
            return Encoded(vectors[: bounds[-1]], bounds[:-1])
        vectors = self.link((vectors[bounds[:-1]] + vectors[bounds[1:] - 1]) / 2)
        return Encoded(vectors, np.arange(len(vectors)))


def _halved(words: Sequence[str], pieces: Mapping[str, list[int]], limit: int) -> Iterator[Sentence]:
    """The words that have subwords, halved until each part has at most `limit` of those."""
    if len(words) > 1 and sum(len(pieces[word]) for word in words) > limit:
        for half in (words[: len(words) // 2], words[len(words) // 2 :]):
            yield from _halved(half, pieces, limit)
    elif part := tuple(word for word in words if pieces[word]):
        yield part


def _softmax(logits: np.ndarray, axis: int) -> np.ndarray:
    # Far below its row's best, a term would be a denormal number, and those are slow.
    odds = np.exp(np.maximum(logits - logits.max(axis, keepdims=True), -40))
    return odds / odds.sum(axis, keepdims=True)


def match(pair: Similarity, threshold: float, uses_neighbours: bool) -> Alignment:
    """Two words are linked if any two of their subwords are. A score is the directions' mean probability."""
    similarity = without_prior = pair.products
    by_word = without_prior.shape == tuple(map(len, pair.starts))
    spread = ... if by_word else np.ix_(*map(word_of_subwords, pair.starts, without_prior.shape))

    def pooled(subwords: np.ndarray) -> np.ndarray:
        if by_word:
            return subwords
        return np.maximum.reduceat(np.maximum.reduceat(subwords, pair.starts[0], -2), pair.starts[1], -1)

    def mutual(logits: np.ndarray) -> np.ndarray:
        return pooled(np.sqrt(_softmax(logits, 1) * _softmax(logits, 0)))

    for _ in range(ROUNDS if uses_neighbours else 0):
        around = correlate(mutual(similarity / TEMPERATURE), NEIGHBOUR_KERNEL, mode="constant")
        similarity = without_prior + TEMPERATURE * around[spread]
    forward, backward = _softmax(similarity, 1), _softmax(similarity, 0)
    both, either, total = pooled(
        np.stack([np.minimum(forward, backward), np.maximum(forward, backward), forward + backward])
    )

    def links(chosen: np.ndarray) -> tuple[Link, ...]:
        rows, columns = chosen.nonzero()
        scores = (total[chosen].astype(np.float64) / 2).round(3)
        return tuple(map(Link, rows.tolist(), columns.tolist(), scores.tolist()))

    linked = (mutual(similarity / TEMPERATURE) if uses_neighbours else both) > threshold
    return Alignment(links(linked), links((either > _MIN_WEAK_PROBABILITY) & ~linked))
