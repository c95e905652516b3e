"""Choosing a word near another: its parent, or an end of its mention."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from comealps_datasets.models.config import REACH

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

    def from_every_word(self, vectors: Tensor) -> Tensor:
        """The same with all words as anchors, in linear time: a block of them meets only three of keys."""
        query, spare = self.query(vectors), -len(vectors) % REACH
        queries = functional.pad(query, (0, 0, 0, spare)).unflatten(0, (-1, REACH))
        keys = functional.pad(self.key(vectors), (0, 0, REACH, REACH + spare)).unfold(0, 3 * REACH, REACH)
        around = torch.arange(3 * REACH, device=vectors.device).unfold(0, 2 * REACH + 1, 1)
        content = (queries @ keys).gather(2, around.expand(len(queries), -1, -1)).flatten(0, 1)
        return (content[: len(vectors)] * self.scale + self.distance(query)).float()


def neighbourhood(anchors: Tensor, sentence: Tensor) -> tuple[Tensor, Tensor]:
    """The words within reach of each anchor, and which of them are outside its sentence."""
    places = anchors[:, None] + torch.arange(-REACH, REACH + 1, device=anchors.device)
    around = places.clamp(0, len(sentence) - 1)
    return around, (places != around) | (sentence[around] != sentence[anchors, None])
