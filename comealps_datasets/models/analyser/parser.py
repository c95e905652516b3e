"""From word vectors to tags, features and a dependency tree."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from comealps_datasets.models.analyser.labels import TAG_SETS, UNKNOWN, features_of
from comealps_datasets.models.config import REACH
from comealps_datasets.models.encoders.dropout import Dropout
from comealps_datasets.models.pointer import IMPOSSIBLE, Pointer, neighbourhood
from comealps_datasets.records.parse import RELATIONS, UPOS, Token

_NOMINAL = [UPOS.index(tag) for tag in ("NOUN", "PROPN", "PRON")]
_FEATURE_WEIGHT = 0.5  # of each feature's loss, beside the tag's, the parent's and the relation's


class Parser(nn.Module):
    def __init__(self, width: int, size: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.word = nn.Sequential(nn.Linear(width, size), nn.GELU(), nn.LayerNorm(size), Dropout(dropout))
        self.tags = nn.Linear(size, sum(map(len, TAG_SETS)))
        self.parents = Pointer(size, size * 3 // 8)
        self.relations = nn.Sequential(
            nn.Linear(2 * size, size // 2), nn.GELU(), nn.Linear(size // 2, len(RELATIONS))
        )

    def _tags(self, hidden: Tensor) -> tuple[Tensor, ...]:
        return self.tags(hidden).float().split(list(map(len, TAG_SETS)), 1)

    def _parents(self, hidden: Tensor, sentence: Tensor) -> Tensor:
        """[words, 2 * REACH + 1] logits by distance. A root points at itself."""
        _, outside = neighbourhood(torch.arange(len(hidden), device=hidden.device), sentence)
        return self.parents.from_every_word(hidden).masked_fill(outside, IMPOSSIBLE)

    def _relations(self, hidden: Tensor, distances: Tensor) -> Tensor:
        parents = torch.arange(len(hidden), device=hidden.device) + distances
        return self.relations(torch.cat([hidden, hidden[parents]], 1)).float()

    def loss(self, vectors: Tensor, sentence: Tensor, labels: Tensor) -> Tensor:
        """Cross-entropy, summed over the words. `labels` is [words, 2 + tag sets]."""
        hidden, (distances, relations, *tags) = self.word(vectors), labels.T
        is_near = distances.abs() <= REACH
        logits = self._parents(hidden, sentence), self._relations(hidden, distances * is_near)
        answers = (torch.where(is_near, label, UNKNOWN) for label in (distances + REACH, relations))
        losses = [
            functional.cross_entropy(*pair, reduction="sum")
            for pair in zip((*logits, *self._tags(hidden)), (*answers, *tags), strict=True)
        ]
        return torch.stack(losses[:3]).sum() + _FEATURE_WEIGHT * torch.stack(losses[3:]).sum()

    def forward(self, vectors: Tensor, ends: Sequence[int], ambiguous: Sequence[int] = ()) -> list[Token]:
        """`ends` are the sentences' last words. An `ambiguous` one may be an abbreviation's stop."""
        hidden = self.word(vectors)
        upos, boundary, *features = (logits.cpu() for logits in self._tags(hidden))
        is_end = np.zeros(len(hidden), bool)
        is_end[list(ends)] = True
        is_end[list(ambiguous)] = boundary[list(ambiguous)].argmax(1).numpy()
        sentence = torch.from_numpy(is_end.cumsum() - is_end).to(hidden.device)
        distances = best_trees(self._parents(hidden, sentence).log_softmax(1).cpu().numpy(), is_end)
        relations = self._relations(hidden, torch.from_numpy(distances).to(hidden.device)).argmax(1)
        columns = (
            map(UPOS.__getitem__, upos.argmax(1).tolist()),
            distances.tolist(),
            map(RELATIONS.__getitem__, relations.tolist()),
            map(features_of, *(logits.argmax(1).tolist() for logits in features)),
            upos.softmax(1)[:, _NOMINAL].sum(1).double().round(decimals=2).tolist(),
            is_end.tolist(),
        )
        return list(map(Token, *columns))


def best_trees(scores: np.ndarray, is_end: np.ndarray) -> np.ndarray:
    """Each word's distance to its parent, without a cycle. `scores` is [words, 2 * REACH + 1].

    Most sentences' likeliest parents are a tree already. In the others, cycles are cut where it costs least.
    """
    distances = scores.argmax(1) - REACH
    in_cycle = distances[_tops(distances)] != 0
    for start, stop in pairwise([0, *(np.flatnonzero(is_end) + 1)]) if in_cycle.any() else ():
        if in_cycle[start:stop].any():
            _cut_cycles(distances[start:stop], scores[start:stop])
    return distances


def _tops(distances: np.ndarray) -> np.ndarray:
    """Each word's topmost ancestor: a root, or a word of a cycle."""
    ancestors = np.arange(len(distances)) + distances
    for _ in range(len(distances).bit_length()):
        ancestors = ancestors[ancestors]
    return ancestors


def _cut_cycles(distances: np.ndarray, scores: np.ndarray) -> None:
    """A word of a cycle becomes a root, or takes a parent that leads to one."""
    steps = np.arange(-REACH, REACH + 1)
    while not (is_rooted := distances[tops := _tops(distances)] == 0).all():
        words = np.unique(tops[~is_rooted])
        is_allowed = np.pad(is_rooted, REACH)[words[:, None] + steps + REACH] | (steps == 0)
        gains = np.where(is_allowed, scores[words] - scores[words].max(1, keepdims=True), -np.inf)
        row, column = divmod(int(gains.argmax()), len(steps))
        distances[words[row]] = steps[column]
