"""BERT, RoBERTa and XLM-R, read straight from their safetensors file.

`transformers` would take seconds to import and would pad its batches. Here only the needed layers
are read, and the embedding table, which is most of a multilingual model, stays memory-mapped.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from comealps_datasets.models.encoders.base import ALL, Encoder, Rows
from comealps_datasets.models.encoders.dropout import Dropout
from comealps_datasets.models.encoders.linear import Linear
from comealps_datasets.models.encoders.runtime import Runtime
from comealps_datasets.models.files import ModelFiles
from comealps_datasets.records.errors import ModelError

KINDS = ("bert", "roberta", "xlm-roberta", "camembert")
_UNFUSED_FROM = 80  # subwords, from which plain products in bf16 beat the fused attention kernel

Read = Callable[[str], Tensor]


def _layer_norm(read: Read, name: str, config: dict[str, Any]) -> nn.LayerNorm:
    norm = nn.LayerNorm(config["hidden_size"], config.get("layer_norm_eps", 1e-12))
    norm.load_state_dict({part: read(f"{name}.LayerNorm.{part}") for part in ("weight", "bias")})
    return norm.requires_grad_(False)


def _attention(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """On a CPU the fused kernel gains nothing from bf16, and its gradient is slow."""
    if query.requires_grad or (torch.is_autocast_enabled("cpu") and query.shape[2] >= _UNFUSED_FROM):
        return (query * query.shape[3] ** -0.5 @ key.transpose(2, 3)).softmax(3) @ value
    with torch.autocast("cpu", enabled=False):
        return functional.scaled_dot_product_attention(query, key, value)


@lru_cache(1)
def _padding(lengths: tuple[int, ...], device: torch.device) -> tuple[Tensor, Tensor, Tensor]:
    """For each place of a padded batch, its packed row and whether it has one; and each row's place."""
    sizes, steps = torch.tensor(lengths)[:, None], torch.arange(max(lengths))
    real = steps < sizes
    rows = (sizes.cumsum(0) - sizes + steps) * real
    return rows.flatten().to(device), real.to(device), real.flatten().nonzero()[:, 0].to(device)


def _padded_attention(qkv: Tensor, lengths: Sequence[int], heads: int) -> Tensor:
    """A GPU loses more by a call for each length than by padding."""
    rows, real, places = _padding(tuple(lengths), qkv.device)
    query, key, value = qkv.index_select(0, rows).view(*real.shape, 3, heads, -1).permute(2, 0, 3, 1, 4)
    # Not cuDNN's kernel, which plans anew for every shape, and for longer than a batch takes.
    with sdpa_kernel([SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
        attended = functional.scaled_dot_product_attention(query, key, value, real[:, None, None])
    return attended.transpose(1, 2).reshape(len(rows), -1).index_select(0, places)


def _packed_attention(qkv: Tensor, lengths: Sequence[int], heads: int) -> Tensor:
    """Consecutive sequences of one length share a call; callers with short sequences sort them."""
    runs = [(len(list(same)), length) for length, same in groupby(lengths)]
    mixed = []
    for block, (count, length) in zip(qkv.split([n * size for n, size in runs]), runs, strict=True):
        query, key, value = block.view(count, length, 3, heads, -1).permute(2, 0, 3, 1, 4)
        mixed.append(_attention(query, key, value).transpose(1, 2).reshape(count * length, -1))
    return torch.cat(mixed)


class _Layer(nn.Module):
    def __init__(self, read: Read, name: str, config: dict[str, Any]) -> None:
        super().__init__()

        def linear(part: str) -> Linear:
            return Linear(read(f"{name}.{part}.weight"), read(f"{name}.{part}.bias"))

        parts = [linear(f"attention.self.{part}") for part in ("query", "key", "value")]
        self.heads = config["num_attention_heads"]
        self.dropout = Dropout(0.0)
        self.qkv = Linear(torch.cat([p.weight for p in parts]), torch.cat([p.bias for p in parts]))
        self.mix = linear("attention.output.dense")
        self.mix_norm = _layer_norm(read, f"{name}.attention.output", config)
        self.expand = linear("intermediate.dense")
        self.contract = linear("output.dense")
        self.contract_norm = _layer_norm(read, f"{name}.output", config)

    def forward(self, hidden: Tensor, lengths: Sequence[int], rows: Rows = ALL) -> Tensor:
        return self._feed_forward(self._attend(hidden, lengths, rows))

    def _attend(self, hidden: Tensor, lengths: Sequence[int], rows: Rows = ALL) -> Tensor:
        attention = _packed_attention if hidden.is_cpu else _padded_attention
        mixed = attention(self.qkv(hidden), lengths, self.heads)[rows]
        return self.mix_norm(hidden[rows] + self.dropout(self.mix(mixed, inplace=True)))

    def _feed_forward(self, hidden: Tensor) -> Tensor:
        wide = self.expand(hidden)
        wide = functional.gelu(wide) if wide.requires_grad else torch.ops.aten.gelu_(wide)
        return self.contract_norm(hidden + self.dropout(self.contract(wide, inplace=True)))

    def calibrate(self, hidden: Tensor) -> Tensor:
        """Compress to int8, given this layer's input for one sequence; returns its output."""
        self.qkv.compress("int8", hidden)
        self.mix.compress("int8")
        hidden = self._attend(hidden, [len(hidden)])
        self.expand.compress("int8", hidden)
        self.contract.compress("int8")
        return self._feed_forward(hidden)

    @property
    def linears(self) -> tuple[Linear, ...]:
        return self.qkv, self.mix, self.expand, self.contract


class BertEncoder(Encoder):
    def __init__(self, files: ModelFiles, config: dict[str, Any], layers: int) -> None:
        super().__init__()
        if config.get("hidden_act", "gelu") != "gelu":
            raise ModelError(f"the model {files.name!r} uses {config['hidden_act']}; only gelu is supported")
        path = files.path("model.safetensors")
        weights = safe_open(path, "pt")
        names = {_plain_name(name): name for name in weights.keys()}  # noqa: SIM118 (it is no dict)

        def stored(name: str) -> str:
            if name not in names:
                raise ModelError(f"cannot load the model {files.name!r}: it has no weight {name}")
            return str(names[name])

        def read(name: str) -> Tensor:
            tensor: Tensor = weights.get_tensor(stored(name))
            # A bias that stayed in the mapping would keep every layer's pages after they are compressed.
            return tensor.clone() if tensor.ndim == 1 else tensor

        # RoBERTa numbers its positions from after the padding id.
        first = 0 if config["model_type"] == "bert" else config.get("pad_token_id", 1) + 1
        positions = read("embeddings.position_embeddings.weight")[first:].float()
        self.positions = positions + read("embeddings.token_type_embeddings.weight")[0]
        self._table = path, stored("embeddings.word_embeddings.weight")
        self.norm = _layer_norm(read, "embeddings", config)
        self.layers = nn.ModuleList(_Layer(read, f"encoder.layer.{n}", config) for n in range(layers))
        self.frozen_layers = layers
        self.width, self.max_subwords = config["hidden_size"], len(positions)

    def _layers(self) -> list[_Layer]:
        return [layer for layer in self.layers if isinstance(layer, _Layer)]

    def adapt(self, layers: int, rank: int, dropout: float = 0.0) -> None:
        self.frozen_layers = max(len(self.layers) - layers, 0)
        for layer in self._layers()[self.frozen_layers :]:
            layer.dropout.p = dropout
            layer.mix_norm.requires_grad_()
            layer.contract_norm.requires_grad_()
            for linear in layer.linears:
                linear.adapt(rank)

    @torch.no_grad()
    def prepare(self, runtime: Runtime, sample: Sequence[int]) -> None:
        if runtime.precision == "int8":
            hidden = self.eval()._embed(torch.tensor(sample), [len(sample)])
            for layer in self._layers():
                hidden = layer.calibrate(hidden)
        else:
            for layer in self._layers():
                for linear in layer.linears:
                    linear.compress(runtime.precision)
        self.to(runtime.device)

    def _embed(self, ids: Tensor, lengths: Sequence[int]) -> Tensor:
        # Mapped anew for each batch, or a large corpus would in the end make the whole table resident.
        path, name = self._table
        table = safe_open(path, "pt").get_tensor(name)
        embedded = table[ids] + torch.cat([self.positions[:length] for length in lengths])
        return self.norm(embedded.to(self.norm.weight.device))

    def frozen(self, ids: Tensor, lengths: Sequence[int]) -> Tensor:
        hidden = self._embed(ids, lengths)
        for layer in self._layers()[: self.frozen_layers]:
            hidden = layer(hidden, lengths)
        return hidden

    def adapted(self, frozen: Tensor, lengths: Sequence[int], rows: Rows = ALL) -> Tensor:
        hidden, layers = frozen.float(), self._layers()[self.frozen_layers :]
        for layer in layers[:-1]:
            hidden = layer(hidden, lengths)
        return layers[-1](hidden, lengths, rows) if layers else hidden[rows]


def _plain_name(name: str) -> str:
    """A weight's name without the task model's prefix, and without TensorFlow's words for a norm."""
    name = name.removeprefix("bert.").removeprefix("roberta.")
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")
