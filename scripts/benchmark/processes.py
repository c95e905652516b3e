"""Runs a contestant as a process of its own, and measures it from outside."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

THREAD_VARIABLES = ("OMP", "MKL", "OPENBLAS", "BLIS", "RAYON")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int

    def then(self, other: "Cost") -> "Cost":
        """The cost of running one after the other."""
        peak = max(self.peak_bytes, other.peak_bytes)
        return Cost(self.seconds + other.seconds, self.cpu_seconds + other.cpu_seconds, peak)


def limit_threads(threads: int) -> None:
    """For every process that this one starts: the same threads, and no GPU."""
    os.environ.update({f"{library}_NUM_THREADS": str(threads) for library in THREAD_VARIABLES})
    os.environ["CUDA_VISIBLE_DEVICES"] = ""


def installed(program: str) -> Path:
    """A program of this Python environment."""
    return Path(sys.executable).with_name(program)


def run(
    command: Sequence[str | Path], *, stdin: Path = Path(os.devnull), stdout: Path = Path(os.devnull)
) -> Cost:
    """From start to exit. The peak is the resident size of the largest process, mapped files included."""
    with stdin.open("rb") as source, stdout.open("wb") as sink, tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=source, stdout=sink, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            last_words = log.read().decode(errors="replace")[-2000:]
            raise RuntimeError(f"`{' '.join(map(str, command))}` failed:\n{last_words}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit)


def apart(function: Callable[..., T], *arguments: Any) -> T:
    """Calls `function` in a new process.

    A child's peak memory starts from its parent's, so the measuring process must load nothing large.
    """
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def machine(threads: int) -> str:
    """The CPU's name and the instructions that decide these figures."""
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    fields = {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in lines)}
    name = fields.get("model name") or platform.processor() or platform.machine()
    if "cpu family" in fields:  # a virtual machine hides the rest of the name
        name += f" (family {fields['cpu family']}, model {fields['model']})"
    flags = fields.get("flags", "").split()
    native = [flag for flag in ("avx512_vnni", "avx512_bf16", "amx_int8", "amx_bf16") if flag in flags]
    instructions = ", ".join(native) or "no AVX-512 VNNI, AVX-512 BF16 or AMX"
    return f"{name}; {instructions}; threads: {threads}; load before the run: {os.getloadavg()[0]:.1f}"
