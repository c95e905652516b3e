"""A config as a `datasets.Dataset`, from any working directory."""

import glob
import logging
from collections import deque
from pathlib import Path

from datasets import Dataset, DatasetDict, Features, NamedSplit

from comealps_datasets.api.provenance import described
from comealps_datasets.corpus.downloads.registry import find_corpus
from comealps_datasets.dataset.publishing.release import find_release, get
from comealps_datasets.dataset.schema.features import SCHEMA, VERSION, upgrade
from comealps_datasets.dataset.store.card import CARD, listed_manifests, read_card
from comealps_datasets.dataset.store.parquet import read_groups
from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.dataset.store.replacing import stored_splits
from comealps_datasets.records.errors import InputError
from comealps_datasets.system.locations import cache_root

logger = logging.getLogger(__name__)

_HERE = Path("comealps")


def load(
    config: str,
    split: str | None = None,
    *,
    data_dir: str | Path | None = None,
    dataset: str | Path | None = None,
) -> DatasetDict | Dataset:
    """Load a config: from `./comealps` if that has it, or else the released annotations.

    Annotations without their text are joined to it once, in the cache folder. No model runs.

    Args:
        config: Such as `iwslt17-en-fr`.
        split: By default all.
        data_dir: Where to read the corpus, instead of downloading it.
        dataset: Take the config from this folder, or from `NAMESPACE/NAME` on the Hub.

    Returns:
        The splits, or the one that was named. An older config has today's columns.

    Example:
        >>> load("iwslt17-en-fr")["test"].num_rows
        25
    """
    if dataset is None and not _is_here(config, split):
        config = _known(config, split)
    if dataset is None and _is_here(config, split):
        dataset = _HERE
        logger.info("%s is read from %s", config, _HERE.absolute())
    stored, config = find_release(config, dataset, [split] if split else [])
    splits = {
        name: stored.split(config, name) for name in ([split] if split else stored.manifest(config).splits)
    }
    if any(each.form != "text" for each in splits.values()):
        # Under its digest, so that a later release never finds a stale copy.
        joined = cache_root() / "joined" / stored.manifest(config).digest
        if missing := [name for name in splits if name not in stored_splits(joined, config)]:
            get(config, joined, origin=dataset, splits=missing, data_dir=data_dir)
        stored = StoredDataset(joined)
    loaded = DatasetDict(
        {name: described(_split(stored, config, name), splits[name].info) for name in splits}
    )
    return loaded[split] if split else loaded


def _known(config: str, split: str | None) -> str:
    """The name that `build` writes a corpus under, for any spelling of it."""
    try:
        return find_corpus(config).name
    except InputError as error:
        wanted = f"split {split} of {config}" if split else config
        raise InputError(
            f"{wanted} is not in {_HERE.absolute()} (dataset= names another folder); of the corpora, {error}"
        ) from None


def _is_here(config: str, split: str | None) -> bool:
    """Another program's folder of that name is no concern of ours."""
    if not (_HERE / CARD).is_file() or config not in (listed_manifests(read_card(_HERE / CARD)) or ()):
        return False
    splits = stored_splits(_HERE, config)
    return split in splits if split else bool(splits)


def _split(stored: StoredDataset, config: str, split: str) -> Dataset:
    manifest = stored.manifest(config)
    files = [stored.file(path).absolute() for path in manifest.paths(split)]
    deque(read_groups(files, []), maxlen=0)  # which names a damaged file
    rows = Dataset.from_parquet([glob.escape(file.as_posix()) for file in files], split=NamedSplit(split))
    if manifest.format_version < VERSION:
        return rows.map(upgrade, features=Features.from_arrow_schema(SCHEMA))
    return rows
