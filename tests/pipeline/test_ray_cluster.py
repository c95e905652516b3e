import os

import pytest

from comealps_datasets.pipeline.ray_cluster import cluster, pool_size
from comealps_datasets.system.resources import allowed_cpus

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


@pytest.fixture
def start(monkeypatch):
    """What `ray.init` would be given, and the address that it would find. No cluster is started."""
    ray = pytest.importorskip("ray")
    monkeypatch.setattr(
        os, "environ", {k: v for k, v in os.environ.items() if not k.startswith(("RAY", "SLURM"))}
    )
    monkeypatch.setattr(ray._private.ray_constants, "ENABLE_RAY_CLUSTER", True)  # as after `import ray`
    monkeypatch.setattr(ray._private.services, "node_ip_address_from_perspective", lambda address: "public")

    def init(address, **options):
        switch = os.environ.get("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER")
        raise InterruptedError(options | {"node": ray.util.get_node_ip_address(), "switch": switch})

    def run(**environment):
        os.environ.update(environment)
        with pytest.raises(InterruptedError) as stop, cluster():
            pass
        assert ray._private.ray_constants.ENABLE_RAY_CLUSTER
        return stop.value.args[0]

    monkeypatch.setattr(ray, "init", init)
    return run


@pytest.mark.parametrize(
    "environment", [{}, {"RAY_ADDRESS": "local", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "1"}]
)
def test_a_cluster_of_our_own_is_on_loopback_though_ray_was_imported_before(start, environment):
    found = start(**environment)
    assert found["node"] in ("127.0.0.1", "::1") and found["switch"] == "0"


@pytest.mark.parametrize(
    ("environment", "workers"),
    [({"SLURM_MEM_PER_NODE": "8192"}, 2), ({"SLURM_MEM_PER_CPU": "1024", "SLURM_CPUS_ON_NODE": "16"}, 6)],
)
def test_the_memory_of_a_slurm_job_limits_the_workers(start, environment, workers):
    assert pool_size([{"CPU": 16, "memory": start(**environment)["_memory"]}], "cpu") == (workers, 0)


def test_a_job_with_all_of_its_nodes_memory_leaves_the_count_to_ray(start):
    assert "_memory" not in start(SLURM_MEM_PER_NODE="0")
