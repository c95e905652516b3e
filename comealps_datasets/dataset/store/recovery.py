"""Which manifests of a folder count: those that its card lists or, if that was lost, the newest."""

from contextlib import suppress
from pathlib import Path

from comealps_datasets.dataset.schema.manifest import DATA, MANIFEST_FILES, read_manifest
from comealps_datasets.dataset.store.card import CARD, listed_manifests, not_our_card, read_card
from comealps_datasets.records.errors import InputError

_OPENING = "---\npretty_name: COME-ALPs\n"  # of the cards of every release


def local_card(folder: Path) -> str:
    """The text of the README. Empty if there is none, or only the beginning of our metadata."""
    text = read_card(folder / CARD) if (folder / CARD).is_file() else ""
    is_cut = "\n---" not in text and (text.startswith(_OPENING) or _OPENING.startswith(text))
    return "" if is_cut else text


def manifest_paths(folder: Path) -> dict[str, str]:
    """Each config's manifest, relative to `folder`. Another's README is an error."""
    if not (card := local_card(folder)):
        newest = filter(None, map(_newest_manifest, sorted(folder.glob(f"{DATA}/*/"))))
        paths = {file.parent.name: file.relative_to(folder).as_posix() for file in newest}
        if paths or not (folder / CARD).exists():
            return paths
    if (listed := listed_manifests(card)) is None:
        raise not_our_card(folder)
    return listed


def _newest_manifest(config: Path) -> Path | None:
    """A killed build may have left two, and have deleted some files of the older."""
    files = sorted(config.glob(MANIFEST_FILES), key=lambda file: -file.stat().st_mtime_ns)
    for file in files:
        with suppress(InputError):  # a damaged one is named when its own config is read
            manifest = read_manifest(file)
            if manifest.name != config.name:  # a copy under another name
                return None
            if all((config / Path(path).name).exists() for path in manifest.paths()):
                return file
    return next(iter(files), None)
