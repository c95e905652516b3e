"""Processes on this machine, each of which makes its own tools once.

They are spawned on every system, since a fork of a process with threads is not safe. They share what the
system maps from the same files: the libraries, and the embedding tables, which are most of an encoder.
"""

import atexit
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import cache, partial
from itertools import chain, islice
from types import ModuleType
from typing import Any, Generic, TypeVar

from comealps_datasets.records.errors import InputError, ModelError
from comealps_datasets.system.resources import usable_cores, usable_memory

S = TypeVar("S")
T = TypeVar("T")
R = TypeVar("R")

_MIN_BATCHES = 3  # that pay for starting a worker
_MAX_WORKERS = 61 if os.name == "nt" else 1024  # Windows can wait for no more
_PREFETCH = 3  # items for each worker, so that one long item does not leave the others idle

_state: Callable[[], Any]  # in a worker


class Workers(Generic[S]):
    """Functions get the worker's state, which `make` made, as their first argument."""

    def __init__(self, pool: ProcessPoolExecutor, count: int) -> None:
        self._pool, self._count = pool, count

    def submit(self, function: Callable[..., R], *arguments: Any) -> "Future[R]":
        return self._pool.submit(_call, function, *arguments)

    def map(self, function: Callable[[S, T], R], items: Iterable[T]) -> Generator[R, None, None]:
        """In order, and only a few items ahead."""
        waiting: deque[Future[R]] = deque()
        for item in items:
            waiting.append(self.submit(function, item))
            if len(waiting) >= _PREFETCH * self._count:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def worker_count(asked: int | None, batches: int, bytes_each: int) -> int:
    """As many as were `asked` for; or else a worker for each core that memory and the work allow."""
    if asked is not None and asked < 1:
        raise InputError(f"--workers is a number of processes, at least 1, not {asked}")
    if asked:
        return max(min(asked, batches), 1)
    if batches < 2 * _MIN_BATCHES:
        return 1
    return max(min(usable_cores(), batches // _MIN_BATCHES, usable_memory() // bytes_each), 1)


def map_in_workers(
    function: Callable[[S, T], R],
    batches: Iterable[T],
    state: S,
    make: Callable[[], S],
    asked: int | None,
    bytes_each: int,
) -> Generator[R, None, None]:
    """In order. A small job stays in this process, which has its `state` already."""
    rest = iter(batches)
    first = list(islice(rest, _MIN_BATCHES * max(asked or usable_cores(), 2)))
    if (count := worker_count(asked, len(first), bytes_each)) == 1:
        yield from map(partial(function, state), chain(first, rest))
        return
    with workers(make, count) as pool:
        yield from pool.map(function, chain(first, rest))


@contextmanager
def workers(make: Callable[[], S], count: int, warm_up: Callable[[], object] = int) -> Iterator[Workers[S]]:
    """Each begins with `warm_up`. Leaving the block ends them at once, busy or not."""
    threads = max(usable_cores() // count, 1)
    pool = ProcessPoolExecutor(
        min(count, _MAX_WORKERS), multiprocessing.get_context("spawn"), _start, (make, threads)
    )
    others = set(multiprocessing.active_children())
    try:
        with _without_main():
            for _ in range(count):  # a process starts for each of the first tasks
                pool.submit(warm_up)
        started = set(multiprocessing.active_children()) - others
        try:
            yield Workers(pool, count)
        finally:
            for process in started:
                process.kill()
    except BrokenProcessPool:
        raise ModelError(
            "a worker process died, perhaps out of memory; the same command resumes from the cache, "
            "and fewer --workers need less"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _without_main() -> Iterator[None]:
    """A spawned process would run the caller's script again, unless that guards its top level."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _start(make: Callable[[], Any], threads: int) -> None:
    global _state
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    os.environ.update(
        OMP_NUM_THREADS=str(threads), MKL_NUM_THREADS=str(threads), TOKENIZERS_PARALLELISM="false"
    )
    reduce_garbage_collection()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _state = cache(make)  # made in the first task, whose error reaches the parent


def reduce_garbage_collection() -> None:
    """Records come by the million and hold no cycles, so collections would only cost time."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # or the collection at exit would walk all of torch


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(function: Callable[..., R], *arguments: Any) -> R:
    return function(_state(), *arguments)
