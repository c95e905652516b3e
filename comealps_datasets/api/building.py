"""A corpus through the pipeline into a dataset folder."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from comealps_datasets.corpus.parallel import read_parallel
from comealps_datasets.corpus.registry import CorpusConfig, find_corpus
from comealps_datasets.dataset.folder import check_destination, write_config, write_shard
from comealps_datasets.dataset.manifest import ConfigInfo
from comealps_datasets.dataset.statistics import Statistics
from comealps_datasets.languages.codes import language_code
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.pipeline.engines import Reader, annotating
from comealps_datasets.records.errors import unknown
from comealps_datasets.records.settings import Settings


@dataclass(frozen=True)
class Built:
    """What a build wrote, and how long it took."""

    config: str
    output: Path
    splits: dict[str, Statistics]
    seconds: float
    step_seconds: dict[str, float]  # summed over the workers; loading a model counts for its step


def build(
    config: str,
    *,
    data_dir: str | Path | None = None,
    splits: Sequence[str] = (),
    subsets: Sequence[str] = (),
    output: str | Path = "comealps",
    settings: Settings | None = None,
    engine: str = "threads",
    shard: tuple[int, int] | None = None,
    progress: bool = True,
) -> Built:
    """Annotate a known corpus. Without `splits`, those that hold `subsets` are built, or else `test`."""
    corpus = find_corpus(config)
    parts = choose_parts(corpus, splits, subsets)
    info = ConfigInfo(
        name=corpus.name,
        corpus=corpus.corpus,
        source_lang=corpus.source_lang,
        target_lang=corpus.target_lang,
        license=corpus.license,
        command=["comealps", "build", corpus.name, *_flags(split=list(parts), subset=_listed(subsets))],
    )
    readers = {
        split: partial(corpus.documents, split, subsets=chosen, data_dir=data_dir)
        for split, chosen in parts.items()
    }
    return write_annotated(info, readers, output, settings, engine=engine, shard=shard, progress=progress)


def choose_parts(corpus: CorpusConfig, splits: Sequence[str], subsets: Sequence[str]) -> dict[str, list[str]]:
    """The subsets to read of each split; none stands for all."""
    splits, subsets = ([name.lower() for name in _listed(names)] for names in (splits, subsets))
    for split in splits:
        if split not in corpus.splits:
            raise unknown(f"split of {corpus.name}:", split, corpus.splits)
    if not subsets:
        return {split: [] for split in splits or ["test"]}
    known = {
        s.name.lower(): (split, s.name) for split in splits or corpus.splits for s in corpus.subsets[split]
    }
    parts: dict[str, list[str]] = {split: [] for split in splits}
    for name in subsets:
        if name not in known:
            raise unknown(f"subset of {corpus.name}:", name, known)
        parts.setdefault(known[name][0], []).append(known[name][1])
    return parts


def annotate_files(
    file_source: str | Path,
    file_target: str | Path | None = None,
    *,
    target_lang: str,
    source_lang: str = "en",
    name: str | None = None,
    split: str = "test",
    subset: str = "",
    domain: str = "",
    file_format: str | None = None,
    doc_ids: str | Path | None = None,
    reference: str | None = None,
    encoding: str | None = None,
    max_segments: int | None = None,
    license: str | None = None,
    citation: str | None = None,
    description: str | None = None,
    output: str | Path = "comealps",
    settings: Settings | None = None,
    engine: str = "threads",
    shard: tuple[int, int] | None = None,
    progress: bool = True,
) -> Built:
    """Annotate your own files. The arguments are the flags of `comealps annotate`."""
    source_lang, target_lang = language_code(source_lang), language_code(target_lang)
    name = name or f"custom-{source_lang}-{target_lang}"
    reading: dict[str, Any] = {
        "file_format": file_format,
        "reference": reference,
        "encoding": encoding,
        "max_segments": max_segments,
        "subset": subset,
        "domain": domain,
    }
    files = {"file_source": file_source, "file_target": file_target, "doc_ids": doc_ids}
    flags = _flags(
        **{key: path and Path(path).name for key, path in files.items()},  # the card is published
        **reading,
        source=source_lang,
        target=target_lang,
        name=name,
        split=split,
        license=license,
    )
    info = ConfigInfo(
        name=name,
        corpus="custom",
        source_lang=source_lang,
        target_lang=target_lang,
        license=license,
        citation=citation,
        description=description,
        command=["comealps", "annotate", *flags],
    )
    reading |= {"doc_ids": doc_ids, "source_lang": source_lang, "target_lang": target_lang}
    read = partial(read_parallel, file_source, file_target, **reading)
    return write_annotated(
        info, {split: read}, output, settings, engine=engine, shard=shard, progress=progress
    )


def write_annotated(
    info: ConfigInfo,
    readers: Mapping[str, Reader],
    output: str | Path,
    settings: Settings | None,
    *,
    engine: str = "threads",
    shard: tuple[int, int] | None = None,
    progress: bool = True,
) -> Built:
    start, output, settings = time.perf_counter(), Path(output), settings or Settings()
    check_destination(output, info, list(readers))
    pipeline = Pipeline(settings, info.source_lang, info.target_lang)
    label = info.name if progress else None
    with annotating(pipeline, readers, engine=engine, shard=shard, label=label) as run:
        command = [*info.command, *_flags(**settings.changed())]
        recorded = {"settings": settings.published(), "tools": run.tools, "command": command}
        info = info.model_copy(update=recorded)
        written = (
            write_shard(output, info, run.splits, *shard) if shard else write_config(output, info, run.splits)
        )
    return Built(info.name, output, written, time.perf_counter() - start, dict(pipeline.seconds))


def _listed(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _flags(**values: Any) -> list[str]:
    """Keyword arguments as a command line."""
    words = []
    for key, value in values.items():
        for item in value if isinstance(value, list) else [value]:
            if item is not None and item is not False and item != "":
                words += [f"--{key.replace('_', '-')}", *([] if item is True else [str(item)])]
    return words
