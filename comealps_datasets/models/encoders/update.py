"""A LoRA adapter for a pretrained encoder: a folder with `config.json` and `model.safetensors`."""

from typing import Literal

from pydantic import BaseModel
from torch import nn

from comealps_datasets.models.encoders.linear import Linear
from comealps_datasets.models.files import ModelFiles
from comealps_datasets.models.weight_files import read_parameters


class Update(BaseModel):
    format_version: Literal[1] = 1
    adapted_layers: int
    lora_rank: int


def apply_update(files: ModelFiles, encoder: nn.Module) -> None:
    """Fold its LoRA factors into the weights, and take its layer norms."""
    Update.model_validate(files.json("config.json"))
    stored = {name: tensor.float() for name, tensor in read_parameters(files).items()}
    for name, module in encoder.named_modules():
        if isinstance(module, Linear) and f"{name}.up" in stored:
            module.weight.data = module.weight.addmm(stored.pop(f"{name}.up"), stored.pop(f"{name}.down"))
    for name, tensor in stored.items():
        encoder.get_parameter(name).data = tensor
