"""Tuning the aligner's encoder on parallel text, without labels.

As in awesome-align's self-training, the encoder is trained on links that it found itself. Here they come from
one layer higher and with the prior for monotone alignment, so they are better than its own.
"""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from comealps_datasets.models.encoders.loading import load_encoder
from comealps_datasets.models.encoders.update import Update
from comealps_datasets.models.store import ModelStore
from comealps_datasets.models.weight_files import save_tensors, trained_parameters
from comealps_datasets.records.document import Alignment
from comealps_datasets.system.output import write_files
from comealps_datasets.tools.aligners.embedding import LABSE, LABSE_LAYER
from comealps_datasets.tools.aligners.matching import TEMPERATURE, Encoded, Matcher, word_of_subwords
from comealps_datasets.tools.aligners.windows import Part

_UPDATE = Update(adapted_layers=2, lora_rank=8)
_THRESHOLD = 0.4  # of the teacher's links
_BATCH_PAIRS = 12
_LEARNING_RATE = 6e-4


def tune_aligner(pairs: Sequence[Part], output: Path, *, progress: bool = True) -> None:
    """One pass over `pairs` of sentences. `output` gets the update, for the encoder to load."""
    torch.manual_seed(1)
    store = ModelStore()
    deeper, subwords = store.encoder(LABSE, LABSE_LAYER + 1)
    encoder = load_encoder(LABSE, LABSE_LAYER)
    encoder.adapt(_UPDATE.adapted_layers, _UPDATE.lora_rank)
    encoder.prepare(store.runtime, subwords.calibration())
    teacher, student = (Matcher(e, subwords, store.runtime, _THRESHOLD, True) for e in (deeper, encoder))
    parameters, order = trained_parameters(encoder), random.Random(1).sample(pairs, len(pairs))
    batches = [order[first : first + _BATCH_PAIRS] for first in range(0, len(order), _BATCH_PAIRS)]
    optimizer = torch.optim.AdamW(parameters.values(), _LEARNING_RATE, weight_decay=0)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, len(batches))
    for batch in tqdm(batches, unit="step", disable=not progress, mininterval=1):
        pieces = subwords.by_word(word for pair in batch for side in pair for word in side)
        batch = list(filter(partial(_has_subwords, pieces), batch))
        encoded = student.encode(batch, pieces)
        losses = (
            _loss(encoded[source], encoded[target], links)
            for (source, target), links in zip(batch, teacher.align(batch), strict=True)
        )
        torch.stack(list(losses)).sum().backward()
        torch.nn.utils.clip_grad_norm_(parameters.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    save_tensors({name: tensor.half() for name, tensor in parameters.items()}, output / "model.safetensors")
    write_files({output / "config.json": [_UPDATE.model_dump_json(indent=2), "\n"]})


def _has_subwords(pieces: dict[str, list[int]], pair: Part) -> bool:
    return all(pieces[word] for side in pair for word in side)


def _loss(source: Encoded, target: Encoded, alignment: Alignment) -> Tensor:
    """In both directions, a linked word should give its probability to the words that it is linked to."""
    linked = torch.zeros(len(source.starts), len(target.starts), dtype=torch.bool)
    for i, j, _ in alignment.links:
        linked[i, j] = True
    linked = linked[word_of_subwords(source.starts, len(source.vectors))][
        :, word_of_subwords(target.starts, len(target.vectors))
    ]
    logits = source.vectors @ target.vectors.T / TEMPERATURE
    gains = [(logits.softmax(axis) * linked).sum(axis)[linked.any(axis)].sum() for axis in (0, 1)]
    return -(gains[0] + gains[1])
