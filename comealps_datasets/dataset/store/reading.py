"""Reading a dataset from a folder or from the Hub, without the `datasets` library."""

import logging
import re
import shlex
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from comealps_datasets.corpus.hub import hub_errors
from comealps_datasets.dataset.schema.features import Row, from_row
from comealps_datasets.dataset.schema.manifest import Manifest, Split, read_manifest
from comealps_datasets.dataset.schema.standoff import unpack
from comealps_datasets.dataset.store.card import CARD, listed_manifests, not_our_card, read_card
from comealps_datasets.dataset.store.parquet import read_groups, read_rows
from comealps_datasets.dataset.store.recovery import local_card, manifest_paths
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError, unknown

logger = logging.getLogger(__name__)

HUB_ID = r"\w[\w.-]*/\w[\w.-]*"
_HOW_TO_STORE = "in Python, `save` stores what `annotate` or `load` returns"


class StoredDataset:
    """A dataset in a folder or, if a string names no folder, at `NAMESPACE/NAME[@REVISION]` on the Hub."""

    def __init__(self, location: str | Path) -> None:
        _refuse_rows(location)
        self.location = str(location)
        self._repo_id, _, self._revision = self.location.partition("@")
        is_folder = isinstance(location, Path) or Path(location).is_dir()
        self.on_hub = not is_folder and re.fullmatch(HUB_ID, self._repo_id) is not None
        self._checked: set[Path] = set()
        if self.on_hub:
            card = self.file(CARD)
            # The cache names a snapshot after its commit: all later files come from that same one.
            self._revision = card.parent.name
            if (paths := listed_manifests(read_card(card))) is None:
                raise not_our_card(location)
        elif not (paths := manifest_paths(Path(location))):
            raise InputError(
                f"there is no dataset in {location}; build one, or name its folder with --dataset "
                f"({_HOW_TO_STORE})"
            )
        elif not local_card(Path(location)):
            folder = shlex.quote(self.location)
            logger.warning(
                f"{self.file(CARD)} is missing or cut short, and `load_dataset` needs it; the next build "
                f"writes it, and so does `comealps get {next(iter(paths))} --from {folder} --output {folder}`"
            )
        self.manifest_paths: dict[str, str] = paths

    @property
    def configs(self) -> list[str]:
        return list(self.manifest_paths)

    def file(self, path: str) -> Path:
        if not self.on_hub:
            return Path(self.location, path)
        from huggingface_hub import hf_hub_download

        with hub_errors(self.location):
            return Path(
                hf_hub_download(self._repo_id, path, repo_type="dataset", revision=self._revision or None)
            )

    def manifest(self, config: str) -> Manifest:
        _refuse_rows(config)
        if config not in self.manifest_paths:
            raise unknown(f"config of {self.location}", config, self.configs)
        return read_manifest(self.file(self.manifest_paths[config]))

    def split(self, config: str, split: str) -> Split:
        splits = self.manifest(config).splits
        if split not in splits:
            raise unknown(f"split of {config}", split, splits)
        return splits[split]

    def rows(self, config: str, split: str, subset: str | None = None) -> Iterator[Row]:
        form = self.split(config, split).form
        rows = read_rows(map(self.file, self.manifest(config).paths(split)), checked=self._checked)
        if form == "packed":
            rows = map(unpack, rows)
        return rows if subset is None else _of_subset(rows, subset, f"subset of {config}, split {split},")

    def column(self, config: str, split: str, name: str) -> list[str]:
        files = map(self.file, self.manifest(config).paths(split))
        groups = read_groups(files, [name], checked=self._checked)
        return [value for group in groups for value in group[name].to_pylist()]

    def subsets(self, config: str, split: str) -> list[str]:
        return sorted(set(self.column(config, split, "subset")))

    def documents(self, config: str, split: str, subset: str | None = None) -> Iterator[Document]:
        if self.split(config, split).form != "text":
            raise InputError(
                f"{config} in {self.location} is stand-off and has no text; "
                f"first run `comealps get {config} --from {self.location}`"
            )
        return map(from_row, self.rows(config, split, subset))


def _refuse_rows(name: object) -> None:
    if not isinstance(name, str | PathLike):
        raise InputError(f"a {type(name).__name__} was given in place of a name; {_HOW_TO_STORE}")


def _of_subset(rows: Iterator[Row], subset: str, kind: str) -> Iterator[Row]:
    seen = set()
    for row in rows:
        seen.add(row["subset"])
        if row["subset"] == subset:
            yield row
    if subset not in seen:
        raise unknown(kind, subset, sorted(seen - {""}))


def read_documents(
    dataset: str | Path, config: str, *, split: str = "test", subset: str | None = None
) -> Iterator[Document]:
    """The documents of a split, in order. Their `words` are empty: rows do not store words."""
    return StoredDataset(dataset).documents(config, split, subset)
