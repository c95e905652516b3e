"""A corpus through the pipeline. Each engine gives the same documents in the same order."""

import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import chain, compress, islice
from typing import Any, NamedTuple

from tqdm import tqdm

from comealps_datasets.pipeline import batches
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.pipeline.batches import Finished
from comealps_datasets.pipeline.cache import constant
from comealps_datasets.pipeline.steps import Steps
from comealps_datasets.pipeline.workers import Workers, worker_count, workers
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError, unknown
from comealps_datasets.system.batching import batched
from comealps_datasets.tools.aligners.file import FileAligner
from comealps_datasets.tools.protocols import can_run_in_workers

ENGINES = ("processes", "threads", "ray")

_GPU_BATCHES = 24  # that the parent gives its models at once: a few of a GPU's batches

Reader = Callable[[], Iterable[Document]]
Annotate = Callable[[Iterable[list[Document]]], Generator[Finished, None, None]]


class Run(NamedTuple):
    tools: dict[str, Any]  # the fingerprints
    splits: Mapping[str, Iterator[Document]]  # annotated as they are read
    seconds: Mapping[str, float]  # by step, summed over the workers


@contextmanager
def annotating(
    pipeline: Pipeline,
    readers: Mapping[str, Reader],
    *,
    engine: str = "processes",
    workers: int | None = None,
    shard: tuple[int, int] | None = None,
    label: str | None = None,
    inspect: Callable[[], object] = lambda: None,
) -> Iterator[Run]:
    """All the text is read once before a model runs, so that a mistake in it costs seconds.

    `inspect` may refuse it too; it runs while the workers start, and before any model is fetched. With a
    `label`, a bar on stderr shows the progress. Leaving the block stops the workers at once.
    """
    index, count = shard or (0, 1)
    if not 0 <= index < count:
        raise InputError(f"there is no shard {index}/{count}; the shards of N are 0/N to N-1/N")
    if engine not in ENGINES:
        raise unknown("engine", engine, ENGINES)
    if workers and workers > 1 and engine != "processes":
        raise InputError(f"--workers are processes on this machine; leave out --engine {engine}")

    for aligner in pipeline.aligners.values():
        if isinstance(aligner, FileAligner):
            readers = aligner.with_links(readers, pipeline.settings)

    def own(split: str) -> Iterator[list[Document]]:
        return batches.batches(islice(readers[split](), index, None, count))

    def annotated(split: str) -> Generator[Document, None, None]:
        # The bar appears with the first result, so a model that cannot be loaded leaves only its error.
        name, total = f"{label} {split}".strip(), sum(map(sum, sizes[split]))
        bar = tqdm(desc=name, total=total, unit=" segments", disable=label is None, delay=1, smoothing=0)
        with closing(annotate(own(split))) as results, bar:
            for result, lengths in zip(results, sizes[split], strict=False):
                seconds.update(result.seconds)
                # Cached documents count neither for the speed nor for the time that is left.
                if not bar.disable:
                    bar.initial += sum(compress(lengths, result.were_cached))
                bar.update(sum(lengths))  # as they were read: pairing their sentences gives them others
                yield from result.documents

    sizes = {split: [[len(d.source.segments) for d in batch] for batch in own(split)] for split in readers}
    seconds: Any = Counter()
    annotate: Annotate
    if folder := pipeline.cache.folder:
        folder.begin()
    with ExitStack() as stack:
        if engine == "ray":
            from comealps_datasets.pipeline.ray_data import on_ray

            inspect()
            cluster = stack.enter_context(on_ray(pipeline))
            tools, annotate = cluster.tools, cluster.annotate
        else:
            asked = 1 if engine == "threads" else workers
            batch_count = sum(map(len, sizes.values()))
            tools, annotate = _on_this_machine(pipeline, asked, batch_count, inspect, stack)
            if pipeline.learners:  # or this process would import torch, for the steps' weights
                pipeline.fit(chain.from_iterable(read() for read in readers.values()))
        yield Run(tools, {split: stack.enter_context(closing(annotated(split))) for split in sizes}, seconds)
    if folder:
        folder.finish()


def _on_this_machine(
    pipeline: Pipeline, asked: int | None, batch_count: int, inspect: Callable[[], object], stack: ExitStack
) -> tuple[dict[str, Any], Annotate]:
    """Each worker loads the models, if they are concurrent and on the CPU. Else this process runs them."""
    count = worker_count(asked, batch_count, pipeline.memory)
    # Only a process that runs the models needs torch, and importing it takes seconds.
    in_workers = (
        count > 1
        and all(map(can_run_in_workers, pipeline.tools))
        and not ("torch" in sys.modules and _on_gpu(pipeline))
    )
    with ExitStack() as trial:
        make = partial(pipeline.remake, pipeline.cache)
        pool = trial.enter_context(workers(make, count, _import_models)) if in_workers else None
        inspect()
        if pool and not pool.submit(_on_gpu).result():
            stack.push(trial.pop_all())
            return pool.submit(Pipeline.fingerprints).result(), partial(pool.map, batches.annotate)
    tools = pipeline.fingerprints()
    if count > 1 and (asked or _on_gpu(pipeline)):
        return tools, partial(
            _with_models_in_parent, pipeline, stack.enter_context(workers(constant(pipeline.steps), count))
        )
    return tools, lambda some: (batches.annotate(pipeline, batch) for batch in some)


def _on_gpu(pipeline: Pipeline) -> bool:
    return pipeline.models.is_on_gpu


def _import_models() -> None:
    import comealps_datasets.tools.aligners.segments  # noqa: F401 (and with it torch)


def _with_models_in_parent(
    pipeline: Pipeline, pool: Workers[Steps], some: Iterable[list[Document]]
) -> Generator[Finished, None, None]:
    """The workers segment before the models' stage, and decode and project after it."""

    def jobs() -> Iterator[list[Any]]:
        segmented = pool.map(batches.segment, (list(map(pipeline.paired, batch)) for batch in some))
        for group in batched(segmented, lambda _: 1, _GPU_BATCHES if _on_gpu(pipeline) else 1):
            found = iter(pipeline.run_models([document for batch in group for document in batch]))
            yield from (list(islice(found, len(batch))) for batch in group)

    for result in pool.map(batches.finish, jobs()):
        yield result._replace(seconds=dict(Counter(result.seconds) + Counter(pipeline.steps.seconds)))
        pipeline.steps.seconds.clear()
