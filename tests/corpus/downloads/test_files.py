import hashlib
import io
import sys
import tarfile
import threading
import time
import zipfile
from dataclasses import replace
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
from huggingface_hub import get_session

from comealps_datasets.corpus.downloads import files as downloads
from comealps_datasets.corpus.downloads.files import Download, Member, locate
from comealps_datasets.records.errors import InputError

TEXT = b"Ida left.\n"


def archive_of(name, content):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        member = tarfile.TarInfo(name)
        member.size = len(content)
        tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


ARCHIVE = archive_of("en-de/talks.en", TEXT)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COMEALPS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def server(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            server.headers += self.headers.values()
            status, wait = server.refusals.pop(0) if server.refusals else (200, None)
            self.send_response({"/absent": 404, "/moved": 307}.get(self.path, status))
            if wait:
                self.send_header("Retry-After", wait)
            self.send_header("Location", "/en-de.tgz")
            if self.path == "/labelled":
                self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", str(len(server.body)))
            self.end_headers()
            self.wfile.write(server.body[:20] if self.path == "/cut" else server.body)

        def log_message(self, *args):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.headers, server.refusals = [], [], []
        server.body = ARCHIVE
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def talks(server, cache):
    archive = Download("ted/en-de.tgz", f"{server.url}/en-de.tgz", hashlib.sha256(ARCHIVE).hexdigest())
    return Member("ted/en-de/talks.en", archive, "en-de/talks.en")


def test_an_archive_is_downloaded_once(server, talks):
    assert locate(talks).read_bytes() == locate(talks).read_bytes() == TEXT
    assert server.requests == ["/en-de.tgz"]


@pytest.mark.parametrize("route", ["/moved", "/labelled"])
def test_a_file_arrives_as_published_and_no_hub_token_leaves(server, cache, monkeypatch, route):
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    monkeypatch.setitem(get_session().headers, "Authorization", "Bearer hf_secret")
    assert locate(Download("ted/en-de.tgz", server.url + route)).read_bytes() == ARCHIVE
    assert server.headers and not any("hf_secret" in value for value in server.headers)


@pytest.mark.parametrize(
    ("route", "sha256", "message"),
    [
        ("/en-de.tgz", "0" * 64, "arrived with SHA-256"),
        ("/cut", None, "without sending complete message"),
        ("/absent", None, "Not Found"),
    ],
)
def test_a_failed_download_leaves_nothing(server, cache, route, sha256, message):
    with pytest.raises(InputError, match=message):
        locate(Download("ted/en-de.tgz", server.url + route, sha256))
    assert list((cache / "downloads/ted").iterdir()) == []


def test_a_busy_server_is_asked_again_when_it_says_but_not_for_ever(server, talks, monkeypatch):
    waits, now = [], int(time.time())
    monkeypatch.setattr(downloads, "time", SimpleNamespace(sleep=waits.append, time=lambda: now))
    for refusals, message in (([(429, "7200")], "try again in 120 minutes"), ([(503, None)] * 5, "HTTP 503")):
        server.refusals += refusals
        with pytest.raises(InputError, match=f"{message}.*--data-dir"):
            locate(talks)
    server.refusals += [(429, "7"), (503, formatdate(now + 20, usegmt=True)), (503, "soon")]
    assert locate(talks).read_bytes() == TEXT
    assert waits == [1, 2, 4, 8, 7, 20, 4]


def test_offline_nothing_is_asked(server, talks, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match=r"HF_HUB_OFFLINE.*--data-dir"):
        locate(talks)
    assert server.requests == []


@pytest.mark.parametrize("scheme", ["socks5", "socks4"])
def test_a_proxy_that_cannot_be_used_is_one_error(server, talks, monkeypatch, scheme):
    monkeypatch.setenv("all_proxy", f"{scheme}://127.0.0.1:{server.server_port}")
    monkeypatch.setitem(sys.modules, "socksio", None)
    with pytest.raises(InputError, match=r"(?i)socks.*--data-dir"):
        locate(talks)


def test_without_a_network_the_file_can_be_put_where_the_error_says(server, cache, talks):
    server.shutdown()
    server.server_close()
    path = cache / "downloads/ted/en-de.tgz"
    with pytest.raises(InputError) as error:
        locate(talks)
    assert talks.archive.url in str(error.value) and f"put that file at {path}" in str(error.value)
    path.write_bytes(b"something else")
    with pytest.raises(InputError, match=r"en-de.tgz is damaged"):
        locate(talks)
    path.write_bytes(ARCHIVE)
    assert locate(talks).read_bytes() == TEXT


def test_a_data_folder_holds_the_archive_or_its_files_and_nothing_is_downloaded(server, talks, tmp_path):
    with pytest.raises(InputError, match=r"ted/en-de.tgz is missing.*download http"):
        locate(talks, tmp_path)
    (tmp_path / "ted/en-de").mkdir(parents=True)
    for text in (TEXT, b"A corrected copy.\n"):
        (tmp_path / "ted/en-de.tgz").write_bytes(archive_of(talks.name, text))
        assert locate(talks, tmp_path).read_bytes() == text
    (tmp_path / talks.path).write_bytes(TEXT)
    assert locate(talks, tmp_path) == tmp_path / talks.path
    assert server.requests == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ARCHIVE[:-30], "is a damaged archive"),
        (ARCHIVE[:-8] + bytes(4) + ARCHIVE[-4:], "is a damaged archive"),
        (b"<html>Not found</html>", "is a damaged archive"),
        (archive_of("../talks.en", TEXT), "does not hold en-de/talks.en"),
        (archive_of("en-de/talks.en", bytes(20_000)), "unpacks past the limit"),
    ],
    ids=["cut", "crc", "page", "other", "large"],
)
def test_a_bad_archive_is_named(talks, tmp_path, monkeypatch, content, message):
    monkeypatch.setattr(downloads, "MAX_ARCHIVE_BYTES", 10_000)
    (tmp_path / "bad.tgz").write_bytes(content)
    with pytest.raises(InputError, match=f"bad.tgz {message}"):
        locate(replace(talks, archive=replace(talks.archive, path="bad.tgz")), tmp_path)


def test_a_zip_archive_is_read_and_checked_alike(cache, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "ted.zip", "w") as packed:
        packed.writestr("en-de/talks.en", TEXT)
        packed.writestr("en-de/talks.de", TEXT)
    member = Member("talks.en", Download("ted.zip", "unused"), "en-de/talks.en")
    assert locate(member, tmp_path).read_bytes() == TEXT
    with pytest.raises(InputError, match=r"does not hold talks.fr"):
        locate(replace(member, name="talks.fr"), tmp_path)
    monkeypatch.setattr(downloads, "MAX_ARCHIVE_BYTES", 15)
    with pytest.raises(InputError, match="unpacks past the limit"):
        locate(replace(member, name="en-de/talks.de"), tmp_path)
    (tmp_path / "ted.zip").write_bytes(b"<html>Not found</html>")
    with pytest.raises(InputError, match="damaged archive"):
        locate(member, tmp_path)


@pytest.mark.parametrize(
    ("body", "is_accepted"),
    [
        ('{"extra": 1,"target":"é","id":1}\r\n\r\n', True),
        ('{"id": 1, "target": "e"}\n', False),
        ('{"id": 1}\n', False),
        ("<html>Log in</html>", False),
    ],
)
def test_rows_are_checked_by_their_content_however_they_are_written(server, cache, body, is_accepted):
    expected = hashlib.sha256(rb'[[1, "\u00e9"]]').hexdigest()
    file, server.body = (
        Download("rows.jsonl", f"{server.url}/rows", expected, ("id", "target")),
        body.encode(),
    )
    if is_accepted:
        assert locate(file) == locate(file) and len(server.requests) == 1
    else:
        with pytest.raises(InputError, match="arrived with"):
            locate(file)
        assert not (cache / "downloads/rows.jsonl").exists()
