"""The interface of an encoder."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from torch import Tensor, nn

from comealps_datasets.models.encoders.linear import Linear
from comealps_datasets.models.encoders.runtime import Runtime

Rows = Tensor | slice
ALL = slice(None)


class Encoder(nn.Module, ABC):
    """Sequences are packed end to end as [subwords, width], so no work goes into padding."""

    width: int
    max_subwords: int  # special tokens included

    @abstractmethod
    def adapt(self, layers: int, rank: int, dropout: float = 0.0) -> None:
        """Make the top `layers` trainable, by LoRA of `rank` or, for rank 0, in full."""

    @abstractmethod
    def prepare(self, runtime: Runtime, sample: Sequence[int]) -> None:
        """Move to the device and compress what is frozen, calibrated on the subwords `sample`."""

    @abstractmethod
    def frozen(self, ids: Tensor, lengths: Sequence[int]) -> Tensor:
        """The part below the trainable layers, which training computes only once."""

    @abstractmethod
    def adapted(self, frozen: Tensor, lengths: Sequence[int], rows: Rows = ALL) -> Tensor:
        """The rest. Only these `rows` are returned, so the last layer need not finish the others."""

    def forward(self, ids: Tensor, lengths: Sequence[int]) -> Tensor:
        return self.adapted(self.frozen(ids, lengths), lengths)

    def merge(self) -> None:
        """End training: fold every LoRA update into its weight."""
        for module in self.modules():
            if isinstance(module, Linear):
                module.merge()
        self.requires_grad_(False)
