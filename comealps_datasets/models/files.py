"""Finding a model's files, in a folder or on the Hugging Face Hub."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from comealps_datasets.records.errors import ComealpsError, ModelError


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Report whatever goes wrong in reading a model as one line that names it."""
    try:
        yield
    except ComealpsError:
        raise
    except Exception as error:  # the Hub client and tokenizers share no narrower base
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"cannot load the model {name!r}: {type(error).__name__}: {cause}") from error


@dataclass(frozen=True)
class ModelFiles:
    name: str  # a folder, or a Hub id
    revision: str | None = None

    def path(self, filename: str) -> Path:
        if Path(self.name).is_dir():
            if not (path := Path(self.name, filename)).is_file():
                raise ModelError(f"cannot load the model {self.name!r}: it has no {filename}")
            return path
        if self.name.startswith((".", "/", "~")) or self.name.count("/") > 1:
            raise ModelError(f"cannot load the model {self.name!r}: there is no such folder")
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        with loading(self.name):
            # A cached copy is used without asking the Hub: a build starts at once, and offline too.
            cached = try_to_load_from_cache(self.name, filename, revision=self.revision)
            if isinstance(cached, str):
                return Path(cached)
            return Path(hf_hub_download(self.name, filename, revision=self.revision))

    def json(self, filename: str) -> Any:
        with loading(self.name):
            return json.loads(self.path(filename).read_bytes())

    @cached_property
    def identity(self) -> dict[str, str]:
        """A name that is fit to publish, and what tells these weights from any others."""
        weights = self.path("model.safetensors")
        if not Path(self.name).is_dir():
            return {"model": self.name, "revision": weights.parent.name}
        digest = hashlib.sha256(self.path("config.json").read_bytes())
        with weights.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
        return {"model": Path(self.name).resolve().name, "revision": f"sha256:{digest.hexdigest()}"}
