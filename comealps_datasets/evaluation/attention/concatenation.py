"""A Hugging Face sequence-to-sequence model that reads a segment joined to those before it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from tqdm import tqdm

from comealps_datasets.evaluation.attention.links import AttentionMap, SideName
from comealps_datasets.evaluation.attention.seq2seq import Request, Seq2Seq
from comealps_datasets.evaluation.attention.tokens import locate
from comealps_datasets.records.document import Document, Side, Span


class ConcatenationModel:
    def __init__(
        self, model: Seq2Seq, *, context: int, prefix: str, separator: str, progress: bool = False
    ) -> None:
        self._model = model
        self._context = context
        self._progress = progress
        self._prefix = f"{prefix.strip()} ".lstrip()
        self._separator = separator.strip()
        self._joint = model.joint(separator)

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

    def _request(self, source: Side, translated: Sequence[str]) -> Request | None:
        segment = len(translated)
        text = source.segments[segment]
        if not text.strip():
            return None
        # Only a model that repeats itself writes more than this.
        room = 2 * len(self._model.source_ids(text)) + 10
        for window in self._windows(source, segment):
            source_ids = self._model.source_ids(self._prefix + self._join(source.segments, window))
            start = self._model.start_ids(self._join([*translated, ""], window).rstrip())
            if self._fits(window, len(source_ids), len(start) + (room if len(window) > 1 else 1)):
                if self._model.has_positions_table:
                    room = min(room, self._model.max_tokens - len(start))
                return Request(source_ids, start, room, self._separator)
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
        source = self._model.source_ids(self._prefix + self._join(document.source.segments, window))
        if side == "source":
            if not self._fits(window, len(source)):
                return None
            spans = self._spans(source, self._prefix, document.source, window)
            weights = self._model.encoder_attention(source)
        else:
            target = self._model.target_ids(self._join(document.target.segments, window))
            if not self._fits(window, len(source), len(target)):
                return None
            spans = self._spans(target, "", document.target, window)
            weights = self._model.decoder_attention(source, target)
        rows = [index for index, span in enumerate(spans) if span and span.segment == window[-1]]
        return AttentionMap([spans[row] for row in rows], spans, weights[rows])

    def _windows(self, source: Side, segment: int) -> Iterator[range]:
        """The segments that hold the context sentences and `segment`; then ever fewer of them."""
        sentences_before = bisect_left(source.sentences, (segment, 0))
        context = source.sentences[max(sentences_before - self._context, 0) : sentences_before]
        for first in range(context[0].segment if context else segment, segment + 1):
            yield range(first, segment + 1)

    def _fits(self, window: range, *lengths: int) -> bool:
        # With relative positions a model can read any length, but context is not worth an unusual one.
        unbounded = len(window) == 1 and not self._model.has_positions_table
        return unbounded or max(lengths) <= self._model.max_tokens

    def _join(self, segments: Sequence[str], window: range) -> str:
        return self._joint.join(segments[index] for index in window)

    def _spans(self, ids: Sequence[int], prefix: str, side: Side, window: range) -> list[Span | None]:
        lengths = (len(side.segments[index]) + len(self._joint) for index in window[:-1])
        starts = list(accumulate(lengths, initial=len(prefix)))
        spans: list[Span | None] = []
        for found in locate(self._model.tokens(ids), prefix + self._join(side.segments, window)).offsets:
            index = bisect_right(starts, found[0]) - 1 if found else -1
            if found and index >= 0 and found[0] - starts[index] < len(side.segments[window[index]]):
                spans.append(Span(window[index], found[0] - starts[index], found[1] - starts[index]))
            else:  # a special token, the prefix or a separator
                spans.append(None)
        return spans
