import gzip
import tarfile
import threading
from functools import partial
from hashlib import sha256
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from tomllib import loads
from types import SimpleNamespace

import pytest

from comealps_datasets.corpus.downloads.files import Download, Member
from scripts.data import fetch
from scripts.data.fetch import checksum, main, read_table

DEV, TEST = b"Ida left.\n", b"Ben came.\n"
CHECKSUM = sha256(sha256(DEV).digest() + sha256(TEST).digest()).hexdigest()
TABLE = f"""
[[corpus]]
name = "tales"
license = "CC0"
source = "a village"
conversion = "One tale a file."
folder = "tales"
files = ["train/*.conll", "dev.conll"]

[[corpus]]
name = "stories"
license = "MIT"
source = "a town"
url = "URL"
folder = "gold/stories"
files = ["dev.txt", "test.txt.gz"]
published = ["dev.txt", "held-out.txt"]
sha256 = "{CHECKSUM}"

[[corpus]]
name = "talks"
license = "MIT"
source = "a hall"
configs = ["ntrex-en-de"]
"""


@pytest.fixture
def server(tmp_path, monkeypatch):
    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *args):
            server.requests.append(self.path)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COMEALPS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    Path("site").mkdir()
    Path("site/dev.txt").write_bytes(DEV)
    Path("site/held-out.txt").write_bytes(TEST)
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "site")) as server:
        server.requests, url = [], f"http://127.0.0.1:{server.server_port}"
        Path("table.toml").write_text(TABLE.replace("URL", url))
        with tarfile.open("site/talks.tgz", "w:gz") as tar:
            tar.add("site/dev.txt", "en/talks.txt")
        member = Member("talks/talks.txt", Download("talks/talks.tgz", f"{url}/talks.tgz"), "en/talks.txt")
        subsets = {"test": [SimpleNamespace(files=[member])]}
        monkeypatch.setattr(fetch, "find_corpus", lambda _: SimpleNamespace(subsets=subsets))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def run(*names):
    return main([*names, "--data-dir", "data", "--table", "table.toml"])


def test_it_fetches_what_it_can_names_the_rest_and_asks_for_nothing_twice(server, capsys):
    assert run() == 1
    assert Path("data/gold/stories/dev.txt").read_bytes() == Path("data/talks/talks.txt").read_bytes() == DEV
    assert gzip.decompress(Path("data/gold/stories/test.txt.gz").read_bytes()) == TEST
    assert (
        f"put train/*.conll, dev.conll in {Path('data/tales')}\n    From a village\n    One tale a file."
        in capsys.readouterr().err
    )
    Path("data/tales/train").mkdir(parents=True)
    for name in ("train/1.conll", "dev.conll"):
        Path("data/tales", name).touch()
    assert run() == 0 and len(server.requests) == 3
    out = capsys.readouterr().out
    assert out.count("up to date") == 2 and "tales (CC0): there, but not the copy" in out


def test_a_wrong_download_is_not_kept(server, capsys):
    Path("site/dev.txt").write_bytes(b"<html>Log in</html>")
    assert run("stories") == 1 and not Path("data").exists()
    assert f"not {CHECKSUM}" in capsys.readouterr().err
    Path("site/dev.txt").write_bytes(DEV)
    assert run("stories") == 0


def test_a_dead_address_stops_only_its_corpus(server, capsys):
    Path("site/held-out.txt").unlink()
    assert run("stories", "talks") == 1
    assert "HTTP 404" in capsys.readouterr().err and Path("data/talks/talks.tgz").exists()


def test_a_file_that_is_there_is_never_replaced(server):
    Path("data/gold/stories").mkdir(parents=True)
    Path("data/gold/stories/dev.txt").write_bytes(b"mine")
    assert run("stories") == 0 and Path("data/gold/stories/dev.txt").read_bytes() == b"mine"


def test_the_table_has_all_that_the_shipped_recipes_read():
    folders = [corpus.folder for corpus in read_table() if corpus.folder]
    for recipe in (fetch.TABLE.parents[1] / "recipes").glob("[ah]*.toml"):
        values = loads(recipe.read_text("utf-8"))
        for entry in (*values.get("corpus", ()), *values.get("treebank", ())):
            assert entry.get("beside_recipe") or entry["train"].startswith(tuple(folders)), recipe.name


def test_the_tables_checksums_are_those_of_the_corpora(data_dir):
    for corpus in read_table():
        assert corpus.configs or checksum(corpus.paths(data_dir)) == corpus.sha256, corpus.name
