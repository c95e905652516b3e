"""Telling whether a training document is also one that is held out for testing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from comealps_datasets.records.document import Document

_SENTENCE_END = re.compile(r"[.?!。？！]")
_NOT_LETTERS = re.compile(r"[\W_]+")
_MIN_LETTERS = 30  # any talk may say "Thank you very much."
_ENOUGH = 3  # shared sentences; two articles may well quote the same one


class HeldOut:
    """Documents are the same by their id, or by their source text however it is segmented or tokenised."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._sizes: dict[str, int] = {}
        self._holders: dict[str, list[str]] = defaultdict(list)
        for document in documents:
            sentences = _sentences(document)
            self._sizes[document.doc_id] = len(sentences)
            for sentence in sentences:
                self._holders[sentence].append(document.doc_id)

    def same_as(self, document: Document) -> str | None:
        """The id of the held-out document that this one is, holds or is a part of."""
        if document.doc_id in self._sizes:
            return document.doc_id
        sentences = _sentences(document)
        shared = Counter(doc_id for sentence in sentences for doc_id in self._holders.get(sentence, ()))
        enough = (i for i, n in shared.items() if n >= _ENOUGH or 2 * n > min(len(sentences), self._sizes[i]))
        return min(enough, default=None)


def _sentences(document: Document) -> set[str]:
    """The letters of each long sentence or, without any, of the whole text."""
    pieces = [
        _NOT_LETTERS.sub("", piece)
        for segment in document.source.segments
        for piece in _SENTENCE_END.split(segment.casefold())
    ]
    return ({piece for piece in pieces if len(piece) >= _MIN_LETTERS} or {"".join(pieces)}) - {""}
