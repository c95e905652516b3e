"""From the word that stands for a mention to its span and its UD head."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

REACH = 64  # words on either side of the anchor
IMPOSSIBLE = -1e4


class Pointer(nn.Module):
    """Scores the words around an anchor, by what they are and by how far away."""

    def __init__(self, width: int, size: int = 96) -> None:
        super().__init__()
        self.query = nn.Linear(width, size)
        self.key = nn.Linear(width, size)
        self.distance = nn.Linear(size, 2 * REACH + 1)
        self.scale = size**-0.5

    def forward(self, vectors: Tensor, anchors: Tensor, around: Tensor) -> Tensor:
        query = self.query(vectors[anchors])
        content = (query @ self.key(vectors).T).gather(1, around) * self.scale
        return (content + self.distance(query)).float()  # [anchors, 2 * REACH + 1]


def neighbourhood(anchors: Tensor, sentence: Tensor) -> tuple[Tensor, Tensor]:
    """The words within reach of each anchor, and which of them are outside its sentence."""
    places = anchors[:, None] + torch.arange(-REACH, REACH + 1, device=anchors.device)
    around = places.clamp(0, len(sentence) - 1)
    return around, (places != around) | (sentence[around] != sentence[anchors, None])


class Boundaries(NamedTuple):
    """Logits, each [anchors, REACH + 1], of how many words away from the anchor a thing is."""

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
