"""Loading a model of either kind, with no pickle and no code of its own."""

import hashlib
import inspect
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES
from transformers.utils import logging

from comealps_datasets.evaluation.translators.base import Translator
from comealps_datasets.evaluation.translators.decoder_only import DecoderOnly
from comealps_datasets.evaluation.translators.seq2seq import Seq2Seq
from comealps_datasets.evaluation.translators.task import Task
from comealps_datasets.models.encoders.runtime import choose_runtime
from comealps_datasets.models.files import ModelFiles, loading
from comealps_datasets.pipeline.cache import Cache
from comealps_datasets.records.errors import InputError, ModelError

_ATTENTION = {"full_attention", "sliding_attention", "chunked_attention"}


def load_translator(
    name: str, task: Task, device: str, precision: str, cache: Cache, *, with_attention: bool = False
) -> Translator:
    if precision == "int8":
        raise InputError("a translation model runs in fp32 or bf16, not int8; choose one with --precision")
    runtime = choose_runtime(device, precision)
    # Where "auto" would give the encoders int8, their other products show whether bf16 is native.
    bf16 = runtime.fingerprint()["precision"].endswith("bf16")
    folder = ModelFiles(name).path("config.json").parent  # names a missing folder or model plainly
    # All from the commit that the fingerprint names. For `main`, transformers would also ask a third
    # party to convert a model that has no safetensors, and load what that returns.
    pinned = {"revision": folder.name, "trust_remote_code": False}
    with loading(name), _quiet(), _needing_safetensors(name):
        config = AutoConfig.from_pretrained(name, **pinned)
        is_seq2seq = config.is_encoder_decoder
        if not is_seq2seq and config.model_type in MODEL_FOR_MASKED_LM_MAPPING_NAMES:
            raise ModelError(f"{name!r} is a {config.model_type} encoder, which writes no translation")
        tokenizer = AutoTokenizer.from_pretrained(name, **pinned)
        network, report = (AutoModelForSeq2SeqLM if is_seq2seq else AutoModelForCausalLM).from_pretrained(
            name,
            dtype=torch.bfloat16 if bf16 else torch.float32,
            attn_implementation="eager" if with_attention else None,  # fused kernels never form the weights
            use_safetensors=True,
            output_loading_info=True,
            **pinned,
        )
    if missing := sorted(report["missing_keys"]):
        raise ModelError(f"cannot load the model {name!r}: it has no weights for {', '.join(missing[:3])}")
    layers = set(getattr(config.get_text_config(), "layer_types", None) or ())
    if layers - _ATTENTION or "cache" not in inspect.signature(network.forward).parameters:
        raise ModelError(
            f"{name!r} is a {config.model_type} model, which has other layers than attention; "
            "run it yourself, and give `attention` its weights with --dump or `contrast` its --scores"
        )
    arithmetic = {"backend": f"torch-{runtime.device.type}", "precision": "bf16" if bf16 else "fp32"}
    kind = Seq2Seq if is_seq2seq else DecoderOnly
    return kind(network.to(runtime.device), tokenizer, task, _identity(name, folder) | arithmetic, cache)


def _identity(name: str, folder: Path) -> dict[str, str]:
    """As `ModelFiles.identity`, but a large translation model's weights come in several files."""
    if not Path(name).is_dir():
        return {"model": name, "revision": folder.name}
    digest = hashlib.sha256()
    for path in sorted([*folder.glob("*.json"), *folder.glob("*.safetensors")]):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return {"model": folder.resolve().name, "revision": f"sha256:{digest.hexdigest()}"}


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
    """Keep the library's bars, reports and advice out of the way of our one-line errors."""
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
