"""The gradient of one block of text, with its windows and its annotations shared out among threads.

Threads that work on their own do not wait for each other as the threads of one matrix product do, which
on a busy machine makes training several times faster. Their results are summed in a fixed order.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor

import torch
from torch import Tensor

from comealps_datasets.models.encoders.dropout import seeded_dropout
from comealps_datasets.models.headword.loss import coreference_loss, syntax_loss
from comealps_datasets.models.headword.model import HeadwordModel
from comealps_datasets.models.headword.weights import trained_parameters
from comealps_datasets.models.headword.windows import Window
from comealps_datasets.training.examples import Example


def add_gradients(
    model: HeadwordModel,
    example: Example,
    block: Sequence[Window],
    pool: Executor,
    *,
    scale: float,
    syntax_weight: float,
) -> float:
    """Add the gradient of `scale` times the block's loss to each parameter's; returns that loss."""
    words = example.words.under(block)
    inside = range(words.offset, words.offset + len(words))
    lower, upper = (list(trained_parameters(part).values()) for part in (model.encoder, model.network))

    def encode(window: Window, seed: int) -> Tensor:
        with model.runtime.autocast(), seeded_dropout(seed):
            return example.encode(model, [window])

    parts = list(pool.map(encode, block, _seeds(len(block))))
    encoded = torch.cat([part.detach() for part in parts]).requires_grad_()

    def read(number: int, seed: int) -> tuple[float, Sequence[Tensor]]:
        corpus, _, gold = example.annotations[number]
        with model.runtime.autocast(), seeded_dropout(seed):
            vectors = model.network.read(encoded, model.scheme_index(corpus.scheme))
            targets = gold.within(inside, vectors.device)
            loss = corpus.weight * coreference_loss(model.network, vectors, words, targets, corpus.singletons)
            if number == 0:
                loss = loss + syntax_weight * syntax_loss(model.network, vectors, words, example.syntax)
        return scale * loss.item(), _gradients(scale * loss, [encoded, *upper])

    count = len(example.annotations)
    losses, gradients = zip(*pool.map(read, range(count), _seeds(count)), strict=True)
    _accumulate([encoded, *upper], gradients)
    assert encoded.grad is not None
    below = encoded.grad.split([len(part) for part in parts])
    _accumulate(lower, pool.map(_gradients, parts, [lower] * len(parts), below))
    return sum(losses)


def _seeds(count: int) -> list[int]:
    return torch.randint(2**31, (count,)).tolist()


def _gradients(output: Tensor, inputs: Sequence[Tensor], outer: Tensor | None = None) -> Sequence[Tensor]:
    return torch.autograd.grad(output, inputs, outer, materialize_grads=True)


def _accumulate(tensors: Sequence[Tensor], gradients: Iterable[Sequence[Tensor]]) -> None:
    for each in gradients:
        for tensor, gradient in zip(tensors, each, strict=True):
            tensor.grad = gradient.contiguous() if tensor.grad is None else tensor.grad + gradient
