"""Changing a dataset folder so that it is whole at every moment.

Files are written aside, under names that come from their content, and moved in beside the old ones.
Only the card says which of them count, so replacing the card is the one step that changes the dataset.
"""

import os
import re
import shutil
import socket
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from comealps_datasets.dataset.card import CARD, render_card
from comealps_datasets.dataset.features import VERSION
from comealps_datasets.dataset.manifest import DATA, Manifest, Split, is_our_file
from comealps_datasets.dataset.parquet import read_groups, read_rows, repeated_strings, write_rows
from comealps_datasets.dataset.reading import StoredDataset
from comealps_datasets.dataset.recovery import LOCK, whole_card
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.output import explaining_a_full_disk

_STAGE = ".comealps-staging"  # then -HOST-PID-RANDOM
_STALE_SECONDS = 14 * 24 * 3600  # for a stage of another host, whose process cannot be asked after
_OWNER = "owner.lock"  # held while a stage's process lives; the system releases it after a kill


@dataclass(frozen=True)
class Stage:
    """One writer's private `folder`, on the same file system as the dataset in `output`."""

    output: Path
    folder: Path

    def lock(self) -> FileLock:
        """Held for every change outside a stage, and never while documents are annotated."""
        return FileLock(self.output / LOCK)

    def commit(self, config: str, splits: Mapping[str, Split]) -> None:
        """Make the staged `splits` part of `config`. Its other splits and the other configs stay."""
        if empty := [name for name, split in splits.items() if not split.files]:
            raise InputError(f"split {empty[0]} of {config} has no documents; nothing was written")
        with self.lock():
            manifests, splits = read_manifests(self.output), dict(splits)
            earlier = manifests[config].splits if config in manifests else {}
            home = self.output / DATA / config
            for name in earlier.keys() - splits.keys():
                if manifests[config].format_version < VERSION:  # `datasets` takes one schema for a config
                    rows = read_rows(home / file for file in earlier[name].files)
                    splits[name] = write_rows(self.folder, name, rows, earlier[name], earlier[name].form)
            manifest = manifests[config] = Manifest(name=config, splits=earlier | splits)
            _check_unique_ids(manifest, dict.fromkeys(earlier, home) | dict.fromkeys(splits, self.folder))
            manifest_file = Path(manifest.path).name
            (self.folder / manifest_file).write_bytes(manifest.content)
            (self.folder / CARD).write_bytes(render_card(manifests.values()).encode())
            self.move([*(file for split in splits.values() for file in split.files), manifest_file], home)
            self.move([CARD], self.output)
            remove_replaced(home, keep=[manifest_file, *(Path(path).name for path in manifest.paths())])

    def move(self, files: Iterable[str], destination: Path) -> None:
        destination.mkdir(parents=True, exist_ok=True)
        for name in files:
            # A file must be on the disk before anything names it, or a power cut could leave it empty.
            with (self.folder / name).open("rb+") as file:
                os.fsync(file.fileno())
            (self.folder / name).replace(destination / name)


@contextmanager
def staging(output: Path) -> Iterator[Stage]:
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file; name a folder for the dataset")
    is_new = not output.exists()
    stage = Stage(output, output / f"{_STAGE}-{_host()}-{os.getpid()}-{uuid4().hex[:8]}")
    owner = FileLock(stage.folder / _OWNER)
    if (output / CARD).exists():
        StoredDataset(output)  # refuses another's README before anything is written beside it
    try:
        with explaining_a_full_disk(output):
            with stage.lock():
                _remove_abandoned(output)
                owner.acquire()
            yield stage
    finally:
        owner.release()
        shutil.rmtree(stage.folder, ignore_errors=True)
        with suppress(OSError), stage.lock():
            if is_new and all(path.name == LOCK for path in output.iterdir()):
                (output / LOCK).unlink()
                output.rmdir()


def read_manifests(output: Path) -> dict[str, Manifest]:
    """The configs in `output`, less those whose folder the user has deleted."""
    if whole_card(output) is None:
        return {}
    stored = StoredDataset(output)
    present = [config for config, path in stored.manifest_paths.items() if stored.file(path).parent.is_dir()]
    return {config: stored.manifest(config) for config in present}


def remove_replaced(folder: Path, keep: Iterable[str]) -> None:
    ours = {path.name for path in folder.iterdir() if is_our_file(path)}
    for name in ours.difference(keep):
        (folder / name).unlink()


def _remove_abandoned(output: Path) -> None:
    for folder in output.glob(f"{_STAGE}*"):
        with suppress(Timeout, OSError):
            if _may_be_in_use(folder):
                continue
            with FileLock(folder / _OWNER, blocking=False):
                pass
            shutil.rmtree(folder)


def _may_be_in_use(folder: Path) -> bool:
    """A free lock proves nothing by itself: on some cluster file systems, other nodes do not see a lock."""
    if not (mine := re.fullmatch(rf"{_STAGE}-{_host()}-(\d+)-\w+", folder.name)):
        changed = max(path.stat().st_mtime for path in (folder, *folder.rglob("*")))
        return time.time() - changed < _STALE_SECONDS
    if os.name != "posix":  # on Windows `kill` would do what it says, and locks hold
        return False
    try:
        os.kill(int(mine[1]), 0)
    except ProcessLookupError:
        return False
    return True


def _host() -> str:
    return sha256(socket.gethostname().encode()).hexdigest()[:8]  # a host's name may not suit a path


def _check_unique_ids(manifest: Manifest, folders: Mapping[str, Path]) -> None:
    files = {name: [folders[name] / file for file in split.files] for name, split in manifest.splits.items()}
    ids = {split: [group["doc_id"] for group in read_groups(files[split], ["doc_id"])] for split in files}
    if repeated := repeated_strings(column.combine_chunks() for split in ids for column in ids[split]):
        doc_id = repeated[0]
        places = [split for split in ids if any(column.index(doc_id).as_py() >= 0 for column in ids[split])]
        raise InputError(
            f"the document id {doc_id!r} is used twice in {manifest.name} (in {' and '.join(places)}); "
            "give the documents ids of their own, or the config another name"
        )
