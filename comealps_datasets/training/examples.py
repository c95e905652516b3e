"""Training documents, and the order in which an epoch visits them."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from comealps_datasets.models.headword.gold import Gold, Syntax, gold_mentions, gold_syntax
from comealps_datasets.models.headword.model import HeadwordModel
from comealps_datasets.models.headword.windows import Window, Words, word_vectors
from comealps_datasets.records.treebank import TreebankDocument
from comealps_datasets.training.recipe import Corpus, Part, Schedule


class Annotation(NamedTuple):
    corpus: Corpus
    document: TreebankDocument
    gold: Gold


@dataclass
class Example:
    """One text. Corpora that annotate the same text share its pass through the encoder."""

    words: Words
    windows: list[Window]
    syntax: Syntax
    annotations: list[Annotation] = field(default_factory=list)
    _frozen: dict[int, Tensor] = field(default_factory=dict)

    def encode(self, model: HeadwordModel, block: Sequence[Window]) -> Tensor:
        parts = [model.encoder.adapted(self._below(model, window), [len(window.ids)]) for window in block]
        return word_vectors(torch.cat(parts), block)

    def _below(self, model: HeadwordModel, window: Window) -> Tensor:
        """The frozen layers' output, which is the same in every epoch."""
        if window.words.start not in self._frozen:
            with torch.no_grad():
                frozen = model.encoder.frozen(window.ids, [len(window.ids)]).cpu()
            self._frozen[window.words.start] = frozen.half() if frozen.is_floating_point() else frozen
        return self._frozen[window.words.start].to(model.runtime.device)


def read_examples(
    corpora: Sequence[Corpus], part: Part, data_dir: Path, model: HeadwordModel
) -> list[Example]:
    examples: dict[tuple[tuple[str, ...], ...], Example] = {}
    for corpus in corpora:
        for document in corpus.documents(part, data_dir):
            if not document.nodes:
                continue
            text = tuple(tuple(node.form for node in sentence) for sentence in document.sentences)
            if text not in examples:
                examples[text] = Example(*model.cut(text), gold_syntax(document.nodes))
            examples[text].annotations.append(Annotation(corpus, document, gold_mentions(document)))
    return list(examples.values())


Batch = list[tuple[Example, list[Window]]]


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
    return sum(len(window.words) for _, block in batch for window in block)
