"""A change to a repository on the Hub, in commits of the size that the Hub advises.

Readers see it at one moment: the new files go up first, the card that makes them count follows, and only
then do the old ones go. Each commit names its parent, so it fails if another has come in between.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

from huggingface_hub import CommitInfo, CommitOperation, CommitOperationAdd, CommitOperationDelete, HfApi

from comealps_datasets.dataset.store.card import CARD, MANIFESTS_KEY
from comealps_datasets.records.errors import InputError

FILES_IN_A_COMMIT = 100

# Without a card that names its files, `datasets` would load whichever had arrived.
_WAITING_CARD = f"""---
configs:
- config_name: default
  data_files: not-published-yet.parquet
{MANIFESTS_KEY}: []
---

This dataset is still being uploaded. If that was interrupted, run `comealps publish` again.
""".encode()


def commit_in_parts(
    api: HfApi,
    repo_id: str,
    uploads: Mapping[str, Path | bytes],
    removed: Sequence[str],
    *,
    message: str,
    parent: str | None,
    has_card: bool,
) -> CommitInfo:
    """Returns the last commit. There must be something to upload or to remove."""
    paths = sorted(uploads, key=lambda path: path == CARD)
    operations: list[CommitOperation] = [CommitOperationAdd(path, uploads[path]) for path in paths]
    if not has_card and len(operations) > FILES_IN_A_COMMIT:
        operations.insert(0, CommitOperationAdd(CARD, _WAITING_CARD))
    operations += map(CommitOperationDelete, removed)
    starts = range(0, len(operations), FILES_IN_A_COMMIT)
    for number, start in enumerate(starts, 1):
        try:
            commit = api.create_commit(
                repo_id,
                operations[start : start + FILES_IN_A_COMMIT],
                repo_type="dataset",
                commit_message=f"{message} ({number} of {len(starts)})" if len(starts) > 1 else message,
                parent_commit=parent,
            )
        except (RuntimeError, ValueError) as error:  # how the client reports a failed upload or a bad card
            raise InputError(
                f"the upload to {repo_id} failed ({error}); readers still get a whole revision, "
                "and running the command again sends only what is missing"
            ) from error
        parent = commit.oid
    return commit
