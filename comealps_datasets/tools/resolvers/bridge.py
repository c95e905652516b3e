"""Talks to a resolver that needs a Python environment of its own, one line of JSON each way."""

import json
import os
import shutil
import subprocess
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from comealps_datasets.records.errors import ModelError
from comealps_datasets.tools.third_party import require

WORKERS = Path(__file__).with_name("workers")


class Environment(NamedTuple):
    tool: str
    variable: str  # names the environment's interpreter
    script: Path

    def missing(self) -> str | None:
        python = os.environ.get(self.variable)
        if python and shutil.which(Path(python).expanduser()):
            return None
        step = (
            f"set up its own environment (docs/tools.md) and set {self.variable} to that environment's python"
        )
        return f"{step}; {python} is not a program" if python else step


class Worker:
    """A script running in an environment. It loads its model once, and ends when this object does."""

    def __init__(self, environment: Environment, *arguments: str) -> None:
        require(environment.tool, environment.missing())
        self._environment = environment
        python = Path(os.environ[environment.variable]).expanduser()
        # Our own import path would shadow the environment's packages.
        variables = {
            key: value for key, value in os.environ.items() if key not in {"PYTHONPATH", "PYTHONHOME"}
        }
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (open for as long as the process runs)
        try:
            self._process = subprocess.Popen(
                [python, environment.script, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                env=variables | {"PYTHONHASHSEED": "0"},
            )
        except OSError as error:
            raise self._failure(error.strerror) from error
        weakref.finalize(self, _stop, self._process, self._log)
        self.versions: dict[str, str] = self._receive()

    def ask(self, request: Any) -> Any:
        assert self._process.stdin
        with suppress(OSError):  # a worker that has died is reported, with its last message, below
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        return self._receive()

    def _receive(self) -> Any:
        assert self._process.stdout
        line = self._process.stdout.readline()
        try:
            reply = json.loads(line)
        except ValueError:
            if line:
                raise self._failure(f"it answered {line[:80]!r}") from None
            status = self._process.wait()
            self._log.seek(0)
            last_line = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise self._failure(f"it ended with status {status}: {last_line or 'no message'}") from None
        if "error" in reply:
            raise self._failure(reply["error"])
        return reply["result"]

    def _failure(self, cause: str | None) -> ModelError:
        tool, variable, _ = self._environment
        return ModelError(f"{tool} failed in the environment of {variable}: {cause}; see docs/tools.md")


def _stop(process: subprocess.Popen[bytes], log: IO[bytes]) -> None:
    with log, suppress(OSError), process:
        process.kill()
