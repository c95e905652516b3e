"""A stand-in for the Hugging Face Hub on loopback, for trying `publish`, `get --from` and `load_dataset`.

It holds repositories in memory and answers what the real clients ask. On its own, it prints the
environment that points the clients at it, and serves until it is interrupted. Before `load_dataset`, also
set `datasets.config.USE_PARQUET_EXPORT = False`, or that library asks a second server.
"""

import argparse
import json
import re
import socket
from base64 import b64decode
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from hashlib import sha1, sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock, Thread
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

import yaml

TOKEN = "hf_standin_token"
Files = dict[str, bytes]

_REPO = r"(?P<repo_id>[^/]+/[^/]+?)"
_REVISION = r"(?P<revision>[^/]+)"
_WRITES = {
    "create": "POST /api/repos/create",
    "preupload": f"POST /api/datasets/{_REPO}/preupload/main",
    "batch": rf"POST /datasets/{_REPO}\.git/info/lfs/objects/batch",
    "commit": f"POST /api/datasets/{_REPO}/commit/main",
    "tag": f"POST /api/datasets/{_REPO}/tag/{_REVISION}",
}
_ROUTES = _WRITES | {
    "upload": r"PUT /lfs/(?P<oid>\w+)",  # a signed address on the real Hub, so it takes no token
    "validate": "POST /api/validate-yaml",
    "info": f"GET /api/(?:datasets|models)/{_REPO}(?:/revision/{_REVISION})?",
    "tree": f"GET /api/(?:datasets|models)/{_REPO}/tree/{_REVISION}(?:/(?P<path>.*))?",
    "paths": f"POST /api/datasets/{_REPO}/paths-info/{_REVISION}",
    "resolve": f"(?:GET|HEAD) (?:/datasets)?/{_REPO}/resolve/{_REVISION}/(?P<path>.+)",
}


class RefusedError(Exception):
    """An HTTP status, with the Hub's name for its cause."""


@dataclass
class Repository:
    private: bool = False
    gated: bool = False  # and nobody has been given access
    commits: dict[str, Files] = field(default_factory=dict)  # by id, the newest last
    tags: dict[str, str] = field(default_factory=dict)

    @property
    def head(self) -> str:
        return next(reversed(self.commits))

    @property
    def files(self) -> Files:
        return self.commits[self.head]

    def commit(self, files: Files) -> str:
        commit_id = sha1(repr((list(self.commits), files)).encode()).hexdigest()
        self.commits[commit_id] = files
        return commit_id


class StandInHub(ThreadingHTTPServer):
    def __init__(self, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories: dict[str, Repository] = {}
        self.large_files: Files = {}  # by SHA-256
        self.routes_asked: list[str] = []
        # Run before a route is answered; a status that it returns is the answer instead.
        self.interference: dict[str, Callable[[], int | None]] = {}
        self.lock = Lock()

    @property
    def environment(self) -> dict[str, str]:
        return {
            "HF_ENDPOINT": self.url,
            "HF_TOKEN": TOKEN,
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
            "no_proxy": "127.0.0.1",
        }


@contextmanager
def serving(folder):
    """A stand-in, and this process's client pointed at it. That reads most of its environment on import."""
    from huggingface_hub import constants
    from pytest import MonkeyPatch

    with StandInHub() as hub, MonkeyPatch.context() as monkeypatch:
        Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        for name, value in hub.environment.items():
            monkeypatch.setenv(name, value)
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, hub.url)
        for name, value in {
            "ENDPOINT": hub.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": template,
            "HF_HUB_CACHE": str(folder / "hub-cache"),
            "HF_TOKEN_PATH": str(folder / "token"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_XET": True,
            "HF_HUB_DISABLE_TELEMETRY": True,
        }.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr("time.sleep", lambda seconds: None)  # between the client's retries
        look_up = socket.getaddrinfo

        def only_the_stand_in(host, port, *args, **options):
            assert (host, port) == hub.server_address
            return look_up(host, port, *args, **options)

        monkeypatch.setattr(socket, "getaddrinfo", only_the_stand_in)
        try:
            yield hub
        finally:
            hub.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: StandInHub

    def do_GET(self) -> None:
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.reply_headers: dict[str, str] = {}
        self.status = 200
        try:
            with self.server.lock:
                reply = self._answer()
        except RefusedError as error:
            self.status, self.reply_headers["X-Error-Code"] = error.args
            reply = {"error": error.args[1]}
        content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        kind = "application/octet-stream" if isinstance(reply, bytes) else "application/json"
        self.send_response(self.status)
        for name, value in {
            "Content-Type": kind,
            "Content-Length": len(content),
            **self.reply_headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_HEAD = do_POST = do_PUT = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _answer(self) -> Any:
        for route, pattern in _ROUTES.items():
            if match := re.fullmatch(pattern, f"{self.command} {urlsplit(self.path).path}"):
                self.server.routes_asked.append(route)
                if status := self.server.interference.get(route, lambda: None)():
                    raise RefusedError(status, "Interference")
                if route in _WRITES and not self._has_token():
                    raise RefusedError(401, "InvalidToken")
                parts = {name: unquote(part) for name, part in match.groupdict().items() if part}
                return getattr(self, f"_{route}")(**parts)
        raise RefusedError(404, "NoSuchRoute")

    def _has_token(self) -> bool:
        return self.headers.get("Authorization") == f"Bearer {TOKEN}"

    def _repository(self, repo_id: str) -> Repository:
        repository = self.server.repositories.get(repo_id)
        if repository is None or (repository.private and not self._has_token()):
            raise RefusedError(404 if self._has_token() else 401, "RepoNotFound")
        return repository

    def _snapshot(self, repo_id: str, revision: str) -> tuple[str, Files]:
        repository = self._repository(repo_id)
        commit_id = {"main": repository.head, **repository.tags}.get(revision, revision)
        if commit_id not in repository.commits:
            raise RefusedError(404, "RevisionNotFound")
        return commit_id, repository.commits[commit_id]

    def _create(self) -> Any:
        request = json.loads(self.body)
        repo_id = f"{request['organization']}/{request['name']}"
        reply = {"url": f"{self.server.url}/datasets/{repo_id}"}
        if repo_id in self.server.repositories:
            self.status = 409
            return reply | {"error": "RepoExists"}
        repository = self.server.repositories[repo_id] = Repository(request.get("visibility") == "private")
        repository.commit({".gitattributes": b"*.parquet filter=lfs diff=lfs merge=lfs -text\n"})
        return reply

    def _validate(self) -> Any:
        """Only that the metadata is YAML, and the name of a licence: the real Hub checks more values."""
        try:
            metadata = next(yaml.safe_load_all(json.loads(self.body)["content"]))
        except yaml.YAMLError:
            raise RefusedError(400, "InvalidYaml") from None
        name = metadata.get("license_name", "")
        if "other" in metadata.get("license", ()) and not re.fullmatch(r"[a-z0-9.-]+", name):
            raise RefusedError(400, "InvalidLicenseName")
        return {}

    def _preupload(self, repo_id: str) -> Any:
        paths = [file["path"] for file in json.loads(self.body)["files"]]
        modes = {path: "lfs" if path.endswith(".parquet") else "regular" for path in paths}
        return {"files": [{"path": path, "uploadMode": modes[path], "shouldIgnore": False} for path in paths]}

    def _batch(self, repo_id: str) -> Any:
        objects = json.loads(self.body)["objects"]
        for item in objects:
            if item["oid"] not in self.server.large_files:
                item["actions"] = {"upload": {"href": f"{self.server.url}/lfs/{item['oid']}"}}
        return {"objects": objects}

    def _upload(self, oid: str) -> Any:
        if sha256(self.body).hexdigest() != oid:
            raise RefusedError(400, "WrongDigest")
        self.server.large_files[oid] = self.body
        return {}

    def _commit(self, repo_id: str) -> Any:
        repository = self._repository(repo_id)
        header, *operations = map(json.loads, self.body.splitlines())
        if header["value"].get("parentCommit", repository.head) != repository.head:
            raise RefusedError(412, "BranchMoved")
        files = dict(repository.files)
        try:
            for operation in operations:
                value = operation["value"]
                if operation["key"] == "deletedFile":
                    del files[value["path"]]
                elif operation["key"] == "lfsFile":
                    files[value["path"]] = self.server.large_files[value["oid"]]
                else:
                    files[value["path"]] = b64decode(value["content"])
        except KeyError:
            raise RefusedError(404, "EntryNotFound") from None
        commit_id = repository.commit(files)
        return {
            "commitOid": commit_id,
            "commitUrl": f"{self.server.url}/datasets/{repo_id}/commit/{commit_id}",
        }

    def _tag(self, repo_id: str, revision: str) -> Any:
        tags, tag = self._repository(repo_id).tags, json.loads(self.body)["tag"]
        if tag in tags:
            raise RefusedError(409, "TagExists")
        tags[tag] = self._snapshot(repo_id, revision)[0]
        return {}

    def _info(self, repo_id: str, revision: str = "main") -> Any:
        commit_id, files = self._snapshot(repo_id, revision)
        siblings = [{"rfilename": path} for path in files]
        private = self._repository(repo_id).private
        return {"id": repo_id, "sha": commit_id, "private": private, "siblings": siblings}

    def _entries(self, repo_id: str, revision: str) -> list[dict[str, Any]]:
        files = self._snapshot(repo_id, revision)[1]
        folders = {path[: slash.start()] for path in files for slash in re.finditer("/", path)}
        return [{"type": "directory", "path": path, "oid": "0" * 40} for path in sorted(folders)] + [
            {"type": "file", "path": path, "size": len(content), "oid": sha1(content).hexdigest()}
            for path, content in files.items()
        ]

    def _tree(self, repo_id: str, revision: str, path: str = "") -> Any:
        is_recursive = "recursive=true" in self.path.lower()
        pattern = (re.escape(f"{path}/") if path else "") + (".+" if is_recursive else "[^/]+")
        entries = [
            entry for entry in self._entries(repo_id, revision) if re.fullmatch(pattern, entry["path"])
        ]
        if not entries:
            raise RefusedError(404, "EntryNotFound")
        return entries

    def _paths(self, repo_id: str, revision: str) -> Any:
        paths = parse_qs(self.body.decode())["paths"]
        return [entry for entry in self._entries(repo_id, revision) if entry["path"] in paths]

    def _resolve(self, repo_id: str, revision: str, path: str) -> bytes:
        if self._repository(repo_id).gated:
            raise RefusedError(403 if self._has_token() else 401, "GatedRepo")
        self.reply_headers["X-Repo-Commit"], files = self._snapshot(repo_id, revision)
        if path not in files:
            raise RefusedError(404, "EntryNotFound")
        content = files[path]
        self.reply_headers["ETag"] = f'"{sha1(content).hexdigest()}"'
        if asked := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            self.status = 206
            return content[int(asked[1]) : int(asked[2] or len(content)) + 1]
        return content


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=0, help="default: any free one")
    with StandInHub(parser.parse_args().port) as hub, suppress(KeyboardInterrupt):
        print("export", *(f"{name}={value}" for name, value in hub.environment.items()), flush=True)
        hub.serve_forever()


if __name__ == "__main__":
    main()
