"""From word pairs to links: subwords, batches without padding, and the two softmaxes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from comealps_datasets.models.encoders.base import load_encoder
from comealps_datasets.models.encoders.runtime import Runtime
from comealps_datasets.models.encoders.subwords import Subwords
from comealps_datasets.models.files import ModelFiles
from comealps_datasets.records.document import Alignment, Link
from comealps_datasets.tools.aligners.windows import MAX_WORD_CHARACTERS, Window, windows
from comealps_datasets.tools.protocols import WordPair

Sentence = tuple[str, ...]

# Subwords in one pass: a CPU is quickest on what fits its cache, a GPU on as much as it can get.
_BATCH = {"cpu": 512, "cuda": 16_384}
_PAIRS_AT_ONCE = 128  # bounds the vectors that a long document holds
_WEAK = 0.25  # a word gives its weak link at least this probability, though it is not returned


class _Encoded(NamedTuple):
    vectors: Tensor  # [subwords, width]
    starts: np.ndarray  # [words] each word's first subword


class Matcher:
    def __init__(self, files: ModelFiles, runtime: Runtime, layer: int, threshold: float) -> None:
        self.runtime, self.threshold = runtime, threshold
        self.subwords = Subwords(files)
        self.encoder = load_encoder(files, layer)
        self.encoder.prepare(runtime, self.subwords.calibration())
        self.limit = min(self.encoder.max_subwords, 512) - len(self.subwords.sequence([]))

    def align(self, pairs: Sequence[WordPair]) -> list[Alignment]:
        forms = list({word[:MAX_WORD_CHARACTERS] for pair in pairs for side in pair for word in side})
        pieces = dict(zip(forms, self.subwords.of(forms), strict=True))

        def size(word: str) -> int:
            if word not in pieces:  # a model with short windows has had it shortened
                (pieces[word],) = self.subwords.of([word])
            return len(pieces[word])

        cut = [(n, window) for n, pair in enumerate(pairs) for window in windows(pair, size, self.limit)]
        links: list[list[Link]] = [[] for _ in pairs]
        weak: list[list[Link]] = [[] for _ in pairs]
        for first in range(0, len(cut), _PAIRS_AT_ONCE):
            part = cut[first : first + _PAIRS_AT_ONCE]
            encoded = self._encode([window for _, window in part], pieces)
            for number, window in part:
                found = _match(encoded[window.source], encoded[window.target], self.threshold)
                links[number] += window.place(found.links)
                weak[number] += window.place(found.weak)
        return [Alignment(tuple(sure), tuple(unsure)) for sure, unsure in zip(links, weak, strict=True)]

    def _encode(self, part: Sequence[Window], pieces: Mapping[str, list[int]]) -> dict[Sentence, _Encoded]:
        """Each distinct sentence once."""
        ids = {
            sentence: self.subwords.sequence([pieces[word] for word in sentence])
            for window in part
            for sentence in (window.source, window.target)
        }
        encoded, opening = {}, len(self.subwords.opening)
        for batch in _batches(ids, _BATCH[self.runtime.device.type]):
            lengths = [len(ids[sentence]) for sentence in batch]
            with torch.inference_mode(), self.runtime.autocast():
                hidden = self.encoder(torch.tensor([id_ for s in batch for id_ in ids[s]]), lengths)
            for sentence, vectors in zip(batch, hidden.float().cpu().split(lengths), strict=True):
                bounds = np.cumsum([0, *(len(pieces[word]) for word in sentence)])
                encoded[sentence] = _Encoded(vectors[opening : opening + bounds[-1]], bounds[:-1])
        return encoded


def _batches(ids: Mapping[Sentence, list[int]], size: int) -> Iterator[list[Sentence]]:
    """By length, since the encoder attends to sentences of one length in one call."""
    batch: list[Sentence] = []
    total = 0
    for sentence in sorted(ids, key=lambda sentence: len(ids[sentence])):
        batch.append(sentence)
        total += len(ids[sentence])
        if total >= size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _match(source: _Encoded, target: _Encoded, threshold: float) -> Alignment:
    """Two words are linked if any two of their subwords are. A score is the directions' mean probability."""
    similarity = source.vectors @ target.vectors.T
    forward, backward = similarity.softmax(1).numpy(), similarity.softmax(0).numpy()
    subwords = np.stack([np.minimum(forward, backward), np.maximum(forward, backward), forward + backward])
    both, either, total = np.maximum.reduceat(
        np.maximum.reduceat(subwords, source.starts, 1), target.starts, 2
    )

    def links(chosen: np.ndarray) -> tuple[Link, ...]:
        rows, columns = chosen.nonzero()
        scores = (total[chosen].astype(np.float64) / 2).round(3)
        return tuple(map(Link, rows.tolist(), columns.tolist(), scores.tolist()))

    linked = both > threshold
    return Alignment(links(linked), links((either > _WEAK) & ~linked))
