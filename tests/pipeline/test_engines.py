"""Every way of running gives the same rows. Each run is a process of its own, as a user's is."""

import multiprocessing
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from comealps_datasets import InputError, Settings, annotate_files, gather
from comealps_datasets.api.demo import SAMPLE
from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.pipeline import batches
from comealps_datasets.pipeline.steps import Steps
from comealps_datasets.tools.analyser import Analyser

pytestmark = pytest.mark.model

DOCUMENTS = 8
MAIN = """
import sys
from comealps_datasets.pipeline import batches
from comealps_datasets.cli.main import main
batches.BATCH_CHARACTERS = 1
sys.exit(main())
"""


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for lang in ("en", "zh"):
        story = (SAMPLE / f"{lang}.txt").read_text("utf-8")
        (folder / lang).write_text("\n".join(f"{n}\n{story}" for n in range(DOCUMENTS)), encoding="utf-8")
    return folder


def start(corpus, output, cache, *flags, seed="0", main=MAIN):
    files = ["--file-source", corpus / "en", "--file-target", corpus / "zh", "--target", "zh"]
    flags = "--preset", "fast", "--precision", "fp32", *flags
    environment = os.environ | {"COMEALPS_CACHE": str(cache), "PYTHONHASHSEED": seed, "OMP_NUM_THREADS": "2"}
    environment.pop("RAY_ADDRESS", None)
    command = [sys.executable, "-c", main, "annotate", *files, "--output", output, *flags]
    return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)


def rows(folder, config="custom-en-zh"):
    return list(StoredDataset(folder).rows(config, "test"))


def wait_for_results(process, cache, count):
    while len(list(cache.glob("results/*/*.gz"))) < count:
        assert process.poll() is None, "the run ended before it could be disturbed"
        time.sleep(0.01)


@pytest.fixture(scope="module")
def unbroken(corpus):
    assert start(corpus, corpus / "unbroken", corpus / "cache", "--workers", "1").wait() == 0
    return corpus / "unbroken"


def test_a_killed_run_leaves_the_earlier_dataset_and_resumes_to_the_same_bytes(corpus, unbroken, tmp_path):
    output, cache = tmp_path / "out", tmp_path / "cache"
    assert start(corpus, output, corpus / "cache", "--method", "coref").wait() == 0
    earlier = rows(output)
    process = start(corpus, output, cache, seed="1")
    wait_for_results(process, cache, 6)
    process.kill()
    process.wait()
    assert rows(output) == earlier
    kept = {path: path.stat().st_ino for path in cache.glob("results/*/*.gz")}
    assert start(corpus, output, cache, seed="2").wait() == 0
    assert {path: path.stat().st_ino for path in kept} == kept  # none was computed again
    # The card names each file by its digest.
    assert (output / "README.md").read_bytes() == (unbroken / "README.md").read_bytes()


def test_two_workers_give_the_rows_of_one(corpus, unbroken, tmp_path):
    process = start(corpus, tmp_path / "out", tmp_path / "cache", "--workers", "2")
    wait_for_results(process, tmp_path / "cache", 1)
    assert len(psutil.Process(process.pid).children()) >= 2
    assert process.wait() == 0
    assert rows(tmp_path / "out") == rows(unbroken)


def test_the_parent_of_workers_never_imports_torch(corpus, unbroken, tmp_path):
    main = MAIN.replace("main())", "main() or 'torch' in sys.modules)")
    assert start(corpus, tmp_path / "out", corpus / "cache", "--workers", "2", main=main).wait() == 0


def test_a_corpus_that_is_refused_while_the_workers_start_leaves_none(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 1)
    settings = Settings(preset="fast", device="cpu")
    with pytest.raises(InputError, match="swapped"):
        annotate_files(
            corpus / "zh", corpus / "en", target_lang="zh", output=tmp_path, settings=settings, workers=2
        )
    assert not multiprocessing.active_children()


def test_a_tool_that_cannot_move_runs_in_the_parent_which_feeds_the_workers(
    corpus, unbroken, tmp_path, monkeypatch
):
    calls, analyse = [], Analyser.analyse
    monkeypatch.setattr(Analyser, "concurrent", False)
    monkeypatch.setattr(Analyser, "analyse", lambda *given: calls.append(None) or analyse(*given))
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 1)
    monkeypatch.setattr(Steps, "finish", None)  # but for the workers, which import it anew
    settings = Settings(preset="fast", precision="fp32", no_cache=True)
    annotate_files(
        corpus / "en", corpus / "zh", target_lang="zh", output=tmp_path, settings=settings, workers=2
    )
    assert len(calls) == DOCUMENTS
    assert rows(tmp_path) == rows(unbroken)


def test_shards_that_share_a_cache_and_a_folder_gather_to_the_same_rows(corpus, unbroken, tmp_path):
    runs = [start(corpus, tmp_path / "out", tmp_path / "cache", "--shard", f"{n}/2") for n in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    gather(tmp_path / "out", "custom-en-zh")
    assert rows(tmp_path / "out") == rows(unbroken)


def test_ray_survives_a_killed_worker_and_listens_on_loopback_only(corpus, unbroken, tmp_path):
    pytest.importorskip("ray")
    process = start(corpus, tmp_path / "out", tmp_path / "cache", "--engine", "ray")
    wait_for_results(process, tmp_path / "cache", 4)
    family = psutil.Process(process.pid).children(recursive=True)
    addresses = {c.laddr.ip for p in family for c in p.net_connections() if c.status == psutil.CONN_LISTEN}
    workers = [p for p in family if "MapWorker" in " ".join(p.cmdline())]
    api_servers = [p for p in family if "dashboard.py" in " ".join(p.cmdline())]  # see `without_api_server`
    max(workers, key=lambda worker: worker.memory_info().rss).kill()
    assert process.wait() == 0
    assert not api_servers
    assert addresses and all(address.endswith(("127.0.0.1", "::1")) for address in addresses)
    assert rows(Path(tmp_path, "out")) == rows(unbroken)
