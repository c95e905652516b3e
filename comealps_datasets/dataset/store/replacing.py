"""What a writer may replace. It reads the splits once, checks them here, and names them at its commit."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from comealps_datasets.dataset.schema.features import SIDES, checksum
from comealps_datasets.dataset.schema.manifest import (
    DATA,
    ConfigInfo,
    Manifest,
    Split,
    check_names,
    read_manifest,
)
from comealps_datasets.dataset.store.parquet import read_groups, repeated_strings
from comealps_datasets.dataset.store.recovery import manifest_paths
from comealps_datasets.records.errors import InputError

Texts = Iterable[Mapping[str, Sequence[str]]]  # the segments of each document, by side


def present_manifests(output: Path) -> dict[str, Path]:
    """The manifest of each config in `output`, less those whose folder the user has deleted."""
    files = {config: output / path for config, path in manifest_paths(output).items()}
    return {config: file for config, file in files.items() if file.parent.is_dir()}


def stored_manifest(output: Path, config: str) -> Manifest | None:
    return read_manifest(file) if (file := present_manifests(output).get(config)) else None


def stored_splits(output: Path, config: str) -> dict[str, Split]:
    return manifest.splits if (manifest := stored_manifest(output, config)) else {}


def check_destination(output: Path, info: ConfigInfo, splits: Sequence[str]) -> None:
    """Refuse what cannot stand beside the other configs and splits of `output`."""
    check_names(info.name, list(splits))
    str(output.absolute()).encode()  # Arrow takes only UTF-8 paths, which must not come out after hours
    for other in present_manifests(output):
        if other != info.name and other.lower() == info.name.lower():
            raise InputError(f"{output} has a config {other}; {info.name} must differ by more than case")
    for name, split in stored_splits(output, info.name).items():
        if name not in splits:
            check_origin(f"split {name} of {info.name} in {output}", split.info, info)


def check_origin(place: str, kept: ConfigInfo, new: ConfigInfo) -> None:
    """The splits of a config are of one corpus and one language pair."""
    if kept.origin != new.origin:
        raise InputError(f"{place} is {kept.origin}, not {new.origin}; give the config another name")


def check_unique_ids(config: str, files: Mapping[str, Sequence[Path]]) -> None:
    """No two documents of a config have one id. `files` are those of each split."""
    ids = {split: [group["doc_id"] for group in read_groups(files[split], ["doc_id"])] for split in files}
    if repeated := repeated_strings(column.combine_chunks() for split in ids for column in ids[split]):
        doc_id = repeated[0]
        places = [split for split in ids if any(column.index(doc_id).as_py() >= 0 for column in ids[split])]
        raise InputError(
            f"the document id {doc_id!r} is used twice in {config} (in {' and '.join(places)}); "
            "give the documents ids of their own with --id-prefix, or the config another name"
        )


def check_amendments(place: str, old: Split, new: Split | None, way_out: str) -> None:
    """Refuse to replace `old` by a split that lacks any of its corrections. None has none."""
    if set(old.history) - set(new.history if new else ()) and not (new and new.files == old.files):
        raise InputError(
            f"{place} has corrections from `comealps amend` that would be lost; "
            f"{way_out}, or discard them with --overwrite"
        )


def check_replaceable(output: Path, name: str, old: Split, texts: Texts, new: Split | None = None) -> None:
    """Refuse to replace the split `name` where that would lose corrections, or text that `texts` lacks."""
    place = f"split {name} of {old.info.name} in {output}"
    way_out = f"choose another {'--name or ' * (old.info.corpus == 'custom')}--output"
    check_amendments(place, old, new, way_out)
    files = [output / DATA / old.info.name / file for file in old.files]
    try:
        stored = _Text(_columns(files, [*SIDES, *(f"{side}_checksums" for side in SIDES)]))
    except InputError:  # a damaged split is mended by writing it again
        return
    if not stored.is_in(_Text(texts)):
        raise InputError(
            f"{place} has other text, which would be lost; {way_out}, or replace it with --overwrite"
        )


def check_staged(output: Path, stage: Path, old: Mapping[str, Split], new: Mapping[str, Split]) -> None:
    """`check_replaceable` for splits whose files are in the folder `stage`."""
    for name in sorted(old.keys() & new.keys()):
        texts = _columns([stage / file for file in new[name].files], list(SIDES))
        check_replaceable(output, name, old[name], texts, new[name])


def _columns(files: Sequence[Path], names: list[str]) -> Iterator[dict[str, list[str]]]:
    return (row for group in read_groups(files, names) for row in group.to_pylist())


class _Text:
    """Enough of a split's text to know it again, however it is cut into documents and segments."""

    def __init__(self, texts: Texts) -> None:
        self._segments = {side: set[str]() for side in SIDES}
        self._whole = {side: sha256() for side in SIDES}
        for text in texts:
            for side in SIDES:
                self._segments[side].update(text.get(f"{side}_checksums") or map(checksum, text[side]))
                self._whole[side].update("".join("".join(filter(None, text[side])).split()).encode())

    def is_in(self, other: "_Text") -> bool:
        return all(
            self._segments[side] - {checksum("")} <= other._segments[side]
            or self._whole[side].digest() == other._whole[side].digest() != sha256().digest()
            for side in SIDES
        )
