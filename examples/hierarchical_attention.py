"""A small multi-encoder model: hierarchical attention (Miculicich et al., 2018) on a frozen t5-small.

`train` fits the layer to translate English news into French. `dump` writes its first-level weights
for a config's source side, in the form that `comealps attention --dump` reads.
"""

import argparse
import json
import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_model, save_model
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.modeling_outputs import BaseModelOutput

from comealps_datasets.cli.options import add_dataset_options
from comealps_datasets.corpus.downloads.registry import find_corpus
from comealps_datasets.dataset.store.reading import read_documents
from comealps_datasets.models.encoders.runtime import choose_runtime
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import ComealpsError

BASE = "google-t5/t5-small"
PREFIX = "translate English to French:"
CONTEXT = 3
TRAINING, HELD_OUT = "newstest2012", "newstest2013"  # the scored talks are in neither
HELD_OUT_SIZE = 128
BATCH_SIZE = 8
MAX_WORDS = 25  # short sentences give more updates for the same time
LEARNING_RATE = 5e-4


class Example(NamedTuple):
    source: str
    context: tuple[str, ...]
    target: str


class HierarchicalAttention(nn.Module):
    """Each token attends to the words of each context sentence, and then to those summaries."""

    def __init__(self, size: int = 512, heads: int = 8) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(size)
        self.words = nn.MultiheadAttention(size, heads, batch_first=True)
        self.sentences = nn.MultiheadAttention(size, heads, batch_first=True)
        self.output = nn.Sequential(
            nn.LayerNorm(size), nn.Linear(size, size), nn.ReLU(), nn.Linear(size, size)
        )
        self.gate = nn.Linear(2 * size, size)
        # A few hundred updates cannot teach attention from noise, so it starts as the similarity of states.
        self.words.in_proj_weight.data.copy_(torch.eye(size).repeat(3, 1))
        # The decoder at first sees the encoder's states unchanged.
        for parameter in self.output[-1].parameters():
            nn.init.zeros_(parameter)

    def first_level(self, current: Tensor, context: Sequence[Tensor]) -> tuple[Tensor, list[Tensor]]:
        """The summaries (tokens, sentences, size), and for each sentence the weights (tokens, its tokens)."""
        keys = self.norm(pad_sequence(list(context), batch_first=True))
        lengths = torch.tensor([len(sentence) for sentence in context])
        padding = torch.arange(keys.shape[1]) >= lengths[:, None]
        queries = self.norm(current).expand(len(context), -1, -1)
        summaries, weights = self.words(queries, keys, keys, key_padding_mask=padding)  # the mean over heads
        return summaries.transpose(0, 1), [each[:, :n] for each, n in zip(weights, lengths, strict=True)]

    def forward(self, current: Tensor, context: Sequence[Tensor]) -> Tensor:
        summaries, _ = self.first_level(current, context)
        query = self.norm(current)
        summary, _ = self.sentences(query[:, None], summaries, summaries, need_weights=False)
        gate = torch.sigmoid(self.gate(torch.cat([query, summary[:, 0]], dim=-1)))
        # T5's final states are about ten times smaller than normalised ones.
        return current + 0.1 * gate * self.output(summary[:, 0])


class MultiEncoder:
    def __init__(self) -> None:
        torch.manual_seed(0)
        self.layer = HierarchicalAttention()
        bf16 = choose_runtime("cpu").fingerprint()["precision"].endswith("bf16")
        self._tokenizer = AutoTokenizer.from_pretrained(BASE)
        self._base = AutoModelForSeq2SeqLM.from_pretrained(
            BASE, dtype=torch.bfloat16 if bf16 else torch.float32
        )
        self._base.requires_grad_(False)
        self._prefix_length = len(self._tokenizer.tokenize(PREFIX))
        self._encoded: dict[str, Tensor] = {}

    def tokens(self, text: str) -> list[str]:
        return list(self._tokenizer.convert_ids_to_tokens(self._tokenizer(f"{PREFIX} {text}").input_ids))

    def encode(self, text: str) -> Tensor:
        if text not in self._encoded:
            ids = self._tokenizer(f"{PREFIX} {text}", return_tensors="pt").input_ids
            self._encoded[text] = self._base.get_encoder()(ids).last_hidden_state[0]
        return self._encoded[text].float()

    def words_of(self, text: str) -> slice:
        """A context sentence without the prefix and the end token, which are the same in all."""
        return slice(self._prefix_length, len(self.encode(text)) - 1)

    def context_states(self, context: Sequence[str]) -> list[Tensor]:
        return [self.encode(text)[self.words_of(text)] for text in context]

    def loss(self, batch: Sequence[Example]) -> tuple[Tensor, int]:
        """The mean cross-entropy of the targets' tokens, and their number. No context: the base alone."""
        states = [
            self.layer(self.encode(e.source), self.context_states(e.context))
            if e.context
            else self.encode(e.source)
            for e in batch
        ]
        labels = [torch.tensor(ids) for ids in self._tokenizer([e.target for e in batch]).input_ids]
        padded = pad_sequence(labels, batch_first=True, padding_value=-100)
        logits = self._base(
            encoder_outputs=BaseModelOutput(pad_sequence(states, batch_first=True).to(self._base.dtype)),
            attention_mask=pad_sequence([torch.ones(len(each)) for each in states], batch_first=True),
            decoder_input_ids=self._base.prepare_decoder_input_ids_from_labels(padded),
            use_cache=False,
        ).logits
        return nn.functional.cross_entropy(logits.flatten(0, 1).float(), padded.flatten()), sum(
            map(len, labels)
        )

    @torch.no_grad()
    def mean_loss(self, examples: Sequence[Example]) -> float:
        losses = [self.loss(batch) for batch in batches(examples)]
        return sum(loss.item() * count for loss, count in losses) / sum(count for _, count in losses)


def context_of(segments: Sequence[str], index: int) -> list[int]:
    return [before for before in range(max(index - CONTEXT, 0), index) if segments[before].strip()]


def read_examples(subset: str, data_dir: Path | None) -> list[Example]:
    return [
        Example(source, tuple(document.source.segments[before] for before in context), target)
        for document in find_corpus("wmt24-en-fr").documents(
            "validation", subsets=[subset], data_dir=data_dir
        )
        for index, (source, target) in enumerate(
            zip(document.source.segments, document.target.segments, strict=True)
        )
        if (context := context_of(document.source.segments, index)) and 0 < len(source.split()) <= MAX_WORDS
    ]


def batches(examples: Sequence[Example]) -> list[list[Example]]:
    ordered = sorted(examples, key=lambda example: len(example.target))
    return [ordered[first : first + BATCH_SIZE] for first in range(0, len(ordered), BATCH_SIZE)]


def train(model: MultiEncoder, examples: Sequence[Example]) -> None:
    """One pass, with a learning rate that rises for the first tenth and then falls to nothing."""
    order = batches(examples)
    random.Random(0).shuffle(order)
    optimizer = torch.optim.Adam(model.layer.parameters(), fused=True)
    for step, batch in enumerate(order):
        rate = min(10 * (step + 1), len(order) - step) / len(order)
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * rate
        optimizer.zero_grad()
        model.loss(batch)[0].backward()
        nn.utils.clip_grad_norm_(model.layer.parameters(), 1.0)
        optimizer.step()


@torch.no_grad()
def dump_lines(model: MultiEncoder, document: Document) -> Iterator[str]:
    segments = document.source.segments
    for index, text in enumerate(segments):
        if not (context := context_of(segments, index)):
            continue
        states = model.context_states([segments[before] for before in context])
        _, weights = model.layer.first_level(model.encode(text), states)
        entries = [
            {
                "segment": before,
                "tokens": model.tokens(segments[before])[model.words_of(segments[before])],
                "weights": matrix.double().round(decimals=6).tolist(),
            }
            for before, matrix in zip(context, weights, strict=True)
        ]
        place = {"version": 1, "doc_id": document.doc_id, "side": "source", "segment": index}
        yield json.dumps(place | {"tokens": model.tokens(text), "context": entries}) + "\n"


def run_training(args: argparse.Namespace) -> None:
    examples = read_examples(TRAINING, args.data_dir)[: args.sentences]
    held_out = read_examples(HELD_OUT, args.data_dir)[:HELD_OUT_SIZE]
    model = MultiEncoder()
    train(model, examples)
    args.output.parent.mkdir(parents=True, exist_ok=True)
    save_model(model.layer, str(args.output))
    # The context from half the list away shows whether the layer uses context or only adapts to news.
    half = len(held_out) // 2
    strangers = [e._replace(context=held_out[index - half].context) for index, e in enumerate(held_out)]
    print(f"trained on {len(examples):,} sentences; cross-entropy on {len(held_out)} of {HELD_OUT}:")
    print(f"  {BASE} alone: {model.mean_loss([e._replace(context=()) for e in held_out]):.4f}")
    print(f"  with the layer: {model.mean_loss(held_out):.4f}")
    print(f"  with the layer and unrelated context: {model.mean_loss(strangers):.4f}")


def run_dump(args: argparse.Namespace) -> None:
    documents = list(read_documents(args.dataset, args.config, split=args.split, subset=args.subset))
    model = MultiEncoder()
    if args.weights:
        load_model(model.layer, args.weights)
    args.output.parent.mkdir(parents=True, exist_ok=True)
    with args.output.open("w", encoding="utf-8") as file:
        for document in documents:
            file.writelines(dump_lines(model, document))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    training = commands.add_parser("train", help="train the layer")
    training.add_argument("--data-dir", type=Path, help="the corpora (default: download them)")
    training.add_argument("--sentences", type=int, default=1600, help="how many to train on (%(default)s)")
    training.add_argument("--output", type=Path, required=True, help="a .safetensors file")
    training.set_defaults(run=run_training)
    dumping = commands.add_parser("dump", help="write the first-level weights for a config")
    dumping.add_argument("config")
    dumping.add_argument("--weights", type=Path, help="what `train` wrote (default: the untrained layer)")
    dumping.add_argument("--output", type=Path, required=True, help="a .jsonl file")
    add_dataset_options(dumping)
    dumping.set_defaults(run=run_dump)
    args = parser.parse_args()
    try:
        args.run(args)
    except (ComealpsError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
