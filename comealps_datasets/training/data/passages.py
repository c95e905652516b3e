"""Short runs of sentences with their trees, and for a translation its word links too."""

import random
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor

from comealps_datasets.languages.codes import language_code
from comealps_datasets.models.analyser.labels import FEATURES
from comealps_datasets.models.model import Model
from comealps_datasets.models.windows import EncoderWindow
from comealps_datasets.records.parse import RELATIONS, UPOS
from comealps_datasets.training.data.examples import encode
from comealps_datasets.training.data.trees import Tree, read_trees
from comealps_datasets.training.links import Pair, link_loss
from comealps_datasets.training.recipe import Treebank

_SIZES = (1, 1, 1, 2, 2, 3, 4)  # sentences that are read together, as those of a segment are
_HELD_OUT = 40  # every so many passages of a treebank
_GENDER = 4 + list(FEATURES).index("Gender")  # its column of the labels


@dataclass
class Passage:
    lang: str
    windows: list[EncoderWindow]
    sentence: Tensor  # [words]
    labels: Tensor | None  # [words, 2 + tag sets]
    passes: float
    weight: float = 1.0
    pairs: Sequence[Pair] = ()
    frozen: dict[int, Tensor] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.sentence)


def treebank_passages(table: Treebank, folder: Path, model: Model) -> tuple[list[Passage], list[Passage]]:
    """Those to train on, and those held out."""
    lang, passages = language_code(table.lang), []
    for trees in _runs(read_trees(folder / table.train, lang), random.Random(table.train)):
        words, windows = model.cut([tree.forms for tree in trees])
        labels = torch.tensor([row for tree in trees for row in tree.labels])
        passages.append(Passage(lang, windows, words.sentence, labels, table.passes))
    training = [passage for number, passage in enumerate(passages, 1) if number % _HELD_OUT]
    return (training, passages[_HELD_OUT - 1 :: _HELD_OUT]) if len(passages) >= _HELD_OUT else (training,) * 2


def _runs(trees: Sequence[Tree], rng: random.Random) -> Iterator[Sequence[Tree]]:
    first = 0
    while first < len(trees):
        yield trees[first : (first := first + rng.choice(_SIZES))]


def gender_languages(passages: Sequence[Passage]) -> set[str]:
    return {p.lang for p in passages if p.labels is not None and p.labels[:, _GENDER].max() > 0}


def sample_epoch(passages: Sequence[Passage], rng: random.Random) -> list[Passage]:
    """Shuffled, each `passes` times on average."""
    found = [passage for passage in passages for _ in range(int(passage.passes + rng.random()))]
    return rng.sample(found, len(found))


def _vectors(model: Model, passages: Sequence[Passage]) -> Sequence[Tensor]:
    windows = [(passage, window) for passage in passages for window in passage.windows]
    return torch.cat(encode(model, windows)).split(list(map(len, passages)))


def passage_loss(model: Model, passages: Sequence[Passage]) -> Tensor:
    """Summed over the words."""
    losses, labelled = list[Tensor](), list[tuple[Tensor, ...]]()
    for passage, vectors in zip(passages, _vectors(model, passages), strict=True):
        if passage.labels is not None:
            labelled.append((vectors, passage.sentence + 1000 * len(labelled), passage.labels.long()))
        if passage.pairs:
            losses.append(passage.weight * link_loss(model, vectors, passage.pairs))
    if labelled:
        parts = (torch.cat(part).to(model.runtime.device) for part in zip(*labelled, strict=True))
        losses.append(model.parser.loss(*parts))
    return torch.stack(losses).sum()


def parser_scores(model: Model, passages: Sequence[Passage], pool: Executor) -> dict[str, float]:
    """For each language, the share of words with the right tag, parent and relation."""

    def verdicts(passage: Passage) -> list[bool]:
        assert passage.labels is not None
        ends = [size - 1 for size in accumulate(passage.sentence.bincount().tolist())]
        with torch.no_grad(), model.runtime.autocast():
            tokens = model.parser(_vectors(model, [passage])[0], ends)
        ours = ([t.parent, RELATIONS.index(t.relation), UPOS.index(t.upos)] for t in tokens)
        return [found == gold for found, gold in zip(ours, passage.labels[:, :3].tolist(), strict=True)]

    right: dict[str, list[bool]] = {}
    model.eval()
    for passage, found in zip(passages, pool.map(verdicts, passages), strict=True):
        right.setdefault(f"trees-{passage.lang}", []).extend(found)
    return {name: fmean(found) for name, found in right.items()}
