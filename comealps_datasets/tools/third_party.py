"""What the back ends for other people's tools share: finding the package, the weights and the device."""

from collections.abc import Collection
from importlib.metadata import version
from importlib.util import find_spec

from comealps_datasets.models.files import ModelFiles
from comealps_datasets.models.store import ModelStore
from comealps_datasets.records.errors import ModelError

SETTINGS_FILES = ("*.json", "*.txt", "*.model")


def install_command(module: str, extra: str) -> str | None:
    """The command that brings `module`, or None if it is there. Nothing is imported."""
    return None if find_spec(module) else f'pip install ".[{extra}]"'


def require(tool: str, step: str | None) -> None:
    if step:
        raise ModelError(f"{tool} is not installed: {step}")


class NeuralTool:
    """A package that loads its own network, from a Hub id or a folder, and runs it in fp32 as published."""

    package: str
    extra: str  # the one of ours that installs it
    default_model: str
    options: tuple[tuple[str, object], ...]  # what else the results depend on

    def __init__(self, model: str | None = None, *, device: str = "auto") -> None:
        weights = "model.safetensors", "pytorch_model.bin"
        self.files = ModelFiles(model or self.default_model, None, weights, SETTINGS_FILES)
        self._store = ModelStore(device, "fp32")

    @classmethod
    def missing(cls) -> str | None:
        return install_command(cls.package.replace("-", "_"), cls.extra)

    def fingerprint(self) -> dict[str, str]:
        require(self.package, self.missing())
        own = {self.package: version(self.package)} | {key: str(value) for key, value in self.options}
        return self.files.identity | self._store.runtime.fingerprint() | own

    def _folder_and_device(self) -> tuple[str, str]:
        require(self.package, self.missing())
        return self.files.folder(), str(self._store.runtime.device)

    def _require_weights(self, absent: Collection[str]) -> None:
        """Refuses a model that a library would complete with random weights."""
        if absent:
            names = ", ".join(sorted(absent)[:3])
            raise ModelError(f"{self.files.name} lacks {len(absent)} of the weights that it needs: {names}")
