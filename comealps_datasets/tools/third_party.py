"""What the back ends for other people's tools share: finding the package, the weights and the device."""

import hashlib
from collections.abc import Collection, Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from comealps_datasets.records.errors import ModelError

if TYPE_CHECKING:
    from comealps_datasets.models.encoders.runtime import Runtime

TRANSFORMERS_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
SETTINGS_FILES = ("*.json", "*.txt", "*.model")


def install_command(module: str, extra: str) -> str | None:
    """The command that brings `module`, or None if it is there. Nothing is imported."""
    return None if find_spec(module) else f'pip install ".[{extra}]"'


def require(tool: str, step: str | None) -> None:
    if step:
        raise ModelError(f"{tool} is not installed: {step}")


def fp32_runtime(device: str) -> "Runtime":
    """These tools run as their authors do, in full precision."""
    from comealps_datasets.models.encoders.runtime import choose_runtime

    return choose_runtime(device, "fp32")


class Checkpoint:
    """A model in a local folder or on the Hub, with the first of the `weights` files that it has."""

    def __init__(self, name: str, weights: Sequence[str] = TRANSFORMERS_WEIGHTS) -> None:
        self.name = name
        self._file_names = weights
        self._local = Path(name).expanduser()

    @cached_property
    def weights(self) -> Path:
        for file_name in self._file_names:
            path = self._folder_with(file_name) / file_name
            if path.is_file():
                return path
        raise ModelError(f"{self.name} is not a model folder with {' or '.join(self._file_names)}")

    @property
    def folder(self) -> str:
        return str(self.weights.parent)

    @cached_property
    def fingerprint(self) -> dict[str, str]:
        folder = self.weights.parent
        if not self._local.exists():
            return {"model": self.name, "revision": folder.name}
        digest = hashlib.sha256()
        for path in sorted({self.weights, *(path for glob in SETTINGS_FILES for path in folder.glob(glob))}):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return {"model": "local", "sha256": digest.hexdigest()}

    def require_weights(self, absent: Collection[str]) -> None:
        """Refuses a model that a library would complete with random weights."""
        if absent:
            names = ", ".join(sorted(absent)[:3])
            raise ModelError(f"{self.name} lacks {len(absent)} of the weights that the tool needs: {names}")

    def _folder_with(self, file_name: str) -> Path:
        if self._local.exists():
            return self._local
        from huggingface_hub import snapshot_download

        try:
            patterns = [*SETTINGS_FILES, file_name]
            return Path(snapshot_download(self.name, allow_patterns=patterns, ignore_patterns="*/*"))
        except (OSError, ValueError) as error:
            raise ModelError(
                f"{self.name} is not a local folder and could not be downloaded from the Hugging Face Hub "
                f"({type(error).__name__}); name a copy as TOOL:FOLDER"
            ) from error
