"""Teaching a headword model to align words, from passages with another aligner's links."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.models.encoders.dropout import seeded_dropout
from comealps_datasets.models.headword.model import SHORT_WINDOW, HeadwordModel
from comealps_datasets.models.headword.spans import IMPOSSIBLE
from comealps_datasets.models.windows import EncoderWindow, cut, word_vectors
from comealps_datasets.records.errors import InputError
from comealps_datasets.tools.aligners.matching import AROUND, ROUNDS, TEMPERATURE
from comealps_datasets.training.recipe import Links

_ALONE = 0.35  # the share of passages whose sentences are read one by one, as `comealps align` reads them
_LONGEST = 100  # words a side; a longer pair is left out, since the others are padded to it


class Pair(NamedTuple):
    source: list[str]
    target: list[str]
    links: list[tuple[int, int]]


def read_passages(path: Path) -> Iterator[list[Pair]]:
    """A line has either side's words and their Pharaoh links, between tabs. A blank one ends a passage."""
    for has_text, lines in groupby(enumerate(read_lines(path), 1), key=lambda line: bool(line[1].strip())):
        pairs = [_pair(line, f"{path}, line {number:,}") for number, line in lines] if has_text else []
        if kept := [p for p in pairs if p.links and max(len(p.source), len(p.target)) <= _LONGEST]:
            yield kept


def _pair(line: str, place: str) -> Pair:
    try:
        source, target, marked = (column.split() for column in line.split("\t"))
        links = [(int(i), int(j)) for i, j in (link.split("-") for link in marked)]
    except ValueError:
        raise InputError(f"{place}: expected words, a tab, words, a tab, and links such as 0-0 1-2") from None
    if any(i >= len(source) or j >= len(target) for i, j in links):
        raise InputError(f"{place}: a link points past the last word; words are counted from 0")
    return Pair(source, target, links)


class LinkTask:
    def __init__(self, table: Links, home: Path) -> None:
        self._table, folder = table, home / table.train
        self._passages = [found for path in sorted(folder.glob("*.tsv")) for found in read_passages(path)]
        if not self._passages:
            raise InputError(f"{folder} has no .tsv file with links")
        self._windows: dict[tuple[int, bool], list[EncoderWindow]] = {}

    def add_gradients(self, model: HeadwordModel) -> float:
        """Of a few passages, drawn by torch's generator. Returns their loss for each word."""
        numbers = torch.randint(len(self._passages), (self._table.passages,)).tolist()
        windows = [w for n in numbers for w in self._cut(model, n, torch.rand(()).item() < _ALONE)]
        passages = [self._passages[number] for number in numbers]
        with model.runtime.autocast(), seeded_dropout(int(torch.randint(2**31, ()))):
            hidden = model.encoder(torch.cat([w.ids for w in windows]), [len(w.ids) for w in windows])
        vectors = model.network.link(word_vectors(hidden, windows))
        # A passage's windows hold its source and then its target.
        sizes = [len(pair[side]) for passage in passages for side in (0, 1) for pair in passage]
        parts = iter(vectors.split(sizes))
        sides = [[next(parts) for _ in passage] for passage in passages for _ in (0, 1)]
        sources, targets = ([part for side in sides[first::2] for part in side] for first in (0, 1))
        loss = link_loss(sources, targets, [pair.links for passage in passages for pair in passage])
        loss = loss * self._table.weight / len(vectors)
        loss.backward()
        return loss.item()

    def _cut(self, model: HeadwordModel, number: int, alone: bool) -> list[EncoderWindow]:
        if (number, alone) not in self._windows:
            sources, targets, _ = zip(*self._passages[number], strict=True)
            if alone:
                cuts = [model.cut([sentence]) for sentence in (*sources, *targets)]
            else:
                cuts = [model.cut(sources), cut(targets, model.subwords, SHORT_WINDOW, 0)]
            self._windows[number, alone] = [window for _, windows in cuts for window in windows]
        return self._windows[number, alone]


def link_loss(
    sources: Sequence[Tensor], targets: Sequence[Tensor], links: Sequence[Sequence[tuple[int, int]]]
) -> Tensor:
    """`matching.match` for many pairs at once, and how far it is from `links`. Summed over the words."""
    source, target = (pad_sequence(list(side), batch_first=True) for side in (sources, targets))
    rows, columns = (
        torch.arange(padded.shape[1]) < torch.tensor([len(part) for part in side])[:, None]
        for padded, side in ((source, sources), (target, targets))
    )
    real = (rows[:, :, None] & columns[:, None]).to(source.device)  # [pairs, source words, target words]
    places = torch.tensor([(n, i, j) for n, own in enumerate(links) for i, j in own], device=source.device)
    linked = torch.zeros_like(real).index_put_(tuple(places.T), real.new_ones(()))
    logits = alone = (source @ target.mT / TEMPERATURE).masked_fill(~real, IMPOSSIBLE)
    around = torch.from_numpy(AROUND).to(alone)[None, None]
    for _ in range(ROUNDS):
        mutual = ((logits.log_softmax(1) + logits.log_softmax(2)) / 2).exp().detach() * real
        logits = alone + functional.conv2d(mutual[:, None], around, padding="same")[:, 0]
    backward, forward = logits.log_softmax(1), logits.log_softmax(2)
    # A word spreads its probability evenly over its links. Two words without one must not choose each other.
    shares = [linked / linked.sum(axis, keepdim=True).clamp_min(1) for axis in (1, 2)]
    strays = torch.log1p(-0.99 * ((forward + backward) / 2).exp()) * (real & ~linked)
    return -(backward * shares[0] + forward * shares[1] + strays).sum()
