"""A Hugging Face model that reads a segment joined to those before it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from tqdm import tqdm

from comealps_datasets.evaluation.attention.links import AttentionMap, SideName
from comealps_datasets.evaluation.translators.base import Pair, Translator
from comealps_datasets.models.translation.offsets import Tokens
from comealps_datasets.records.document import Document, Side, Span


class ConcatenationModel:
    def __init__(self, model: Translator, *, context: int, progress: bool = False) -> None:
        self._model, self._context, self._progress = model, context, progress

    def translate(self, documents: Sequence[Document]) -> list[tuple[str, ...]]:
        """Each segment's translation, with the model's own earlier translations as the target context.

        A segment waits for the one before it, so a batch holds one segment of each document.
        """
        translations: list[list[str]] = [[] for _ in documents]
        total = sum(len(document.source.segments) for document in documents)
        with tqdm(desc="translating", total=total, unit="segment", disable=not self._progress) as bar:
            for segment in range(max(len(document.source.segments) for document in documents)):
                requests = {
                    index: self._request(document.source, translations[index])
                    for index, document in enumerate(documents)
                    if segment < len(document.source.segments)
                }
                asked = {index: request for index, request in requests.items() if request}
                answers = dict(zip(asked, self._model.continue_all(list(asked.values())), strict=True))
                for index in requests:
                    translations[index].append(answers.get(index, ""))
                bar.update(len(requests))
        return [tuple(segments) for segments in translations]

    def _request(self, source: Side, translated: Sequence[str]) -> tuple[Pair, int] | None:
        model, segment = self._model, len(translated)
        if not (text := source.segments[segment]).strip():
            return None
        # Only a model that repeats itself writes more than this.
        room = 3 * sum(map(bool, model.encode(text, "").source.offsets)) + 10
        for window in self._windows(source, segment):
            pair = model.encode(
                self._join(source.segments, window), self._join([*translated, ""], window).strip()
            )
            if self._fits(window, model.length(pair, room if len(window) > 1 else 1)):
                excess = 0 if model.reads_any_length else model.length(pair, room) - model.max_tokens
                return pair, room - max(excess, 0)
        return None

    def maps(
        self, document: Document, side: SideName, segments: Sequence[int]
    ) -> Iterator[tuple[int, AttentionMap]]:
        for segment in segments:
            for window in self._windows(document.source, segment):
                if attention := self._map(document, side, window):
                    yield segment, attention
                    break

    def _map(self, document: Document, side: SideName, window: range) -> AttentionMap | None:
        model, target = self._model, self._join(document.target.segments, window) if side == "target" else ""
        pair = model.encode(self._join(document.source.segments, window), target)
        if not self._fits(window, model.length(pair)):
            return None
        if side == "source":
            spans, weights = self._spans(pair.source, document.source, window), model.source_attention(pair)
        else:
            spans, weights = self._spans(pair.target, document.target, window), model.target_attention(pair)
        rows = [index for index, span in enumerate(spans) if span and span.segment == window[-1]]
        return AttentionMap([spans[row] for row in rows], spans, weights[rows])

    def _windows(self, source: Side, segment: int) -> Iterator[range]:
        """The segments that hold the context sentences and `segment`; then ever fewer of them."""
        sentences_before = bisect_left(source.sentences, (segment, 0))
        context = source.sentences[max(sentences_before - self._context, 0) : sentences_before]
        for first in range(context[0].segment if context else segment, segment + 1):
            yield range(first, segment + 1)

    def _fits(self, window: range, length: int) -> bool:
        # With relative positions a model can read any length, but context is not worth an unusual one.
        return length <= self._model.max_tokens or (len(window) == 1 and self._model.reads_any_length)

    def _join(self, segments: Sequence[str], window: range) -> str:
        return self._model.joint.join(segments[index] for index in window)

    def _spans(self, tokens: Tokens, side: Side, window: range) -> list[Span | None]:
        lengths = (len(side.segments[index]) + len(self._model.joint) for index in window[:-1])
        starts = list(accumulate(lengths, initial=0))
        spans: list[Span | None] = []
        for found in tokens.offsets:
            index = bisect_right(starts, found[0]) - 1 if found else -1
            if found and found[0] - starts[index] < len(side.segments[window[index]]):
                spans.append(Span(window[index], found[0] - starts[index], found[1] - starts[index]))
            else:  # a special token, the prompt or a separator
                spans.append(None)
        return spans
