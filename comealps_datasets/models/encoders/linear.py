"""The encoder's matrix products: frozen weights in fp32, bf16 or int8, with an optional LoRA update."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from comealps_datasets.models.encoders.int8 import Int8Weight
from comealps_datasets.models.encoders.runtime import Precision


class Linear(nn.Module):
    """`nn.Linear` whose weight is frozen, and held in the precision that it runs in."""

    weight: Tensor  # [outputs, inputs]
    bias: Tensor

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.weight = nn.Parameter(weight.float(), requires_grad=False)
        self.bias = nn.Parameter(torch.zeros(len(weight)) if bias is None else bias.float(), False)
        self.down: Tensor | None = None
        self.up: Tensor | None = None
        self.int8: Int8Weight | None = None
        self.smoothing: tuple[Tensor, Tensor] | None = None

    def adapt(self, rank: int) -> None:
        """Make it trainable: a LoRA update of this rank, or the whole weight for rank 0."""
        if rank == 0:
            self.requires_grad_()
            return
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(rank, inputs) * inputs**-0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def merge(self) -> None:
        """Fold the update into the weight, so that prediction does not pay for it."""
        if self.up is not None and self.down is not None:
            self.weight = nn.Parameter(torch.addmm(self.weight, self.up, self.down).detach(), False)
            self.down = self.up = None
        self.requires_grad_(False)

    def compress(self, precision: Precision, sample: Tensor | None = None) -> None:
        """Store a frozen weight in `precision`. `sample` holds typical input rows."""
        if self.weight.requires_grad or precision == "fp32":
            return
        if precision == "bf16":
            self.weight.data, self.bias.data = self.weight.bfloat16(), self.bias.bfloat16()
            return
        weight = self.weight.data
        if sample is not None:
            # As in SmoothQuant: outlier channels of a layer norm's output would take up int8's whole
            # range. Centre them, and move half of their scale into the weight.
            mean, spread = sample.mean(0), sample.std(0)
            excess = (spread / spread.median()).clamp_min(1).sqrt()
            self.smoothing = (-mean / excess, 1 / excess)
            self.bias.data = self.bias + weight @ mean
            weight = weight * excess
        self.int8 = Int8Weight(weight)
        self.weight.data = self.int8.values

    def forward(self, inputs: Tensor, *, inplace: bool = False) -> Tensor:
        """With `inplace`, `inputs` may be overwritten."""
        if self.int8 is None:
            outputs = functional.linear(inputs, self.weight, self.bias)
        elif self.smoothing is None:
            outputs = self.int8.linear(inputs, self.bias, inplace=inplace and self.down is None)
        else:
            rows = torch.addcmul(self.smoothing[0], inputs, self.smoothing[1])
            outputs = self.int8.linear(rows, self.bias, inplace=True)
        if self.up is None or self.down is None:
            return outputs
        return outputs.add_(functional.linear(functional.linear(inputs, self.down), self.up))
