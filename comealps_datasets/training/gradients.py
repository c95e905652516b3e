"""The gradient of one batch, with its windows and its annotations sharded over threads.

Threads that work on their own do not wait for each other as the threads of one matrix product do, which
on a busy machine makes training several times faster. Their results are summed in a fixed order.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from typing import TypeVar

import torch
from torch import Tensor

from comealps_datasets.models.encoders.dropout import seeded_dropout
from comealps_datasets.models.headword.model import HeadwordModel
from comealps_datasets.models.model import Model
from comealps_datasets.models.weight_files import trained_parameters
from comealps_datasets.models.windows import EncoderWindow
from comealps_datasets.training.data.examples import Batch, Example, batch_words, encode
from comealps_datasets.training.data.passages import Passage, passage_loss
from comealps_datasets.training.loss import coreference_loss, pair_loss, syntax_loss

T = TypeVar("T")


def shard_count(model: Model) -> int:
    """Fixed, so that the weights do not depend on the number of cores."""
    return 2 if model.runtime.device.type == "cpu" else 1


def add_gradients(model: HeadwordModel, batch: Batch, pool: Executor, *, syntax_weight: float) -> float:
    """Add the gradient of the batch's loss for each word to each parameter's; returns that loss."""
    scale, count = 1 / batch_words(batch), shard_count(model)
    lower, upper = (list(trained_parameters(part).values()) for part in (model.encoder, model.network))
    windows = [(example, window) for example, block in batch for window in block]
    sizes = [len(window.ids) for _, window in windows]

    def encode_shard(shard: list[tuple[Example, EncoderWindow]], seed: int) -> list[Tensor]:
        with model.runtime.autocast(), seeded_dropout(seed):
            return encode(model, shard)

    shards = _balanced(windows, sizes, count)
    encoded = list(pool.map(encode_shard, shards, _seeds(len(shards))))
    leaves = {
        (id(example), window.own): vectors.detach().requires_grad_()
        for shard, parts in zip(shards, encoded, strict=True)
        for (example, window), vectors in zip(shard, parts, strict=True)
    }

    def run_network(
        shard: list[tuple[Example, list[EncoderWindow], int]], seed: int
    ) -> tuple[float, Sequence[Tensor]]:
        losses = []
        with model.runtime.autocast(), seeded_dropout(seed):
            for example, block, number in shard:
                vectors = torch.cat([leaves[id(example), window.own] for window in block])
                losses.append(_loss(model, example, block, vectors, number, syntax_weight))
        loss = scale * torch.stack(losses).sum()
        return loss.item(), _gradients([loss], [*leaves.values(), *upper])

    jobs = [(example, block, n) for example, block in batch for n in range(len(example.annotations))]
    job_shards = _balanced(jobs, [batch_words([job[:2]]) + 50 for job in jobs], count)
    losses, gradients = zip(*pool.map(run_network, job_shards, _seeds(len(job_shards))), strict=True)
    _accumulate([*leaves.values(), *upper], gradients)

    def backward(shard: list[tuple[Example, EncoderWindow]], parts: list[Tensor]) -> Sequence[Tensor]:
        return _gradients(parts, lower, [leaves[id(example), window.own].grad for example, window in shard])

    _accumulate(lower, pool.map(backward, shards, encoded))
    return sum(losses)


def add_passage_gradients(model: Model, passages: Sequence[Passage], pool: Executor, weight: float) -> float:
    """The same for trees and links."""
    scale, parameters = weight / sum(map(len, passages)), list(trained_parameters(model).values())

    def backward(shard: list[Passage], seed: int) -> tuple[float, Sequence[Tensor]]:
        with model.runtime.autocast(), seeded_dropout(seed):
            loss = scale * passage_loss(model, shard)
        return loss.item(), _gradients([loss], parameters)

    sizes = [sum(len(window.ids) for window in passage.windows) for passage in passages]
    shards = _balanced(passages, sizes, shard_count(model))
    losses, gradients = zip(*pool.map(backward, shards, _seeds(len(shards))), strict=True)
    _accumulate(parameters, gradients)
    return sum(losses)


def _loss(
    model: HeadwordModel,
    example: Example,
    block: list[EncoderWindow],
    vectors: Tensor,
    number: int,
    syntax: float,
) -> Tensor:
    """Of the example's `number`th annotation. Its syntax counts once, with the first."""
    (corpus, _, gold), network, words = (
        example.annotations[number],
        model.network,
        example.words.in_windows(block),
    )
    vectors = network.in_scheme(vectors, model.scheme_index(corpus.scheme))
    targets = gold.within(range(words.offset, words.offset + len(words)), vectors.device)
    if corpus.partial:
        return corpus.weight * pair_loss(network, vectors, words, targets)
    loss = corpus.weight * coreference_loss(network, vectors, words, targets, corpus.singletons)
    return loss if number else loss + syntax * syntax_loss(network, vectors, words, example.syntax)


def _balanced(items: Sequence[T], sizes: Sequence[int], count: int) -> list[list[T]]:
    """Shards of about one size: the largest item goes first, each to the smallest shard."""
    shards: list[list[int]] = [[] for _ in range(count)]
    for index in sorted(range(len(items)), key=lambda index: -sizes[index]):
        min(shards, key=lambda shard: sum(sizes[i] for i in shard)).append(index)
    return [[items[index] for index in shard] for shard in shards if shard]


def _seeds(count: int) -> list[int]:
    return torch.randint(2**31, (count,)).tolist()


def _gradients(
    outputs: Sequence[Tensor], inputs: Sequence[Tensor], outer: Sequence[Tensor | None] | None = None
) -> Sequence[Tensor]:
    return torch.autograd.grad(outputs, inputs, outer, materialize_grads=True)


def _accumulate(tensors: Sequence[Tensor], gradients: Iterable[Sequence[Tensor]]) -> None:
    for each in gradients:
        for tensor, gradient in zip(tensors, each, strict=True):
            tensor.grad = gradient.contiguous() if tensor.grad is None else tensor.grad + gradient
