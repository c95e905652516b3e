"""The paper's tools, each run by its own code."""

import json
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from scripts.benchmark.processes import Cost, apart, installed, run
from scripts.benchmark.texts import Talks, read_lines

# fastcoref's training defaults, on an encoder of DistilRoBERTa's shape.
FCOREF_LAYERS = 6
FCOREF_HEAD = {
    "max_span_length": 30,
    "top_lambda": 0.4,
    "ffnn_size": 1024,
    "dropout_prob": 0.3,
    "max_segment_len": 512,
}


def awesome_align(pairs: Path, links: Path, models: Path) -> Cost:
    """Its own command, with its defaults and multilingual BERT."""
    model = _kept(models / "mbert", _save_mbert)
    files = ["--model_name_or_path", str(model), "--data_file", str(pairs), "--output_file", str(links)]
    return run([installed("awesome-align"), *files])


def neuralcoref(talks: Talks) -> Cost:
    """Its spaCy pipeline over each talk, in its own environment."""
    from comealps_datasets.tools.resolvers.neuralcoref import ENVIRONMENT, NeuralCoref

    replies = talks.folder / "neuralcoref.jsonl"
    command = [os.environ[ENVIRONMENT.variable], str(ENVIRONMENT.script), NeuralCoref().model]
    cost = run(command, stdin=talks.folder / "texts.jsonl", stdout=replies)
    for reply in map(json.loads, read_lines(replies)):
        if "error" in reply:
            raise RuntimeError(f"NeuralCoref failed: {reply['error']}")
    return cost


def fcoref(talks: Talks, models: Path) -> Cost:
    """fastcoref's `predict` over all talks. The weights are untrained, which does not change its products."""
    model = _kept(models / "f-coref", _save_untrained_fcoref)
    script = Path(__file__).with_name("run_fcoref.py")
    return run([sys.executable, script, model], stdin=talks.folder / "words.jsonl")


def _kept(folder: Path, save: Callable[[Path], None]) -> Path:
    if not folder.exists():
        unfinished = folder.with_suffix(".unfinished")
        unfinished.mkdir(parents=True, exist_ok=True)
        apart(save, unfinished)
        unfinished.rename(folder)
    return folder


def _save_mbert(folder: Path) -> None:
    """awesome-align cannot read safetensors."""
    import torch
    from transformers.modeling_utils import load_state_dict

    from comealps_datasets.tools.aligners.awesome import AwesomeAlign

    files = AwesomeAlign().files
    for name in ("config.json", "vocab.txt", "tokenizer_config.json"):
        shutil.copyfile(files.path(name), folder / name)
    torch.save(load_state_dict(str(files.weights)), folder / "pytorch_model.bin")


def _save_untrained_fcoref(folder: Path) -> None:
    import torch
    from fastcoref.modeling import FCorefModel
    from transformers import AutoConfig, AutoTokenizer

    from comealps_datasets.tools.resolvers.fastcoref import for_transformers_5

    base = "FacebookAI/roberta-base"
    AutoTokenizer.from_pretrained(base).save_pretrained(folder)
    config = AutoConfig.from_pretrained(base, num_hidden_layers=FCOREF_LAYERS, attn_implementation="eager")
    config.coref_head = FCOREF_HEAD
    config.save_pretrained(folder)
    torch.manual_seed(0)
    torch.save(for_transformers_5(FCorefModel)(config).state_dict(), folder / "pytorch_model.bin")
