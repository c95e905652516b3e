"""A shipped model as it was at a commit, so that a recipe's start and teachers stay the same."""

import re
import subprocess

from comealps_datasets.models.catalogue import find_model
from comealps_datasets.models.files import WEIGHTS, ModelFiles
from comealps_datasets.records.errors import ModelError
from comealps_datasets.system.locations import cache_root
from comealps_datasets.system.output import write_files

_PINNED = re.compile(r"([a-z-]+)@([0-9a-f]{7,40})")


def pinned_model(name: str) -> ModelFiles:
    """`headword-en@47ae232` is read from this project's git history; any other name is found as usual."""
    if not (match := _PINNED.fullmatch(name)):
        return find_model(name)

    def stored(filename: str) -> list[bytes]:
        command = ["git", "-C", str(WEIGHTS), "show", f"{match[2]}:./{match[1]}/{filename}"]
        try:
            return [subprocess.run(command, capture_output=True, check=True).stdout]
        except (OSError, subprocess.CalledProcessError):
            raise ModelError(
                f"cannot read the model {name!r}; that needs git, and an installation from a clone with that "
                f"commit. Without the commit, {match[1]!r} is today's"
            ) from None

    folder = cache_root() / "pinned" / name
    paths = (folder / filename for filename in ("config.json", "model.safetensors"))
    write_files({path: stored(path.name) for path in paths if not path.exists()})
    return ModelFiles(str(folder))
