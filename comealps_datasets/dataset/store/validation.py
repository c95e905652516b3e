"""Checking a stored dataset against what docs/dataset.md promises of its files, offsets and ids."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from pathlib import Path
from typing import get_args

import pyarrow as pa

from comealps_datasets.dataset.schema.features import (
    COLUMNS,
    MENTION_COLUMNS,
    SIDES,
    Field,
    Row,
    antecedent_ids,
    checksum,
    poor_ids,
    unlinked_texts,
)
from comealps_datasets.dataset.store.parquet import repeated_strings
from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.records.document import GOLD, PronounType
from comealps_datasets.records.errors import InputError, unknown
from comealps_datasets.text.words import whole_graphemes

PROBLEMS_KEPT = 100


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
    """Check a dataset's files, offsets, ids and checksums.

    Args:
        dataset: A folder, or a dataset on the Hub.
        configs: By default all.
        split: Only this split, in the configs that have it.
        subset: Only the documents of this subset.

    Returns:
        The documents that were checked, and the problems. `raise_problems` makes an error of those.

    Example:
        >>> validate("comealps").problems
        []
    """
    stored = StoredDataset(dataset)
    report = Report()
    splits: set[str] = set()
    subsets: set[str] = set()
    for config in dict.fromkeys(configs or stored.configs):
        try:
            manifest = stored.manifest(config)
        except InputError as error:
            if config not in stored.configs:
                raise
            report.add(config, str(error))
            continue
        splits.update(manifest.splits)
        ids: dict[str, list[pa.Array]] = {"doc_id": [], "mention_id": [], "cluster_id": []}
        for name in [name for name in manifest.splits if split in (None, name)]:
            for row in _checked_rows(stored, config, name, report):
                subsets.add(row["subset"])
                if subset not in (None, row["subset"]):
                    continue
                report.documents[config, name] += 1
                own = manifest.splits[name]
                for problem in row_problems(
                    row, has_text=own.form == "text", is_analysed=own.info.is_analysed
                ):
                    report.add(f"{config} {name}, document {row['doc_id']!r}", problem)
                ids["doc_id"].append(pa.array([row["doc_id"]], pa.string()))
                for key in ("mention_id", "cluster_id"):
                    values = {m[key]: None for column in MENTION_COLUMNS for m in row[column] or () if m}
                    ids[key].append(pa.array(list(values), pa.string()))
        for key, chunks in ids.items():
            for value in repeated_strings(chunks):
                report.add(config, f"{key} {value!r} is in more than one document")
    if split is not None and split not in splits and not report.problems:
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
    if count != (expected := stored.split(config, split).statistics.documents):
        report.add(place, f"has {count:,} documents, but its card says {expected:,}")


def row_problems(row: Row, *, has_text: bool = True, is_analysed: bool = False) -> list[str]:
    """What is wrong with one row. A stand-off row has no text, so less can be checked."""
    # Each check relies on those before it.
    return (
        list(_shape_problems([row], COLUMNS, has_text))
        or [
            *_segment_problems(row, has_text),
            *_mention_problems(row, has_text),
            *_unlinked_problems(row, has_text),
        ]
        or [*_chain_problems(row["source_mentions"]), *_projection_problems(row)]
        or list(_span_problems(row, has_text) if is_analysed else ())
    )


def _shape_problems(
    records: list[Row], fields: Iterable[Field], has_text: bool, prefix: str = ""
) -> Iterator[str]:
    """Nulls, lengths and ranges, as the schema gives them."""
    for each in fields:
        name, values = prefix + each.name, [record[each.name] for record in records]
        if each.stored.per_segment and len(values[0] or ()) != (count := len(records[0]["source"] or ())):
            yield f"{name} has {len(values[0] or ())} items for {count} segments"
        for _ in range(each.depth):
            if None in values:
                yield f"{name} is null"
            values = [item for value in values for item in value or ()]
        present = [value for value in values if value is not None]
        if each.stored.is_text and not has_text:
            if present:
                yield f"{name} has text, in a stand-off config"
        elif len(present) < len(values) and not each.is_optional:
            yield f"{name} has a null item" if each.depth else f"{name} is null"
        if each.name in ("confidence", "reliability"):
            yield from (f"{name} {value} is not between 0 and 1" for value in present if not 0 <= value <= 1)
        yield from _shape_problems(present, each.fields, has_text, f"{name}.")


def _fits(segments: Sequence[str | None], segment: int, end: int) -> bool:
    return 0 <= segment < len(segments) and ((text := segments[segment]) is None or end <= len(text))


def _is_span(segments: Sequence[str | None], span: Row) -> bool:
    return 0 <= span["start"] < span["end"] and _fits(segments, span["segment"], span["end"])


def _segment_problems(row: Row, has_text: bool) -> Iterator[str]:
    for side in SIDES:
        for index, (text, expected) in enumerate(zip(row[side], row[f"{side}_checksums"], strict=True)):
            if has_text and checksum(text) != expected:
                yield f"{side} segment {index} does not match its checksum"
        sentences = row[f"{side}_sentences"]
        for index, sentence in enumerate(sentences):
            if not _is_span(row[side], sentence):
                yield f"{side} sentence {index} is not inside its segment"
        if any((a["segment"], a["end"]) > (b["segment"], b["start"]) for a, b in pairwise(sentences)):
            yield f"{side} sentences overlap or are out of order"
    for zero in row["target_zeros"]:
        if zero["position"] < 0 or not _fits(row["target"], zero["segment"], zero["position"]):
            yield f"target zero {zero['mention_id']} is not inside its segment"


def _mention_problems(row: Row, has_text: bool) -> Iterator[str]:
    for column, side in MENTION_COLUMNS.items():
        kind, sentences = column.replace("_", " ").removesuffix("s"), row[f"{side}_sentences"]
        if any((a["segment"], a["start"]) > (b["segment"], b["start"]) for a, b in pairwise(row[column])):
            yield f"{kind}s are not in text order"
        for mention_id, count in Counter(mention["mention_id"] for mention in row[column]).items():
            if count > 1:
                yield f"{count} {kind}s have the id {mention_id}"
        for mention in row[column]:
            name, start, end = f"{kind} {mention['mention_id']}", mention["start"], mention["end"]
            if not _is_span(row[side], mention):
                yield f"{name} is not inside its segment"
                continue
            if has_text and mention["text"] != (text := row[side][mention["segment"]][start:end]):
                yield f"{name} has the text {mention['text']!r}, but its offsets give {text!r}"
            if not start <= mention["head_start"] < mention["head_end"] <= end:
                yield f"{name} has its head outside it"
            own = sentences[mention["sentence"]] if 0 <= mention["sentence"] < len(sentences) else None
            if not (own and own["segment"] == mention["segment"] and own["start"] <= start < own["end"]):
                yield f"{name} does not start in sentence {mention['sentence']}"


def _unlinked_problems(row: Row, has_text: bool) -> Iterator[str]:
    ids = Counter(m["mention_id"] for m in row["source_mentions"] + row["unlinked_pronouns"])
    for pronoun in row["unlinked_pronouns"]:
        name, segment = f"unlinked pronoun {pronoun['mention_id']}", pronoun["segment"]
        start, end = pronoun["target_start"], pronoun["target_end"]
        if ids[pronoun["mention_id"]] > 1:
            yield f"{name} shares its id with a source mention or another pronoun"
        if not _is_span(row["source"], pronoun):
            yield f"{name} is not inside its segment"
        elif has_text and pronoun != pronoun | unlinked_texts(pronoun, row):
            yield f"{name} has a text that its offsets do not give"
        has_place = (
            start is not None and end is not None and 0 <= start <= end and _fits(row["target"], segment, end)
        )
        if has_place != (pronoun["projection"] in ("projected", "dropped")):
            yield f"{name} is {pronoun['projection']}, but has the place {start} to {end} in the target"


def _span_problems(row: Row, has_text: bool) -> Iterator[str]:
    """Automatic mentions nest or stay apart, and part no letter from its marks."""
    for side in SIDES:
        mentions = (m for column, own in MENTION_COLUMNS.items() if own == side for m in row[column])
        automatic = (m for m in mentions if not m["amended"] and GOLD not in m.get("resolvers", ()))
        ordered = sorted(automatic, key=lambda m: (m["segment"], m["start"], -m["end"]))
        for segment, own in groupby(ordered, key=lambda mention: mention["segment"]):
            around: list[Row] = []
            for mention in own:
                name, place = f"{side} mention {mention['mention_id']}", (mention["start"], mention["end"])
                around = [other for other in around if other["end"] > mention["start"]]
                if crossed := [other for other in around if other["end"] < mention["end"]]:
                    yield f"{name} crosses {crossed[0]['mention_id']}"
                if has_text and whole_graphemes(row[side][segment], *place) != place:
                    yield f"{name} starts or ends inside a grapheme cluster"
                around.append(mention)


def _chain_problems(mentions: Sequence[Row]) -> Iterator[str]:
    for mention, antecedents in zip(mentions, antecedent_ids(mentions, poor_ids(mentions)), strict=True):
        name = f"source mention {mention['mention_id']}"
        for key, expected in antecedents.items():
            if mention[key] != expected:
                yield f"{name} has the {key} {mention[key]}, not {expected}"
        if mention["reliability"] is not None and antecedents["antecedent_id"] is None:
            yield f"{name} has a reliability, but is the first of its chain"
        kind = mention["pronoun_type"]
        if kind is not None and (kind not in get_args(PronounType) or mention["type"] != "pronoun"):
            yield f"{name}, of type {mention['type']}, cannot have the pronoun_type {kind}"
    for cluster_id, size in Counter(mention["cluster_id"] for mention in mentions).items():
        if size < 2:
            yield f"source chain {cluster_id} has only one mention"


def _projection_problems(row: Row) -> Iterator[str]:
    sources = {mention["mention_id"]: mention for mention in row["source_mentions"]}
    for kind, status in (("mention", "projected"), ("zero", "dropped")):
        counts = Counter(target["mention_id"] for target in row[f"target_{kind}s"])
        for name, source in sources.items():
            if (count := counts[name]) != (source["projection"] == status):
                yield f"source mention {name} is {source['projection']}, but has {count} target {kind}s"
        for target in row[f"target_{kind}s"]:
            if (name := target["mention_id"]) not in sources:
                yield f"target {kind} {name} has no source mention"
            elif any(target[key] != sources[name][key] for key in ("cluster_id", "segment")):
                yield f"source mention {name} is {status} into another chain or segment"
    chains = {mention["cluster_id"] for mention in sources.values()}
    for mention in row["target_only_mentions"]:
        if mention["mention_id"] in sources or mention["cluster_id"] not in chains:
            yield f"target only mention {mention['mention_id']} needs an id of its own, and a source chain's"
