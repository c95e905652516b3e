"""What the pipeline asks of a model. Constructors are cheap: weights load on first use."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from comealps_datasets.records.document import Alignment, Chain, Side, WordPair

if TYPE_CHECKING:
    import numpy as np


class Tool(Protocol):
    """What resolvers and aligners share."""

    def fingerprint(self) -> dict[str, str]:
        """All that the results depend on besides the input: model, revision, precision, settings.

        It keys the cache and is published with the dataset, so it holds no local path.
        """
        ...


class Resolver(Tool, Protocol):
    """A coreference resolver. The entry point `comealps.resolvers` gives it a name for `--coreference`."""

    def resolve(self, text: Side, doc_id: str) -> list[Chain]:
        """Find the chains of one document, however long it is.

        Args:
            text: The source, with its sentences and words.
            doc_id: The document's id.

        Returns:
            The chains. A mention's offsets are into the segments joined by newlines.

        Example:
            >>> resolver.resolve(segment(Side("en", ("Ida left.", "She ran."))), "doc-1")
            [(Candidate(start=0, end=3, ...), Candidate(start=10, end=13, ...))]
        """
        ...


class Aligner(Tool, Protocol):
    """A word aligner. The entry point `comealps.aligners` gives it a name for `--alignment-method`."""

    def align(self, pairs: Sequence[WordPair]) -> list[Alignment]:
        """Align the words of some segment pairs.

        Args:
            pairs: For each, the source's words and the target's. Either may be empty.

        Returns:
            An alignment for each pair.

        Example:
            >>> aligner.align([(["Ida", "left"], ["Ida", "ging"])])[0].links
            (Link(source=0, target=0, score=1.0), Link(source=1, target=1, score=1.0))
        """
        ...


@runtime_checkable
class Embedder(Tool, Protocol):
    def word_vectors(self, sentences: Sequence[Sequence[str]]) -> list["np.ndarray"]:
        """[words, width] for each sentence, in one space for all languages. Invisible words are left out."""
        ...


@runtime_checkable
class Learner(Protocol):
    """An aligner that is trained on the corpus that it aligns."""

    def fit(self, pairs: Sequence[WordPair]) -> None:
        """Takes the whole corpus, before the first `align`."""


@runtime_checkable
class Concurrent(Protocol):
    """A tool that sets `concurrent = True` may be made and run by each worker process."""

    concurrent: bool


@runtime_checkable
class Installable(Protocol):
    """A tool that needs something installed, which `comealps list` then shows."""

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
