"""Worker processes, with no model in them."""

import os
import subprocess
import sys
import time
from operator import add

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.pipeline import workers as module
from comealps_datasets.pipeline.cache import constant
from comealps_datasets.pipeline.workers import map_in_workers, worker_count, workers
from comealps_datasets.records.errors import ModelError
from comealps_datasets.system.batching import batched

GB = 10**9
UNGUARDED = """
import time
from comealps_datasets.pipeline.cache import constant
from comealps_datasets.pipeline.workers import workers

with workers(constant(600), 2) as pool:
    asleep = pool.submit(time.sleep)
    print(pool.submit(int).result(), flush=True)
    asleep.result()
"""


@pytest.mark.parametrize(
    ("asked", "batches", "memory", "expected"),
    [
        (None, 1000, 64, 16),
        (None, 1000, 5, 2),
        (None, 1000, 1, 1),
        (None, 5, 64, 1),
        (None, 12, 64, 4),
        (32, 1000, 1, 32),
        (8, 3, 64, 3),
    ],
)
def test_the_default_takes_the_cores_that_memory_and_the_work_allow(
    monkeypatch, asked, batches, memory, expected
):
    monkeypatch.setattr(module, "usable_cores", lambda: 16)
    monkeypatch.setattr(module, "usable_memory", lambda: memory * GB)
    assert worker_count(asked, batches, 2 * GB) == expected


def test_results_come_in_order_and_the_input_is_read_only_a_little_ahead():
    items = iter(range(1000))
    results = map_in_workers(add, items, None, constant(100), 2, GB)
    assert [next(results) for _ in range(20)] == list(range(100, 120))
    assert next(items) < 40
    results.close()


def test_a_dead_worker_is_one_error():
    with pytest.raises(ModelError, match="a worker process died"), workers(constant(1), 2) as pool:
        pool.submit(os._exit).result()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signals")
@pytest.mark.parametrize("signal", [2, 9])
def test_a_script_needs_no_main_guard_and_its_workers_end_with_it(tmp_path, signal):
    (tmp_path / "script.py").write_text(UNGUARDED)
    with subprocess.Popen(
        [sys.executable, tmp_path / "script.py"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as run:
        assert run.stdout.readline() == b"600\n"
        children = psutil.Process(run.pid).children()
        run.send_signal(signal)
    deadline = time.monotonic() + 60
    while any(map(is_alive, children)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@given(st.lists(st.integers(1, 9)), st.integers(1, 20))
def test_batches_keep_every_item_in_order(sizes, limit):
    found = list(batched(sizes, int, limit))
    assert [size for run in found for size in run] == sizes
    assert all(run and sum(run[:-1]) < limit for run in found)
