"""Publishing a dataset on the Hugging Face Hub."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from huggingface_hub import DatasetInfo, HfApi, get_token
from huggingface_hub.errors import RepositoryNotFoundError, RevisionNotFoundError

from comealps_datasets.dataset.card import CARD, read_card, render_card, split_card
from comealps_datasets.dataset.commits import commit_in_parts
from comealps_datasets.dataset.licenses import may_share_text
from comealps_datasets.dataset.manifest import DATA, Manifest, is_our_file
from comealps_datasets.dataset.parquet import write_rows
from comealps_datasets.dataset.reading import HUB_ID, StoredDataset, hub_errors
from comealps_datasets.dataset.standoff import without_text
from comealps_datasets.dataset.validation import validate
from comealps_datasets.records.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Publication:
    """What `publish` did or, in a dry run, would do."""

    has_text: dict[str, bool]  # by published config
    kept: list[str]  # configs that only the Hub has
    dropped: list[tuple[str, str]]  # splits, with their config, that only the replaced configs had
    uploaded: list[str]
    removed: list[str]
    commit_url: str | None = None  # of the last commit; None if there was none


@dataclass(frozen=True)
class _Remote:
    """The repository at one commit."""

    info: DatasetInfo | None  # None before it is created
    files: set[str]
    manifests: dict[str, Manifest]
    card: bytes = b""


def publish(
    dataset: str | Path,
    repo_id: str,
    *,
    configs: Sequence[str] = (),
    with_text: bool = False,
    private: bool = False,
    tag: str | None = None,
    dry_run: bool = False,
) -> Publication:
    """Validate `configs`, by default all but the demo, and put each in the place of its namesake on the Hub.

    A config goes up stand-off unless its licence lets its text be shared or `with_text` is set.
    """
    if not re.fullmatch(HUB_ID, repo_id):
        raise InputError(f"{repo_id!r} is not of the form NAMESPACE/NAME")
    if tag is not None and not re.fullmatch(r"\w+([./-]\w+)*", tag):
        raise InputError(f"{tag!r} cannot name a tag; use a name such as v1.0")
    stored = StoredDataset(dataset)
    chosen = list(dict.fromkeys(configs)) or [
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
        prepared = {config: _prepare(stored, config, Path(scratch, config), with_text) for config in chosen}
        remote = _read_remote(api, repo_id)
        if remote.info is None and not dry_run:
            api.create_repo(repo_id, repo_type="dataset", private=private or None, exist_ok=True)
            remote = _read_remote(api, repo_id)  # for the first commit's parent
        if private and remote.info and not remote.info.private:
            raise InputError(
                f"{repo_id} exists and is public; make it private in its settings, or drop --private"
            )
        manifests = remote.manifests | {config: manifest for config, (manifest, _) in prepared.items()}
        files = {path: content for _, own in prepared.values() for path, content in own.items()}
        # A file is named after its content, so one that the Hub has by name is unchanged.
        uploads = {path: content for path, content in files.items() if path not in remote.files}
        if (card := render_card(manifests.values(), repo_id).encode()) != remote.card:
            uploads[CARD] = card
        replaced = [remote.manifests[config] for config in chosen if config in remote.manifests]
        # Not only what the old manifests name: an interrupted run may have left more.
        folders = {PurePosixPath(DATA, config) for config in chosen}
        old_files = {p for p in remote.files if PurePosixPath(p).parent in folders and is_our_file(Path(p))}
        plan = Publication(
            has_text={
                config: all(s.form == "text" for s in manifests[config].splits.values()) for config in chosen
            },
            kept=sorted(manifests.keys() - chosen),
            dropped=[(m.name, s) for m in replaced for s in m.splits if s not in manifests[m.name].splits],
            uploaded=sorted(uploads),
            removed=sorted(old_files - files.keys()),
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
    return _Remote(
        info, files, {config: stored.manifest(config) for config in stored.configs}, card.read_bytes()
    )


def _prepare(
    stored: StoredDataset, config: str, scratch: Path, with_text: bool
) -> tuple[Manifest, dict[str, Path | bytes]]:
    """A config as it goes up, and its files by their paths."""
    local = stored.manifest(config)
    if with_text and any(split.form != "text" for split in local.splits.values()):
        raise InputError(f"{config} in {stored.location} has no text to publish; first run `comealps get`")
    if with_text or all(s.form == "text" and may_share_text(s.info) for s in local.splits.values()):
        return local, {path: stored.file(path) for path in local.paths()} | {local.path: local.content}
    scratch.mkdir()
    splits = {
        name: write_rows(scratch, name, map(without_text, stored.rows(config, name)), split, "stand-off")
        for name, split in local.splits.items()
    }
    manifest = Manifest(name=config, splits=splits)
    files = {path: scratch / Path(path).name for path in manifest.paths()}
    return manifest, {**files, manifest.path: manifest.content}


def _tagged_commit(api: HfApi, repo_id: str, tag: str) -> str | None:
    try:
        return api.dataset_info(repo_id, revision=tag).sha
    except RevisionNotFoundError:
        return None
