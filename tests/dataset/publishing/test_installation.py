import json
import subprocess
from types import SimpleNamespace

import pytest

from comealps_datasets.dataset.publishing import installation
from comealps_datasets.dataset.publishing.installation import code_address
from comealps_datasets.records.errors import InputError

CODE = "https://example.org/ida/comealps"


@pytest.fixture
def installed(monkeypatch):
    def address(record):
        package = SimpleNamespace(read_text=lambda _: record and json.dumps(record))
        monkeypatch.setattr(installation, "distribution", lambda _: package)
        return code_address()

    return address


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"url": CODE, "vcs_info": {"commit_id": "abc"}}, f"git+{CODE}@abc"),
        (
            {"url": "ssh://git@example.org:22/ida/comealps", "vcs_info": {"commit_id": "abc"}},
            f"git+{CODE}@abc",
        ),
        ({"url": f"{CODE}/c.whl?token=secret", "archive_info": {}}, f"{CODE}/c.whl"),
        ({"url": "file:///home/ida/comealps", "vcs_info": {"commit_id": "abc"}}, None),
        ({"url": "file:///home/ida/c.whl", "archive_info": {}}, None),
        (None, None),
    ],
)
def test_pips_record_gives_the_address_but_never_a_local_path(installed, record, expected):
    assert installed(record) == expected


@pytest.mark.parametrize(
    ("remote", "expected"),
    [
        ("git@example.org:ida/comealps", f"git+{CODE}"),
        ("https://ida:secret@example.org/ida/comealps", f"git+{CODE}"),
        ("/home/ida/other", None),
    ],
)
def test_a_checkout_stands_for_its_remote(installed, tmp_path, remote, expected):
    record = {"url": tmp_path.as_uri(), "dir_info": {"editable": True}}
    assert installed(record) is None
    for arguments in (["init"], ["remote", "add", "origin", remote]):
        subprocess.run(["git", *arguments], cwd=tmp_path, check=True, capture_output=True)
    assert installed(record) == expected


def test_a_given_address_is_one_that_pip_takes():
    assert code_address(f"{CODE}@v1") == code_address(f"git+{CODE}@v1") == f"git+{CODE}@v1"
    with pytest.raises(InputError, match="web address"):
        code_address("~/comealps")
