import os

import pytest

from comealps_datasets.pipeline.ray_cluster import allowed_cpus, pool_size

HEAD = {"memory": 64e9}
CPUS = {"CPU": 16, "memory": 10e9}
GPUS = {"CPU": 2, "GPU": 4, "memory": 64e9}


@pytest.mark.parametrize(
    ("nodes", "device", "expected"),
    [
        ([HEAD, CPUS], "auto", (4, 0)),
        ([HEAD | {"GPU": 1}, CPUS], "auto", (4, 0)),
        ([CPUS, GPUS], "auto", (2, 1)),
        ([CPUS, GPUS], "cpu", (6, 0)),
        ([{"CPU": 2, "memory": 1e9}], "auto", (1, 0)),
    ],
)
def test_a_worker_needs_its_cpu_and_its_memory_or_gpu_on_one_node(nodes, device, expected):
    assert pool_size(nodes, device) == expected


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="the system has no CPU affinity")
def test_only_the_cpus_that_we_may_use_count(monkeypatch):
    before = os.sched_getaffinity(0)
    monkeypatch.setattr(os, "cpu_count", lambda: 1000)
    os.sched_setaffinity(0, {min(before)})
    try:
        assert allowed_cpus() == 1
    finally:
        os.sched_setaffinity(0, before)
    monkeypatch.setattr(os, "cpu_count", lambda: len(before))
    assert allowed_cpus() is None
