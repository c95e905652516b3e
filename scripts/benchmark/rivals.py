"""The paper's tools, each run by its own code."""

import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from scripts.benchmark.processes import Cost, apart, installed, run
from scripts.benchmark.texts import Talks, read_lines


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
