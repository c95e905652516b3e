"""A folder's card, written again from the manifests if it was deleted or cut short."""

import logging
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from comealps_datasets.dataset.card import CARD, listed_manifests, read_card, render_card, split_card
from comealps_datasets.dataset.manifest import DATA, MANIFEST_FILES, Manifest, read_manifest
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.output import write_files

logger = logging.getLogger(__name__)

LOCK = ".comealps-lock"  # held while the card changes

# How the cards of every release begin and end.
_OPENING = "---\npretty_name: COME-ALPs\n"
_CLOSING = "edits are lost at the next build or publish. -->\n"


def whole_card(folder: Path) -> str | None:
    """The text of the README, whoever wrote it, or None if there is neither one nor a manifest."""
    path = folder / CARD
    found = _text(path)
    card = _restored(folder, found or "")
    if card is None:
        return found
    state = "was missing" if found is None else "was cut short"
    try:
        with FileLock(folder / LOCK, blocking=False):
            if _text(path) != found:  # a build has just written it
                return _text(path)
            write_files({path: [card]})
        logger.warning("%s %s, and was written again from the manifests", path, state)
    except Timeout:
        pass  # whoever holds the lock is about to write the card
    except OSError as error:
        logger.warning("%s %s, and cannot be written again (%s); `load_dataset` needs it", path, state, error)
    return card


def _text(path: Path) -> str | None:
    return read_card(path) if path.is_file() else None


def _restored(folder: Path, remains: str) -> str | None:
    """The card of which `remains` is the beginning. None if it is whole, edited or another's."""
    if _CLOSING in remains or not _agree(remains, _OPENING):
        return None
    if "\n---" not in remains:  # the metadata has no end, so only the files can say what it listed
        newest = [_newest_manifest(config) for config in folder.glob(f"{DATA}/*/")]
        return render_card(filter(None, newest)) if any(newest) else None
    if paths := listed_manifests(remains):
        with suppress(InputError):  # a damaged manifest is named when its own config is read
            card = render_card(read_manifest(folder / path) for path in paths)
            # Releases word the later sections differently, so only those before them are compared.
            if _agree(split_card(remains)[1], split_card(card)[1].partition("\n## Fields")[0]):
                return card
    return None


def _agree(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def _newest_manifest(config: Path) -> Manifest | None:
    """A killed build may have left two, and have deleted some files of the older."""
    files = sorted(config.glob(MANIFEST_FILES), key=lambda file: -file.stat().st_mtime_ns)
    manifests = [manifest for manifest in map(read_manifest, files) if manifest.name == config.name]
    whole = [m for m in manifests if all((config / Path(path).name).exists() for path in m.paths())]
    return next(iter(whole or manifests), None)
