"""A model folder: `config.json`, and in `model.safetensors` the parameters that were trained."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from comealps_datasets.models.config import ModelConfig
from comealps_datasets.models.files import ModelFiles, loading
from comealps_datasets.records.errors import ModelError
from comealps_datasets.system.output import write_files


def trained_parameters(module: nn.Module) -> dict[str, nn.Parameter]:
    return {name: parameter for name, parameter in module.named_parameters() if parameter.requires_grad}


def save_tensors(tensors: Mapping[str, Tensor], path: Path, metadata: dict[str, str] | None = None) -> None:
    stored = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    write_files({path: [save(stored, metadata)]})


def save_model(parameters: Mapping[str, Tensor], config: ModelConfig, folder: Path) -> None:
    save_tensors({name: tensor.half() for name, tensor in parameters.items()}, folder / "model.safetensors")
    (folder / "config.json").write_text(config.model_dump_json(indent=2) + "\n", encoding="utf-8")


def read_parameters(files: ModelFiles) -> dict[str, Tensor]:
    with loading(files.name):
        return load_file(files.path("model.safetensors"))


def set_parameters(module: nn.Module, stored: Mapping[str, Tensor], name: str) -> None:
    """A model with any part left at random would still run, and be quietly wrong; so none may be missing."""
    wanted = trained_parameters(module)
    if missing := [key for key in wanted if key not in stored or stored[key].shape != wanted[key].shape]:
        more = f" and {len(missing) - 5} more" if len(missing) > 5 else ""
        raise ModelError(f"the model {name!r} lacks the weights {', '.join(missing[:5])}{more}")
    with torch.no_grad():
        for key, parameter in wanted.items():
            parameter.copy_(stored[key])
