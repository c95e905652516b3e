"""All that an interrupted run needs to resume, in one safetensors file."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor, nn

from comealps_datasets.models.files import loading
from comealps_datasets.models.weight_files import save_tensors, set_parameters, trained_parameters
from comealps_datasets.records.errors import InputError


@dataclass
class Progress:
    recipe: str
    step: int = 0
    history: list[dict[str, float]] = field(default_factory=list)  # held-out scores after each epoch


def save_checkpoint(
    path: Path,
    model: nn.Module,
    optimizer: torch.optim.Optimizer,
    best: dict[str, Tensor],
    progress: Progress,
) -> None:
    tensors = {f"best/{name}": tensor for name, tensor in best.items()}
    for name, parameter in trained_parameters(model).items():
        tensors[f"model/{name}"] = parameter
        tensors |= {f"{slot}/{name}": value for slot, value in optimizer.state[parameter].items()}
    save_tensors(tensors, path, {"progress": json.dumps(asdict(progress))})


def restore_checkpoint(
    path: Path, model: nn.Module, optimizer: torch.optim.Optimizer, recipe: str
) -> tuple[dict[str, Tensor], Progress]:
    """Set the model and the optimizer, and return the best parameters so far and the step to resume at."""
    slots: dict[str, dict[str, Tensor]] = {}
    with loading(str(path)), safe_open(path, "pt") as file:
        progress = Progress(**json.loads(file.metadata()["progress"]))
        for key in file.keys():  # noqa: SIM118 (it is no dict)
            slot, name = key.split("/")
            slots.setdefault(slot, {})[name] = file.get_tensor(key).clone()
    if progress.recipe != recipe:
        raise InputError(f"{path} is from another recipe; delete it, or choose another --output")
    set_parameters(model, slots.pop("model"), str(path))
    best = slots.pop("best", {})
    for name, parameter in trained_parameters(model).items():
        state = {slot: values[name].to(parameter.device) for slot, values in slots.items() if name in values}
        optimizer.state[parameter] = state
    return best, progress
