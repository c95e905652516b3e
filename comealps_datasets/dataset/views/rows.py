"""A dataset of documents as one row for each mention, or one for each segment with its context."""

import heapq
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from comealps_datasets.dataset.schema.features import HEADER, SCHEMA, SIDES, Row, missing_columns, upgrade
from comealps_datasets.dataset.views.links import check_min_reliability, is_kept, with_reliable_links
from comealps_datasets.records.errors import InputError

if TYPE_CHECKING:
    from datasets import Dataset

_OF_PAIR = ("mention_id", "cluster_id", "segment", "type", "person", "resolvers", "projection")
_OF_SIDE = ("text", "start", "end", "sentence", "confidence")
_FEATURES = ("gender", "number")
_ANTECEDENTS = ("antecedent", "nominal_antecedent")
_FLAGS = SCHEMA.field("segment_flags").type.value_type
_FURTHER = ("target_zeros", "target_only_mentions", "unlinked_pronouns")
_SPEAKER = ("speaker", pa.string())
_MENTION = SCHEMA.field("source_mentions").type.value_type


def mention_view(dataset: "Dataset", *, min_reliability: float = 0.0, unlinked: bool = False) -> "Dataset":
    """One row for each source mention, beside its projection and its antecedents on both sides.

    Args:
        dataset: One split of a config.
        min_reliability: Above 0, only the mentions whose `reliability` is at least that.
        unlinked: Give the pronouns that are in no chain rows too, whose `cluster_id` is null.

    Returns:
        The rows, in text order; docs/dataset.md has the columns.

    Example:
        >>> mention_view(documents, unlinked=True).filter(lambda row: row["source_text"] == "it")
    """
    fields = [_MENTION.field(name) for name in _OF_PAIR]
    fields += [(f"{antecedent}_id", pa.string()) for antecedent in _ANTECEDENTS]
    for side in SIDES:
        fields += [(f"{side}_{name}", _MENTION.field(name).type) for name in _OF_SIDE]
        fields += [(f"{side}_head", pa.string()), (side, pa.string())]
        for antecedent in _ANTECEDENTS:
            fields += [(f"{side}_{antecedent}", pa.string()), (f"{side}_{antecedent}_distance", pa.int32())]
    fields += [("flags", _FLAGS), _MENTION.field("pronoun_type"), _MENTION.field("reliability"), _SPEAKER]
    fields += [("target_zero_position", pa.int32()), ("target_zero_confidence", pa.float64())]
    fields += [(f"{side}_{name}", pa.string()) for side in SIDES for name in _FEATURES]
    return _view(dataset, partial(_mention_rows, unlinked=unlinked), fields, min_reliability)


def context_view(dataset: "Dataset", k: int, *, min_reliability: float = 0.0) -> "Dataset":
    """One row for each segment, with the segments before it in its document.

    Args:
        dataset: One split of a config.
        k: How many segments of context.
        min_reliability: Above 0, the chains are cut at each link that is not rated so high.

    Returns:
        The rows, in text order; docs/dataset.md has the columns.

    Example:
        >>> context_view(documents, k=2)[2]["source_context"]
    """
    if k < 0:
        raise InputError(f"k is a number of segments of context and cannot be {k}")
    fields = [("segment", pa.int32())]
    for side in SIDES:
        mentions = SCHEMA.field(f"{side}_mentions").type
        fields += [(side, pa.string()), (f"{side}_context", pa.list_(pa.string()))]
        fields += [(f"{side}_mentions", mentions), (f"{side}_context_mentions", mentions)]
    fields += [("flags", _FLAGS), _SPEAKER, ("context_speakers", SCHEMA.field("speakers").type)]
    for column in _FURTHER:
        fields += [SCHEMA.field(column), SCHEMA.field(column).with_name(_in_context(column))]
    return _view(dataset, partial(_context_rows, k=k), fields, min_reliability)


def _view(
    dataset: "Dataset", rows_of: Callable[[Row, float], Iterator[Row]], fields: list[Any], minimum: float
) -> "Dataset":
    from datasets import Dataset, Features

    if not isinstance(dataset, Dataset):
        raise InputError(
            f"a view takes a Dataset, not a {type(dataset).__name__}; "
            'load one split without streaming, as in load_dataset(..., split="test")'
        )
    if missing := missing_columns(dataset.column_names):
        raise InputError(f"a view takes annotated documents, but the dataset has no {', '.join(missing)}")
    mentions = dataset.with_format(None).select_columns("source_mentions")
    ratings = (mention.get("reliability") for row in mentions for mention in row["source_mentions"])
    check_min_reliability(minimum, ratings, "the dataset")
    schema = pa.schema([*(SCHEMA.field(name) for name in HEADER), *fields])
    # The user's own columns. One that has the name of one of ours is told apart as the document's.
    added = {n: f"doc_{n}" if n in schema.names else n for n in dataset.column_names if n not in SCHEMA.names}
    features = Features.from_arrow_schema(schema)
    features.update({new: dataset.features[name] for name, new in added.items()})
    if not len(dataset):  # `map` would keep the columns of the documents
        return Dataset(features.arrow_schema.empty_table())

    def expand(documents: pa.Table) -> pa.Table:
        rows = [
            {name: document[name] for name in HEADER}
            | row
            | {
                "flags": document["segment_flags"][row["segment"]],
                "speaker": document["speakers"][row["segment"]],
                "document": number,
            }
            for number, document in enumerate(map(upgrade, documents.drop_columns(list(added)).to_pylist()))
            for row in rows_of(document, minimum)
        ]
        table = pa.Table.from_pylist(rows, schema)
        numbers = pa.array([row["document"] for row in rows], pa.int32())
        for name, new in added.items():
            table = table.append_column(new, documents[name].take(numbers))
        return table

    return (
        dataset.with_format("arrow")
        .map(expand, batched=True, batch_size=8, features=features)
        .with_format(None)
    )


def _mention_rows(document: Row, minimum: float, unlinked: bool) -> Iterator[Row]:
    others = (_unlinked_row(pronoun, document) for pronoun in document["unlinked_pronouns"] if unlinked)
    return heapq.merge(_linked_rows(document, minimum), others, key=itemgetter("segment", "source_start"))


def _unlinked_row(pronoun: Row, document: Row) -> Row:
    row = {name: pronoun[name] for name in ("mention_id", "segment", "projection", "pronoun_type")}
    row |= {f"source_{name}": pronoun[name] for name in ("text", "start", "end", "sentence", *_FEATURES)}
    row |= {side: document[side][pronoun["segment"]] for side in SIDES}
    row |= {"type": "pronoun", "person": 3, "resolvers": [], "source_head": pronoun["text"]}
    if pronoun["projection"] == "dropped":
        return row | {
            "target_zero_position": pronoun["target_start"],
            "target_zero_confidence": pronoun["confidence"],
        }
    row |= {name: value for name, value in pronoun.items() if name.startswith("target_")}
    place, sentences = itemgetter("segment", "start"), document["target_sentences"]
    if pronoun["projection"] == "projected":
        row["target_sentence"] = bisect_right(sentences, (row["segment"], row["target_start"]), key=place) - 1
    return row | {"target_confidence": pronoun["confidence"]}


def _linked_rows(document: Row, minimum: float) -> Iterator[Row]:
    by_id = {side: {m["mention_id"]: m for m in document[f"{side}_mentions"]} for side in SIDES}
    zeros = {zero["mention_id"]: zero for zero in document["target_zeros"]}
    for source in document["source_mentions"]:
        if not is_kept(source["reliability"], minimum):
            continue
        row = dict(source)  # the schema picks the fields
        row |= {f"target_zero_{name}": value for name, value in zeros.get(source["mention_id"], {}).items()}
        for side in SIDES:
            segment = row[side] = document[side][source["segment"]]
            mention = by_id[side].get(source["mention_id"])
            if mention:
                row |= {f"{side}_{name}": mention[name] for name in (*_OF_SIDE, *_FEATURES)}
                row[f"{side}_head"] = segment and segment[mention["head_start"] : mention["head_end"]]
            for name in _ANTECEDENTS:
                if antecedent := by_id[side].get(source[f"{name}_id"]):
                    row[f"{side}_{name}"] = antecedent["text"]
                    row[f"{side}_{name}_distance"] = mention and mention["sentence"] - antecedent["sentence"]
        yield row


def _context_rows(document: Row, minimum: float, k: int) -> Iterator[Row]:
    document = with_reliable_links(document, minimum)
    columns, by_segment = ("source_mentions", "target_mentions", *_FURTHER), defaultdict(list)
    for column in columns:
        for item in document[column]:
            by_segment[column, item["segment"]].append(item)
    for segment in range(len(document["source"])):
        context = range(max(segment - k, 0), segment)
        row: Row = {"segment": segment, "context_speakers": document["speakers"][context.start : segment]}
        for side in SIDES:
            row[side] = document[side][segment]
            row[f"{side}_context"] = [document[side][index] for index in context]
        for column in columns:
            row[column] = by_segment[column, segment]
            row[_in_context(column)] = [item for index in context for item in by_segment[column, index]]
        yield row


def _in_context(column: str) -> str:
    return column.replace("_", "_context_", 1)
