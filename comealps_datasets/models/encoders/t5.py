"""The encoder half of T5, mT5 and umT5, through `transformers`."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from comealps_datasets.models.encoders.base import ALL, Encoder, Rows
from comealps_datasets.models.encoders.dropout import Dropout
from comealps_datasets.models.encoders.linear import Linear
from comealps_datasets.models.encoders.runtime import Runtime
from comealps_datasets.models.files import ModelFiles

KINDS = ("t5", "mt5", "umt5")


class T5Encoder(Encoder):
    def __init__(self, files: ModelFiles, config: dict[str, Any], layers: int) -> None:
        from transformers import AutoModelForTextEncoding

        super().__init__()
        model = AutoModelForTextEncoding.from_pretrained(
            files.name, revision=files.revision, use_safetensors=True, dtype=torch.float32, dropout_rate=0.0
        )
        self.stack = model.encoder.requires_grad_(False)
        self.stack.block = self.stack.block[:layers]
        self.width, self.max_subwords = config["d_model"], 512

    def adapt(self, layers: int, rank: int, dropout: float = 0.0) -> None:
        for module in list(self.stack.block[-layers:].modules()):
            for name, child in list(module.named_children()):
                if isinstance(child, nn.Dropout):
                    setattr(module, name, Dropout(dropout))
                elif isinstance(child, nn.Linear):
                    linear = Linear(child.weight, child.bias)
                    linear.adapt(rank)
                    setattr(module, name, linear)

    def prepare(self, runtime: Runtime, sample: Sequence[int]) -> None:
        # T5's activations span too many orders of magnitude for int8; bf16 comes from autocast.
        self.to(runtime.device)

    def frozen(self, ids: Tensor, lengths: Sequence[int]) -> Tensor:
        return ids

    def adapted(self, frozen: Tensor, lengths: Sequence[int], rows: Rows = ALL) -> Tensor:
        sequences = frozen.to(self.stack.device).split(list(lengths))
        return torch.cat([self.stack(input_ids=ids[None]).last_hidden_state[0] for ids in sequences])[rows]
