"""A corpus through the pipeline. Each engine gives the same documents in the same order."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from tqdm import tqdm

from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.pipeline.threads import map_in_threads, worker_count
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError, unknown

ENGINES = ("threads", "ray")

Reader = Callable[[], Iterable[Document]]


class Run(NamedTuple):
    tools: dict[str, Any]  # the fingerprints
    splits: Mapping[str, Iterator[Document]]  # annotated as they are read


@contextmanager
def annotating(
    pipeline: Pipeline,
    readers: Mapping[str, Reader],
    *,
    engine: str = "threads",
    shard: tuple[int, int] | None = None,
    label: str | None = None,
) -> Iterator[Run]:
    """All the text is read once before a model runs, so that a mistake in it costs seconds.

    With a `label`, a bar on stderr shows the progress. Leaving the block stops the workers at once.
    """
    index, count = shard or (0, 1)
    if not 0 <= index < count:
        raise InputError(f"there is no shard {index}/{count}; the shards of N are 0/N to N-1/N")
    if engine not in ENGINES:
        raise unknown("engine", engine, ENGINES)

    def annotated(split: str, lengths: list[int]) -> Generator[Document, None, None]:
        results = annotate(islice(readers[split](), index, None, count))
        # The bar appears with the first result, so a model that cannot be loaded leaves only its error.
        name = f"{label} {split}".strip()
        bar = tqdm(
            desc=name, total=sum(lengths), unit=" segments", disable=label is None, delay=1, smoothing=0
        )
        with closing(results), bar:
            for document, length in zip(results, lengths, strict=False):
                bar.update(length)  # as it was read: pairing its sentences gives it another
                yield document

    sizes = {
        split: [len(document.source.segments) for document in islice(read(), index, None, count)]
        for split, read in readers.items()
    }
    if folder := pipeline.cache.folder:
        folder.begin()
    with ExitStack() as stack:
        if engine == "ray":
            from comealps_datasets.pipeline.ray_data import on_ray

            workers = stack.enter_context(on_ray(pipeline))
            tools, annotate = workers.tools, workers.annotate
        else:
            tools = pipeline.fingerprints()  # before fitting, which would read the corpus for a missing tool
            pipeline.fit(chain.from_iterable(read() for read in readers.values()))
            annotate = partial(map_in_threads, pipeline.annotate, workers=worker_count(pipeline.tools))
        yield Run(tools, {s: stack.enter_context(closing(annotated(s, n))) for s, n in sizes.items()})
    if folder:
        folder.finish()
