"""Times the aligner's encoder, LaBSE's first six layers, in torch, ONNX Runtime and OpenVINO.

    pip install --target /tmp/runtimes onnx onnxruntime openvino nncf
    PYTHONPATH=/tmp/runtimes python scripts/benchmark_runtimes.py

The first run exports and quantises the model, and keeps the result. Each contestant has a process of
its own and gets the same batches, sorted by length; the graphs need them padded, our encoder does not.
"""

import argparse
import os
import time
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from benchmarks import report
from benchmarks.processes import apart, limit_threads, machine
from benchmarks.texts import GoldPair, add_common_options, gold_pairs

from comealps_datasets.models.files import ModelFiles

MODEL = ModelFiles("sentence-transformers/LaBSE")
LAYERS = 6
BATCH_SUBWORDS = 1024
CALIBRATION_PAIRS = 8
OPENVINO_INT8 = "openvino-int8.xml"
# The first is what the others' vectors are compared with.
CONTESTANTS = ("torch fp32", "torch bf16", "torch int8", "onnxruntime int8", "openvino bf16", "openvino int8")

Batch = list[list[int]]
Encode = Callable[[Batch], np.ndarray]  # the vectors of the batch's subwords, end to end


class Timing(NamedTuple):
    load_seconds: float
    seconds: float
    cpu_seconds: float
    vectors: np.ndarray


def tokenize(pairs: list[GoldPair]) -> tuple[Batch, list[int]]:
    """The subwords of both sides' sentences, and those on which our encoder calibrates."""
    from comealps_datasets.models.encoders.subwords import Subwords

    subwords = Subwords(MODEL)
    sentences = [side.split() for pair in pairs for side in pair.line.split("|||")]
    return [subwords.sequence(subwords.of(words)) for words in sentences], subwords.calibration()


def batches_of(sequences: Batch) -> list[Batch]:
    batches: list[Batch] = []
    for sequence in sorted(sequences, key=len):
        if not batches or (len(batches[-1]) + 1) * len(sequence) > BATCH_SUBWORDS:
            batches.append([])
        batches[-1].append(sequence)
    return batches


def word_table() -> Any:
    """It stays outside the graphs, memory-mapped as in our encoder: it is 1.5 GB."""
    from safetensors import safe_open

    return safe_open(MODEL.path("model.safetensors"), "pt").get_tensor("embeddings.word_embeddings.weight")


def padded(table: Any, batch: Batch) -> dict[str, np.ndarray]:
    """A graph's inputs: [sequences, length, width] and [sequences, length]."""
    lengths = np.array([len(sequence) for sequence in batch])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.zeros(mask.shape, np.int64)
    ids[mask] = list(chain(*batch))
    return {"words": table.numpy()[ids], "mask": mask.astype(np.float32)}


def export(folder: Path, calibration: Batch) -> None:
    import nncf
    import openvino
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import BertModel

    class Graph(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.bert = BertModel.from_pretrained(
                MODEL.name, num_hidden_layers=LAYERS, add_pooling_layer=False, attn_implementation="eager"
            )

        def forward(self, words: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
            hidden = self.bert.embeddings(inputs_embeds=words, token_type_ids=torch.zeros_like(mask).long())
            return self.bert.encoder(hidden, attention_mask=(mask[:, None, None] - 1) * 1e4)[0]

    folder.mkdir(parents=True, exist_ok=True)
    table = word_table()
    torch.onnx.export(
        Graph().eval(),
        tuple(map(torch.from_numpy, padded(table, calibration[:2]).values())),
        folder / "fp32.onnx",
        input_names=["words", "mask"],
        dynamic_axes={name: {0: "sequences", 1: "length"} for name in ("words", "mask")},
        opset_version=17,
        dynamo=False,
    )
    quantize_dynamic(folder / "fp32.onnx", folder / "int8.onnx", ["MatMul"], per_channel=True)
    quantized = nncf.quantize(
        openvino.Core().read_model(folder / "fp32.onnx"),
        nncf.Dataset([padded(table, [sequence]) for sequence in calibration]),
        subset_size=len(calibration),
        model_type=nncf.ModelType.TRANSFORMER,
    )
    openvino.save_model(quantized, folder / OPENVINO_INT8, compress_to_fp16=False)


def load_torch(precision: str, calibration: list[int]) -> Encode:
    import torch

    from comealps_datasets.models.encoders.base import load_encoder
    from comealps_datasets.models.encoders.runtime import choose_runtime

    runtime, encoder = choose_runtime("cpu", precision), load_encoder(MODEL, LAYERS)
    encoder.prepare(runtime, calibration)

    def encode(batch: Batch) -> np.ndarray:
        with torch.inference_mode(), runtime.autocast():
            return encoder(torch.tensor(list(chain(*batch))), list(map(len, batch))).float().numpy()

    return encode


def load_graph(library: str, precision: str, folder: Path, threads: int) -> Encode:
    if library == "onnxruntime":
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(folder / f"{precision}.onnx", options)

        def infer(inputs: dict[str, np.ndarray]) -> Any:
            return session.run(None, inputs)
    else:
        import openvino

        # It runs all that is not quantised in bf16 where the CPU has that, and else in fp32.
        path = folder / (OPENVINO_INT8 if precision == "int8" else "fp32.onnx")
        settings = {"INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False}
        infer = openvino.Core().compile_model(path, "CPU", settings)
    table = word_table()

    def encode(batch: Batch) -> np.ndarray:
        inputs = padded(table, batch)
        return infer(inputs)[0][inputs["mask"] > 0]

    return encode


def time_contestant(
    contestant: str, batches: list[Batch], calibration: list[int], folder: Path, threads: int
) -> Timing:
    import torch  # noqa: F401 (the pipeline has it anyway, so it counts against nobody)

    library, precision = contestant.split()
    start = time.perf_counter()
    if library == "torch":
        encode = load_torch(precision, calibration)
    else:
        encode = load_graph(library, precision, folder, threads)
    encode(batches[0])
    loaded, cpu = time.perf_counter(), time.process_time()
    vectors = [encode(batch) for batch in batches]
    return Timing(loaded - start, time.perf_counter() - loaded, time.process_time() - cpu, np.vstack(vectors))


def mean_cosine(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.mean((a * b).sum(1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pairs", type=int, default=250, help="sentence pairs (default: %(default)s)")
    add_common_options(parser)
    args = parser.parse_args()
    limit_threads(args.threads)
    os.environ.update(CI="true", ORT_DISABLE_TELEMETRY="1")  # OpenVINO sends no usage statistics from CI
    print(machine(args.threads))

    sequences, calibration = apart(tokenize, gold_pairs(args.data_dir, args.pairs))
    folder = args.models / f"labse-{LAYERS}"
    if not (folder / OPENVINO_INT8).exists():
        apart(export, folder, apart(tokenize, gold_pairs(args.data_dir, CALIBRATION_PAIRS))[0])
    batches = batches_of(sequences)
    subwords = sum(len(sequence) for batch in batches for sequence in batch)
    padding = sum(len(batch) * len(batch[-1]) for batch in batches) / subwords - 1

    report.heading(
        f"LaBSE, {LAYERS} layers, {subwords:,} subwords; the graphs' padding adds {padding:.0%}",
        *("", "Seconds to load", "Seconds", "CPU seconds", "Subwords a second", "Speed-up", "Cosine to fp32"),
    )
    reference = None
    for contestant in CONTESTANTS:
        timing = apart(time_contestant, contestant, batches, calibration, folder, args.threads)
        reference = reference or timing
        report.row(
            contestant,
            *(f"{seconds:.2f}" for seconds in timing[:3]),
            f"{subwords / timing.seconds:,.0f}",
            f"{reference.seconds / timing.seconds:.2f}",
            f"{mean_cosine(timing.vectors, reference.vectors):.4f}",
        )


if __name__ == "__main__":
    main()
