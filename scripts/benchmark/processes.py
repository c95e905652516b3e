"""Runs a contestant as a process of its own, and measures it from outside."""

import os
import platform
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from select import select
from typing import Any, NamedTuple, TypeVar

import psutil

T = TypeVar("T")

THREAD_VARIABLES = ("OMP", "MKL", "OPENBLAS", "BLIS", "RAYON")
# A look at the memory takes some 30 ms from the contestant's cores, so a long run gets them further apart.
_FIRST_WAIT, _LONGEST_WAIT = 0.25, 3.0


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    parent_cpu_seconds: float  # the part that no worker did

    def then(self, other: "Cost") -> "Cost":
        """The cost of running one after the other."""
        peak = max(self.peak_bytes, other.peak_bytes)
        return Cost(self.seconds + other.seconds, self.cpu_seconds + other.cpu_seconds, peak, 0.0)


def limit_threads(threads: int) -> None:
    """For every process that this one starts: the same threads, and no GPU."""
    os.environ.update({f"{library}_NUM_THREADS": str(threads) for library in THREAD_VARIABLES})
    os.environ["CUDA_VISIBLE_DEVICES"] = ""


def installed(program: str) -> Path:
    """A program of this Python environment."""
    return Path(sys.executable).with_name(program)


def run(
    command: Sequence[str | Path],
    *,
    stdin: Path = Path(os.devnull),
    stdout: Path = Path(os.devnull),
    folder: Path | None = None,
) -> Cost:
    """From start to exit, on Linux. Memory is that of all its processes; what they share counts once."""
    with stdin.open("rb") as source, stdout.open("wb") as sink, tempfile.TemporaryFile() as log:
        start, peak, wait = time.perf_counter(), 0, _FIRST_WAIT
        process = psutil.Popen(command, stdin=source, stdout=sink, stderr=log, cwd=folder)
        with os.fdopen(os.pidfd_open(process.pid)) as end:
            while not select([end], [], [], wait)[0]:
                wait = min(wait * 1.2, _LONGEST_WAIT)
                with suppress(psutil.Error):
                    family = process, *process.children(recursive=True)
                    peak = max(peak, sum(member.memory_full_info().pss for member in family))
        seconds, times = time.perf_counter() - start, process.cpu_times()
        if process.wait():
            log.seek(0)
            last_words = log.read().decode(errors="replace")[-2000:]
            raise RuntimeError(f"`{' '.join(map(str, command))}` failed:\n{last_words}")
    own = times.user + times.system
    return Cost(seconds, own + times.children_user + times.children_system, peak, own)


def apart(function: Callable[..., T], *arguments: Any) -> T:
    """Calls `function` in a new process, so that this one shares no library's memory with a contestant."""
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
