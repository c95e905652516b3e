"""The loss that distils an aligner's links into a model."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from comealps_datasets.models.model import Model
from comealps_datasets.models.pointer import IMPOSSIBLE
from comealps_datasets.tools.aligners.matching import NEIGHBOUR_KERNEL, ROUNDS, TEMPERATURE


class Pair(NamedTuple):
    source: int  # how many words it has
    target: int
    links: list[tuple[int, int]]


def link_loss(model: Model, vectors: Tensor, pairs: Sequence[Pair]) -> Tensor:
    """`vectors` are of all the sources' words, and then of the targets'."""
    with torch.autocast(vectors.device.type, enabled=False):
        sizes = [pair.source for pair in pairs] + [pair.target for pair in pairs]
        parts = model.link(vectors).split(sizes)
        return _matching_loss(parts[: len(pairs)], parts[len(pairs) :], [pair.links for pair in pairs])


def _matching_loss(
    sources: Sequence[Tensor], targets: Sequence[Tensor], links: Sequence[Sequence[tuple[int, int]]]
) -> Tensor:
    """`matching.match` for many pairs at once, and how far it is from `links`. Summed over the words."""
    source, target = (pad_sequence(list(side), batch_first=True) for side in (sources, targets))
    rows, columns = (
        torch.arange(padded.shape[1]) < torch.tensor([len(part) for part in side])[:, None]
        for padded, side in ((source, sources), (target, targets))
    )
    mask = (rows[:, :, None] & columns[:, None]).to(source.device)  # [pairs, source words, target words]
    places = torch.tensor([(n, i, j) for n, own in enumerate(links) for i, j in own], device=source.device)
    linked = torch.zeros_like(mask).index_put_(tuple(places.T), mask.new_ones(()))
    logits = without_prior = (source @ target.mT / TEMPERATURE).masked_fill(~mask, IMPOSSIBLE)
    around = torch.from_numpy(NEIGHBOUR_KERNEL).to(without_prior)[None, None]
    for _ in range(ROUNDS):
        mutual = ((logits.log_softmax(1) + logits.log_softmax(2)) / 2).exp().detach() * mask
        logits = without_prior + functional.conv2d(mutual[:, None], around, padding="same")[:, 0]
    backward, forward = logits.log_softmax(1), logits.log_softmax(2)
    # A word spreads its probability evenly over its links. Two words without one must not choose each other.
    shares = [linked / linked.sum(axis, keepdim=True).clamp_min(1) for axis in (1, 2)]
    unlinked_loss = torch.log1p(-0.99 * ((forward + backward) / 2).exp()) * (mask & ~linked)
    return -(backward * shares[0] + forward * shares[1] + unlinked_loss).sum()
