"""A dataset's repository on the Hugging Face Hub: its files, and its errors."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from comealps_datasets.records.errors import InputError


def hub_address(path: Path) -> str | None:
    """`hf://datasets/...`, or the address of its page, with the slash that a `Path` drops."""
    address, count = re.subn("^(hf|https):/+", r"\1://", path.as_posix())
    return address if count else None


class Repository:
    """All its files are of one commit. `path` is the file, folder or pattern that the address names."""

    def __init__(self, address: str) -> None:
        from huggingface_hub import HfApi, parse_hf_uri

        try:
            uri = parse_hf_uri(address)
        except ValueError:
            uri = None
        if uri is None or uri.type != "dataset":
            raise InputError(f"{address} is no dataset on the Hub; write hf://datasets/NAMESPACE/NAME/PATH")
        self._id, self.path = uri.id, uri.path_in_repo
        with hub_errors(uri.id + f"@{uri.revision}" * bool(uri.revision)):
            self._commit = HfApi().dataset_info(uri.id, revision=uri.revision).sha
            self.names = HfApi().list_repo_files(uri.id, revision=self._commit, repo_type="dataset")

    def fetch(self, name: str) -> Path:
        """Into the Hub's cache, so that a rerun and the shards of a job array do not download it again."""
        from huggingface_hub import hf_hub_download

        with hub_errors(self._id):
            return Path(hf_hub_download(self._id, name, repo_type="dataset", revision=self._commit))


@contextmanager
def hub_errors(repo_id: str) -> Iterator[None]:
    """Turn what the Hub's client raises into one line."""
    from huggingface_hub import errors
    from huggingface_hub.utils import httpx

    login = "log in with `hf auth login` or set HF_TOKEN"
    try:
        yield
    except errors.GatedRepoError as error:  # a kind of RepositoryNotFoundError
        raise InputError(
            f"the dataset {repo_id} is gated; request access on its page on the Hub, then {login}"
        ) from error
    except errors.RepositoryNotFoundError as error:
        raise InputError(
            f"the Hub has no dataset {repo_id} that you may use; check the name, or {login}"
        ) from error
    except errors.RevisionNotFoundError as error:
        raise InputError(f"the Hub has no revision {repo_id}") from error
    except errors.RemoteEntryNotFoundError as error:
        name = Path(error.response.url.path).name
        raise InputError(f"{repo_id} on the Hub has no {name}; is it a COME-ALPs dataset?") from error
    except errors.HFValidationError as error:
        raise InputError(f"{repo_id!r} cannot name a dataset on the Hub: {error}") from error
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        if status in (401, 403):
            raise InputError(f"the Hub refused the token for {repo_id} (HTTP {status}); {login}") from error
        if status == 412:
            raise InputError(f"{repo_id} changed on the Hub meanwhile; run the command again") from error
        reason = error.server_message or error.response.reason_phrase
        raise InputError(f"the Hub answered HTTP {status} for {repo_id}: {reason}") from error
    except (errors.LocalEntryNotFoundError, errors.OfflineModeIsEnabled, httpx.TransportError) as error:
        raise InputError(f"cannot reach {repo_id} on the Hub; check the name and the connection") from error
