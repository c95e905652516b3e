"""Documents as training examples: segments with their context, and the chains in a tokenizer's tokens."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from comealps_datasets.dataset.schema.features import SIDES, Row, missing_columns, upgrade
from comealps_datasets.dataset.views.links import check_min_reliability, with_reliable_links
from comealps_datasets.models.translation.languages import with_languages, with_target_tag
from comealps_datasets.models.translation.offsets import tokenize
from comealps_datasets.records.errors import InputError

if TYPE_CHECKING:
    from datasets import Dataset, IterableDataset
    from torch import Tensor

_PROBED = 100  # documents of a stream, to learn whether it has ratings
_IGNORED = -100  # what a trainer's loss leaves out


class _Tokens(NamedTuple):
    ids: list[int]
    clusters: list[int]
    links: list[list[int]]


def token_view(
    documents: "Dataset | IterableDataset",
    tokenizer: Any,
    k: int = 2,
    *,
    reverse: bool = False,
    min_reliability: float = 0.0,
    max_length: int = 512,
    prefix: str = "",
    separator: str = " ",
    target_context: bool = True,
) -> "Dataset | IterableDataset":
    """Tokenize documents for training, with their coreference links between tokens.

    Args:
        documents: One split, streamed or not.
        tokenizer: A tokenizer of transformers.
        k: How many segments of context stand before each segment.
        reverse: The target is the input, for translating into English.
        min_reliability: Cut the chains at the links that are rated lower.
        max_length: In tokens, on each side. The oldest context goes first.
        prefix: Text before the input.
        separator: Text between segments.
        target_context: Whether `labels` hold the context too.

    Returns:
        A row for each segment; docs/batches.md has the columns.

    Example:
        >>> examples = token_view(load("demo-en-de", "test"), tokenizer, k=2)
    """
    from datasets import Dataset, Features, IterableDataset, List, Value

    if not isinstance(documents, Dataset | IterableDataset):
        kind = type(documents).__name__
        raise InputError(f'token_view takes one split, as in load_dataset(..., split="test"), not a {kind}')
    if not hasattr(tokenizer, "is_fast"):
        raise InputError("token_view needs a tokenizer of transformers, as AutoTokenizer loads one")
    if k < 0 or max_length <= len(tokenizer(prefix)["input_ids"]):
        raise InputError(
            f"k cannot be negative, and max_length must leave room for text; they are {k} and {max_length}"
        )
    documents = documents.with_format(None)
    first = next(iter(documents), None)
    if first and (missing := missing_columns(first)):
        raise InputError(f"token_view takes annotated documents, but the dataset has no {', '.join(missing)}")
    if first and None in first["source"]:
        raise InputError("the dataset is stand-off and has no text; first run `comealps get`")
    probed = documents if isinstance(documents, Dataset) else documents.take(_PROBED)
    ratings = (mention.get("reliability") for row in probed for mention in row["source_mentions"])
    check_min_reliability(min_reliability, ratings, "the dataset")
    sides = SIDES[::-1] if reverse else SIDES
    if first:
        source_lang, target_lang = (first[f"{side}_lang"] for side in sides)
        tokenizer = with_languages(tokenizer, source_lang, target_lang)
        prefix = with_target_tag(prefix, tokenizer, target_lang)
    view = _View(
        tokenizer,
        k,
        sides,
        min_reliability,
        max_length,
        prefix,
        separator,
        target_context,
    )
    numbers = List(Value("int32"))
    features = Features(
        {"doc_id": Value("string"), "segment": Value("int32")}
        | dict.fromkeys(
            ("input_ids", "attention_mask", "labels", "input_clusters", "label_clusters"), numbers
        )
        | dict.fromkeys(("input_links", "label_links"), List(numbers))
    )

    def expand(batch: Mapping[str, Sequence[Any]]) -> dict[str, list[Any]]:
        stored = (dict(zip(batch, values, strict=True)) for values in zip(*batch.values(), strict=True))
        rows = [row for document in stored for row in view.rows(upgrade(document))]
        return {name: [row[name] for row in rows] for name in features}

    old = list(first or documents.column_names or ())
    return documents.map(expand, batched=True, batch_size=8, remove_columns=old, features=features)


@dataclass(frozen=True)
class _View:
    tokenizer: Any
    k: int
    sides: Sequence[str]  # the input's and the labels'
    min_reliability: float
    max_length: int
    prefix: str
    separator: str
    target_context: bool

    def rows(self, document: Row) -> Iterator[Row]:
        document = with_reliable_links(document, self.min_reliability)
        numbers = {
            c: n for n, c in enumerate(dict.fromkeys(m["cluster_id"] for m in document["source_mentions"]))
        }
        mentions: dict[tuple[str, int], list[Row]] = defaultdict(list)
        for side in SIDES:
            own = document[f"{side}_mentions"] + document.get(f"{side}_only_mentions", [])
            for mention in sorted(own, key=lambda m: (m["segment"], m["start"], -m["end"])):
                mentions[side, mention["segment"]].append(mention | {"chain": numbers[mention["cluster_id"]]})
        for segment in range(len(document["source"])):
            # Both sides lose the same context, so that they stay translations of each other.
            for first in range(max(segment - self.k, 0), segment + 1):
                parts = (
                    range(first, segment + 1),
                    range(first if self.target_context else segment, segment + 1),
                )
                inputs, labels = (
                    self._tokens(
                        [document[side][n] for n in part],
                        [mentions[side, n] for n in part],
                        side != self.sides[0],
                        first == segment,
                    )
                    for side, part in zip(self.sides, parts, strict=True)
                )
                if max(len(inputs.ids), len(labels.ids)) <= self.max_length:
                    break
            yield {
                "doc_id": document["doc_id"],
                "segment": segment,
                "input_ids": inputs.ids,
                "attention_mask": [1] * len(inputs.ids),
                "labels": labels.ids,
                "input_clusters": inputs.clusters,
                "label_clusters": labels.clusters,
                "input_links": inputs.links,
                "label_links": labels.links,
            }

    def _tokens(
        self, segments: Sequence[str], mentions: Sequence[Sequence[Row]], is_label: bool, cut: bool
    ) -> _Tokens:
        prefix = "" if is_label else self.prefix
        text = prefix + self.separator.join(segments)
        limit = {"truncation": True, "max_length": self.max_length} if cut else {}
        tokens = tokenize(self.tokenizer, text, is_target=is_label, **limit)
        real = [(n, *span) for n, span in enumerate(tokens.offsets) if span]
        starts, ends = [start for _, start, _ in real], [end for _, _, end in real]
        offsets = accumulate(
            (len(segment) + len(self.separator) for segment in segments), initial=len(prefix)
        )
        spans, last, links = [], dict[int, list[int]](), []
        for offset, own in zip(offsets, mentions, strict=False):
            for mention in own:
                start, end = offset + mention["start"], offset + mention["end"]
                inside = real[bisect_right(ends, start) : bisect_left(starts, end)]
                if inside and starts[0] <= start and end <= ends[-1]:
                    span = [inside[0][0], inside[-1][0] + 1]
                    spans.append((end - start, span, mention["chain"]))
                    if last.setdefault(mention["chain"], span) != span:
                        links.append(span + last[mention["chain"]])
                    last[mention["chain"]] = span
        clusters = [-1] * len(tokens.ids)
        for _, (start, end), chain in sorted(
            spans, key=lambda item: -item[0]
        ):  # the innermost is written last
            clusters[start:end] = [chain] * (end - start)
        return _Tokens(tokens.ids, clusters, links)


@dataclass(frozen=True)
class CoreferenceCollator:
    """Pads rows of `token_view` on the right. Links become boolean `[batch, token, antecedent token]`.

    Args:
        tokenizer: The one that `token_view` was given.

    Example:
        >>> DataLoader(examples, batch_size=8, collate_fn=CoreferenceCollator(tokenizer))
    """

    tokenizer: Any

    def __call__(self, examples: Sequence[Mapping[str, Any]]) -> dict[str, "Tensor"]:
        import torch
        from torch.nn.utils.rnn import pad_sequence

        if self.tokenizer.pad_token_id is None:
            raise InputError("the tokenizer has no padding token; set its pad_token")
        padding = {"input_ids": self.tokenizer.pad_token_id, "attention_mask": 0, "labels": _IGNORED}
        batch = {
            name: pad_sequence([torch.as_tensor(e[name], dtype=torch.long) for e in examples], True, value)
            for name, value in (padding | {"input_clusters": -1, "label_clusters": -1}).items()
            if name in examples[0]  # a trainer may have removed the columns that its model does not take
        }
        for name, tokens in (("input_links", "input_ids"), ("label_links", "labels")):
            if name in examples[0]:
                batch[name] = torch.zeros(*batch[tokens].shape, batch[tokens].shape[1], dtype=torch.bool)
                for matrix, example in zip(batch[name], examples, strict=True):
                    for start, end, antecedent_start, antecedent_end in example[name]:
                        matrix[start:end, antecedent_start:antecedent_end] = True
        return batch
