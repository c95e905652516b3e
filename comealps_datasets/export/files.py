"""Which files each format has, and writing them all or none."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import quote

from comealps_datasets.dataset.contrastive import ContrastiveSet
from comealps_datasets.dataset.reading import StoredDataset
from comealps_datasets.export import conll, contrastive, plain, tagged
from comealps_datasets.export.sides import AnnotatedSide, sides_of, whole_targets
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError, unknown
from comealps_datasets.records.output import write_files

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
) -> list[Path]:
    """Write a split into the folder `output`, one document at a time, and return the files' paths.

    With `whole_target`, `tagged` and `conllu` also carry zeros and target-only mentions, as `jsonl` does.
    `word_lists` extends the languages' records for `contrastive`.
    Files of an earlier export are replaced only once all the new ones are complete.
    """
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    if whole_target and format not in ("tagged", "conllu", "jsonl"):
        raise InputError(f"--whole-target goes with tagged, conllu and jsonl; {format} cannot hold zeros")
    if word_lists and format != "contrastive":
        raise InputError(f"--word-lists goes with contrastive; leave it out with {format}")
    stored = StoredDataset(dataset)
    tokenized = bool(stored.split(config, split).info.settings.get("tokenized"))
    writers: dict[str, _Writer]
    if format == "contrastive":
        writers = {
            "contrastive.jsonl": partial(contrastive.items, ContrastiveSet(stored, config, split, word_lists))
        }
    else:
        writers = _writers(format, tokenized=tokenized, whole_target=whole_target)
    stem = ".".join([config, split, quote(subset, safe="")] if subset else [config, split])
    contents = {
        Path(output, f"{stem}.{ending}"): write(stored.documents(config, split, subset))
        for ending, write in writers.items()
    }
    write_files(contents)
    return list(contents)


def _writers(format: str, *, tokenized: bool, whole_target: bool) -> dict[str, _Writer]:
    """The writer of each of a format's files, by the end of the file's name."""
    by_format: dict[str, dict[str, _Writer]] = {
        "tagged": _both_sides("xml", tagged.tagged, whole_target),
        "dict": _both_sides("json", plain.dictionary),
        "conllu": _both_sides("conllu", partial(conll.conllu, tokenized=tokenized), whole_target),
        "conll2012": _both_sides("conll", partial(conll.conll2012, tokenized=tokenized)),
        "jsonl": {"jsonl": plain.rows},
        "text": {**_both_sides("txt", plain.lines), "docids": plain.doc_ids},
    }
    return by_format[format]


def _both_sides(
    ending: str, write: Callable[[Iterable[AnnotatedSide]], Iterator[str]], whole_target: bool = False
) -> dict[str, _Writer]:
    targets = whole_targets if whole_target else partial(sides_of, side="target")
    return {
        f"source.{ending}": lambda documents: write(sides_of(documents, "source")),
        f"target.{ending}": lambda documents: write(targets(documents)),
    }
