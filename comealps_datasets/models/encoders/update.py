"""A small trained update to a pretrained encoder: a folder with `config.json` and `model.safetensors`."""

from typing import Literal

from pydantic import BaseModel


class Update(BaseModel):
    format_version: Literal[1] = 1
    adapted_layers: int
    lora_rank: int
