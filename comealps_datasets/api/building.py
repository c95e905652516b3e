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
from comealps_datasets.api.options import CardOptions, ScaleOptions, parsed, taking
from comealps_datasets.corpus.downloads.registry import CorpusConfig, find_corpus
from comealps_datasets.corpus.hub import hub_address
from comealps_datasets.corpus.pairs import storable
from comealps_datasets.corpus.parallel.checking import Corpus, with_id_prefix
from comealps_datasets.corpus.parallel.inspection import inspect_corpus
from comealps_datasets.corpus.parallel.options import NO_TARGET, ReadingOptions
from comealps_datasets.corpus.parallel.reading import open_corpus
from comealps_datasets.dataset.schema.manifest import DATA, ConfigInfo
from comealps_datasets.dataset.schema.statistics import Statistics
from comealps_datasets.dataset.store.folder import write_config, write_shard
from comealps_datasets.dataset.store.parquet import read_groups
from comealps_datasets.dataset.store.replacing import check_destination, check_replaceable, stored_splits
from comealps_datasets.languages.codes import language_code
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.pipeline.engines import Reader, annotating
from comealps_datasets.records.document import GOLD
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


@taking(ScaleOptions)
def build(
    config: str,
    *,
    data_dir: str | Path | None = None,
    splits: Sequence[str] = (),
    subsets: Sequence[str] = (),
    output: str | Path = "comealps",
    settings: Settings | None = None,
    progress: bool = True,
    overwrite: bool = False,
    **options: Any,
) -> Built:
    """Annotate a known corpus, and write it as a config.

    Args:
        config: Such as `iwslt17-en-fr`; `comealps list` shows them all.
        data_dir: Where to read the corpus, instead of downloading it.
        splits: By default those that hold `subsets`, or else `test`.
        subsets: Only these parts, such as `tst2017`.
        output: The dataset's folder.
        settings: How to annotate.
        progress: Whether to show a progress bar.
        overwrite: Replace a split even if that loses its corrections or its text.
        **options

    Returns:
        What was written.

    Example:
        >>> build("ntrex-en-uk").splits["test"].documents
        123
    """
    (scale,) = parsed(options, ScaleOptions)
    corpus = find_corpus(config)
    parts = choose_parts(corpus, splits, subsets)
    command = ["comealps", "build", corpus.name, *_flags(split=list(parts), subset=_listed(subsets))]
    info = ConfigInfo.of(corpus).model_copy(update={"command": command})
    readers = {
        split: corpus.reader(split, subsets=chosen, data_dir=data_dir) for split, chosen in parts.items()
    }
    return write_annotated(info, readers, output, settings, scale, progress=progress, overwrite=overwrite)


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


@taking(ReadingOptions, CardOptions, ScaleOptions)
def annotate_files(
    file_source: str | Path | Sequence[str | Path],
    file_target: str | Path | Sequence[str | Path] | None = None,
    *,
    target_lang: str = NO_TARGET,
    output: str | Path = "comealps",
    settings: Settings | None = None,
    progress: bool = True,
    overwrite: bool = False,
    **options: Any,
) -> Built:
    """Annotate your own files, and write them as one split of a config.

    Args:
        file_source, file_target: The source and its translation, or a source with both. Each is a file, a
            pattern, a folder, `hf://datasets/NAMESPACE/NAME/PATH`, or a list of those.
        target_lang: An ISO 639 code or a BCP 47 tag. `Settings(method="coref")` needs none.
        output: The dataset's folder.
        settings: How to annotate.
        progress: Whether to show a progress bar.
        overwrite: Replace a split even if that loses its corrections or its text.
        **options

    Returns:
        What was written.

    Example:
        >>> annotate_files("talks.en", "talks.de", target_lang="de").config
        'custom-en-de'
    """
    options |= {"file_source": file_source, "file_target": file_target, "target_lang": target_lang}
    reading, card, scale = parsed(options, ReadingOptions, CardOptions, ScaleOptions)
    settings = settings or Settings()
    reading = reading.with_settings(settings, card.split)
    tags, languages = (reading.source_lang, reading.target_lang), reading.languages
    source, target = map(_recorded, tags)
    info = ConfigInfo(
        name=storable(card.name or default_name(source, target)),
        corpus="custom",
        source_lang=languages[0],
        target_lang=languages[1],
        **_storable(card.model_dump(exclude={"name", "split"})),
    )
    check_destination(Path(output), info, [card.split])
    corpus = open_corpus(reading)
    if corpus.has_gold:
        settings = settings.model_copy(update={"coreference": (GOLD,)})
        logger.info("the source's own chains are kept, and the card will call them gold")
        if not (card.citation or card.description):
            logger.warning("say whose the gold chains are, with --citation or --description")
    read, prefix = _with_own_ids(corpus, reading, Path(output), info.name, card.split)
    given = {flag: getattr(reading, name) for name, flag in reading.flags().items()}
    given |= {
        "id_prefix": prefix,
        "source": source,
        "target": target != NO_TARGET and target,
        "name": info.name,
    }
    flags = _flags(**given, split=card.split, license=card.license)
    info = info.model_copy(update={"command": ["comealps", "annotate", *flags]})
    return write_annotated(
        info, {card.split: read}, output, settings, scale, tags=tags, progress=progress, overwrite=overwrite
    )


def default_name(*tags: str) -> str:
    return "-".join(["custom", *(tag.replace("-", "_") for tag in map(_recorded, tags) if tag != NO_TARGET)])


def _with_own_ids(
    corpus: Corpus, options: ReadingOptions, output: Path, config: str, split: str
) -> tuple[Reader, str | None]:
    """The corpus with ids that no other split of the config has, and the prefix that those ids have."""
    read, ids, _ = corpus
    numbered = re.compile(rf"{re.escape(storable(options.subset) or 'doc')}-\d+")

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


def _recorded(tag: str) -> str:
    """A region or a script stays: it tells two configs apart, and may have chosen the column."""
    code, language = language_code(tag), Language.get(tag.strip())
    return str(language) if language.territory or language.script else code


def write_annotated(
    info: ConfigInfo,
    readers: Mapping[str, Reader],
    output: str | Path,
    settings: Settings | None,
    scale: ScaleOptions,
    *,
    tags: tuple[str, str] | None = None,
    progress: bool = True,
    overwrite: bool = False,
) -> Built:
    start, output, settings = time.perf_counter(), Path(output), settings or Settings()
    shard = scale.shard
    check_destination(output, info, list(readers))
    replacing = {name: split for name, split in stored_splits(output, info.name).items() if name in readers}
    for name, old in replacing.items() if not overwrite else ():
        texts = ({"source": d.source.segments, "target": d.target.segments} for d in readers[name]())
        check_replaceable(output, name, old, texts)
    pipeline = Pipeline(settings, info.source_lang, info.target_lang)

    def inspect() -> None:
        for split, read in readers.items():
            name = f"{info.name} {split}"
            inspect_corpus(read(), name, settings, tags)
            note_duration(read(), name, settings, shard[1] if shard else 1, always=split == "train")

    label = info.name if progress else None
    with annotating(
        pipeline,
        readers,
        engine=scale.engine,
        workers=scale.workers,
        shard=shard,
        label=label,
        inspect=inspect,
    ) as run:
        command = [*info.command, *_flags(**settings.changed())]
        recorded = {"settings": pipeline.settings.published(), "tools": run.tools, "command": command}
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
    return Built(info.name, output, written, time.perf_counter() - start, dict(run.seconds))


def _storable(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable(key): _storable(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_storable, value))
    return storable(value) if isinstance(value, str) else value


def _listed(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _flags(**values: Any) -> list[str]:
    """Keyword arguments as a command line. The card is published, so a file is named without its folder."""
    words = []
    for key, value in values.items():
        for item in value if isinstance(value, list | tuple) else [value]:
            item = hub_address(item) or item.name or item if isinstance(item, Path) else item
            if item is not None and item is not False and item != "":
                words += [f"--{key.replace('_', '-')}", *([] if item is True else [str(item)])]
    return words
