"""The escapes that Moses's tokeniser leaves, behind which `l&apos;` and `&apos;s` are no words."""

import html
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from comealps_datasets.records.document import Document

logger = logging.getLogger(__name__)

_SIGN = re.compile(r"&(?:apos|quot|#91|#93|#124);| @-@ ")
_ESCAPE = re.compile(rf"{_SIGN.pattern}|&(?:amp|lt|gt);")
_MIN_SHARE = 0.02  # of the segments; clean text from the web has a stray escape now and then
_SIDES = ("source", "target")


class Escapes:
    """Counts them in a first reading, and undoes them on a side that has them throughout."""

    def __init__(self, *, tokenized: bool) -> None:
        self._hyphen = " - " if tokenized else "-"  # links may count it as a word
        self._segments = 0
        self._escaped: Counter[str] = Counter()
        self._quotes: Counter[str] = Counter()  # which the tokeniser would not have left

    def count(self, document: Document) -> None:
        self._segments += len(document.source.segments)
        for name in _SIDES[bool(document.gold_words) :]:  # gold offsets are into the text as it is
            for text in getattr(document, name).segments:
                self._escaped[name] += ("&" in text or "@" in text) and bool(_SIGN.search(text))
                self._quotes[name] += "'" in text or '"' in text

    def undone(self, read: Callable[[], Iterator[Document]], place: str) -> Callable[[], Iterator[Document]]:
        least = _MIN_SHARE * self._segments
        names = [name for name in _SIDES if self._escaped[name] > max(least, self._quotes[name])]
        if not names:
            return read
        logger.info("%s: Moses's escapes, such as &apos;, are undone in the %s", place, " and ".join(names))
        return lambda: (_unescaped(document, names, self._hyphen) for document in read())


def _unescaped(document: Document, names: list[str], hyphen: str) -> Document:
    for name in names:
        side = getattr(document, name)
        texts = (
            _ESCAPE.sub(lambda m: hyphen if "@" in m[0] else html.unescape(m[0]), t) for t in side.segments
        )
        document = replace(document, **{name: replace(side, segments=tuple(texts))})
    return document
