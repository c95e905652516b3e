"""Attention weights that another toolkit wrote as JSON Lines; docs/attention.md has the format."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import BaseModel, BeforeValidator, NonNegativeInt

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.evaluation.attention.links import AttentionMap, SideName, side_of
from comealps_datasets.evaluation.attention.metrics import Weights
from comealps_datasets.models.translation.offsets import locate, spell
from comealps_datasets.records.document import Document, Side, Span
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.validated import validated

VERSION = 1
_MIN_COVERAGE = 0.8  # of a segment's characters; under it, the tokens are those of another text
_MAX_ROW_SUM = 1.1  # leaves room for weights that were rounded or computed in half precision


class _Context(BaseModel):
    segment: NonNegativeInt
    tokens: list[str]
    weights: list[list[float]]


class _Line(BaseModel):
    doc_id: Annotated[str, BeforeValidator(lambda value: str(value) if type(value) is int else value)]
    side: SideName
    segment: NonNegativeInt
    tokens: list[str]
    context: list[_Context]


@dataclass(frozen=True)
class _Block:
    segment: int
    tokens: list[str]
    weights: Weights


@dataclass(frozen=True)
class _Entry:
    where: str
    segment: int
    tokens: list[str]
    blocks: list[_Block]


class Dump:
    def __init__(self, path: str | Path) -> None:
        self.path = path
        self._entries: dict[tuple[str, SideName], dict[int, _Entry]] = defaultdict(dict)
        for number, text in enumerate(read_lines(path), 1):
            if text.strip():
                self._add(text, f"{path}, line {number:,}")
        if not self._entries:
            raise InputError(f"{path} is empty; it should have a line of JSON for each segment")
        self.doc_ids = {doc_id for doc_id, _ in self._entries}
        self.sides = {side for _, side in self._entries}
        # The farthest that the model looked back, in segments.
        self.context = max(
            (
                entry.segment - block.segment
                for entries in self._entries.values()
                for entry in entries.values()
                for block in entry.blocks
            ),
            default=0,
        )

    def _add(self, text: str, where: str) -> None:
        line = _parse(text, where)
        entries = self._entries[line.doc_id, line.side]
        if line.segment in entries:
            raise InputError(f"{where}: the same segment as {entries[line.segment].where}; keep one of them")
        if len({context.segment for context in line.context}) < len(line.context):
            raise InputError(f"{where}: a segment is twice in `context`; keep one of them")
        blocks = [
            _Block(context.segment, context.tokens, _matrix(context, len(line.tokens), where))
            for context in line.context
        ]
        entries[line.segment] = _Entry(where, line.segment, line.tokens, blocks)

    def _of(self, document: Document, side: SideName) -> Iterator[_Entry]:
        count = len(document.source.segments)
        for entry in self._entries.get((document.doc_id, side), {}).values():
            if (last := max([entry.segment, *(block.segment for block in entry.blocks)])) >= count:
                raise InputError(
                    f"{entry.where}: {document.doc_id} has no segment {last}; "
                    f"its segments count from 0 to {count - 1}"
                )
            yield entry

    def translate(self, documents: Sequence[Document]) -> list[tuple[str, ...]]:
        """What the target tokens spell. A segment that the dump leaves out is empty."""
        translations = []
        for document in documents:
            entries = list(self._of(document, "target"))
            tokens = {block.segment: block.tokens for entry in entries for block in entry.blocks}
            tokens |= {entry.segment: entry.tokens for entry in entries}
            translations.append(tuple(spell(tokens.get(i, ())) for i in range(len(document.source.segments))))
        return translations

    def maps(
        self, document: Document, side: SideName, segments: Sequence[int]
    ) -> Iterator[tuple[int, AttentionMap]]:
        text, _ = side_of(document, side)
        wanted = set(segments)
        for entry in self._of(document, side):
            rows = _spans(entry.tokens, text, entry.segment)
            if rows is None:
                raise _other_text(entry.where, entry.tokens, text, entry.segment, side)
            if entry.segment not in wanted or not entry.blocks:
                continue
            columns: list[Span | None] = []
            for block in entry.blocks:
                spans = _spans(block.tokens, text, block.segment)
                # A sliding-window model translates its context anew, and may word it otherwise.
                if spans is None and side == "source":
                    raise _other_text(entry.where, block.tokens, text, block.segment, side)
                columns += spans or [None] * len(block.tokens)
            yield entry.segment, AttentionMap(rows, columns, np.hstack([b.weights for b in entry.blocks]))


def _parse(text: str, where: str) -> _Line:
    try:
        values = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{where}: not JSON ({error}); a dump has one whole object on each line") from None
    if not isinstance(values, dict) or "version" not in values:
        raise InputError(f'{where}: not a line of an attention dump, which is an object with "version": 1')
    if values["version"] != VERSION:
        raise InputError(
            f"{where}: the dump has version {values['version']!r}, and this release reads version {VERSION}; "
            "upgrade COME-ALPs"
        )
    return validated(_Line, values, where)


def _matrix(context: _Context, rows: int, where: str) -> Weights:
    where = f"{where}: the weights on segment {context.segment}"
    columns = len(context.tokens)
    widths = sorted({len(row) for row in context.weights})
    if len(context.weights) != rows or (rows and widths != [columns]):
        raise InputError(
            f"{where} are {len(context.weights)} x {' or '.join(map(str, widths)) or 0}, "
            f"not {rows} x {columns}; there is a row for each token and a column for each context token"
        )
    weights = np.array(context.weights, dtype=np.float64).reshape(rows, columns)
    if not (weights >= 0).all() or (weights.sum(axis=1) > _MAX_ROW_SUM).any():
        raise InputError(
            f"{where} are not probabilities; take them after the softmax, as the mean over heads"
        )
    return weights


def _spans(tokens: Sequence[str], text: Side, segment: int) -> list[Span | None] | None:
    offsets, coverage = locate(tokens, text.segments[segment])
    return [span and Span(segment, *span) for span in offsets] if coverage >= _MIN_COVERAGE else None


def _other_text(where: str, tokens: Sequence[str], text: Side, segment: int, side: SideName) -> InputError:
    hint = ", and --forced is only for the reference's tokens" if side == "target" else ""
    return InputError(
        f"{where}: the tokens spell {spell(tokens)[:60]!r}, but {side} segment {segment} is "
        f"{text.segments[segment][:60]!r}; segments count from 0 in each document{hint}"
    )
