"""The pipeline on Ray Data: a pool of actors, each of which loads the models once."""

import logging
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import pyarrow as pa

from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import ComealpsError, InputError, ModelError

_BLOCK_CHARACTERS = 20_000  # of source text: seconds of work, which is all that a dead worker loses
_WORKER_BYTES = 2_500_000_000


class _Worker:
    def __init__(self, make: Callable[[], Pipeline]) -> None:
        self.make = make
        self.pipeline: Pipeline | None = None

    def __call__(self, block: pa.Table) -> pa.Table:
        from ray import cloudpickle

        documents = [cloudpickle.loads(item) for item in block["item"].to_pylist()]
        return _table(map(self._annotate, documents))

    def _annotate(self, document: Document) -> tuple[Document, dict[str, float]] | ComealpsError:
        """A user's error travels as a value, since Ray would bury its message in a traceback."""
        try:
            self.pipeline = self.pipeline or self.make()
            self.pipeline.seconds.clear()
            return self.pipeline.annotate(document), dict(self.pipeline.seconds)
        except ComealpsError as error:
            return error


def annotate_on_ray(pipeline: Pipeline, documents: Iterable[Document]) -> Generator[Document, None, None]:
    if pipeline.learners:
        raise InputError("a statistical aligner learns from the whole corpus at once; leave out --engine ray")
    with _cluster() as ray:
        # The blocks wait in Ray's object store, which moves them to disk when it is full.
        blocks = [ray.put(_table(block)) for block in _blocks(iter(documents))]
        if not blocks:
            return
        resources = ray.cluster_resources()
        gpus = 0 if pipeline.models.device == "cpu" else int(resources.get("GPU", 0))
        workers = gpus or max(int(min(resources["CPU"], resources["memory"] // _WORKER_BYTES)), 1)
        results = ray.data.from_arrow_refs(blocks).map_batches(
            _Worker,
            fn_constructor_args=(pipeline.remake,),
            compute=ray.data.ActorPoolStrategy(size=min(workers, len(blocks))),
            batch_size=None,
            batch_format="pyarrow",
            num_cpus=1,
            num_gpus=1 if gpus else 0,
        )
        for row in results.iter_rows():
            result = ray.cloudpickle.loads(row["item"])
            if isinstance(result, ComealpsError):
                raise result
            for step, seconds in result[1].items():
                pipeline.seconds[step] += seconds
            yield result[0]


@contextmanager
def _cluster() -> Iterator[Any]:
    """The caller's cluster, else the one in RAY_ADDRESS, else one of our own on the loopback address."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if not os.environ.get("RAY_ADDRESS"):
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Ray's switch for loopback only
    try:
        import ray
        import ray.data
    except ImportError:
        raise ModelError('--engine ray needs Ray; run: pip install "comealps-datasets[ray]"') from None

    ours = not ray.is_initialized()
    try:
        if ours:
            address = os.environ.get("RAY_ADDRESS") or "local"
            ray.init(address, include_dashboard=False, logging_level=logging.ERROR, log_to_driver=False)
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        yield ray
    except (ray.exceptions.RayError, ConnectionError) as error:
        raise ModelError(f"Ray failed: {str(error).strip().splitlines()[-1]}") from error
    finally:
        if ours:
            ray.shutdown()


def _blocks(documents: Iterator[Document]) -> Iterator[list[Document]]:
    for first in documents:
        block, size = [first], sum(map(len, first.source.segments))
        while size < _BLOCK_CHARACTERS and (more := list(islice(documents, 1))):
            block += more
            size += sum(map(len, more[0].source.segments))
        yield block


def _table(items: Iterable[object]) -> pa.Table:
    """Records between our own processes, serialised as Ray does any argument. None is ever stored."""
    from ray import cloudpickle

    return pa.table({"item": pa.array(map(cloudpickle.dumps, items), pa.large_binary())})
