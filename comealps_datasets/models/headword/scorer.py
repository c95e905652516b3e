"""Antecedent scores: a rough bilinear pass over all pairs, then a fine one over the best few."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from comealps_datasets.models.encoders.dropout import Dropout
from comealps_datasets.models.pointer import IMPOSSIBLE

MENTION_WIDTH = 512
_PAIR_WIDTH = 192
_BUCKETS = 20
_DISTANCES = 3
_MATCHES = 9


class Candidates(NamedTuple):
    """Possible mentions in text order. Each tensor is [candidates, ...]; words count through the document."""

    vector: Tensor
    chained: Tensor  # logit of being in a chain
    mention: Tensor  # logit of being a mention, singletons included
    start: Tensor
    end: Tensor
    head: Tensor
    upos: Tensor
    sentence: Tensor
    form: Tensor  # of the head
    stem: Tensor
    bag: Tensor  # the forms of the span's first few words, the last repeated as padding

    def take(self, indices: Tensor) -> "Candidates":
        return Candidates(*(part[indices] for part in self))

    def after(self, earlier: "Candidates") -> "Candidates":
        return Candidates(*(torch.cat(parts) for parts in zip(earlier, self, strict=True)))


class Antecedents(NamedTuple):
    """Scores against the choice of having no antecedent, which scores 0."""

    rough: Tensor  # [anaphors, candidates]
    best: Tensor  # [anaphors, k] indices of candidates
    fine: Tensor  # [anaphors, k]


def _bucket(distance: Tensor) -> Tensor:
    """Two buckets for each doubling, and one for all that is beyond about 700."""
    return (2 * torch.log2(distance.abs() + 1.0)).long().clamp_max(_BUCKETS - 1)


def _distances(found: Candidates, first: int) -> Tensor:
    """[anaphors, candidates, 3]: buckets of the distance in words, in likely mentions and in sentences."""
    rank = (found.chained > -2).cumsum(0)
    places = torch.stack([found.head, rank, found.sentence], 1)
    return _bucket(places[first:, None] - places) + _BUCKETS * torch.arange(_DISTANCES, device=rank.device)


def _matches(found: Candidates, first: int) -> Tensor:
    """[anaphors, candidates, 9]: how much of their wording two mentions share, and whether they nest."""
    forms, columns = torch.cat([found.bag, found.form[:, None]], 1).unique(return_inverse=True)
    bags = torch.zeros(len(columns), len(forms), device=forms.device).scatter_(1, columns, 1.0)
    sizes, shared = bags.sum(1), (bags[first:] @ bags.T).float()
    union = sizes[first:, None] + sizes - shared
    holds_head = bags[:, columns[:, -1]]  # [i, j]: i's words include j's head
    features = [
        found.form[first:, None] == found.form,
        found.stem[first:, None] == found.stem,
        shared == union,
        shared / union,
        shared / sizes[first:, None],
        shared / sizes,
        holds_head[first:],
        holds_head.T[first:],
        (found.start[first:, None] <= found.end) & (found.start <= found.end[first:, None]),
    ]
    return torch.stack([feature.float() for feature in features], 2)


class AntecedentScorer(nn.Module):
    def __init__(self, dropout: float) -> None:
        super().__init__()
        self.query = nn.Linear(MENTION_WIDTH, _PAIR_WIDTH)
        self.key = nn.Linear(MENTION_WIDTH, _PAIR_WIDTH)
        # The anaphor weighs the features: distance matters to a pronoun, wording to a name.
        self.distance_weights = nn.Linear(MENTION_WIDTH, _DISTANCES * _BUCKETS)
        self.match_weights = nn.Linear(MENTION_WIDTH, _MATCHES)

        self.anaphor, self.antecedent, self.likeness = (
            nn.Linear(MENTION_WIDTH, _PAIR_WIDTH) for _ in range(3)
        )
        self.product = nn.Linear(_PAIR_WIDTH, _PAIR_WIDTH)
        self.features = nn.Linear(_DISTANCES * _BUCKETS + _MATCHES + 2, _PAIR_WIDTH)
        self.fine = nn.Sequential(nn.GELU(), nn.Linear(_PAIR_WIDTH, _PAIR_WIDTH), nn.GELU())
        self.output = nn.Linear(_PAIR_WIDTH, 1)
        self.dropout = Dropout(dropout)
        nn.init.normal_(self.features.weight, std=0.3)

    def forward(self, found: Candidates, first: int, count: int, text: Tensor | None = None) -> Antecedents:
        """Score the candidates from `first` on against all earlier ones of their `text`, `count` finely."""
        vectors = self.dropout(found.vector)
        anaphors = vectors[first:]
        distances, matches = _distances(found, first), _matches(found, first)
        prior = functional.logsigmoid(found.chained)
        rough = (
            self.query(anaphors) @ self.key(vectors).T * _PAIR_WIDTH**-0.5
            + self.distance_weights(anaphors).gather(1, distances.flatten(1)).view(distances.shape).sum(2)
            + (matches @ self.match_weights(anaphors)[:, :, None])[..., 0]
            + prior[first:, None]
            + prior
        ).float()
        order = torch.arange(len(vectors), device=vectors.device)
        rough = rough.masked_fill(order >= order[first:, None], IMPOSSIBLE)
        if text is not None:
            rough = rough.masked_fill(text != text[first:, None], IMPOSSIBLE)

        top, best = rough.topk(min(count, len(vectors)), 1)
        rows = torch.arange(len(best), device=best.device)[:, None]
        buckets = top.new_zeros(*best.shape, _DISTANCES * _BUCKETS).scatter_(2, distances[rows, best], 1.0)
        # The rough scores relative to the other antecedents', which no single pair shows.
        standing = torch.stack([top.softmax(1), top.sigmoid()], 2).detach()
        likeness = self.likeness(vectors)
        hidden = (
            self.anaphor(anaphors)[:, None]
            + functional.embedding(best, self.antecedent(vectors))
            + self.product(likeness[first:, None] * functional.embedding(best, likeness))
            + self.features(torch.cat([buckets, matches[rows, best], standing], 2))
        )
        fine = top + self.output(self.fine(hidden))[..., 0]
        return Antecedents(rough, best, fine.masked_fill(top <= IMPOSSIBLE, IMPOSSIBLE))
