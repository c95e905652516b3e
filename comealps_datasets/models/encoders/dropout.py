"""Dropout that is cheap on a CPU, and repeatable when several threads train at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import torch
from torch import Tensor, nn

_generator: ContextVar[torch.Generator | None] = ContextVar("generator", default=None)


@contextmanager
def seeded_dropout(seed: int) -> Iterator[None]:
    """Give this thread random numbers of its own."""
    token = _generator.set(torch.Generator().manual_seed(seed))
    try:
        yield
    finally:
        _generator.reset(token)


class Dropout(nn.Dropout):
    """torch draws a number for each unit, on one thread. Here one draw decides eight units."""

    def forward(self, inputs: Tensor) -> Tensor:
        if not (self.training and self.p and inputs.is_cpu):
            return super().forward(inputs)
        draws = torch.empty(inputs.numel() // 8 + 1, dtype=torch.int64)
        draws.random_(-(2**63), None, generator=_generator.get())
        dropped = min(round(256 * self.p), 255)
        kept = draws.view(torch.uint8)[: inputs.numel()].view(inputs.shape) >= dropped
        return inputs * kept.to(inputs.dtype).mul_(256 / (256 - dropped))
