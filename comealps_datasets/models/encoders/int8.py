"""Matrix products in int8 on the CPU, forwards and backwards."""

import os
from collections.abc import Callable
from functools import cached_property
from typing import Any

import torch
from torch import Tensor

Product = Callable[[Tensor], Tensor]

_ZERO = 128  # oneDNN's kernel takes unsigned rows


def needs_narrow_weights() -> bool:
    """Without VNNI, x86 adds two byte products in 16 bits, which only weights of 7 bits cannot overflow."""
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx2") and not capabilities.get("avx512_vnni"))


def _quantize(rows: Tensor, limit: int = 127, *, inplace: bool = False) -> tuple[Tensor, Tensor]:
    """Each row as bytes around `_ZERO`, and its scale. A row's result does not depend on the rows beside it.

    With `inplace`, `rows` is overwritten. Passes over memory cost nearly as much as the products do.
    """
    rows = rows.float()
    scale = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_min_(1e-20) / limit
    # From 2**23 on, a float has no fraction and counts in its lowest byte, so one pass scales, rounds and
    # shifts. The shift is a row, since torch does not vectorise over two scalars.
    shift = rows.new_full(rows.shape[1:], 2**23 + _ZERO)
    shifted = torch.addcmul(shift, rows, scale.reciprocal(), out=rows if inplace else None)
    return shifted.view(torch.int32).to(torch.uint8), scale


def _signed(rows: Tensor) -> Tensor:
    return (rows ^ _ZERO).view(torch.int8)


def product_with(weight: Tensor, scale: Tensor) -> Product:
    """From quantized rows to their products with the rows of `weight`, each times its `scale`."""
    if not torch.cpu.get_capabilities().get("avx2"):
        return lambda rows: torch._int_mm(_signed(rows), weight.T) * scale
    # oneDNN would keep the kernels of 1,024 shapes. A batch needs five, for all its layers; without VNNI
    # each holds megabytes of scratch space.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "6" if needs_narrow_weights() else "64")
    # Its kernel scales and converts as it writes, and is quick without VNNI too.
    packed = torch.ops.onednn.qlinear_prepack(weight.contiguous(), None)
    zeros = torch.zeros(len(weight), dtype=torch.long)
    output: tuple[Any, ...] = None, 1.0, 0, torch.float32, "none", [], ""  # no bias or activation
    return lambda rows: torch.ops.onednn.qlinear_pointwise(rows, 1.0, _ZERO, packed, scale, zeros, *output)


def has_int8() -> bool:
    """Whether this torch has the private operators of `product_with`, and they do what they did."""
    ones = torch.ones(32, 32, dtype=torch.uint8)
    try:
        return bool((product_with(ones.view(torch.int8), torch.ones(32))(ones + _ZERO) == 32).all())
    except (AttributeError, RuntimeError, TypeError):
        return False


class Int8Weight:
    """A frozen [outputs, inputs] matrix, with a scale for each output."""

    def __init__(self, weight: Tensor) -> None:
        values, scale = _quantize(weight, 63 if needs_narrow_weights() else 127)
        self.values, self.scale = _signed(values), scale.squeeze(1)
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
