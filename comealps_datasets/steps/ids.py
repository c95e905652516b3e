"""Ids that name a place by its words, so that they hold where a document's text differs elsewhere.

A published dataset can have these derived again from its text, so the scheme is a stored format.
"""

import re
from bisect import bisect_right
from collections import Counter
from functools import cached_property
from hashlib import sha256
from typing import Literal

from comealps_datasets.records.document import Side, Span

Kind = Literal["m", "c", "t"]  # a source mention, a chain by its first mention, a target-only mention

_WORD = re.compile(r"\w+")
# The end of a sentence or of a speaker's label. Commas and segments are left out: editions differ in them.
_STOP = re.compile(r"[^.!?:。！？：؟।]+")
# In words. Chosen on IWSLT's validation talks: wider contexts lose joins, and narrower ones make false ones.
_BEFORE, _AFTER, _AROUND_A_REPEAT = 1, 2, 4


class Ids:
    """The ids of the spans of one side of a document. Neither its segmentation nor its chains matter."""

    def __init__(self, doc_id: str, side: Side) -> None:
        self._doc_id, self._side = doc_id, side

    def of(self, span: Span, kind: Kind) -> str:
        """`DOC_ID:`, the kind, and a digest of the span's words and of the context of its first word."""
        starts, ends, contexts = self._words
        start = self._side.segment_offsets[span.segment] + span.start
        word = bisect_right(ends, start)
        place = f"{contexts[word]}|{start - starts[word]}" if word < len(ends) else f"|{start}"
        words = " ".join(self._side.text_of(span).split())
        return f"{self._doc_id}:{kind}{sha256(f'{place}|{words}'.encode()).hexdigest()[:12]}"

    @cached_property
    def _words(self) -> tuple[list[int], list[int], list[str]]:
        """Where each word starts and ends in the joined segments, and a context that no other word has."""
        text = "\n".join(self._side.segments)
        matches: list[re.Match[str]] = []
        forms: list[str] = []
        near: list[str] = []
        for stretch in _STOP.finditer(text):
            matches += (found := list(_WORD.finditer(text, *stretch.span())))
            forms += (own := [word[0].casefold() for word in found])
            near += (_context(own, index, _BEFORE, _AFTER) for index in range(len(own)))
        counts = Counter(near)
        wide = [
            context if counts[context] == 1 else f"{context}|{_context(forms, i, *[_AROUND_A_REPEAT] * 2)}"
            for i, context in enumerate(near)
        ]
        # With the total, a refrain that one edition has once more joins nowhere, and not to the wrong line.
        totals, seen, contexts = Counter(wide), Counter[str](), []
        for context in wide:
            seen[context] += 1
            contexts.append(f"{context}|{seen[context]}/{totals[context]}")
        return [word.start() for word in matches], [word.end() for word in matches], contexts


def _context(forms: list[str], index: int, before: int, after: int) -> str:
    return " ".join([*forms[max(index - before, 0) : index], "^", *forms[index : index + after + 1]])
