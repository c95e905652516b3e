import sys

import pytest

from comealps_datasets.records.errors import ModelError
from comealps_datasets.tools.resolvers.bridge import WORKERS, Environment, Worker

SCRIPT = f"""
import os, sys
sys.path.insert(0, {str(WORKERS)!r})
from serving import serve

def resolve(text):
    print("loading...")
    if text == "raise":
        raise OSError("no such\\nmodel")
    if text == "die":
        print("out of memory", file=sys.stderr, flush=True)
        os._exit(3)
    return text.upper()

serve(lambda: {{"model": sys.argv[1]}}, resolve)
"""


@pytest.fixture
def environment(tmp_path, monkeypatch):
    monkeypatch.setenv("TOOL_PYTHON", sys.executable)
    (tmp_path / "worker.py").write_text(SCRIPT)
    return Environment("Tool", "TOOL_PYTHON", tmp_path / "worker.py")


def test_any_text_crosses_whatever_the_tool_prints(environment):
    worker = Worker(environment, "small")
    assert worker.versions == {"model": "small"}
    assert worker.ask("zoé\n𠮷\u2028" * 50_000) == "ZOÉ\n𠮷\u2028" * 50_000


def test_the_tools_error_becomes_one_line_and_it_goes_on(environment):
    worker = Worker(environment, "small")
    with pytest.raises(ModelError, match=r"Tool failed .* TOOL_PYTHON: OSError: no such model"):
        worker.ask("raise")
    assert worker.ask("a") == "A"


def test_a_worker_that_dies_is_reported_with_its_last_words(environment):
    worker = Worker(environment, "small")
    for request in ("die", "again"):
        with pytest.raises(ModelError, match="status 3: out of memory"):
            worker.ask(request)


def test_the_process_ends_with_its_worker(environment):
    process = Worker(environment, "small")._process
    assert process.returncode is not None


def test_a_missing_environment_names_the_step(environment, monkeypatch, tmp_path):
    assert environment.missing() is None
    monkeypatch.setenv("TOOL_PYTHON", str(tmp_path))
    assert environment.missing().endswith(f"{tmp_path} is not a program")
    monkeypatch.delenv("TOOL_PYTHON")
    with pytest.raises(ModelError, match=r"Tool is not installed: .*set TOOL_PYTHON"):
        Worker(environment)
