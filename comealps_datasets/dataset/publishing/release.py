"""Released annotations: writing them without their text, and joining them to it again."""

import logging
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

from comealps_datasets.corpus.downloads.registry import find_corpus
from comealps_datasets.dataset.publishing.packed import INDEX, PackedRelease, add_split
from comealps_datasets.dataset.schema.features import SIDES, Row, checksum
from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.dataset.schema.privacy import is_hidden, with_doc_id
from comealps_datasets.dataset.schema.standoff import paired_as, with_text
from comealps_datasets.dataset.schema.statistics import Statistics
from comealps_datasets.dataset.store.parquet import write_rows
from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.dataset.store.recovery import manifest_paths
from comealps_datasets.dataset.store.replacing import check_destination, check_staged, stored_splits
from comealps_datasets.dataset.store.staging import staging
from comealps_datasets.dataset.store.validation import row_problems, validate
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError, unknown

logger = logging.getLogger(__name__)

RELEASE = Path(__file__).parents[1] / "released"


def write_release(dataset: Path, config: str, split: str, output: Path) -> None:
    """Add a split to `output` without its text, in the packed form in which `RELEASE` holds it."""
    if manifest_paths(output):
        raise InputError(f"{output} is a dataset, whose text a release would hide; name another folder")
    validate(dataset, [config], split=split).raise_problems()
    stored = StoredDataset(dataset)
    add_split(output, config, split, stored.split(config, split), stored.rows(config, split))


def get(
    config: str,
    output: str | Path = "comealps",
    *,
    origin: str | Path | None = None,
    splits: Sequence[str] = (),
    data_dir: str | Path | None = None,
    documents: Iterable[Document] | None = None,
    overwrite: bool = False,
) -> dict[str, Statistics]:
    """Write released annotations with their text.

    A split whose text is missing or differs is an error, which is raised once the others are written.

    Args:
        config: Such as `iwslt17-en-fr`.
        output: The folder to write.
        origin: A folder or a dataset on the Hub; by default the annotations in the package.
        splits: By default all.
        data_dir: Where to read the corpus of that name, instead of downloading it.
        documents: The text of one split of any corpus.
        overwrite: Replace a split even if that loses its corrections or its text.

    Returns:
        The statistics of each split.

    Example:
        >>> get("iwslt17-en-fr", splits=["test"])["test"].documents
        25
    """
    output, splits = Path(output), [splits] if isinstance(splits, str) else splits
    stored, config = find_release(config, origin, splits)
    chosen = {name: stored.split(config, name) for name in splits or stored.manifest(config).splits}
    if documents is not None and len(chosen) > 1:
        raise InputError(f"the files hold one split of {config}; name it with --split: {', '.join(chosen)}")
    for split in chosen.values():
        check_destination(output, split.info, list(chosen))
    replacing, written, failures = stored_splits(output, config), {}, {}
    with staging(output) as stage:
        for name, split in chosen.items():
            try:
                rows = stored.rows(config, name)
                if split.form != "text":
                    text = _corpus_text(stored, config, name, data_dir) if documents is None else documents
                    rows = _joined(rows, iter(text), split.info, name)
                new = write_rows(stage.folder, name, rows, split, "text")
                if not overwrite:
                    check_staged(output, stage.folder, replacing, {name: new})
                written[name] = new
            except InputError as error:
                failures[name] = error
        if written:  # a split that failed stays in `output` as it was
            stage.commit(config, written, replacing)
    if failures:
        outcome = f"; {output} now has {', '.join(written)} of {config}, but no new {', '.join(failures)}"
        raise InputError("; ".join(dict.fromkeys(map(str, failures.values()))) + outcome * bool(written))
    if origin is None and not splits:
        for name in find_corpus(config).splits:
            if name not in chosen:
                logger.info(_how_to_build(config, name))
    return {name: split.statistics for name, split in written.items()}


def find_release(
    config: str, origin: str | Path | None = None, splits: Sequence[str] = ()
) -> tuple[StoredDataset, str]:
    """The dataset that has the annotations, and the name of `config` in it."""
    stored = _open(origin)
    if origin is not None:
        return stored, config
    corpus = find_corpus(config)
    if corpus.name not in stored.configs:
        siblings = [name for name in stored.configs if name.startswith(f"{corpus.corpus}-")]
        raise InputError(
            f"{corpus.name} has no released annotations; make them with `comealps build {corpus.name}` "
            f"(released for {corpus.corpus}: {', '.join(siblings) or 'none'})"
        )
    for split in splits:
        if split in corpus.splits and split not in stored.manifest(corpus.name).splits:
            raise InputError(_how_to_build(corpus.name, split))
    return stored, corpus.name


def released_configs(pattern: str = "*", origin: str | Path | None = None) -> list[str]:
    """Those that match a pattern such as `wmt24pp-*`."""
    configs = _open(origin).configs
    if found := [config for config in configs if fnmatch(config.lower(), pattern.lower())]:
        return found
    raise unknown("released config", pattern, configs)


def _open(origin: str | Path | None) -> StoredDataset:
    location = RELEASE if origin is None else origin
    return PackedRelease(Path(location)) if Path(str(location), INDEX).is_file() else StoredDataset(location)


def _how_to_build(config: str, split: str) -> str:
    return (
        f"split {split} of {config} has no released annotations; "
        f"make them with `comealps build {config} --split {split}`"
    )


def _corpus_text(
    stored: StoredDataset, config: str, split: str, data_dir: str | Path | None
) -> Iterator[Document]:
    if stored.split(config, split).info.corpus == "custom":
        raise InputError(
            f"the text of {config} is its publisher's own; give it with --file-source and --file-target"
        )
    return find_corpus(config).documents(split, subsets=stored.subsets(config, split), data_dir=data_dir)


def _joined(
    rows: Iterable[Row], documents: Iterator[Document], info: ConfigInfo, split: str
) -> Iterator[Row]:
    place, is_cut_anew = f"{info.name}, split {split}", bool(info.settings.get("align_sentences"))
    for row, document in _with_documents(rows, documents, split, by_text=not is_cut_anew):
        if document is None:
            raise InputError(
                f"{place}: the text has no document {row['doc_id']!r}; "
                "give the files that were annotated, cut into the same documents"
            )
        if problems := row_problems(row, has_text=False):
            raise InputError(f"{place}: the annotations of {row['doc_id']!r} are damaged: {problems[0]}")
        if is_hidden(row["doc_id"]):
            row = with_doc_id(row, document.doc_id)
        if is_cut_anew:
            document = paired_as(row, document, tokenized=bool(info.settings.get("tokenized")))
        yield with_text(row, document, place)


def _with_documents(
    rows: Iterable[Row], documents: Iterator[Document], split: str, *, by_text: bool
) -> Iterator[tuple[Row, Document | None]]:
    """Each row with the document of its id. Of a hidden id, with that of its text, or else with the next."""

    def key(is_anonymous: bool, doc_id: str, checksums: Iterable[Iterable[str]]) -> Hashable:
        if is_anonymous:
            return by_text and tuple(map(tuple, checksums))
        return doc_id.removeprefix(f"{split}-")  # which `annotate` adds to tell numbered documents apart

    ahead: dict[Hashable, list[Document]] = defaultdict(list)  # stays small while the order is the same
    for row in rows:
        hidden = is_hidden(row["doc_id"])
        wanted = key(hidden, row["doc_id"], (row[f"{side}_checksums"] for side in SIDES))
        while wanted not in ahead and (document := next(documents, None)):
            checksums = (map(checksum, getattr(document, side).segments) for side in SIDES)
            ahead[key(hidden, document.doc_id, checksums)].append(document)
        if wanted in ahead:
            yield row, ahead[wanted].pop(0)
            if not ahead[wanted]:
                del ahead[wanted]
        else:  # the first that no row has claimed is likely the one that was changed
            yield row, next(iter(ahead.values()))[0] if hidden and ahead else None
