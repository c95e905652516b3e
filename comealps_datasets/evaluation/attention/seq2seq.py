"""What we ask of a `transformers` encoder-decoder: ids, greedy continuations, scores and self-attention."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer, DynamicCache, EncoderDecoderCache
from transformers.modeling_outputs import BaseModelOutput
from transformers.utils import logging

from comealps_datasets.evaluation.attention.metrics import Weights
from comealps_datasets.models.encoders.runtime import choose_runtime
from comealps_datasets.models.files import ModelFiles, loading
from comealps_datasets.pipeline.cache import Cache
from comealps_datasets.records.errors import InputError, ModelError

_BATCH_SIZE = 32
_USUAL_MAX_TOKENS = 512  # for a model that states no limit


class Request(NamedTuple):
    source: list[int]
    start: list[int]  # what the decoder has written already
    max_new_tokens: int
    stop: str  # a separator, which ends the segment; or nothing


class Seq2Seq:
    def __init__(self, name: str, *, device: str, precision: str, cache: Cache) -> None:
        self.name = name
        self._cache = cache
        if precision == "int8":
            raise InputError(
                "a translation model runs in fp32 or bf16, not int8; choose one with --precision"
            )
        runtime = choose_runtime(device, precision)
        # Where "auto" would give the encoders int8, their other products show whether bf16 is native.
        bf16 = runtime.fingerprint()["precision"].endswith("bf16")
        self._device = runtime.device
        self._arithmetic = {"backend": f"torch-{self._device.type}", "precision": "bf16" if bf16 else "fp32"}
        self._config_file = ModelFiles(name).path("config.json")  # names a missing folder or model plainly
        # All from the commit that the fingerprint names. For `main`, transformers would also ask a third
        # party to convert a model that has no safetensors, and load what that returns.
        pinned = {"revision": self._config_file.parent.name, "trust_remote_code": False}
        with loading(name), _quiet(), _needing_safetensors(name):
            config = AutoConfig.from_pretrained(name, **pinned)
            if not config.is_encoder_decoder:
                raise ModelError(
                    f"{name!r} is a {config.model_type} model, not an encoder-decoder; "
                    "run it yourself, and give `attention` its weights with --dump or `contrast` its --scores"
                )
            self._tokenizer = AutoTokenizer.from_pretrained(name, **pinned)
            self._network, report = AutoModelForSeq2SeqLM.from_pretrained(
                name,
                dtype=torch.bfloat16 if bf16 else torch.float32,
                attn_implementation="eager",  # the fused kernels never form the weights
                use_safetensors=True,
                output_loading_info=True,
                **pinned,
            )
        if missing := sorted(report["missing_keys"]):
            raise ModelError(
                f"cannot load the model {name!r}: it has no weights for {', '.join(missing[:3])}"
            )
        self._network.to(self._device)
        self._start = self._network.generation_config.decoder_start_token_id
        if self._start is None:
            raise ModelError(f"cannot load the model {name!r}: its config has no decoder_start_token_id")
        self.has_positions_table = not hasattr(config, "relative_attention_num_buckets")
        stated = getattr(config, "max_position_embeddings", None) or self._tokenizer.model_max_length
        self.max_tokens: int = stated if stated < 10**6 else _USUAL_MAX_TOKENS

    def fingerprint(self) -> dict[str, str]:
        return self._identity | self._arithmetic

    @cached_property
    def _identity(self) -> dict[str, str]:
        """As `ModelFiles.identity`, but a large translation model's weights come in several files."""
        folder = self._config_file.parent
        if not Path(self.name).is_dir():
            return {"model": self.name, "revision": folder.name}
        digest = hashlib.sha256()
        for path in sorted([*folder.glob("*.json"), *folder.glob("*.safetensors")]):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return {"model": folder.resolve().name, "revision": f"sha256:{digest.hexdigest()}"}

    def task_prefix(self, source_lang: str, target_lang: str) -> str:
        """The words that the model's config wants before a text to translate, as T5's does."""
        tasks = getattr(self._network.config, "task_specific_params", None) or {}
        return str(tasks.get(f"translation_{source_lang}_to_{target_lang}", {}).get("prefix", ""))

    def knows(self, text: str) -> bool:
        return self._tokenizer.unk_token_id not in self._tokenizer(text, add_special_tokens=False).input_ids

    def joint(self, separator: str) -> str:
        """What stands between two segments."""
        if not self.knows(separator.strip()):
            raise InputError(
                f"the model {self.name!r} has no token for the separator {separator!r}; "
                "give the one that it was trained with"
            )
        return f" {separator.strip()} " if separator.strip() else " "

    def tokens(self, ids: Sequence[int]) -> list[str]:
        return list(self._tokenizer.convert_ids_to_tokens(list(ids)))

    def source_ids(self, text: str) -> list[int]:
        return list(self._tokenizer(text, verbose=False).input_ids)

    def target_ids(self, text: str) -> list[int]:
        if getattr(self._tokenizer, "tgt_lang", "") is None:
            raise ModelError(
                f"the model {self.name!r} is multilingual; save it to a folder with its tokenizer's "
                "src_lang and tgt_lang set"
            )
        return list(self._tokenizer(text_target=text, verbose=False).input_ids)

    def start_ids(self, text: str) -> list[int]:
        """The decoder's input once it has written `text`, and has not ended."""
        ids = self.target_ids(text)
        return [self._start, *(ids[:-1] if ids[-1:] == [self._tokenizer.eos_token_id] else ids)]

    @torch.inference_mode()
    def encoder_attention(self, source: list[int]) -> Weights:
        """(tokens, tokens): the last layer's weights, averaged over heads."""
        return self._last_layer(self._encode(source, output_attentions=True))

    @torch.inference_mode()
    def decoder_attention(self, source: list[int], target: list[int]) -> Weights:
        """The same in the decoder. A row is the step that writes a token; a column, the token read back."""
        output = self._network.get_decoder()(
            input_ids=self._tensor([[self._start, *target[:-1]]]),
            encoder_hidden_states=self._encode(source).last_hidden_state,
            output_attentions=True,
            use_cache=False,
        )
        # The input is one place behind the output: it begins with the start token and lacks the last.
        return np.pad(self._last_layer(output)[:, 1:], ((0, 0), (0, 1)))

    def _encode(self, source: list[int], **options: bool) -> Any:
        return self._network.get_encoder()(input_ids=self._tensor([source]), **options)

    def _last_layer(self, output: Any) -> Weights:
        layers = getattr(output, "attentions", None)
        size = output.last_hidden_state.shape[1]
        if not layers or layers[-1].shape[2:] != (size, size):
            raise ModelError(f"the model {self.name!r} gives no token-to-token attention; use --dump")
        return layers[-1][0].cpu().double().mean(dim=0).numpy()

    def log_probabilities(self, source: list[int], targets: Sequence[list[int]]) -> list[float]:
        """Of each target, less that of the tokens with which all of them start."""
        question = ["log-probabilities", source, targets]
        return list(self._cache.result(self, question, partial(self._log_probabilities, source, targets)))

    @torch.inference_mode()
    def _log_probabilities(self, source: list[int], targets: Sequence[list[int]]) -> list[float]:
        """The source and the shared start, which holds all the context, are read once."""
        columns = enumerate(zip(*targets, strict=False))
        shared = next((n for n, tokens in columns if len(set(tokens)) > 1), min(map(len, targets)) - 1)
        states = self._encode(source).last_hidden_state
        past = EncoderDecoderCache(DynamicCache(), DynamicCache())
        inputs = [[self._start, *target[:-1]] for target in targets]
        if shared:
            self._network.get_decoder()(
                input_ids=self._tensor([inputs[0][:shared]]),
                encoder_hidden_states=states,
                past_key_values=past,
                use_cache=True,
            )
            past.batch_repeat_interleave(len(targets))
        rests, _ = _padded([self._tensor([ids[shared:]])[0] for ids in inputs], "right")
        labels, mask = _padded([self._tensor([ids[shared:]])[0] for ids in targets], "right")
        logits = self._network(
            encoder_outputs=BaseModelOutput(last_hidden_state=states.expand(len(targets), -1, -1)),
            decoder_input_ids=rests,
            past_key_values=past,
            use_cache=True,
        ).logits  # (targets, tokens, vocabulary)
        chosen = logits.float().log_softmax(dim=-1).gather(-1, labels.unsqueeze(-1)).squeeze(-1)
        return list((chosen * mask).sum(dim=-1).tolist())

    def continue_all(self, requests: Sequence[Request]) -> list[str]:
        """The text that greedy decoding adds to each request's start."""
        # Starts are padded on the left, which would shift a model that numbers its positions.
        groups: dict[int, list[int]] = defaultdict(list)
        for index, request in enumerate(requests):
            groups[len(request.start) if self.has_positions_table else 0].append(index)
        texts: dict[int, str] = {}
        for group in groups.values():
            for first in range(0, len(group), _BATCH_SIZE):
                indices = group[first : first + _BATCH_SIZE]
                batch = [requests[index] for index in indices]
                # Rounding depends on the batch, so a whole batch is one entry.
                answers = self._cache.result(self, batch, partial(self._continue, batch))
                texts.update(zip(indices, answers, strict=True))
        return [texts[index] for index in range(len(requests))]

    @torch.inference_mode()
    def _continue(self, batch: Sequence[Request]) -> list[str]:
        """Unlike `generate`, this drops finished rows and predicts nothing for the given start."""
        states, source_mask = _padded([self._encode(r.source).last_hidden_state[0] for r in batch], "right")
        starts, mask = _padded([self._tensor([request.start])[0] for request in batch], "left")
        past = EncoderDecoderCache(DynamicCache(), DynamicCache())
        if starts.shape[1] > 1:
            self._network.get_decoder()(
                input_ids=starts[:, :-1],
                attention_mask=mask[:, :-1],
                encoder_hidden_states=states,
                encoder_attention_mask=source_mask,
                past_key_values=past,
                use_cache=True,
            )
        written: list[list[int]] = [[] for _ in batch]
        active, last = list(range(len(batch))), starts[:, -1:]
        while active:
            logits = self._network(
                encoder_outputs=BaseModelOutput(last_hidden_state=states),
                attention_mask=source_mask,
                decoder_input_ids=last,
                decoder_attention_mask=mask,
                past_key_values=past,
                use_cache=True,
            ).logits[:, -1]
            if not written[active[0]]:  # the context ends like a whole text, and invites an empty translation
                logits[:, self._tokenizer.eos_token_id] = -torch.inf
            if self._tokenizer.pad_token_id not in (None, self._tokenizer.eos_token_id):
                logits[:, self._tokenizer.pad_token_id] = -torch.inf
            last, mask = logits.argmax(dim=-1, keepdim=True), torch.nn.functional.pad(mask, (0, 1), value=1)
            for index, token in zip(active, last[:, 0].tolist(), strict=True):
                written[index].append(token)
            going = [row for row, index in enumerate(active) if not self._ends(written[index], batch[index])]
            if 0 < len(going) < len(active):
                past.batch_select_indices(self._tensor([going])[0])
                states, source_mask, last, mask = (each[going] for each in (states, source_mask, last, mask))
            active = [active[row] for row in going]
        texts = (self._tokenizer.decode(ids, skip_special_tokens=True) for ids in written)
        return [(t.partition(r.stop)[0] if r.stop else t).strip() for t, r in zip(texts, batch, strict=True)]

    def _ends(self, written: Sequence[int], request: Request) -> bool:
        if written[-1] == self._tokenizer.eos_token_id or len(written) >= request.max_new_tokens:
            return True
        return bool(request.stop) and request.stop in self._tokenizer.decode(written)

    def _tensor(self, rows: Sequence[Sequence[int]]) -> torch.Tensor:
        return torch.tensor(rows, device=self._device)


def _padded(rows: list[torch.Tensor], side: str) -> tuple[torch.Tensor, torch.Tensor]:
    """The rows as one tensor, and the mask of what is not padding."""
    ones = [row.new_ones(len(row), dtype=torch.long) for row in rows]
    pad = partial(pad_sequence, batch_first=True, padding_side=side)
    return pad(rows), pad(ones)


@contextmanager
def _needing_safetensors(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if "file named model.safetensors" not in str(error):
            raise
        raise ModelError(
            f"the model {name!r} has no safetensors weights, and other formats can run code; "
            "if you trust it, load it in transformers, write it with `save_pretrained`, and name that folder"
        ) from error


@contextmanager
def _quiet() -> Iterator[None]:
    """Keep the library's bars and reports out of the way of our one-line errors."""
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
