"""The cores and the memory that this process may use, under Slurm and in a container too."""

import os
from contextlib import suppress
from pathlib import Path

_CGROUP = Path("/sys/fs/cgroup")


def allowed_cpus() -> int:
    """Those that Slurm, `taskset` or a container's quota leave us."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # no such file, or "max"
        quota, period = map(int, (_CGROUP / "cpu.max").read_text().split())
        count = min(count, max(quota // period, 1))
    return count


def usable_cores() -> int:
    """No more than `OMP_NUM_THREADS`, by which users share a machine between commands."""
    return min(allowed_cpus(), _number("OMP_NUM_THREADS") or allowed_cpus())


def job_memory() -> int:
    """The bytes of a Slurm job; 0 outside one, or if it has all of the node."""
    megabytes = _number("SLURM_MEM_PER_NODE") or _number("SLURM_MEM_PER_CPU") * _number("SLURM_CPUS_ON_NODE")
    return megabytes * 2**20


def usable_memory() -> int:
    import psutil

    limits = [psutil.virtual_memory().available, job_memory()]
    with suppress(OSError, ValueError):
        limits.append(int((_CGROUP / "memory.max").read_text()))
    return int(min(filter(None, limits)))


def _number(variable: str) -> int:
    return int(value) if (value := os.environ.get(variable, "")).isdecimal() else 0
