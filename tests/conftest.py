import os
from collections import Counter, defaultdict
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest
from huggingface_hub import constants
from hypothesis import settings
from tokenizers import Tokenizer

from comealps_datasets.cli.main import main
from comealps_datasets.models.encoders import subwords
from comealps_datasets.models.files import WEIGHTS, ModelFiles
from comealps_datasets.models.store import ModelStore

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

collect_ignore = ["release"]  # `make release` names that folder

LOAD_ONCE, SHARED_STORES = ModelStore._once, defaultdict(ModelStore)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """What a test may load. Unlike a fixture, this also holds for the fixtures of its module and session."""
    with pytest.MonkeyPatch.context() as patch, TemporaryDirectory() as empty:
        if item.get_closest_marker("model"):
            # Each CPU has an int8 of its own, but all round fp32 alike.
            patch.setattr("comealps_datasets.models.encoders.runtime._native_precision", lambda _: "fp32")
            if not item.get_closest_marker("own_models"):
                patch.setattr(ModelStore, "_once", shared_between_tests)
        else:
            for name, value in {"HF_HUB_OFFLINE": True, "HF_HUB_CACHE": empty}.items():
                patch.setattr(constants, name, value)
                patch.setenv(name, str(value))  # for subprocesses
        return (yield)


def shared_between_tests(store, key, load):
    """A published or shipped model loads once in a run. One that a test wrote may change under its name."""
    names = [part.name for part in (key if isinstance(key, tuple) else [key]) if isinstance(part, ModelFiles)]
    if not any(Path(name).exists() and Path(name).parent != WEIGHTS for name in names):
        store = SHARED_STORES[store.runtime]
    return LOAD_ONCE(store, key, load)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed and not item.get_closest_marker("model"):
        report.sections.append(("offline", "A test finds pretrained models only with @pytest.mark.model."))
    return report


def pytest_terminal_summary(terminalreporter):
    """A green run says what it left out, and what would bring it in."""
    files_by_reason = defaultdict(Counter)
    for report in terminalreporter.stats.get("skipped", ()):
        _, _, reason = report.longrepr
        files_by_reason[reason.removeprefix("Skipped: ")][report.nodeid.partition("::")[0]] += 1
    if files_by_reason:
        terminalreporter.section("skipped tests, by reason", yellow=True)
    for reason, files in sorted(files_by_reason.items()):
        terminalreporter.line(f"{files.total():4}  {reason}")
        for file, count in files.items():
            terminalreporter.line(f"{count:10}  {file}")


@pytest.fixture(scope="session")
def data_dir():
    """The folder of real corpora, which are not part of the repository. One that is named must exist."""
    folder = Path(os.environ.get("COMEALPS_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        if "COMEALPS_DATA" in os.environ:
            pytest.fail(f"COMEALPS_DATA names {folder}, which is no folder", pytrace=False)
        pytest.skip("no corpora; set COMEALPS_DATA to the folder that `make data` fills")
    return folder


@pytest.fixture(scope="session", autouse=True)
def private_caches(tmp_path_factory):
    """Results and downloads of a test run never mix with the user's own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COMEALPS_CACHE", str(tmp_path_factory.mktemp("comealps-cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def vocabularies_parsed_once():
    """Parsing a multilingual vocabulary is most of the time that a model takes to load."""
    parsed = {}

    def from_file(path):
        content = sha256(Path(path).read_bytes()).digest()
        if content not in parsed:
            parsed[content] = Tokenizer.from_file(path)
        return parsed[content]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subwords, "Tokenizer", SimpleNamespace(from_file=from_file))
        yield


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder. Returns its stdout, or with `fails` its one error line."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, fails=False):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        assert bool(status) == fails, err
        if fails:
            (line,) = (line for line in err.splitlines() if line.startswith("error: "))
            assert "Traceback" not in err
            return line
        return out

    return run
