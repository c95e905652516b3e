"""A language model, which reads a prompt with the source in it and goes on with the translation."""

import inspect
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache

from comealps_datasets.evaluation.translators.base import Pair, Row, Translator, Weights
from comealps_datasets.evaluation.translators.task import SOURCE, Task
from comealps_datasets.models.files import loading
from comealps_datasets.models.translation.offsets import Tokens, tokenize
from comealps_datasets.pipeline.cache import Cache

DEFAULT_PROMPT = (
    "Translate this {source_lang} text into {target_lang}.\n{source_lang}: {source}\n{target_lang}:"
)


class DecoderOnly(Translator):
    stops = ("\n",)

    def __init__(
        self, network: Any, tokenizer: Any, task: Task, identity: dict[str, str], cache: Cache
    ) -> None:
        super().__init__(network, tokenizer, task, identity, cache)
        prompt = task.filled(DEFAULT_PROMPT).replace(
            SOURCE, f"{(task.prefix or '').strip()} {SOURCE}".lstrip()
        )
        self._is_chat = bool(tokenizer.chat_template)
        if self._is_chat:
            turns = [{"role": "user", "content": prompt}]
            with loading(self.name):
                prompt = tokenizer.apply_chat_template(
                    turns, tokenize=False, add_generation_prompt=True, enable_thinking=False
                )
        self._before, _, self._after = prompt.partition(SOURCE)
        self._space = "" if self._is_chat else " "
        self.wording = {"prefix": task.prefix or "", "separator": task.separator, "prompt": prompt}
        self._takes_positions = "position_ids" in inspect.signature(network.forward).parameters

    def encode(self, source: str, target: str) -> Pair:
        """As one text, since a token may hold the space before the target. A template has its own markers."""
        prompt = self._before + source + self._after + self._space * bool(target)
        tokens = tokenize(self.tokenizer, prompt + target, add_special_tokens=not self._is_chat)
        read = tokens.within(len(self._before), len(self._before) + len(source))
        written = tokens.within(len(prompt), len(prompt) + len(target))
        cut = next((n for n, span in enumerate(written.offsets) if span), len(tokens.ids))
        return Pair(
            Tokens(read.ids[:cut], read.offsets[:cut]), Tokens(written.ids[cut:], written.offsets[cut:])
        )

    def _row(self, pair: Pair) -> Row:
        return Row([], pair.source.ids + pair.target.ids)

    def _begin(self, sources: Sequence[list[int]]) -> tuple[Any, dict[str, Tensor]]:
        return DynamicCache(config=self.network.config), {}

    def _read(self, ids: Tensor, mask: Tensor, past: Any, inputs: dict[str, Tensor], **options: bool) -> Any:
        return self.network.base_model(**self._inputs(ids, mask, past), **options)

    def _logits(self, ids: Tensor, mask: Tensor, past: Any, inputs: dict[str, Tensor]) -> Tensor:
        return self.network(**self._inputs(ids, mask, past)).logits

    def _inputs(self, ids: Tensor, mask: Tensor, past: Any) -> dict[str, Any]:
        inputs = {"input_ids": ids, "attention_mask": mask, "cache": past, "use_cache": True}
        if self._takes_positions:  # the others count them in the mask
            inputs["position_ids"] = (mask.cumsum(dim=1) - 1).clamp(min=0)[:, -ids.shape[1] :]
        return inputs

    @torch.inference_mode()
    def source_attention(self, pair: Pair) -> Weights:
        output = self._read(*self._padded([pair.source.ids]), *self._begin([]), output_attentions=True)
        return self._last_layer(output)
