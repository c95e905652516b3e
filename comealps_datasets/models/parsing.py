"""One pass of the encoder over a text, for its parse and for the vectors that its words are linked by."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from comealps_datasets.models.model import Model
from comealps_datasets.models.windows import EncoderWindow, word_vectors
from comealps_datasets.records.document import Sentences
from comealps_datasets.records.parse import Token
from comealps_datasets.system.batching import map_by_length


class Text(NamedTuple):
    """Sentences that are encoded together."""

    sentences: Sentences
    ambiguous_stops: tuple[int, ...] = ()  # full stops inside them that may end a sentence
    for_chains: bool = True  # whether a resolver may read its vectors


class ParsedText(NamedTuple):
    tokens: list[Token]
    link_vectors: Tensor  # [pieces, width]; a piece is a subword or a word
    starts: np.ndarray  # [words] each word's first piece
    vectors: list[Tensor]  # the top layer's, by window, if a resolver shares the encoder


class _Window(NamedTuple):
    window: EncoderWindow
    ends: list[int]  # counted from its first own word
    ambiguous_stops: list[int]


def parse_texts(model: Model, texts: Sequence[Text]) -> list[ParsedText | None]:
    """None for a text without words."""
    cuts = [list(_windows(model, text)) for text in texts]
    windows = (window for cut in cuts for window in cut)
    found = map_by_length(
        lambda batch: _parse_batch(model, batch), windows, lambda w: len(w.window.ids), model.runtime.batch
    )
    return [_joined(list(islice(found, len(cut)))) if cut else None for cut in cuts]


def _windows(model: Model, text: Text) -> Iterator[_Window]:
    sentences = text.sentences
    if not model.config.schemes:  # treebanks seldom have it, and the `’m` of `I’m` would pass for a pronoun
        sentences = tuple(tuple(form.replace("’", "'") for form in sentence) for sentence in sentences)
    words, windows = model.cut(sentences, for_chains=text.for_chains)
    is_end = np.diff(words.sentence.numpy(), append=-1) != 0
    is_ambiguous = np.zeros_like(is_end)
    is_ambiguous[list(text.ambiguous_stops)] = True
    for window in windows:
        own = slice(window.own.start, window.own.stop)
        marks = is_end[own], is_ambiguous[own] & ~is_end[own]
        yield _Window(window, *(np.flatnonzero(each).tolist() for each in marks))


@torch.inference_mode()
def _parse_batch(model: Model, batch: Sequence[_Window]) -> Iterator[ParsedText]:
    windows = [each.window for each in batch]
    lengths, sizes = [len(w.ids) for w in windows], [len(w.own) for w in windows]
    offsets = list(zip(accumulate(sizes, initial=0), batch, strict=False))
    ends = [offset + word for offset, each in offsets for word in each.ends]
    ambiguous = [offset + word for offset, each in offsets for word in each.ambiguous_stops]
    with model.runtime.autocast():
        lower = model.encoder.frozen(torch.cat([window.ids for window in windows]), lengths)
        vectors = word_vectors(model.encoder, lower, windows)
        tokens = iter(model.parser(vectors, ends, ambiguous))
    if model.config.architecture.link_width:
        parts = zip(sizes, model.link(vectors).split(sizes), vectors.split(sizes), strict=True)
        for size, links, own in parts:
            yield ParsedText(list(islice(tokens, size)), links, np.arange(size), [own])
        return
    for window, hidden in zip(windows, lower.float().split(lengths), strict=True):
        first = window.first.numpy()
        links = hidden[first[0] : int(window.last[-1]) + 1]
        yield ParsedText(list(islice(tokens, len(first))), links, first - first[0], [])


def _joined(parts: Sequence[ParsedText]) -> ParsedText:
    if len(parts) == 1:
        return parts[0]
    offsets = accumulate((len(part.link_vectors) for part in parts), initial=0)
    return ParsedText(
        [token for part in parts for token in part.tokens],
        torch.cat([part.link_vectors for part in parts]),
        np.concatenate([part.starts + offset for part, offset in zip(parts, offsets, strict=False)]),
        [vectors for part in parts for vectors in part.vectors],
    )
