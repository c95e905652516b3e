"""A model that is loaded on first use, once, however many threads ask for it."""

from collections.abc import Callable
from threading import RLock
from typing import Generic, TypeVar

T = TypeVar("T")

# One model loads at a time: loading takes several times the memory that the model then keeps.
_LOADING = RLock()


class Lazy(Generic[T]):
    """`load` is not kept: in a cycle with its tool, a model would outlive its config into the next."""

    _value: T | None = None

    def get(self, load: Callable[[], T]) -> T:
        if self._value is None:
            with _LOADING:
                if self._value is None:
                    self._value = load()
        return self._value
