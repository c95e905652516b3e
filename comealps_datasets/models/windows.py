"""A document cut into the overlapping windows that the encoder reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import ceil

import torch
from torch import Tensor

from comealps_datasets.models.encoders.base import Encoder
from comealps_datasets.models.encoders.subwords import MAX_WORD_SUBWORDS, Subwords
from comealps_datasets.records.window import Window

_STEM_LETTERS = 4


@dataclass(frozen=True)
class EncoderWindow(Window):
    ids: Tensor  # [subwords]
    first: Tensor  # [own words] where each word's first subword is in `ids`
    last: Tensor


@dataclass(frozen=True)
class WordFeatures:
    """The features of a run of words, besides their vectors. Each tensor is [words]."""

    offset: int  # the document's index of the first
    sentence: Tensor
    form: Tensor  # equal for words that differ in letter case only
    stem: Tensor  # equal for words that begin alike, as inflected forms do

    def __len__(self) -> int:
        return len(self.form)

    def in_windows(self, windows: Sequence[EncoderWindow]) -> "WordFeatures":
        part = slice(windows[0].own.start, windows[-1].own.stop)
        return WordFeatures(part.start, self.sentence[part], self.form[part], self.stem[part])


def cut(
    sentences: Sequence[Sequence[str]], subwords: Subwords, size: int, context: int, fill: int | None = None
) -> tuple[WordFeatures, list[EncoderWindow]]:
    """Windows of whole sentences, at most `size` subwords with their `context`, and about equally long.

    With `fill`, only a single sentence is longer than that.
    """
    forms = [form for sentence in sentences for form in sentence]
    (blank,) = subwords.of(["_"])
    pieces = [found or blank for found in subwords.of(forms)]
    before = list(accumulate(map(len, pieces), initial=0))
    room = max(size - context, MAX_WORD_SUBWORDS)
    units = list(_units(sentences, before, room))

    windows = []
    is_long = before[-1] > (fill or size)
    for words in _pack(units, before, fill or room) if is_long else [range(len(forms))] * bool(forms):
        start = words.start
        while start and before[words.stop] - before[start - 1] <= size:
            if before[words.start] - before[start - 1] > context:
                break
            start -= 1
        bounds = torch.tensor(before[words.start : words.stop + 1]) - before[start] + len(subwords.opening)
        ids = torch.tensor(subwords.sequence(pieces[start : words.stop]))
        windows.append(EncoderWindow(range(start, words.stop), words, ids, bounds[:-1], bounds[1:] - 1))

    folded = [form.casefold() for form in forms]
    sentence = torch.tensor([number for number, unit in enumerate(units) for _ in unit], dtype=torch.long)
    return WordFeatures(
        0, sentence, _numbered(folded), _numbered([f[:_STEM_LETTERS] for f in folded])
    ), windows


def _units(sentences: Sequence[Sequence[str]], before: Sequence[int], room: int) -> Iterator[range]:
    """The sentences as word ranges; one that no window could hold counts as several."""
    start = 0
    for stop in accumulate(len(sentence) for sentence in sentences if sentence):
        for word in range(start, stop):
            if before[word + 1] - before[start] > room:
                yield range(start, word)
                start = word
        yield range(start, stop)
        start = stop


def _pack(units: Sequence[range], before: Sequence[int], room: int) -> Iterator[range]:
    start = 0
    for unit in units[1:]:
        left = before[-1] - before[start]
        share = left / ceil(left / room)
        if before[unit.stop] - before[start] > room or before[unit.start] - before[start] >= share:
            yield range(start, unit.start)
            start = unit.start
    yield range(start, units[-1].stop)


def _numbered(strings: Sequence[str]) -> Tensor:
    numbers: dict[str, int] = {}
    return torch.tensor([numbers.setdefault(string, len(numbers)) for string in strings], dtype=torch.long)


def word_vectors(encoder: Encoder, frozen: Tensor, windows: Sequence[EncoderWindow]) -> Tensor:
    """[own words, width] from the frozen layers' output: the mean of a word's first and last subword."""
    lengths = [len(window.ids) for window in windows]
    offsets = accumulate(lengths[:-1], initial=0)
    ends = [torch.stack([w.first, w.last]) + offset for w, offset in zip(windows, offsets, strict=True)]
    rows, (first, last) = torch.cat(ends, 1).unique(return_inverse=True)
    hidden = encoder.adapted(frozen, lengths, rows)
    return (hidden[first] + hidden[last]).float() / 2
