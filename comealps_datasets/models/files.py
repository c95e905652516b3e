"""Finding a model's files, in a folder or on the Hugging Face Hub."""

import hashlib
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from os.path import expanduser
from pathlib import Path
from typing import Any

from comealps_datasets.records.errors import ComealpsError, ModelError

WEIGHTS = Path(__file__).with_name("weights")  # a folder for each model that we ship


@contextmanager
def loading(name: str, advice: str = "") -> Iterator[None]:
    """Report whatever goes wrong in reading a model as one line that names it."""
    try:
        yield
    except ComealpsError:
        raise
    except Exception as error:  # the Hub client and tokenizers share no narrower base
        lines = str(error).strip().splitlines()
        # An ImportError ends in what to install.
        cause = f"{type(error).__name__}: " + " ".join(lines if isinstance(error, ImportError) else lines[:1])
        raise ModelError(f"cannot load the model {name!r}: {_damage(name) or cause + advice}") from error


def _damage(name: str) -> str | None:
    """A model's truncated or corrupt file, with the remedy. The libraries that read them name neither."""
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = ModelFiles(name)._local
    cached = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}").glob("snapshots/*/*")
    for path in sorted(folder.glob("*") if folder else cached):
        if path.is_file() and _is_damaged(path):
            # The Hub's cache would link a deleted file to the same bytes again.
            remedy = (
                "copy it again" if folder else f"delete {path.resolve()} and rerun, which downloads it again"
            )
            return f"{path} is cut short or damaged; {remedy}"
    return None


def _is_damaged(path: Path) -> bool:
    from safetensors import SafetensorError, safe_open

    try:
        if path.suffix == ".json":
            json.loads(path.read_bytes())
        elif path.suffix == ".safetensors":
            safe_open(path, "numpy")
        with path.open("rb") as file:  # torch saves ZIP archives
            return file.read(4) == b"PK\x03\x04" and not zipfile.is_zipfile(file)
    except (ValueError, SafetensorError):
        return True
    except (OSError, MemoryError):  # which say nothing of its content
        return False


@dataclass(frozen=True)
class ModelFiles:
    name: str  # a folder, or a Hub id
    revision: str | None = None
    weight_files: tuple[str, ...] = ("model.safetensors",)  # the first that it has is taken
    settings_files: tuple[str, ...] = ("config.json",)  # patterns of what else makes it this model

    @property
    def _local(self) -> Path | None:
        folder = Path(expanduser(self.name))  # noqa: PTH111 (Path's own raises for an unknown user)
        return folder if folder.is_dir() else None

    def path(self, filename: str) -> Path:
        if self._local:
            if not (path := self._local / filename).is_file():
                raise ModelError(f"cannot load the model {self.name!r}: it has no {filename}")
            return path
        if self.name.startswith((".", "/", "~")) or self.name.count("/") > 1:
            raise ModelError(f"cannot load the model {self.name!r}: there is no such folder")
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        with loading(self.name, "; check the name, or name a folder that holds a copy"):
            # A cached copy is used without asking the Hub: a build starts at once, and offline too.
            cached = try_to_load_from_cache(self.name, filename, revision=self.revision)
            if isinstance(cached, str):
                return Path(cached)
            return Path(hf_hub_download(self.name, filename, revision=self.revision))

    def json(self, filename: str) -> Any:
        with loading(self.name):
            return json.loads(self.path(filename).read_bytes())

    @cached_property
    def weights(self) -> Path:
        errors = []
        for filename in self.weight_files:
            try:
                return self.path(filename)
            except ModelError as error:
                errors.append(error)
        raise errors[0]

    def folder(self) -> str:
        """The weights with their settings, for a library that reads them itself."""
        folder = self.weights.parent
        if not self._local:
            from huggingface_hub import snapshot_download

            with loading(self.name):
                patterns = list(self.settings_files)
                snapshot_download(
                    self.name, revision=folder.name, allow_patterns=patterns, ignore_patterns="*/*"
                )
        return str(folder)

    @cached_property
    def identity(self) -> dict[str, str]:
        """A name that is fit to publish, and what tells these weights from any others."""
        folder = self.weights.parent
        if not self._local:
            return {"model": self.name, "revision": folder.name}
        settings = sorted(path for pattern in self.settings_files for path in folder.glob(pattern))
        digest = hashlib.sha256(b"".join(map(Path.read_bytes, settings)))
        with self.weights.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
        return {"model": folder.resolve().name, "revision": f"sha256:{digest.hexdigest()}"}
