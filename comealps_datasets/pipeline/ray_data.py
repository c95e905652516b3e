"""The pipeline on Ray Data: a pool of actors, each of which loads the models once."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import pyarrow as pa

from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.pipeline.batches import Finished, annotate
from comealps_datasets.pipeline.ray_cluster import cluster, pool_size
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import ComealpsError, InputError, ModelError

T = TypeVar("T")


@contextmanager
def on_ray(pipeline: Pipeline) -> Iterator["RayWorkers"]:
    if pipeline.learners:
        raise InputError("a statistical aligner learns from the whole corpus at once; leave out --engine ray")
    with cluster() as ray:
        yield RayWorkers(ray, pipeline)


class RayWorkers:
    """`tools` are the fingerprints on a worker, whose device and precision need not be the driver's."""

    def __init__(self, ray: Any, pipeline: Pipeline) -> None:
        self._ray, self._pipeline = ray, pipeline
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        self._count, gpus = pool_size(nodes, pipeline.models.device)
        self._resources = {"num_cpus": 1, "num_gpus": gpus}
        make = pipeline.remake
        # After one call its process ends, and gives back what importing the models' libraries took.
        ask = ray.remote(max_calls=1, **self._resources)(lambda: _attempt(lambda: make().fingerprints()))
        self.tools: dict[str, Any] = _outcome(ray.get(ask.remote()))

    def annotate(self, batches: Iterable[list[Document]]) -> Generator[Finished, None, None]:
        ray, pipeline = self._ray, self._pipeline
        # The blocks wait in Ray's object store, which moves them to disk when it is full.
        blocks = [ray.put(_table(block)) for block in batches]
        if not blocks:
            return
        results = ray.data.from_arrow_refs(blocks).map_batches(
            _Worker,
            fn_constructor_args=(pipeline.remake, self.tools),
            compute=ray.data.ActorPoolStrategy(size=min(self._count, len(blocks))),
            batch_size=1,  # a row is a whole block. With GPUs, Ray insists on a number
            batch_format="pyarrow",
            **self._resources,
        )
        for row in results.iter_rows():
            yield _outcome(ray.cloudpickle.loads(row["item"]))


class _Worker:
    def __init__(self, make: Callable[[], Pipeline], tools: dict[str, Any]) -> None:
        self._make, self._tools = make, tools
        self._pipeline: Pipeline | None = None

    def __call__(self, block: pa.Table) -> pa.Table:
        from ray import cloudpickle

        (item,) = block["item"].to_pylist()
        return _table(_attempt(lambda: self._annotate(cloudpickle.loads(item))))

    def _annotate(self, documents: list[Document]) -> Finished:
        self._pipeline = self._pipeline or self._start()
        return annotate(self._pipeline, documents)

    def _start(self) -> Pipeline:
        pipeline = self._make()
        if (tools := pipeline.fingerprints()) != self._tools:
            raise ModelError(
                f"Ray's workers differ in {_difference(self._tools, tools)}, and a dataset records one; "
                "name a --precision that all have, such as fp32, and give every node the same models"
            )
        if pipeline.cache.folder:
            pipeline.cache.folder.begin()
        return pipeline


def _difference(first: Any, other: Any, name: str = "") -> str:
    """The first value in which two nested fingerprints differ."""
    if not (isinstance(first, dict) and isinstance(other, dict)):
        return f"{name} ({first!r} and {other!r})"
    key = next(key for key in first | other if first.get(key) != other.get(key))
    return _difference(first.get(key), other.get(key), key)


def _attempt(work: Callable[[], T]) -> T | ComealpsError:
    """A user's error travels as a value, since Ray would bury its message in a traceback."""
    try:
        return work()
    except ComealpsError as error:
        return error


def _outcome(attempt: Any) -> Any:
    if isinstance(attempt, ComealpsError):
        raise attempt
    return attempt


def _table(item: object) -> pa.Table:
    """Records between our own processes, serialised as Ray does any argument. None is ever stored."""
    from ray import cloudpickle

    return pa.table({"item": pa.array([cloudpickle.dumps(item)], pa.large_binary())})
