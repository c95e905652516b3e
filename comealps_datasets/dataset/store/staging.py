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

from comealps_datasets.dataset.schema.features import VERSION
from comealps_datasets.dataset.schema.manifest import DATA, Manifest, Split, is_our_file, read_manifest
from comealps_datasets.dataset.store.card import CARD, render_card, with_entries
from comealps_datasets.dataset.store.parquet import read_rows, write_rows
from comealps_datasets.dataset.store.recovery import local_card
from comealps_datasets.dataset.store.replacing import (
    check_destination,
    check_unique_ids,
    present_manifests,
    stored_manifest,
)
from comealps_datasets.records.errors import InputError
from comealps_datasets.system.output import explaining_a_full_disk

LOCK = ".comealps-lock"  # held while the card changes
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

    def commit(self, config: str, splits: Mapping[str, Split], replacing: Mapping[str, Split]) -> None:
        """Make the staged `splits` part of `config`. Its other splits and the other configs stay.

        `replacing` holds the config's splits as the writer found them when it began. If one that it would
        replace has changed since, nothing is written: that is another writer's work.
        """
        if empty := [name for name, split in splits.items() if not split.files]:
            raise InputError(f"split {empty[0]} of {config} has no documents; nothing was written")
        with self.lock():
            stored, splits = stored_manifest(self.output, config), dict(splits)
            earlier = stored.splits if stored else {}
            for name, split in splits.items():
                check_destination(self.output, split.info, list(splits))
                now = earlier.get(name)
                if now and now != replacing.get(name) and now.files != split.files:
                    raise InputError(
                        f"split {name} of {config} in {self.output} was changed by another command "
                        "meanwhile, so nothing was written; run it again: the models' results are cached"
                    )
            home = self.output / DATA / config
            if stored and stored.format_version < VERSION:  # `datasets` takes one schema for a config
                for name in earlier.keys() - splits.keys():
                    rows = read_rows(home / file for file in earlier[name].files)
                    splits[name] = write_rows(self.folder, name, rows, earlier[name], earlier[name].form)
            manifest = Manifest(name=config, splits=earlier | splits)
            folders = dict.fromkeys(earlier, home) | dict.fromkeys(splits, self.folder)
            check_unique_ids(
                config, {name: [folders[name] / f for f in s.files] for name, s in manifest.splits.items()}
            )
            manifest_file = Path(manifest.path).name
            (self.folder / manifest_file).write_bytes(manifest.content)
            (self.folder / CARD).write_bytes(self._card(manifest).encode())
            self.move([*(file for split in splits.values() for file in split.files), manifest_file], home)
            self.move([CARD], self.output)
            remove_replaced(home, keep=[manifest_file, *(Path(path).name for path in manifest.paths())])

    def _card(self, new: Manifest) -> str:
        """A config whose manifest is damaged, or of a later release, stays listed as it was."""
        manifests, unreadable = {}, {}
        for config, file in present_manifests(self.output).items():
            try:
                manifests[config] = read_manifest(file)
            except InputError:
                unreadable[config] = file.relative_to(self.output).as_posix()
        card = render_card((manifests | {new.name: new}).values())
        return with_entries(card, local_card(self.output), unreadable) if unreadable else card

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
    present_manifests(output)  # refuses another's README before anything is written beside it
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
