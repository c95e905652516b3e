"""Joining or starting a Ray cluster, and how many workers it has room for."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

from comealps_datasets.records.errors import ModelError
from comealps_datasets.system.resources import allowed_cpus, job_memory

_WORKER_BYTES = 2_500_000_000
_MAX_STORE_BYTES = 2_000_000_000  # the store holds only text and annotations, and spills to disk
_CLUSTER_SWITCH = "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"  # at 0, on Linux too, a node takes the loopback address


@contextmanager
def cluster() -> Iterator[Any]:
    """The caller's cluster, else the one in RAY_ADDRESS, else one of our own on the loopback address."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    address = os.environ.get("RAY_ADDRESS") or "local"
    if address == "local":
        os.environ.setdefault(_CLUSTER_SWITCH, "0")
    try:
        import ray
        import ray.data
    except ImportError:
        raise ModelError('--engine ray needs Ray; in the checkout, run: pip install ".[ray]"') from None

    ours, settings = not ray.is_initialized(), ExitStack()
    try:
        if ours:
            limits = {}
            if address == "local":
                settings.enter_context(loopback_only())
                limits = {"num_cpus": allowed_cpus(), **allowed_memory()}
            with without_api_server():
                ray.init(
                    address,
                    include_dashboard=False,
                    logging_level=logging.ERROR,
                    log_to_driver=False,
                    **limits,
                )
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        if not ray.cluster_resources().get("CPU"):
            # A head node often has none, and an autoscaler adds a node only once a task waits for it.
            logging.getLogger(__name__).warning("the Ray cluster has no CPU; waiting for a node to join it")
            ray.get(ray.remote(num_cpus=1)(lambda: None).remote())
        yield ray
    except (ray.exceptions.RayError, ConnectionError) as error:
        raise ModelError(f"Ray failed: {str(error).strip().splitlines()[-1]}") from error
    finally:
        if ours:
            ray.shutdown()
        settings.close()


@contextmanager
def loopback_only() -> Iterator[None]:
    """Ray's servers listen on every interface, and take work from anyone, unless the node is on loopback.

    Ray reads its switch on import, which a caller may have done already. Its own processes read it again.
    """
    with (
        patch.dict(os.environ, {_CLUSTER_SWITCH: "0"}),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
    ):
        yield


def without_api_server() -> AbstractContextManager[Any]:
    """Keeps a new head from asking the metadata addresses of three clouds which of them it runs in.

    Its API server does so even with the dashboard and the usage statistics off, and has no switch.
    """
    return patch("ray._private.node.Node.start_api_server")


def allowed_memory() -> dict[str, int]:
    """`ray.init`'s arguments for a Slurm job's memory. Ray sees a container's limit, but not a job's."""
    total = job_memory()
    store = min(total // 5, _MAX_STORE_BYTES)
    return {"_memory": total - store, "object_store_memory": store} if total else {}


def pool_size(nodes: Iterable[Mapping[str, float]], device: str) -> tuple[int, int]:
    """From each node's resources: how many workers, and how many GPUs for each. Each also takes a CPU."""
    on_gpus = on_cpus = 0
    for node in nodes:
        on_gpus += int(min(node.get("CPU", 0), node.get("GPU", 0)))
        on_cpus += int(min(node.get("CPU", 0), node.get("memory", 0) // _WORKER_BYTES))
    return (on_gpus, 1) if on_gpus and device != "cpu" else (max(on_cpus, 1), 0)
