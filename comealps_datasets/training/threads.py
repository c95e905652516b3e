"""The threads that share a step of training."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import torch


@contextmanager
def thread_pool(workers: int) -> Iterator[ThreadPoolExecutor]:
    """They share out torch's threads among them. Leaving the block drops the work that has not begun."""
    threads, pool = torch.get_num_threads(), ThreadPoolExecutor(workers)
    torch.set_num_threads(max(threads // workers, 1))
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        torch.set_num_threads(threads)
