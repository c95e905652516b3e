"""What the pipeline asks of a model. Constructors are cheap: weights load on first use."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from comealps_datasets.records.document import Alignment, Chain, Side, WordPair

if TYPE_CHECKING:
    import numpy as np


class Tool(Protocol):
    def fingerprint(self) -> dict[str, str]:
        """All that the results depend on besides the input: model, revision, precision, settings.

        It keys the cache and is published with the dataset, so it holds no local path.
        """
        ...


class Resolver(Tool, Protocol):
    def resolve(self, text: Side, doc_id: str) -> list[Chain]:
        """The chains of one segmented document, however long it is."""
        ...


class Aligner(Tool, Protocol):
    def align(self, pairs: Sequence[WordPair]) -> list[Alignment]:
        """One alignment for each pair of word lists, either of which may be empty."""
        ...


@runtime_checkable
class Embedder(Tool, Protocol):
    def word_vectors(self, sentences: Sequence[Sequence[str]]) -> list["np.ndarray"]:
        """[words, width] for each sentence, in one space for all languages. Invisible words are left out."""
        ...


@runtime_checkable
class Learner(Protocol):
    def fit(self, pairs: Sequence[WordPair]) -> None:
        """An aligner that learns from the corpus gets all of it here, before the first `align`."""


@runtime_checkable
class Concurrent(Protocol):
    concurrent: bool  # true if each of several processes may make the tool and run it


@runtime_checkable
class Installable(Protocol):
    @staticmethod
    def missing() -> str | None:
        """The step that would install the tool, or None if it is ready."""


def can_run_in_workers(tool: Tool) -> bool:
    """Whether each worker can make its own. A notebook's class is in no module that they import."""
    is_concurrent = isinstance(tool, Concurrent) and tool.concurrent
    return is_concurrent and not isinstance(tool, Learner) and _is_importable(type(tool))


def _is_importable(kind: type) -> bool:
    module = sys.modules.get(kind.__module__)
    is_in_file = kind.__module__ != "__main__" and getattr(module, "__file__", None) is not None
    return is_in_file and getattr(module, kind.__qualname__, None) is kind
