"""Matrix products in int8 on the CPU, forwards and backwards."""

import os
from collections.abc import Callable
from functools import cached_property
from typing import Any

import torch
from torch import Tensor

Product = Callable[[Tensor], Tensor]


def needs_narrow_weights() -> bool:
    """Without VNNI, x86 adds two byte products in 16 bits, which only weights of 7 bits cannot overflow."""
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx2") and not capabilities.get("avx512_vnni"))


def _quantize(rows: Tensor, limit: int = 127, *, inplace: bool = False) -> tuple[Tensor, Tensor]:
    """Each row as int8 and its scale. A row's result does not depend on the rows beside it.

    With `inplace`, `rows` is overwritten. Passes over memory cost nearly as much as the products do.
    """
    rows = rows.float()
    scale = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_min_(1e-20) / limit
    return torch.mul(rows, scale.reciprocal(), out=rows if inplace else None).round_().to(torch.int8), scale


def product_with(weight: Tensor, scale: Tensor) -> Product:
    """The function from int8 rows to their products with the rows of `weight`, each times its `scale`."""
    if not torch.cpu.get_capabilities().get("avx2"):
        return lambda rows: torch._int_mm(rows, weight.T) * scale
    # oneDNN would keep the kernels of 1,024 shapes. A batch needs four; without VNNI each holds megabytes
    # of scratch space, and keeping it gains nothing.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0" if needs_narrow_weights() else "64")
    # Its kernel scales and converts as it writes, and is quick without VNNI too. It takes unsigned rows.
    packed = torch.ops.onednn.qlinear_prepack(weight.contiguous(), None)
    zeros = torch.zeros(len(weight), dtype=torch.long)
    output: tuple[Any, ...] = None, 1.0, 0, torch.float32, "none", [], ""  # no bias or activation
    return lambda rows: torch.ops.onednn.qlinear_pointwise(
        rows.view(torch.uint8) ^ 128, 1.0, 128, packed, scale, zeros, *output
    )


def has_int8() -> bool:
    """Whether this torch has the private operators of `product_with`, and they do what they did."""
    ones = torch.ones(32, 32, dtype=torch.int8)
    try:
        return bool((product_with(ones, torch.ones(32))(ones) == 32).all())
    except (AttributeError, RuntimeError, TypeError):
        return False


class Int8Weight:
    """A frozen [outputs, inputs] matrix, with a scale for each output."""

    def __init__(self, weight: Tensor) -> None:
        self.values, scale = _quantize(weight, 63 if needs_narrow_weights() else 127)
        self.scale = scale.squeeze(1)
        self.forward = product_with(self.values, self.scale)

    @cached_property
    def backward(self) -> Product:
        return product_with(self.values.T, torch.ones(self.values.shape[1]))

    def linear(self, rows: Tensor, bias: Tensor, *, inplace: bool = False) -> Tensor:
        return _Linear.apply(rows, self, bias, inplace and not torch.is_grad_enabled())


class _Linear(torch.autograd.Function):
    """The gradient of the input is an int8 product too, so training gains as much as prediction."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Int8Weight, bias: Tensor, inplace: bool) -> Tensor:
        ctx.weight = weight
        quantized, scale = _quantize(rows, inplace=inplace)
        product = weight.forward(quantized)
        return torch.addcmul(bias, product, scale, out=product)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        quantized, scale = _quantize(gradient * ctx.weight.scale, inplace=True)
        return ctx.weight.backward(quantized).mul_(scale), None, None, None
