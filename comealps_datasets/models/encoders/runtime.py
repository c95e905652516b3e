"""The device and the arithmetic that the models run with."""

import os
from dataclasses import dataclass
from typing import Literal

import torch

from comealps_datasets.models.encoders.int8 import has_int8, needs_narrow_weights
from comealps_datasets.records.errors import InputError, unknown

Precision = Literal["fp32", "bf16", "int8"]
PRECISIONS: dict[str, Precision] = {"fp32": "fp32", "bf16": "bf16", "int8": "int8"}

# torch would keep 1,024 bf16 kernels in each thread, a gigabyte in all, and few shapes come again.
os.environ.setdefault("LRU_CACHE_CAPACITY", "16")


@dataclass(frozen=True)
class Runtime:
    device: torch.device
    precision: Precision

    @property
    def _bf16(self) -> bool:
        """int8 is for the encoder's weights; the other products run in bf16 where the CPU has it."""
        return self.precision == "bf16" or (self.precision == "int8" and _cpu_has_bf16())

    @property
    def batch(self) -> int:
        """Subwords in one pass: a CPU is quickest on what fits its cache, a GPU on as much as it can get."""
        if self.device.type != "cpu":
            return 16_384
        # Without VNNI, oneDNN lays out the weights anew for each product.
        return 1_280 if self.precision == "int8" and needs_narrow_weights() else 640

    def fingerprint(self) -> dict[str, str]:
        name: str = self.precision
        if name == "int8":
            name += "+bf16" * self._bf16 + "+7-bit weights" * needs_narrow_weights()
        return {"backend": f"torch-{self.device.type}", "precision": name}

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self._bf16)


def choose_runtime(device: str = "auto", precision: str = "auto") -> Runtime:
    """CUDA where there is one, and the fastest arithmetic that the device has instructions for."""
    chosen = _device(device)
    if precision == "auto":
        return Runtime(chosen, _native_precision(chosen))
    if precision not in PRECISIONS:
        raise unknown("precision", precision, ["auto", *PRECISIONS])
    if precision == "int8" and chosen.type != "cpu":
        raise InputError(f"int8 runs on the CPU only; choose bf16 or fp32 for {chosen}")
    if precision == "int8" and not has_int8():
        raise InputError(f"torch {torch.__version__} lacks the operators for int8; choose auto, bf16 or fp32")
    return Runtime(chosen, PRECISIONS[precision])


def _device(name: str) -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    kind, _, index = name.lower().partition(":")
    if kind not in ("cpu", "cuda") or not (index or "0").isdecimal():
        raise unknown("device", name, ["auto", "cpu", "cuda", "cuda:N"])
    if kind == "cuda" and int(index or 0) >= torch.cuda.device_count():
        raise InputError(f"there is no device {name!r} here; use --device cpu")
    return torch.device(name.lower())


def _native_precision(device: torch.device) -> Precision:
    if device.type == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp32"
    capabilities = torch.cpu.get_capabilities()
    # AVX2 multiplies int8 twice as fast as fp32. AVX-512 without VNNI gains too little for the rounding.
    if (
        capabilities.get("avx512_vnni") or (capabilities.get("avx2") and not capabilities.get("avx512_f"))
    ) and has_int8():
        return "int8"
    # Without instructions for it torch emulates bf16, which is slower than fp32.
    return "bf16" if _cpu_has_bf16() else "fp32"


def _cpu_has_bf16() -> bool:
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("amx_bf16") or capabilities.get("avx512_bf16"))
