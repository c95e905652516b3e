"""Publishing a dataset on the Hugging Face Hub."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from huggingface_hub import DatasetInfo, HfApi, get_token
from huggingface_hub.errors import RepositoryNotFoundError, RevisionNotFoundError

from comealps_datasets.corpus.hub import hub_errors
from comealps_datasets.dataset.publishing.commits import commit_in_parts
from comealps_datasets.dataset.publishing.installation import code_address
from comealps_datasets.dataset.schema.features import VERSION
from comealps_datasets.dataset.schema.manifest import DATA, Manifest, is_our_file
from comealps_datasets.dataset.schema.privacy import (
    anonymous_rows,
    anonymous_split,
    has_paths,
    without_digests,
)
from comealps_datasets.dataset.schema.standoff import without_text
from comealps_datasets.dataset.store.card import CARD, CODE_KEY, read_card, render_card, split_card
from comealps_datasets.dataset.store.licenses import known_corpora, may_share_text
from comealps_datasets.dataset.store.parquet import read_rows, write_rows
from comealps_datasets.dataset.store.reading import HUB_ID, StoredDataset
from comealps_datasets.dataset.store.replacing import check_amendments, check_origin, check_unique_ids
from comealps_datasets.dataset.store.validation import validate
from comealps_datasets.records.errors import InputError

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Publication:
    """What `publish` did or, in a dry run, would do."""

    has_text: dict[str, bool]  # by published config
    kept: list[str]  # configs that only the Hub has
    dropped: list[tuple[str, str]]  # with `overwrite`: splits, with their config, of another corpus
    uploaded: list[str]
    removed: list[str]
    code_url: str | None = None  # from where the card says to install this package
    commit_url: str | None = None  # of the last commit; None if there was none


@dataclass(frozen=True)
class _Remote:
    """The repository at one commit."""

    info: DatasetInfo | None  # None before it is created
    files: set[str]
    manifests: dict[str, Manifest]
    card: bytes = b""
    stored: StoredDataset | None = None
    code_url: str | None = None


class _Config(NamedTuple):
    """A config as it goes up."""

    manifest: Manifest
    parquet: dict[str, Path]  # by their paths in the repository

    @property
    def files(self) -> dict[str, Path | bytes]:
        return {**self.parquet, self.manifest.path: self.manifest.content}

    def of_split(self, name: str) -> list[Path]:
        return [self.parquet[path] for path in self.manifest.paths(name)]


def publish(
    dataset: str | Path,
    repo_id: str,
    *,
    configs: Sequence[str] = (),
    with_text: bool = False,
    private: bool = False,
    tag: str | None = None,
    dry_run: bool = False,
    overwrite: bool = False,
    code_url: str | None = None,
) -> Publication:
    """Validate a dataset, and put each of its splits in the place of its namesake on the Hub.

    Args:
        dataset: The folder.
        repo_id: `NAMESPACE/NAME`.
        configs: By default all but the demo.
        with_text: Upload the text even where its licence is not known to allow that.
        private: Create the repository as a private one.
        tag: A name for the revision.
        dry_run: Change nothing.
        overwrite: Replace a split even if that loses corrections that only the Hub has.
        code_url: The git repository or wheel that the card tells readers to install. By default the one
            that this package was installed from, or else the one that the Hub's card names.

    Returns:
        What was uploaded, kept and removed.

    Example:
        >>> publish("comealps", "ida/comealps", dry_run=True).has_text
        {'iwslt17-en-fr': False}
    """
    if not re.fullmatch(HUB_ID, repo_id):
        raise InputError(f"{repo_id!r} is not of the form NAMESPACE/NAME")
    if tag is not None and not re.fullmatch(r"\w+([./-]\w+)*", tag):
        raise InputError(f"{tag!r} cannot name a tag; use a name such as v1.0")
    own_url = code_address(code_url)
    stored = StoredDataset(dataset)
    chosen = list(dict.fromkeys([configs] if isinstance(configs, str) else configs)) or [
        name for name in stored.configs if not _is_demo(stored.manifest(name))
    ]
    if not chosen:
        raise InputError(f"{dataset} holds only the demo, which goes up only when --configs names it")
    if not dry_run and get_token() is None:
        raise InputError(
            "publishing needs a token that may write; log in with `hf auth login` or set HF_TOKEN"
        )
    validate(dataset, chosen).raise_problems()

    api = HfApi()
    with hub_errors(repo_id), TemporaryDirectory() as scratch:
        own = {config: _prepare(stored, config, Path(scratch, config), with_text) for config in chosen}
        remote = _read_remote(api, repo_id)
        if remote.info is None and not dry_run:
            api.create_repo(repo_id, repo_type="dataset", private=private or None, exist_ok=True)
            remote = _read_remote(api, repo_id)  # for the first commit's parent
        if private and remote.info and not remote.info.private:
            raise InputError(
                f"{repo_id} exists and is public; make it private in its settings, or drop --private"
            )
        prepared = {c: _beside(own[c], remote, Path(scratch, c), overwrite) for c in chosen}
        manifests = remote.manifests | {config: each.manifest for config, each in prepared.items()}
        files = {path: content for each in prepared.values() for path, content in each.files.items()}
        # A file is named after its content, so one that the Hub has by name is unchanged.
        uploads = {path: content for path, content in files.items() if path not in remote.files}
        code_url = own_url or remote.code_url
        if not code_url and any(s.form != "text" for m in manifests.values() for s in m.splits.values()):
            logger.warning(
                "readers need COME-ALPs to restore the text, and this installation has no public address; "
                "give the card one with --code-url"
            )
        if (card := render_card(manifests.values(), repo_id, code_url).encode()) != remote.card:
            uploads[CARD] = card
        replaced = [remote.manifests[config] for config in chosen if config in remote.manifests]
        # Not only what the old manifests name: an interrupted run may have left more.
        folders = {PurePosixPath(DATA, config) for config in chosen}
        old_files = {p for p in remote.files if PurePosixPath(p).parent in folders and is_our_file(Path(p))}
        plan = Publication(
            has_text={
                config: all(s.form == "text" for s in own[config].manifest.splits.values())
                for config in chosen
            },
            kept=sorted(manifests.keys() - chosen),
            dropped=[(m.name, s) for m in replaced for s in m.splits if s not in manifests[m.name].splits],
            uploaded=sorted(uploads),
            removed=sorted(old_files - files.keys()),
            code_url=code_url,
        )
        revision = remote.info.sha if remote.info else None
        tagged = _tagged_commit(api, repo_id, tag) if tag and remote.info else None
        if tagged and (uploads or plan.removed or tagged != revision):
            raise InputError(f"{repo_id} already has a tag {tag} on other content; choose another tag")
        if dry_run:
            return plan
        if uploads or plan.removed:
            commit = commit_in_parts(
                api,
                repo_id,
                uploads,
                plan.removed,
                message=f"Publish {', '.join(chosen)}",
                parent=revision,
                has_card=bool(remote.card),
            )
            revision, plan = commit.oid, replace(plan, commit_url=commit.commit_url)
        if tag and not tagged:
            api.create_tag(repo_id, repo_type="dataset", tag=tag, revision=revision)
        return plan


def _is_demo(manifest: Manifest) -> bool:
    return any(split.info.corpus == "demo" for split in manifest.splits.values())


def _read_remote(api: HfApi, repo_id: str) -> _Remote:
    try:
        info = api.dataset_info(repo_id)
    except RepositoryNotFoundError:
        return _Remote(None, set(), {})
    files = {sibling.rfilename for sibling in info.siblings or ()}
    if CARD not in files:
        return _Remote(info, files, {})
    card = Path(api.hf_hub_download(repo_id, CARD, repo_type="dataset", revision=info.sha))
    metadata, prose = split_card(read_card(card))
    if metadata.keys() <= {"license"} and not prose.strip():  # as the Hub's form makes it
        return _Remote(info, files, {})
    stored = StoredDataset(f"{repo_id}@{info.sha}")
    manifests = {config: stored.manifest(config) for config in stored.configs}
    return _Remote(info, files, manifests, card.read_bytes(), stored, metadata.get(CODE_KEY))


def _prepare(stored: StoredDataset, config: str, scratch: Path, with_text: bool) -> _Config:
    local = stored.manifest(config)
    scratch.mkdir()
    if with_text and any(split.form != "text" for split in local.splits.values()):
        raise InputError(f"{config} in {stored.location} has no text to publish; first run `comealps get`")
    has_text = with_text or all(s.form == "text" and may_share_text(s.info) for s in local.splits.values())
    ids = {name: stored.column(config, name, "doc_id") for name in local.splits}
    if has_text and not any(map(has_paths, ids.values())):
        return _Config(local, {path: stored.file(path) for path in local.paths()})
    splits = {}
    for name, split in local.splits.items():
        rows = stored.rows(config, name)
        if split.info.corpus not in known_corpora():  # whose ids and text anyone can download
            rows = map(without_digests, rows) if split.form == "text" and not has_text else rows
            rows, split = anonymous_rows(name, rows, ids[name]), anonymous_split(split)
        rows = rows if has_text else map(without_text, rows)
        splits[name] = write_rows(scratch, name, rows, split, "text" if has_text else "stand-off")
    manifest = Manifest(name=config, splits=splits)
    return _Config(manifest, {path: scratch / Path(path).name for path in manifest.paths()})


def _beside(own: _Config, remote: _Remote, scratch: Path, overwrite: bool) -> _Config:
    """`own` with the splits that only the Hub has.

    The commit names the revision that was read as its parent, so these checks still hold when it is made.
    """
    config, ours = own.manifest.name, own.manifest.splits
    if remote.stored is None or config not in remote.manifests:
        return own
    hub, info = remote.manifests[config], next(iter(ours.values())).info
    place = f"of {config} in {remote.stored.location.partition('@')[0]}"
    for name, split in hub.splits.items() if not overwrite else ():
        if name in ours:
            check_amendments(f"split {name} {place}", split, ours[name], "fetch them with `comealps get`")
        else:
            check_origin(f"split {name} {place}", split.info, info)
    kept = [
        name for name, split in hub.splits.items() if name not in ours and split.info.origin == info.origin
    ]
    if not kept:
        return own
    theirs = _Config(hub, {path: remote.stored.file(path) for name in kept for path in hub.paths(name)})
    holders = dict.fromkeys(kept, theirs) | dict.fromkeys(ours, own)
    check_unique_ids(config, {name: holder.of_split(name) for name, holder in holders.items()})
    splits = {name: holder.manifest.splits[name] for name, holder in holders.items()}
    for name, split in splits.items():
        if holders[name].manifest.format_version < VERSION:  # `datasets` takes one schema for a config
            splits[name] = write_rows(
                scratch, name, read_rows(holders[name].of_split(name)), split, split.form
            )
    manifest, known = Manifest(name=config, splits=splits), theirs.parquet | own.parquet
    return _Config(manifest, {path: known.get(path, scratch / Path(path).name) for path in manifest.paths()})


def _tagged_commit(api: HfApi, repo_id: str, tag: str) -> str | None:
    try:
        return api.dataset_info(repo_id, revision=tag).sha
    except RevisionNotFoundError:
        return None
