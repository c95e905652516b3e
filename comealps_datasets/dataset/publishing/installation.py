"""Where the readers of a card can install this package from."""

import json
import re
import subprocess
from contextlib import suppress
from importlib.metadata import distribution
from urllib.parse import urlsplit
from urllib.request import url2pathname

from comealps_datasets.records.errors import InputError

_ARCHIVES = (".whl", ".tar.gz", ".zip")


def code_address(given: str | None = None) -> str | None:
    """What `pip install` takes: `given`, or else what pip recorded of this installation (PEP 610).

    A checkout stands for its remote `origin`. None if that is only a place on this machine.
    """
    if given is not None:
        if address := _public(given):
            return address
        raise InputError(
            "--code-url must be the web address of a git repository or a wheel, "
            "such as https://example.org/ida/comealps"
        )
    record = json.loads(distribution("comealps-datasets").read_text("direct_url.json") or "{}")
    if "vcs_info" in record:
        return _public(f"{record['url']}@{record['vcs_info']['commit_id']}")
    if "dir_info" in record:
        return _public(_remote(url2pathname(urlsplit(record["url"]).path)))
    return _public(record.get("url", ""))


def _remote(checkout: str) -> str:
    with suppress(OSError):  # git is not installed
        command = ["git", "--git-dir", f"{checkout}/.git", "config", "--get", "remote.origin.url"]
        return subprocess.run(command, capture_output=True, text=True).stdout
    return ""


def _public(address: str) -> str | None:
    """Without a user, a password or a query, which may hold a token. Readers have no SSH key, so by HTTPS."""
    address = re.sub(
        r"^(?:ssh://)?[\w.-]+@([\w.-]+)(?::\d+/|[:/])", r"https://\1/", address.strip().removeprefix("git+")
    )
    parts = re.fullmatch(r"(https?://)(?:[^/]*@)?([\w.:-]+/[^\s?#]+)(?:[?#]\S*)?", address)
    return parts and "git+" * (not parts[2].endswith(_ARCHIVES)) + parts[1] + parts[2]
