"""The two mention spaces that the paper compares: every word, or every span."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from comealps_datasets.models.config import REACH
from comealps_datasets.models.headword.gold import GoldMentions
from comealps_datasets.models.headword.spans import SpanPredictor
from comealps_datasets.models.pointer import IMPOSSIBLE

MAX_SPAN_WORDS = 30
_HIDDEN = 256
_MIN_CANDIDATES = 16  # a text of a few short sentences has more mentions for each word than others


class Proposal(NamedTuple):
    """The likeliest items of a mention space, in text order."""

    logits: Tensor  # [items, 2]: is it in a chain, and is it a mention at all
    kept: Tensor  # [kept] indices into the items
    start: Tensor  # [kept] word indices
    end: Tensor
    head: Tensor
    anchor: Tensor


def _likeliest(logits: Tensor, keep: float, sizes: Sequence[int], also: Tensor | None) -> Tensor:
    """The best items of each text. `sizes` are the texts' numbers of words."""
    kept, first = [(logits[:, 1] > 0).nonzero()[:, 0] if also is None else also], 0
    for size in sizes:
        own = logits[first : first + size * len(logits) // sum(sizes), 0]
        count = max(ceil(keep * size), min(_MIN_CANDIDATES, int((own > IMPOSSIBLE).sum())))
        kept.append(own.topk(count).indices + first)
        first += len(own)
    return torch.cat(kept).unique()


class HeadProposer(nn.Module):
    """Each word may head a mention; a span predictor restores the rest."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.scorer = nn.Sequential(nn.Linear(width, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, 2))
        self.spans = SpanPredictor(width)

    def items(self, gold: GoldMentions, sentence: Tensor) -> Tensor:
        """The item of each gold mention, or -1."""
        return gold.anchor

    def forward(
        self, vectors: Tensor, sentence: Tensor, keep: float, sizes: Sequence[int], also: Tensor | None
    ) -> Proposal:
        logits = self.scorer(vectors).float()
        kept = _likeliest(logits, keep, sizes, also)
        with torch.no_grad():
            start, end, head = self.spans(vectors, kept, sentence).best(kept)
        return Proposal(logits, kept, start, end, head, kept)

    def boundary_loss(self, vectors: Tensor, sentence: Tensor, gold: GoldMentions) -> Tensor:
        boundaries = self.spans(vectors, gold.anchor, sentence)
        distances = gold.anchor - gold.start, gold.end - gold.anchor, gold.anchor - gold.head
        losses = [pointer_loss(*pair) for pair in zip(boundaries, distances, strict=True)]
        return torch.stack(losses).sum()


class SpanProposer(nn.Module):
    """Each span of a sentence may be a mention, as in Lee et al. (2017); its head is chosen inside it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.last, self.mean = (nn.Linear(width, _HIDDEN // 2) for _ in range(3))
        self.length = nn.Embedding(MAX_SPAN_WORDS, _HIDDEN // 2)
        self.scorer = nn.Linear(_HIDDEN // 2, 2)
        self.headedness = nn.Linear(width, 1)
        nn.init.normal_(self.length.weight, std=0.1)
        nn.init.constant_(self.scorer.bias, -4)  # about one span in a hundred is a mention

    def items(self, gold: GoldMentions, sentence: Tensor) -> Tensor:
        fits = (gold.end - gold.start < MAX_SPAN_WORDS) & (sentence[gold.start] == sentence[gold.end])
        return torch.where(fits, gold.start * MAX_SPAN_WORDS + gold.end - gold.start, -1)

    def forward(
        self, vectors: Tensor, sentence: Tensor, keep: float, sizes: Sequence[int], also: Tensor | None
    ) -> Proposal:
        lengths = torch.arange(MAX_SPAN_WORDS, device=vectors.device)
        places = torch.arange(len(vectors), device=vectors.device)[:, None] + lengths
        ends = places.clamp_max(len(vectors) - 1)  # [words, lengths]
        mean = self.mean(vectors)[ends].cumsum(1) / (lengths[:, None] + 1)
        hidden = self.first(vectors)[:, None] + self.last(vectors)[ends] + mean + self.length.weight
        broken = (places != ends) | (sentence[ends] != sentence[:, None])
        logits = self.scorer(functional.gelu(hidden)).float().masked_fill(broken[..., None], IMPOSSIBLE)
        logits = logits.flatten(0, 1)
        kept = _likeliest(logits, keep, sizes, also)
        start = kept // MAX_SPAN_WORDS
        end = start + kept % MAX_SPAN_WORDS
        head = start + self._head_logits(vectors, start, end).argmax(1)
        return Proposal(logits, kept, start, end, head, head)

    def _head_logits(self, vectors: Tensor, start: Tensor, end: Tensor) -> Tensor:
        places = start[:, None] + torch.arange(REACH + 1, device=start.device)
        logits = self.headedness(vectors)[places.clamp_max(len(vectors) - 1), 0].float()
        return logits.masked_fill(places > end[:, None], IMPOSSIBLE)

    def boundary_loss(self, vectors: Tensor, sentence: Tensor, gold: GoldMentions) -> Tensor:
        return pointer_loss(self._head_logits(vectors, gold.start, gold.end), gold.head - gold.start)


def pointer_loss(logits: Tensor, answers: Tensor) -> Tensor:
    """Cross-entropy summed over the rows whose answer is one of the choices."""
    within = answers.clamp(0, logits.shape[1] - 1)
    possible = (within == answers) & (logits.gather(1, within[:, None])[:, 0] > IMPOSSIBLE)
    return functional.cross_entropy(logits[possible], answers[possible], reduction="sum")
