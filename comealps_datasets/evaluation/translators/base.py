"""What both kinds of model do alike: score targets, and continue them greedily."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from comealps_datasets.evaluation.translators.task import Task
from comealps_datasets.models.translation.offsets import Tokens
from comealps_datasets.pipeline.cache import Cache
from comealps_datasets.records.errors import InputError, ModelError

Weights = NDArray[np.float64]

_BATCH_SIZE = 32
_USUAL_MAX_TOKENS = 512  # for a model that states no limit


class Pair(NamedTuple):
    """Offsets count in the texts that were given, so the tokens of a prompt have none."""

    source: Tokens
    target: Tokens


class Row(NamedTuple):
    """A pair as the network takes it."""

    encoded: list[int]  # empty without an encoder
    decoded: list[int]  # all that the decoder reads or writes


class Translator(ABC):
    pads_freely = True  # whether a row may be padded on the left
    stops: tuple[str, ...] = ()  # text that ends a segment, besides the separator
    wording: dict[str, str]  # all that it reads besides the segments

    def __init__(
        self, network: Any, tokenizer: Any, task: Task, identity: dict[str, str], cache: Cache
    ) -> None:
        self.network, self.tokenizer, self.name = network, tokenizer, identity["model"]
        self._identity, self._cache = identity, cache
        if tokenizer.unk_token_id in tokenizer(task.separator, add_special_tokens=False).input_ids:
            raise InputError(
                f"the model {self.name!r} has no token for the separator {task.separator!r}; "
                "give the one that it was trained with"
            )
        self.joint = f" {task.separator} " if task.separator else " "  # between two segments
        self.stops += (task.separator,) * bool(task.separator)
        config = network.config.get_text_config()
        stated = getattr(config, "max_position_embeddings", None) or tokenizer.model_max_length
        self.max_tokens: int = stated if stated < 10**8 else _USUAL_MAX_TOKENS
        self.reads_any_length = hasattr(config, "relative_attention_num_buckets")
        ends = network.generation_config.eos_token_id
        self._ends = {tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])} - {None}

    def fingerprint(self) -> dict[str, str]:
        return self._identity

    @abstractmethod
    def encode(self, source: str, target: str) -> Pair: ...

    @abstractmethod
    def _row(self, pair: Pair) -> Row: ...

    @abstractmethod
    def _begin(self, sources: Sequence[list[int]]) -> tuple[Any, dict[str, Tensor]]:
        """An empty cache of keys and values, and the decoder's other inputs, with a row for each source."""

    @abstractmethod
    def _read(self, ids: Tensor, mask: Tensor, past: Any, inputs: dict[str, Tensor], **options: bool) -> Any:
        """The decoder's output without logits. `mask` covers `past` too."""

    @abstractmethod
    def _logits(self, ids: Tensor, mask: Tensor, past: Any, inputs: dict[str, Tensor]) -> Tensor:
        """(rows, tokens, vocabulary)"""

    @abstractmethod
    def source_attention(self, pair: Pair) -> Weights:
        """(tokens, tokens): the last layer's weights, averaged over heads."""

    def length(self, pair: Pair, more: int = 0) -> int:
        """What counts towards `max_tokens`, once `more` tokens are written."""
        row = self._row(pair)
        return max(len(row.encoded), len(row.decoded) - 1 + more)

    @torch.inference_mode()
    def target_attention(self, pair: Pair) -> Weights:
        """A row is the step that writes a token; a column, the token read back."""
        row, size = self._row(pair), len(pair.target.ids)
        output = self._read(
            *self._padded([row.decoded[:-1]]), *self._begin([row.encoded]), output_attentions=True
        )
        # The input is one place behind the output, and lacks its last token.
        return np.pad(self._last_layer(output), ((0, 0), (0, 1)))[-size:, -size:]

    def _last_layer(self, output: Any) -> Weights:
        layers, size = getattr(output, "attentions", None), output.last_hidden_state.shape[1]
        if not layers or layers[-1].shape[2:] != (size, size):
            raise ModelError(f"the model {self.name!r} gives no token-to-token attention; use --dump")
        return layers[-1][0].float().mean(dim=0).cpu().double().numpy()

    def log_probabilities(self, pairs: Sequence[Pair]) -> list[float]:
        """Of one source's targets, less that of the tokens with which all of them start."""
        rows = list(map(self._row, pairs))
        return list(self._cache.result(self, ["scores", rows], partial(self._log_probabilities, rows)))

    @torch.inference_mode()
    def _log_probabilities(self, rows: Sequence[Row]) -> list[float]:
        """The source and the shared start, which holds all the context, are read once."""
        texts = [row.decoded for row in rows]
        columns = enumerate(zip(*texts, strict=False))
        # The last token that all share predicts the first in which they differ.
        last = next((n for n, tokens in columns if len(set(tokens)) > 1), min(map(len, texts)) - 1) - 1
        past, inputs = self._begin([rows[0].encoded])
        if last:
            self._read(*self._padded([texts[0][:last]]), past, inputs)
            past.batch_repeat_interleave(len(rows))
        ids, mask = self._padded([text[:-1] for text in texts])
        inputs = {name: tensor.expand(len(rows), *tensor.shape[1:]) for name, tensor in inputs.items()}
        logits = self._logits(ids[:, last:], mask, past, inputs)
        labels, counts = self._padded([text[last + 1 :] for text in texts])
        chosen = logits.gather(-1, labels.unsqueeze(-1)).squeeze(-1).float() - logits.float().logsumexp(-1)
        return list((chosen * counts).sum(dim=-1).tolist())

    def continue_all(self, requests: Sequence[tuple[Pair, int]]) -> list[str]:
        """The text that greedy decoding adds to each pair's target, in at most so many tokens."""
        rows = [self._row(self._unended(pair)) for pair, _ in requests]
        groups: dict[int, list[int]] = defaultdict(list)
        for index, row in sorted(enumerate(rows), key=lambda item: len(item[1].decoded)):
            groups[0 if self.pads_freely else len(row.decoded)].append(index)
        texts: dict[int, str] = {}
        for group in groups.values():
            for first in range(0, len(group), _BATCH_SIZE):
                indices = group[first : first + _BATCH_SIZE]
                batch = [rows[index] for index in indices], [requests[index][1] for index in indices]
                # Rounding depends on the batch, so a whole batch is one entry.
                answers = self._cache.result(self, [*batch, self.stops], partial(self._continue, *batch))
                texts.update(zip(indices, answers, strict=True))
        return [texts[index] for index in range(len(requests))]

    def _unended(self, pair: Pair) -> Pair:
        ids = list(takewhile(lambda token: token not in self._ends, pair.target.ids))
        return Pair(pair.source, Tokens(ids, pair.target.offsets[: len(ids)]))

    @torch.inference_mode()
    def _continue(self, rows: Sequence[Row], limits: Sequence[int]) -> list[str]:
        """Unlike `generate`, this drops finished rows, and no setting of the model's makes it sample."""
        past, inputs = self._begin([row.encoded for row in rows])
        starts, mask = self._padded([row.decoded for row in rows], "left")
        if starts.shape[1] > 1:
            self._read(starts[:, :-1], mask[:, :-1], past, inputs)
        written: list[list[int]] = [[] for _ in rows]
        active, last = list(range(len(rows))), starts[:, -1:]
        never = {self.tokenizer.pad_token_id} - {None} - self._ends
        while active:
            logits = self._logits(last, mask, past, inputs)[:, -1]
            # The context ends like a whole text, and invites an empty translation.
            for token in never if written[active[0]] else never | self._ends:
                logits[:, token] = -torch.inf
            last, mask = logits.argmax(dim=-1, keepdim=True), torch.nn.functional.pad(mask, (0, 1), value=1)
            for index, token in zip(active, last[:, 0].tolist(), strict=True):
                written[index].append(token)
            going = [
                row
                for row, n in enumerate(active)
                if len(written[n]) < limits[n] and self._goes_on(written[n])
            ]
            if 0 < len(going) < len(active):
                past.batch_select_indices(kept := mask.new_tensor(going))
                last, mask, inputs = (
                    last[kept],
                    mask[kept],
                    {name: each[kept] for name, each in inputs.items()},
                )
            active = [active[row] for row in going]
        return [self._segment(self.tokenizer.decode(ids, skip_special_tokens=True)) for ids in written]

    def _goes_on(self, written: Sequence[int]) -> bool:
        text = self.tokenizer.decode(written).lstrip() if self.stops else ""
        return written[-1] not in self._ends and not any(stop in text for stop in self.stops)

    def _segment(self, text: str) -> str:
        for stop in self.stops:
            text = text.lstrip().partition(stop)[0]
        return " ".join(text.split())

    def _padded(self, rows: Sequence[Sequence[int]], side: str = "right") -> tuple[Tensor, Tensor]:
        """The rows as one tensor, and the mask of what is not padding."""
        ids = pad_sequence([torch.tensor(row) for row in rows], True, -1, side).to(self.network.device)
        return ids.clamp(min=0), (ids >= 0).long()
