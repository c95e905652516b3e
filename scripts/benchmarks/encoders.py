"""How close the encoders come to this CPU's matrix-product rate, on the batches that the pipeline makes."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

from benchmarks import report
from benchmarks.texts import TARGET_LANG, Talks

if TYPE_CHECKING:
    from torch import Tensor

    from comealps_datasets.models.encoders.bert import BertEncoder

Batch = tuple["Tensor", Sequence[int]]

# Rows, inputs and outputs: a window's and a batch's products in a base-sized encoder, and a square one.
SHAPES = ((384, 768, 3072), (2048, 768, 3072), (2048, 3072, 768), (2048, 2048, 2048))
REPEATS = 5


def report_encoders(talks: Talks) -> None:
    import torch

    from comealps_datasets.models.encoders.runtime import choose_runtime

    runtime = choose_runtime("cpu")
    rates = {precision: product_rate(precision) for precision in dict.fromkeys(("fp32", runtime.precision))}
    best = ", ".join(f"{rate / 1e9:,.0f} in {precision}" for precision, rate in rates.items())
    report.heading(
        f"Encoders on {talks}. torch's best matrix product, in billions of operations a second: {best}",
        *("", "Subwords", "Seconds", "Subwords a second", "Billions of operations a second"),
        f"Share of the {runtime.precision} rate",
    )
    for name, encoder, batches in _pipeline_batches(talks):
        with torch.inference_mode(), runtime.autocast():
            start = time.perf_counter()
            for batch in batches:
                encoder(*batch)
            seconds = time.perf_counter() - start
        lengths = [length for _, each in batches for length in each]
        rate = operations(encoder, lengths) / seconds
        report.row(
            f"{name}, {len(encoder.layers)} layers",
            f"{sum(lengths):,}",
            f"{seconds:.2f}",
            f"{sum(lengths) / seconds:,.0f}",
            f"{rate / 1e9:,.0f}",
            f"{rate / rates[runtime.precision]:.0%}",
        )


def operations(encoder: "BertEncoder", lengths: Sequence[int]) -> int:
    """Multiplications and additions in the weights' products and in attention's two."""
    from comealps_datasets.models.encoders.linear import Linear

    weights = sum(module.weight.numel() for module in encoder.modules() if isinstance(module, Linear))
    attention = 2 * len(encoder.layers) * encoder.width * sum(length**2 for length in lengths)
    return 2 * (weights * sum(lengths) + attention)


def product_rate(precision: str) -> float:
    """Operations a second in the quickest of several bare products."""
    import torch

    from comealps_datasets.models.encoders.int8 import product_with

    dtype = {"fp32": torch.float32, "bf16": torch.bfloat16, "int8": torch.int8}[precision]
    rates = []
    for rows, inputs, outputs in SHAPES:
        left, right = (torch.randint(-127, 128, (size, inputs)).to(dtype) for size in (rows, outputs))
        plain = partial(torch.mm, mat2=right.T)
        multiply = product_with(right, torch.ones(outputs)) if precision == "int8" else plain
        seconds = min(_seconds(partial(multiply, left)) for _ in range(REPEATS))
        rates.append(2 * rows * inputs * outputs / seconds)
    return max(rates)


def _seconds(function: Callable[[], object]) -> float:
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def _pipeline_batches(talks: Talks) -> list[tuple[str, "BertEncoder", list[Batch]]]:
    """Runs the default pipeline, and keeps each encoder's input, so that it can be timed alone."""
    from comealps_datasets.corpus.parallel import read_parallel
    from comealps_datasets.models.encoders.bert import BertEncoder
    from comealps_datasets.pipeline.annotation import Pipeline
    from comealps_datasets.records.settings import Settings

    names: dict[BertEncoder, str] = {}
    batches: dict[BertEncoder, list[Batch]] = defaultdict(list)
    construct, forward = BertEncoder.__init__, BertEncoder.forward

    def named(encoder: BertEncoder, files: Any, *rest: Any) -> None:
        construct(encoder, files, *rest)
        names[encoder] = files.name

    def recorded(encoder: BertEncoder, ids: "Tensor", lengths: Sequence[int]) -> "Tensor":
        batches[encoder].append((ids, lengths))
        return forward(encoder, ids, lengths)

    source, target, ids = (talks.folder / f"{name}.txt" for name in ("source", "target", "ids"))
    with patch.multiple(BertEncoder, __init__=named, forward=recorded):
        pipeline = Pipeline(Settings(no_cache=True), "en", TARGET_LANG)
        for document in read_parallel(source, target, doc_ids=ids, source_lang="en", target_lang=TARGET_LANG):
            pipeline.annotate(document)
    return [(names[encoder], encoder, each) for encoder, each in batches.items()]
