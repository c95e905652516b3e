"""Checking a stored dataset against what docs/dataset.md promises of its files, offsets and ids."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import pyarrow as pa

from comealps_datasets.dataset.features import SIDES, Row, antecedent_ids, checksum
from comealps_datasets.dataset.parquet import content_digest, repeated_strings
from comealps_datasets.dataset.reading import StoredDataset
from comealps_datasets.records.errors import InputError, unknown

PROBLEMS_KEPT = 100
_SPAN_FIELDS = ("segment", "start", "end")
_MENTION_FIELDS = ("mention_id", "cluster_id", *_SPAN_FIELDS, "sentence", "head_start", "head_end")


@dataclass
class Report:
    documents: Counter[tuple[str, str]] = field(default_factory=Counter)  # checked, by config and split
    problem_count: int = 0
    problems: list[str] = field(default_factory=list)  # the first `PROBLEMS_KEPT`

    def add(self, place: str, problem: str) -> None:
        self.problem_count += 1
        if self.problem_count <= PROBLEMS_KEPT:
            self.problems.append(f"{place}: {problem}")

    def raise_problems(self) -> None:
        if self.problems:
            others = f" (and {self.problem_count - 1:,} more)" if self.problem_count > 1 else ""
            raise InputError(f"the dataset is not valid: {self.problems[0]}{others}")


def validate(
    dataset: str | Path, configs: Sequence[str] = (), *, split: str | None = None, subset: str | None = None
) -> Report:
    """Check `configs`, by default all. `split` and `subset` narrow the check in those that have them."""
    stored = StoredDataset(dataset)
    report = Report()
    splits: set[str] = set()
    subsets: set[str] = set()
    for config in dict.fromkeys(configs or stored.configs):
        manifest = stored.manifest(config)
        splits.update(manifest.splits)
        ids: dict[str, list[pa.Array]] = {"doc_id": [], "mention_id": [], "cluster_id": []}
        for name in [name for name in manifest.splits if split in (None, name)]:
            for row in _checked_rows(stored, config, name, report):
                subsets.add(row["subset"])
                if subset not in (None, row["subset"]):
                    continue
                report.documents[config, name] += 1
                for problem in row_problems(row, has_text=manifest.splits[name].form == "text"):
                    report.add(f"{config} {name}, document {row['doc_id']!r}", problem)
                ids["doc_id"].append(pa.array([row["doc_id"]], pa.string()))
                for key in ("mention_id", "cluster_id"):
                    values = {mention[key]: None for mention in row["source_mentions"] or ()}
                    ids[key].append(pa.array(list(values), pa.string()))
        for key, chunks in ids.items():
            for value in repeated_strings(chunks):
                report.add(config, f"{key} {value!r} is in more than one document")
    if split is not None and split not in splits:
        raise unknown("split", split, sorted(splits))
    if subset is not None and subset not in subsets and not report.problems:
        raise unknown("subset", subset, sorted(filter(None, subsets)))
    return report


def _checked_rows(stored: StoredDataset, config: str, split: str, report: Report) -> Iterator[Row]:
    """The rows of a split, with what is wrong with its files added to `report` after them."""
    place, count = f"{config} {split}", 0
    try:
        for row in stored.rows(config, split):
            count += 1
            yield row
    except InputError as error:
        report.add(place, str(error))
        return
    for path in stored.manifest(config).paths(split):
        if not path.endswith(f"-{content_digest(stored.file(path))}.parquet"):
            report.add(place, f"{path} was changed after it was written")
    if count != (expected := stored.split(config, split).statistics.documents):
        report.add(place, f"has {count:,} documents, but its card says {expected:,}")


def row_problems(row: Row, *, has_text: bool = True) -> list[str]:
    """What is wrong with one row. A stand-off row has no text, so less can be checked."""
    # Each check relies on those before it.
    return (
        list(_shape_problems(row, has_text))
        or [problem for side in SIDES for problem in _offset_problems(row, side, has_text)]
        or [*_chain_problems(row["source_mentions"]), *_projection_problems(row)]
    )


def _shape_problems(row: Row, has_text: bool) -> Iterator[str]:
    if nulls := [column for column, value in row.items() if value is None and column != "original_lang"]:
        yield f"{nulls[0]} is null"
        return
    for column in ("target", "source_checksums", "target_checksums", "segment_flags"):
        if len(row[column]) != len(row["source"]):
            yield f"{column} has {len(row[column])} items for {len(row['source'])} segments"
    for side in SIDES:
        if any((text is not None) != has_text for text in row[side]):
            yield f"{side} has a null segment" if has_text else f"{side} has text, in a stand-off config"
        for column, names in ((f"{side}_sentences", _SPAN_FIELDS), (f"{side}_mentions", _MENTION_FIELDS)):
            for name in names:
                if any(item[name] is None for item in row[column]):
                    yield f"{column} has a null {name}"


def _offset_problems(row: Row, side: str, has_text: bool) -> Iterator[str]:
    segments, sentences, mentions = row[side], row[f"{side}_sentences"], row[f"{side}_mentions"]

    def fits(span: Row) -> bool:
        return (
            0 <= span["segment"] < len(segments)
            and 0 <= span["start"] < span["end"]
            and (not has_text or span["end"] <= len(segments[span["segment"]]))
        )

    def holds_start(sentence: Row, mention: Row) -> bool:
        return (
            sentence["segment"] == mention["segment"]
            and sentence["start"] <= mention["start"] < sentence["end"]
        )

    for index, (text, expected) in enumerate(zip(segments, row[f"{side}_checksums"], strict=True)):
        if has_text and checksum(text) != expected:
            yield f"{side} segment {index} does not match its checksum"
    for index, sentence in enumerate(sentences):
        if not fits(sentence):
            yield f"{side} sentence {index} is not inside its segment"
    if any((a["segment"], a["end"]) > (b["segment"], b["start"]) for a, b in pairwise(sentences)):
        yield f"{side} sentences overlap or are out of order"
    if any((a["segment"], a["start"]) > (b["segment"], b["start"]) for a, b in pairwise(mentions)):
        yield f"{side} mentions are not in text order"
    for mention_id, count in Counter(mention["mention_id"] for mention in mentions).items():
        if count > 1:
            yield f"{count} {side} mentions have the id {mention_id}"
    for mention in mentions:
        name, start, end = f"{side} mention {mention['mention_id']}", mention["start"], mention["end"]
        if not fits(mention):
            yield f"{name} is not inside its segment"
            continue
        text = segments[mention["segment"]][start:end] if has_text else None
        if mention["text"] != text:
            yield f"{name} has the text {mention['text']!r}, but its offsets give {text!r}"
        if not start <= mention["head_start"] < mention["head_end"] <= end:
            yield f"{name} has its head outside it"
        if not (
            0 <= mention["sentence"] < len(sentences) and holds_start(sentences[mention["sentence"]], mention)
        ):
            yield f"{name} does not start in sentence {mention['sentence']}"
        if mention["confidence"] is not None and not 0 <= mention["confidence"] <= 1:
            yield f"{name} has the confidence {mention['confidence']}, which is not between 0 and 1"


def _chain_problems(mentions: Sequence[Row]) -> Iterator[str]:
    for mention, antecedents in zip(mentions, antecedent_ids(mentions), strict=True):
        for key, expected in antecedents.items():
            if mention[key] != expected:
                yield f"source mention {mention['mention_id']} has the {key} {mention[key]}, not {expected}"
    for cluster_id, size in Counter(mention["cluster_id"] for mention in mentions).items():
        if size < 2:
            yield f"source chain {cluster_id} has only one mention"


def _projection_problems(row: Row) -> Iterator[str]:
    projections = {mention["mention_id"]: mention for mention in row["target_mentions"]}
    for source in row["source_mentions"]:
        target = projections.pop(source["mention_id"], None)
        name = f"source mention {source['mention_id']}"
        if (target is not None) != (source["projection"] == "projected"):
            yield f"{name} is marked {source['projection']}, but has {'a' if target else 'no'} target mention"
        elif target and (target["cluster_id"], target["segment"]) != (
            source["cluster_id"],
            source["segment"],
        ):
            yield f"{name} is projected into another chain or segment"
    for mention_id in projections:
        yield f"target mention {mention_id} has no source mention"
