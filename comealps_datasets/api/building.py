"""A corpus through the pipeline into a dataset folder."""

import logging
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from langcodes import Language

from comealps_datasets.api.duration import note_duration
from comealps_datasets.corpus.downloads.registry import CorpusConfig, find_corpus
from comealps_datasets.corpus.pairs import storable
from comealps_datasets.corpus.parallel.inspection import inspect_corpus
from comealps_datasets.corpus.parallel.reading import ReadingOptions, open_corpus, with_id_prefix
from comealps_datasets.dataset.schema.manifest import DATA, ConfigInfo
from comealps_datasets.dataset.schema.statistics import Statistics
from comealps_datasets.dataset.store.folder import write_config, write_shard
from comealps_datasets.dataset.store.parquet import read_groups
from comealps_datasets.dataset.store.replacing import check_destination, check_replaceable, stored_splits
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.pipeline.engines import Reader, annotating
from comealps_datasets.records.errors import InputError, unknown
from comealps_datasets.records.settings import Settings

logger = logging.getLogger(__name__)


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
    overwrite: bool = False,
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
        split: corpus.reader(split, subsets=chosen, data_dir=data_dir) for split, chosen in parts.items()
    }
    return write_annotated(
        info, readers, output, settings, engine=engine, shard=shard, progress=progress, overwrite=overwrite
    )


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
    speakers: str | Path | None = None,
    source_column: str | int | None = None,
    target_column: str | int | None = None,
    doc_column: str | int | None = None,
    reference: str | None = None,
    encoding: str | None = None,
    source_encoding: str | None = None,
    target_encoding: str | None = None,
    max_segments: int | None = None,
    id_prefix: str | None = None,
    license: str | None = None,
    citation: str | None = None,
    description: str | None = None,
    output: str | Path = "comealps",
    settings: Settings | None = None,
    engine: str = "threads",
    shard: tuple[int, int] | None = None,
    progress: bool = True,
    overwrite: bool = False,
) -> Built:
    """Annotate your own files. The arguments are the flags of `comealps annotate`."""
    reading: dict[str, Any] = {
        "file_format": file_format,
        "source_column": source_column,
        "target_column": target_column,
        "doc_column": doc_column,
        "reference": reference,
        "encoding": encoding,
        "source_encoding": source_encoding,
        "target_encoding": target_encoding,
        "max_segments": max_segments,
        "subset": storable(subset),
        "domain": storable(domain),
        "id_prefix": id_prefix and storable(id_prefix),
    }
    options = ReadingOptions(
        source_lang=source_lang,
        target_lang=target_lang,
        doc_ids=doc_ids,
        speakers=speakers,
        align_sentences=bool(settings and settings.align_sentences),
        **reading,
    )
    languages = options.languages
    tags = _recorded(source_lang, languages[0]), _recorded(target_lang, languages[1])
    info = ConfigInfo(
        name=storable(name or "-".join(("custom", *(tag.replace("-", "_") for tag in tags)))),
        corpus="custom",
        source_lang=languages[0],
        target_lang=languages[1],
        **_storable({"license": license, "citation": citation, "description": description}),
    )
    check_destination(Path(output), info, [split])
    read, reading["id_prefix"] = _with_own_ids(
        file_source, file_target, options, Path(output), info.name, split
    )
    files = {"file_source": file_source, "file_target": file_target, "doc_ids": doc_ids, "speakers": speakers}
    flags = _flags(
        **{key: path and Path(path).name for key, path in files.items()},  # the card is published
        **reading,
        source=tags[0],
        target=tags[1],
        name=info.name,
        split=split,
        license=license,
    )
    info = info.model_copy(update={"command": ["comealps", "annotate", *flags]})
    return write_annotated(
        info,
        {split: read},
        output,
        settings,
        tags=(source_lang, target_lang),
        engine=engine,
        shard=shard,
        progress=progress,
        overwrite=overwrite,
    )


def _with_own_ids(
    source: str | Path,
    target: str | Path | None,
    options: ReadingOptions,
    output: Path,
    config: str,
    split: str,
) -> tuple[Reader, str | None]:
    """The corpus with ids that no other split of the config has, and the prefix that those ids have."""
    read, ids = open_corpus(source, target, options)
    numbered = re.compile(rf"{re.escape(options.subset or 'doc')}-\d+")

    def first_clash(prefix: str) -> tuple[str, str] | None:
        stored = _stored_ids(output, config, but=split)
        return next(
            ((i, other) for i, other in stored if i.startswith(prefix) and i[len(prefix) :] in ids), None
        )

    prefix, clash = "", first_clash("")
    # Ids that we numbered say nothing. One that the user gave may be the same document in two splits.
    if clash and not options.id_prefix and numbered.fullmatch(clash[0]):
        prefix, clash = f"{split}-", first_clash(f"{split}-")
    if clash:
        raise InputError(
            f"the document id {clash[0]!r} is also in split {clash[1]} of {config} in {output}; "
            "if the documents differ, tell them apart with --id-prefix"
        )
    return (lambda: with_id_prefix(read(), prefix)), options.id_prefix or prefix


def _stored_ids(output: Path, config: str, *, but: str) -> Iterator[tuple[str, str]]:
    """Each document id in the other splits of a config, and its split."""
    for name, split in sorted(stored_splits(output, config).items()):
        files = [output / DATA / config / file for file in split.files if name != but]
        yield from (
            (i, name) for group in read_groups(files, ["doc_id"]) for i in group["doc_id"].to_pylist()
        )


def _recorded(tag: str, code: str) -> str:
    """A region or a script stays: it tells two configs apart, and may have chosen the column."""
    language = Language.get(tag.strip())
    return str(language) if language.territory or language.script else code


def write_annotated(
    info: ConfigInfo,
    readers: Mapping[str, Reader],
    output: str | Path,
    settings: Settings | None,
    *,
    tags: tuple[str, str] | None = None,
    engine: str = "threads",
    shard: tuple[int, int] | None = None,
    progress: bool = True,
    overwrite: bool = False,
) -> Built:
    start, output, settings = time.perf_counter(), Path(output), settings or Settings()
    check_destination(output, info, list(readers))
    replacing = {name: split for name, split in stored_splits(output, info.name).items() if name in readers}
    for name, old in replacing.items() if not overwrite else ():
        texts = ({"source": d.source.segments, "target": d.target.segments} for d in readers[name]())
        check_replaceable(output, name, old, texts)
    pipeline = Pipeline(settings, info.source_lang, info.target_lang)
    for split, read in readers.items():
        inspect_corpus(read(), f"{info.name} {split}", settings, tags)
        note_duration(
            read(), f"{info.name} {split}", settings, shard[1] if shard else 1, always=split == "train"
        )
    label = info.name if progress else None
    with annotating(pipeline, readers, engine=engine, shard=shard, label=label) as run:
        command = [*info.command, *_flags(**settings.changed())]
        recorded = {"settings": settings.published(), "tools": run.tools, "command": command}
        info = info.model_copy(update=_storable(recorded))
        if shard:
            written = write_shard(output, info, run.splits, *shard)
        else:
            written = write_config(output, info, run.splits, replacing)
            for name, old in replacing.items():
                count = old.statistics.documents
                logger.info(
                    f"replaced split {name} of {info.name} in {output}, which had {count} document(s)"
                )
    return Built(info.name, output, written, time.perf_counter() - start, dict(pipeline.seconds))


def _storable(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable(key): _storable(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_storable, value))
    return storable(value) if isinstance(value, str) else value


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
