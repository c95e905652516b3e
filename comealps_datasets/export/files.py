"""Which files each format has, and writing them all or none."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import quote

from comealps_datasets.dataset.schema.manifest import Split
from comealps_datasets.dataset.store.parquet import content_digest
from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.evaluation.contrast.items import ContrastiveSet
from comealps_datasets.export import conll, contrastive, plain, tagged
from comealps_datasets.export.ledger import check_unedited, record_digests
from comealps_datasets.export.sides import AnnotatedSide, sides_of
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError, unknown
from comealps_datasets.system.output import write_files

FORMATS = ("tagged", "dict", "conllu", "conll2012", "jsonl", "text", "contrastive")
DEFAULT_OUTPUT = "comealps-export"

_Writer = Callable[[Iterable[Document]], Iterator[str]]


def export_config(
    config: str,
    format: str,
    *,
    dataset: str | Path = "comealps",
    split: str = "test",
    subset: str | None = None,
    output: str | Path = DEFAULT_OUTPUT,
    whole_target: bool = False,
    word_lists: str | Path | None = None,
    hard: bool = False,
    limit: int | None = None,
    overwrite: bool = False,
) -> list[Path]:
    """Write a split in the format of another tool, one document at a time.

    Files of an earlier export are replaced only once all the new ones are complete.

    Args:
        config: The config to export.
        format: One of `FORMATS`.
        dataset: A folder, or a dataset on the Hub.
        split: The split to export.
        subset: Only the documents of this subset.
        output: The folder to write into.
        whole_target: `tagged` and `conllu` also carry zeros and target-only mentions, as `jsonl` does.
        word_lists: Extends the languages' records, for `contrastive`.
        hard: Only the hard cases, for `contrastive`.
        limit: A fixed sample of so many items, for `contrastive`.
        overwrite: Replace files even if they were edited since they were exported.

    Returns:
        The files' paths.

    Example:
        >>> source, target = export_config("demo-en-fr", "tagged")
    """
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    if whole_target and format not in ("tagged", "conllu", "jsonl"):
        raise InputError(f"--whole-target goes with tagged, conllu and jsonl; {format} cannot hold zeros")
    if (word_lists or hard or limit is not None) and format != "contrastive":
        raise InputError(
            f"--word-lists, --hard and --limit go with contrastive; leave them out with {format}"
        )
    stored = StoredDataset(dataset)
    writers: dict[str, _Writer]
    if format == "contrastive":
        test_set = ContrastiveSet(stored, config, split, word_lists, hard=hard, limit=limit)
        writers = {"contrastive.jsonl": partial(contrastive.items, test_set)}
    else:
        writers = _writers(format, stored.split(config, split), whole_target)
    stem = ".".join([config, split, quote(subset, safe="")] if subset else [config, split])
    contents = {
        Path(output, f"{stem}.{ending}"): write(stored.documents(config, split, subset))
        for ending, write in writers.items()
    }
    digests = {}

    def check(path: Path, draft: Path) -> None:
        digests[path] = content_digest(draft)
        if not overwrite:
            check_unedited(path, digests[path])

    write_files(contents, check)
    record_digests(digests)
    return list(contents)


def _writers(format: str, split: Split, whole_target: bool) -> dict[str, _Writer]:
    """The writer of each of a format's files, by the end of the file's name."""
    tokenized, revision = bool(split.info.settings.get("tokenized")), len(split.history)

    def both_sides(
        ending: str, write: Callable[[Iterable[AnnotatedSide]], Iterator[str]]
    ) -> dict[str, _Writer]:
        return {
            f"source.{ending}": lambda documents: write(sides_of(documents, "source", revision, False)),
            f"target.{ending}": lambda documents: write(
                sides_of(documents, "target", revision, whole_target)
            ),
        }

    by_format: dict[str, dict[str, _Writer]] = {
        "tagged": both_sides("xml", tagged.tagged),
        "dict": both_sides("json", plain.dictionary),
        "conllu": both_sides("conllu", partial(conll.conllu, tokenized=tokenized)),
        "conll2012": both_sides("conll", partial(conll.conll2012, tokenized=tokenized)),
        "jsonl": {"jsonl": partial(plain.rows, revision=revision)},
        "text": {**both_sides("txt", plain.lines), "docids": plain.doc_ids},
    }
    return by_format[format]
