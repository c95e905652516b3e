"""A command on a second device, which computes on the CPU and fails where CUDA does.

That is on tensors of two devices in one operation, and on `.numpy()`. It changes torch for good, so it runs
in a process of its own. It has no autocast, so it adds `--precision fp32`.

    python -m tests.support.pretend_device demo --no-cache
"""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch.utils._pytree import tree_map, tree_map_only
from torch.utils.backend_registration import _DummyBackendModule, _setup_privateuseone_for_python_backend

_NAME = "pretend"
_USED = "operations on the pretend device:"
_CPU = torch.device("cpu")
aten = torch.ops.aten
# CUDA takes the indices of these from the CPU too.
_INDEXING = (aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_)
# Every other way to make a tensor on a device goes through one of these.
_FACTORIES = ("empty.memory_format", "empty_strided", "arange", "arange.start", "arange.start_step")


def run_on_pretend_device(*arguments: object) -> str:
    """Runs `comealps` in the working directory, and returns its stdout. It must succeed, on that device."""
    command = [sys.executable, "-P", str(Path(__file__)), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert int(done.stderr.rpartition(_USED)[2]), "nothing ran on the device"
    return done.stdout


class Remote(torch.Tensor):
    """A tensor of the pretend device. Its values are in `local`."""

    __torch_function__ = torch._C._disabled_torch_function_impl  # type: ignore[assignment]
    operations = 0
    local: torch.Tensor

    def __new__(cls, local: torch.Tensor) -> "Remote":
        layout: dict[str, Any] = {"strides": local.stride(), "storage_offset": local.storage_offset()}
        self = cls._make_wrapper_subclass(cls, local.shape, dtype=local.dtype, device=_device(), **layout)
        self.local = local
        return self

    def tolist(self) -> Any:
        return self.local.tolist()

    @classmethod
    def __torch_dispatch__(cls, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:  # type: ignore[override]
        cls.operations += 1
        kwargs = dict(kwargs or {})
        if op.overloadpacket is not aten.copy_:
            operands = (args[0], args[2:]) if op.overloadpacket in _INDEXING else args
            tree_map_only(torch.Tensor, partial(_check_device, op), (operands, kwargs))
        leaves = kwargs.get("device") == _CPU
        if "device" in kwargs:
            kwargs["device"] = _CPU
        result = op(*tree_map(_local, args), **tree_map(_local, kwargs))
        if op._schema.is_mutable and op._schema.returns and op._schema.returns[0].alias_info:
            return kwargs.get("out", args[0])
        return result if leaves else tree_map_only(torch.Tensor, Remote, result)


def _device() -> torch.device:
    return torch.device(_NAME, 0)


def _check_device(op: Any, tensor: torch.Tensor) -> None:
    if tensor.dim() and not isinstance(tensor, Remote):  # a scalar may stay on the CPU
        raise RuntimeError(f"{op} expected all tensors to be on the same device")


def _local(value: Any) -> Any:
    return value.local if isinstance(value, Remote) else value


def _copy(source: torch.Tensor, target: torch.Tensor, non_blocking: bool = False) -> torch.Tensor:
    _local(target).copy_(_local(source))
    return target


def _made_by(op: Callable[..., torch.Tensor]) -> Callable[..., Remote]:
    return lambda *args, **kwargs: Remote(op(*args, **kwargs | {"device": _CPU}))


class _Backend(_DummyBackendModule):
    def get_amp_supported_dtype(self) -> list[torch.dtype]:
        return [torch.bfloat16]


def main() -> int:
    _setup_privateuseone_for_python_backend(_NAME, _Backend())
    library = torch.library.Library("aten", "IMPL")
    library.impl("_copy_from", _copy, "PrivateUse1")
    for name in _FACTORIES:
        packet, _, overload = name.partition(".")
        library.impl(name, _made_by(getattr(getattr(aten, packet), overload or "default")), "PrivateUse1")
    torch.__future__.set_overwrite_module_params_on_conversion(True)
    # A wrapper cannot be a view of an inference tensor. This must precede the import of what it decorates.
    vars(torch)["inference_mode"] = lambda mode=True: torch.no_grad() if mode else torch.enable_grad()

    from comealps_datasets.cli.main import main as comealps
    from comealps_datasets.models.encoders import runtime

    vars(runtime)["_device"] = lambda name: _device()
    status = comealps([*sys.argv[1:], *["--precision", "fp32"] * ("--precision" not in sys.argv)])
    print(_USED, Remote.operations, file=sys.stderr)
    return status


if __name__ == "__main__":
    sys.exit(main())
