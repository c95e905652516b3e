"""Lending a long document's work to the threads that have none."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

POOL: ContextVar[Executor | None] = ContextVar("pool", default=None)  # the one that this thread works for


def with_idle_threads(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """The caller does each item that no other thread has begun, so it never waits for a busy one."""
    items, pool = list(items), POOL.get()
    if pool is None or len(items) < 2:
        return list(map(function, items))
    offers = [pool.submit(function, item) for item in items]
    own = {number: function(items[number]) for number, offer in enumerate(offers) if offer.cancel()}
    return [own[number] if number in own else offer.result() for number, offer in enumerate(offers)]
