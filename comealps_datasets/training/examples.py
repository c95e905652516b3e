"""Training documents, and the order in which an epoch visits them."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from comealps_datasets.languages.record import language_of
from comealps_datasets.models.headword.gold import Gold, Syntax, gold_mentions, gold_syntax
from comealps_datasets.models.headword.model import HeadwordModel
from comealps_datasets.models.windows import EncoderWindow, Words, word_vectors
from comealps_datasets.records.treebank import TreebankDocument
from comealps_datasets.training.recipe import Corpus, Part, Schedule


class Annotation(NamedTuple):
    corpus: Corpus
    document: TreebankDocument
    gold: Gold


@dataclass
class Example:
    """One text. Corpora that annotate the same text share its pass through the encoder."""

    sentences: tuple[tuple[str, ...], ...]
    words: Words
    windows: list[EncoderWindow]
    syntax: Syntax
    annotations: list[Annotation] = field(default_factory=list)
    frozen: dict[range, Tensor] = field(default_factory=dict)  # by window; the same in every epoch


def encode(model: HeadwordModel, windows: Sequence[tuple[Example, EncoderWindow]]) -> list[Tensor]:
    """The word vectors of each window. Short ones go through the encoder together."""
    vectors = []
    for pack in _packs(windows, model.runtime.batch):
        if new := [(example, window) for example, window in pack if window.own not in example.frozen]:
            lengths = [len(window.ids) for _, window in new]
            with torch.no_grad():
                frozen = model.encoder.frozen(torch.cat([window.ids for _, window in new]), lengths).cpu()
            frozen = frozen.half() if frozen.is_floating_point() else frozen
            for (example, window), part in zip(new, frozen.split(lengths), strict=True):
                example.frozen[window.own] = part
        with torch.autocast("cpu", enabled=False):  # which refuses fp16
            below = torch.cat([example.frozen[window.own] for example, window in pack])
        own = [window for _, window in pack]
        hidden = model.encoder.adapted(below.to(model.runtime.device), [len(window.ids) for window in own])
        vectors += word_vectors(hidden, own).split([len(window.own) for window in own])
    return vectors


def _packs(
    windows: Sequence[tuple[Example, EncoderWindow]], most: int
) -> Iterator[Sequence[tuple[Example, EncoderWindow]]]:
    first = size = 0
    for index, (_, window) in enumerate(windows):
        if size and size + len(window.ids) > most:
            yield windows[first:index]
            first, size = index, 0
        size += len(window.ids)
    yield windows[first:]


def read_examples(
    corpora: Sequence[Corpus], part: Part, data_dir: Path, home: Path, model: HeadwordModel
) -> list[Example]:
    examples: dict[tuple[tuple[str, ...], ...], Example] = {}
    for corpus in corpora:
        for document in corpus.documents(part, home if corpus.beside_recipe else data_dir):
            if not document.nodes:
                continue
            text = tuple(tuple(node.form for node in sentence) for sentence in document.sentences)
            if text not in examples:
                examples[text] = Example(text, *model.cut(text), gold_syntax(document.nodes))
            gold = gold_mentions(document, language_of(corpus.lang), lone=corpus.partial)
            examples[text].annotations.append(Annotation(corpus, document, gold))
    return list(examples.values())


Batch = list[tuple[Example, list[EncoderWindow]]]


def epoch_batches(examples: Sequence[Example], schedule: Schedule, epoch: int) -> Iterator[Batch]:
    """Each text `passes` times on average, a long one as a random block of its windows."""
    chance = random.Random(f"{schedule.seed}-{epoch}")
    visits = [
        example
        for example in examples
        for _ in range(int(max(a.corpus.passes for a in example.annotations) + chance.random()))
    ]
    chance.shuffle(visits)
    batch: Batch = []
    for example in visits:
        first = chance.randint(0, max(len(example.windows) - schedule.block_windows, 0))
        batch.append((example, example.windows[first : first + schedule.block_windows]))
        if batch_words(batch) >= schedule.batch_words:
            yield batch
            batch = []
    if batch:
        yield batch


def batch_words(batch: Batch) -> int:
    return sum(len(window.own) for _, block in batch for window in block)
