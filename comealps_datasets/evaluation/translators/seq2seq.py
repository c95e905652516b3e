"""An encoder-decoder: Marian, M2M100, NLLB, mBART, T5."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache, EncoderDecoderCache
from transformers.modeling_outputs import BaseModelOutput

from comealps_datasets.evaluation.translators.base import Pair, Row, Translator, Weights
from comealps_datasets.evaluation.translators.task import SOURCE, Task
from comealps_datasets.models.translation.languages import with_languages, with_target_tag
from comealps_datasets.models.translation.offsets import tokenize
from comealps_datasets.pipeline.cache import Cache
from comealps_datasets.records.errors import ModelError


class Seq2Seq(Translator):
    def __init__(
        self, network: Any, tokenizer: Any, task: Task, identity: dict[str, str], cache: Cache
    ) -> None:
        tokenizer = with_languages(tokenizer, task.source_lang, task.target_lang)
        super().__init__(network, tokenizer, task, identity, cache)
        self.pads_freely = self.reads_any_length  # padding would shift a model that numbers its positions
        prefix = task.prefix
        if prefix is None:  # T5's config has the words for each task
            tasks = {} if task.prompt else getattr(network.config, "task_specific_params", None) or {}
            prefix = tasks.get(f"translation_{task.source_lang}_to_{task.target_lang}", {}).get("prefix", "")
        before, _, self._after = task.filled(SOURCE).partition(SOURCE)
        self._before = with_target_tag(before + f"{prefix.strip()} ".lstrip(), tokenizer, task.target_lang)
        self.wording = {
            "prefix": prefix,
            "separator": task.separator,
            "prompt": self._before + SOURCE + self._after,
        }
        # mBART-25 ends a target with its language's code, and decodes from that.
        *frame, code = tokenizer(text_target="").input_ids
        ends_in_code = frame == [tokenizer.eos_token_id] and code != tokenizer.eos_token_id
        self._start = code if ends_in_code else network.generation_config.decoder_start_token_id
        if self._start is None:
            raise ModelError(f"cannot load the model {self.name!r}: its config has no decoder_start_token_id")

    def encode(self, source: str, target: str) -> Pair:
        read = tokenize(self.tokenizer, self._before + source + self._after)
        written = tokenize(self.tokenizer, target, is_target=True)
        return Pair(read.within(len(self._before), len(self._before) + len(source)), written)

    def _row(self, pair: Pair) -> Row:
        return Row(pair.source.ids, [self._start, *pair.target.ids])

    def _begin(self, sources: Sequence[list[int]]) -> tuple[Any, dict[str, Tensor]]:
        ids, mask = self._padded(sources)
        states = self.network.get_encoder()(input_ids=ids, attention_mask=mask).last_hidden_state
        inputs = {"encoder_hidden_states": states, "encoder_attention_mask": mask}
        return EncoderDecoderCache(DynamicCache(), DynamicCache()), inputs

    def _read(self, ids: Tensor, mask: Tensor, past: Any, inputs: dict[str, Tensor], **options: bool) -> Any:
        decoder = self.network.get_decoder()
        return decoder(input_ids=ids, attention_mask=mask, cache=past, use_cache=True, **inputs, **options)

    def _logits(self, ids: Tensor, mask: Tensor, past: Any, inputs: dict[str, Tensor]) -> Tensor:
        return self.network(
            encoder_outputs=BaseModelOutput(last_hidden_state=inputs["encoder_hidden_states"]),
            attention_mask=inputs["encoder_attention_mask"],
            decoder_input_ids=ids,
            decoder_attention_mask=mask,
            cache=past,
            use_cache=True,
        ).logits

    @torch.inference_mode()
    def source_attention(self, pair: Pair) -> Weights:
        ids, _ = self._padded([pair.source.ids])
        return self._last_layer(self.network.get_encoder()(input_ids=ids, output_attentions=True))
