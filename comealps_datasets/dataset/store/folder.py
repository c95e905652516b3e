"""Writing documents into a dataset folder: in one go, or as shards that are gathered later."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, zip_longest
from pathlib import Path

from comealps_datasets.dataset.schema.features import Row, from_row, to_row
from comealps_datasets.dataset.schema.manifest import ConfigInfo, Manifest, Split
from comealps_datasets.dataset.schema.statistics import Statistics
from comealps_datasets.dataset.store.parquet import GROUP_SIZE, read_rows, write_rows
from comealps_datasets.dataset.store.replacing import check_destination, check_staged, stored_splits
from comealps_datasets.dataset.store.staging import Stage, remove_replaced, staging
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError, unknown

_SHARDS = ".comealps-shards"  # holds CONFIG/SPLIT/INDEX-of-COUNT/
_SHARD_MANIFEST = "shard.json"
_SHARD_GROUP_SIZE = 2_000  # `gather` holds one row group of every shard


def write_config(
    output: Path,
    info: ConfigInfo | Mapping[str, ConfigInfo],
    splits: Mapping[str, Iterable[Document]],
    replacing: Mapping[str, Split] | None = None,
) -> dict[str, Statistics]:
    """Write all of `splits`, or nothing. `replacing` is as for `Stage.commit`; by default, what is there."""
    infos = dict.fromkeys(splits, info) if isinstance(info, ConfigInfo) else info  # by split
    info = info if isinstance(info, ConfigInfo) else next(iter(info.values()))
    check_destination(output, info, list(splits))
    replacing = stored_splits(output, info.name) if replacing is None else replacing
    with staging(output) as stage:
        written = {
            name: _write_split(stage, infos[name], name, documents) for name, documents in splits.items()
        }
        stage.commit(info.name, written, replacing)
    return {name: split.statistics for name, split in written.items()}


def write_shard(
    output: Path, info: ConfigInfo, splits: Mapping[str, Iterable[Document]], index: int, count: int
) -> dict[str, Statistics]:
    """Put aside for `gather` the documents number `index`, `index + count`, ... of each split."""
    if not 0 <= index < count:
        raise InputError(f"there is no shard {index}/{count}; the shards of N are 0/N to N-1/N")
    check_destination(output, info, list(splits))
    statistics = {}
    with staging(output) as stage:
        for name, documents in splits.items():
            split = _write_split(stage, info, name, documents, _SHARD_GROUP_SIZE)
            manifest = Manifest(name=info.name, splits={name: split})
            (stage.folder / _SHARD_MANIFEST).write_bytes(manifest.content)
            home = output / _SHARDS / info.name / name / f"{index}-of-{count}"
            with stage.lock():
                stage.move([*split.files, _SHARD_MANIFEST], home)
                remove_replaced(home, keep=split.files)
            statistics[name] = split.statistics
    return statistics


def gather(output: str | Path, config: str, *, overwrite: bool = False) -> dict[str, Statistics]:
    """Turn the shards of a config into the rows that one unsharded run gives, and delete them.

    Args:
        output: The folder that the runs with `shard` wrote to.
        config: The config's name.
        overwrite: Replace a split even if that loses its corrections or its text.

    Returns:
        The statistics of each split.

    Example:
        >>> gather("comealps", "iwslt17-en-de")["train"].documents
    """
    output = Path(output)
    if config not in (waiting := sharded_configs(output)):
        raise unknown(f"config with shards in {output}", config, waiting)
    home = output / _SHARDS / config
    shards = {folder.name: _read_shards(folder) for folder in sorted(home.iterdir())}
    replacing = stored_splits(output, config)
    with staging(output) as stage:
        written = {name: _interleave(stage, name, parts) for name, parts in shards.items()}
        if not overwrite:
            check_staged(output, stage.folder, replacing, written)
        stage.commit(config, written, replacing)
        with stage.lock(), suppress(OSError):
            for name in written:  # all at once, and deleted with the stage
                (home / name).replace(stage.folder / f"{name}.shards")
            home.rmdir()
            home.parent.rmdir()
    return {name: split.statistics for name, split in written.items()}


def sharded_configs(output: Path) -> list[str]:
    configs = sorted({path.parts[-4] for path in output.glob(f"{_SHARDS}/*/*/*/{_SHARD_MANIFEST}")})
    if not configs:
        raise InputError(f"there are no shards in {output}; name the --output of the runs with --shard")
    return configs


def _write_split(
    stage: Stage, info: ConfigInfo, name: str, documents: Iterable[Document], group_size: int = GROUP_SIZE
) -> Split:
    split = Split(info=info, statistics=Statistics(), files=[], num_bytes=0)

    def rows() -> Iterator[Row]:
        for document in documents:
            split.statistics.add(document)
            yield to_row(document)

    split = write_rows(stage.folder, name, rows(), split, "text", group_size)
    split.statistics.amendments = split.statistics.amended_mentions  # rows that `save` is given may have some
    return split


def _read_shards(folder: Path) -> dict[Path, Split]:
    """The shards of one split by their folders, in order, if they make one whole run."""
    place = f"{folder.parent.name}, split {folder.name}"
    names = [path.parent.name for path in folder.glob(f"*/{_SHARD_MANIFEST}")]
    counts = sorted({int(match[1]) for name in names if (match := re.fullmatch(r"\d+-of-(\d+)", name))})
    if len(counts) != 1:
        raise InputError(
            f"{place} has shards of runs with N in {counts}; delete the stale ones from {folder}"
        )
    (count,) = counts
    if missing := [f"{index}/{count}" for index in range(count) if f"{index}-of-{count}" not in names]:
        raise InputError(f"{place} lacks shards {_first_few(missing)}; run them with --shard, then gather")
    paths = [folder / f"{index}-of-{count}" / _SHARD_MANIFEST for index in range(count)]
    shards = {path.parent: Manifest.parse(path.read_bytes(), str(path)).splits[folder.name] for path in paths}
    first, *others = (shard.info.model_dump(exclude={"command"}) for shard in shards.values())
    for index, other in enumerate(others, 1):
        if differences := list(_differences(first, other)):
            raise InputError(
                f"shards 0/{count} and {index}/{count} of {place} differ in {_first_few(differences)}; "
                "run them again with the same settings"
            )
    sizes = [shard.statistics.documents for shard in shards.values()]
    if sizes != [len(range(index, sum(sizes), count)) for index in range(count)]:
        raise InputError(
            f"the shards of {place} are not parts of one corpus; run them again on the same files"
        )
    return shards


def _differences(first: object, other: object, path: str = "") -> Iterator[str]:
    if isinstance(first, dict) and isinstance(other, dict):
        for key in sorted(first.keys() | other.keys()):
            yield from _differences(first.get(key), other.get(key), f"{path}.{key}".lstrip("."))
    elif first != other:
        yield f"{path} ({first!r} and {other!r})"


def _first_few(items: Sequence[str], limit: int = 20) -> str:
    return ", ".join(items[:limit]) + (f" and {len(items) - limit} more" if len(items) > limit else "")


def _interleave(stage: Stage, name: str, shards: Mapping[Path, Split]) -> Split:
    readers = [read_rows([folder / file for file in shard.files]) for folder, shard in shards.items()]
    rows = filter(None, chain.from_iterable(zip_longest(*readers)))
    split = _write_split(stage, next(iter(shards.values())).info, name, map(from_row, rows))
    for shard in shards.values():  # rows store neither of these
        split.statistics.source_words += shard.statistics.source_words
        split.statistics.adjustments.update(shard.statistics.adjustments)
    return split
