"""All that a recipe learns from, and the part of it for each update."""

import random
from collections.abc import Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple

from comealps_datasets.models.model import Model
from comealps_datasets.records.errors import InputError
from comealps_datasets.training.data.corpora import read_corpus
from comealps_datasets.training.data.examples import Batch, Example, epoch_batches, examples_of
from comealps_datasets.training.data.parallel import link_passages
from comealps_datasets.training.data.passages import Passage, sample_epoch, treebank_passages
from comealps_datasets.training.data.teachers import Teachers
from comealps_datasets.training.recipe import Part, Recipe


class Data(NamedTuple):
    examples: list[Example]
    held_out: list[Example]
    passages: list[Passage]
    held_out_passages: list[Passage]
    parallel: list[Passage]


class Step(NamedTuple):
    documents: Batch
    passages: list[Passage]


def read_data(recipe: Recipe, data_dir: Path, home: Path, model: Model, teachers: Teachers) -> Data:
    """`home` is the recipe's folder."""

    def examples(part: Part) -> list[Example]:
        read = ((c, read_corpus(c, part, home if c.beside_recipe else data_dir)) for c in recipe.corpus)
        return examples_of(((corpus, teachers.resolved(corpus, found)) for corpus, found in read), model)

    data = Data(examples("train"), examples("dev"), [], [], [])
    if recipe.corpus:
        _check(recipe, data.examples, data.held_out)
    for table in recipe.treebank:
        training, held_out = treebank_passages(table, home if table.beside_recipe else data_dir, model)
        data.passages.extend(training)
        data.held_out_passages.extend(held_out)
    if links := recipe.links:
        folders = [home / links.train, *(data_dir / folder for folder in links.data)]
        data.parallel.extend(link_passages(links, folders, model, teachers))
    return data


def _check(recipe: Recipe, examples: Sequence[Example], held_out: Sequence[Example]) -> None:
    chosen = set(recipe.training.choose_on)
    if not (schemes := {corpus.scheme for corpus in recipe.corpus if corpus.hold_out}) or chosen - schemes:
        raise InputError("the epoch is chosen on held-out documents; a corpus of its scheme needs hold_out")
    for part, found in (("train on", examples), ("hold out", held_out)):
        annotated = {a.corpus for example in found for a in example.annotations if a.document.entities}
        for corpus in recipe.corpus:
            if corpus not in annotated and (corpus.hold_out or found is examples):
                raise InputError(f"the corpus {corpus.train} has no document with coreference to {part}")


def all_steps(data: Data, recipe: Recipe) -> list[list[Step]]:
    """For each epoch. The parallel text is cycled, across epochs."""
    epochs = [_epoch_steps(data, recipe, epoch) for epoch in range(recipe.training.epochs)]
    rng = random.Random(recipe.training.seed)
    parallel = (passage for _ in count() for passage in sample_epoch(data.parallel, rng))
    size = recipe.links.passages if recipe.links and data.parallel else 0
    for step in chain.from_iterable(epochs):
        step.passages.extend(islice(parallel, size))
    return epochs


def _epoch_steps(data: Data, recipe: Recipe, epoch: int) -> list[Step]:
    """The passages are spread evenly over the documents' batches."""
    schedule = recipe.training
    passages = sample_epoch(data.passages, random.Random(f"{schedule.seed}-{epoch}-passages"))
    words, seen = sum(map(len, passages)), 0
    batches = list(epoch_batches(data.examples, schedule, epoch))
    steps = [Step(batch, []) for batch in batches or [[]] * max(words // schedule.batch_words, 1)]
    for passage in passages:
        steps[seen * len(steps) // words].passages.append(passage)
        seen += len(passage)
    return [step for step in steps if step.documents or step.passages]
