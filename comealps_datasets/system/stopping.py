"""Ending a worker thread in the middle of a document. Python can interrupt only the main one."""

from concurrent.futures import CancelledError
from contextvars import ContextVar
from threading import Event

STOP: ContextVar[Event | None] = ContextVar("stop", default=None)  # set by a pool in each of its threads


def stop_if_asked() -> None:
    """Long work calls this between its pieces."""
    if (stop := STOP.get()) and stop.is_set():
        raise CancelledError
