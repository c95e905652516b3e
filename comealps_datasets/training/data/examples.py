"""Training documents, and the order in which an epoch visits them."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from comealps_datasets.languages.record import language_of
from comealps_datasets.models.headword.gold import GoldMentions, Syntax, gold_mentions, gold_syntax
from comealps_datasets.models.model import Model
from comealps_datasets.models.windows import EncoderWindow, WordFeatures, word_vectors
from comealps_datasets.records.document import Sentences
from comealps_datasets.records.treebank import TreebankDocument
from comealps_datasets.training.recipe import Corpus, Schedule


class Annotation(NamedTuple):
    corpus: Corpus
    document: TreebankDocument
    gold: GoldMentions


@dataclass
class Example:
    """One text. Corpora that annotate the same text share its pass through the encoder."""

    sentences: Sentences
    words: WordFeatures
    windows: list[EncoderWindow]
    syntax: Syntax
    annotations: list[Annotation] = field(default_factory=list)
    frozen: dict[int, Tensor] = field(default_factory=dict)


class Text(Protocol):
    frozen: dict[int, Tensor]  # the frozen layers' output, by the window's id; the same in every epoch


def encode(model: Model, windows: Sequence[tuple[Text, EncoderWindow]]) -> list[Tensor]:
    """The word vectors of each window. Short ones go through the encoder together."""
    vectors = []
    for pack in _packs(windows, model.runtime.batch):
        if new := [(text, window) for text, window in pack if id(window) not in text.frozen]:
            lengths = [len(window.ids) for _, window in new]
            with torch.no_grad():
                frozen = model.encoder.frozen(torch.cat([window.ids for _, window in new]), lengths).cpu()
            frozen = frozen.half() if frozen.is_floating_point() else frozen
            for (text, window), part in zip(new, frozen.split(lengths), strict=True):
                text.frozen[id(window)] = part
        with torch.autocast("cpu", enabled=False):  # which refuses fp16
            below = torch.cat([text.frozen[id(window)] for text, window in pack])
        own = [window for _, window in pack]
        found = word_vectors(model.encoder, below.to(model.runtime.device), own)
        vectors += found.split([len(window.own) for window in own])
    return vectors


def _packs(
    windows: Sequence[tuple[Text, EncoderWindow]], most: int
) -> Iterator[Sequence[tuple[Text, EncoderWindow]]]:
    first = size = 0
    for index, (_, window) in enumerate(windows):
        if size and size + len(window.ids) > most:
            yield windows[first:index]
            first, size = index, 0
        size += len(window.ids)
    yield windows[first:]


def examples_of(corpora: Iterable[tuple[Corpus, Sequence[TreebankDocument]]], model: Model) -> list[Example]:
    examples: dict[Sentences, Example] = {}
    for corpus, documents in corpora:
        for document in documents:
            if not document.nodes:
                continue
            text = document.sentence_forms
            if text not in examples:
                examples[text] = Example(text, *model.cut(text), gold_syntax(document.nodes))
            gold = gold_mentions(document, language_of(corpus.lang), number_singletons=corpus.partial)
            examples[text].annotations.append(Annotation(corpus, document, gold))
    return list(examples.values())


Batch = list[tuple[Example, list[EncoderWindow]]]


def epoch_batches(examples: Sequence[Example], schedule: Schedule, epoch: int) -> Iterator[Batch]:
    """Each text `passes` times on average, a long one as a random block of its windows."""
    rng = random.Random(f"{schedule.seed}-{epoch}")
    order = [
        example
        for example in examples
        for _ in range(int(max(a.corpus.passes for a in example.annotations) + rng.random()))
    ]
    rng.shuffle(order)
    batch: Batch = []
    for example in order:
        first = rng.randint(0, max(len(example.windows) - schedule.block_windows, 0))
        batch.append((example, example.windows[first : first + schedule.block_windows]))
        if batch_words(batch) >= schedule.batch_words:
            yield batch
            batch = []
    if batch:
        yield batch


def batch_words(batch: Batch) -> int:
    return sum(len(window.own) for _, block in batch for window in block)
