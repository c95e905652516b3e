"""From the word that stands for a mention to its span and its UD head."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from comealps_datasets.models.config import REACH
from comealps_datasets.models.pointer import IMPOSSIBLE, Pointer, neighbourhood


class Boundaries(NamedTuple):
    """Logits, each [anchors, REACH + 1], by distance from the anchor in words."""

    start: Tensor  # leftwards
    end: Tensor  # rightwards, inclusive
    head: Tensor  # leftwards: a coordination is anchored at its conjunction, but UD heads it earlier

    def best(self, anchors: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        start = anchors - self.start.argmax(1)
        return start, anchors + self.end.argmax(1), torch.maximum(anchors - self.head.argmax(1), start)


class SpanPredictor(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.start, self.end, self.inside, self.head = (Pointer(width) for _ in range(4))

    def forward(self, vectors: Tensor, anchors: Tensor, sentence: Tensor) -> Boundaries:
        around, outside = neighbourhood(anchors, sentence)

        def leftwards(scores: Tensor) -> Tensor:
            return scores[:, : REACH + 1].flip(1)

        # A boundary also scores the words that it takes in, so that one clause boundary rules out
        # every end beyond it.
        inside = nn.functional.logsigmoid(self.inside(vectors, anchors, around) + 3)
        start = leftwards(self.start(vectors, anchors, around)) + leftwards(inside).cumsum(1)
        end = self.end(vectors, anchors, around)[:, REACH:] + inside[:, REACH:].cumsum(1)
        head = leftwards(self.head(vectors, anchors, around))
        return Boundaries(
            start.masked_fill(leftwards(outside), IMPOSSIBLE),
            end.masked_fill(outside[:, REACH:], IMPOSSIBLE),
            head.masked_fill(leftwards(outside), IMPOSSIBLE),
        )
