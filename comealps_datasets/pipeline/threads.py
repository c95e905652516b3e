"""Several documents at once in one process, each on its own share of the cores.

This beats one document on all cores: no core waits for another inside a small matrix product, and
one document's tokenising and projecting overlap with the next one's models. The weights are shared.
A thread without a document takes over batches from the others' encoders.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from typing import TypeVar

from comealps_datasets.system.sharing import POOL
from comealps_datasets.system.stopping import STOP
from comealps_datasets.tools.protocols import Concurrent, Tool

T = TypeVar("T")
R = TypeVar("R")

MAX_WORKERS = 4  # more would mostly wait for Python's lock
_AHEAD = 4  # items for each worker, so that one long document does not leave the others idle


def worker_count(tools: Iterable[Tool]) -> int:
    """One, unless every tool says that it is `concurrent`."""
    if not all(isinstance(tool, Concurrent) and tool.concurrent for tool in tools):
        return 1
    import torch

    return min(torch.get_num_threads(), MAX_WORKERS)


@contextmanager
def thread_pool(workers: int) -> Iterator[ThreadPoolExecutor]:
    """Workers that share out torch's threads among them.

    Leaving the block waits for none: a busy one ends at its next `stop_if_asked`.
    """
    import torch

    threads, stop = torch.get_num_threads(), Event()

    def enlist() -> None:
        STOP.set(stop)
        POOL.set(pool)

    pool = ThreadPoolExecutor(workers, initializer=enlist)
    torch.set_num_threads(max(threads // workers, 1))
    try:
        yield pool
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)
        torch.set_num_threads(threads)


def map_in_threads(function: Callable[[T], R], items: Iterable[T], workers: int) -> Generator[R, None, None]:
    if workers == 1:
        yield from map(function, items)
        return
    waiting: deque[Future[R]] = deque()
    with thread_pool(workers) as pool:
        for item in items:
            waiting.append(pool.submit(function, item))
            if len(waiting) >= _AHEAD * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
