"""Sentences of words in, clusters of word spans out. Arguments: the checkpoint and the device."""

import os
import sys
from functools import cache
from importlib.metadata import version
from typing import Any

from serving import serve


def device() -> str:
    import torch

    return ("cuda" if torch.cuda.is_available() else "cpu") if sys.argv[2] == "auto" else sys.argv[2]


@cache
def load() -> Any:
    # Its checkpoints pickle their configuration objects, which torch refuses by default.
    os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"
    from maverick import Maverick
    from transformers import AutoModel

    # transformers 5 builds the encoder in the precision of its published file, fp16. It must be widened
    # before Maverick copies the trained weights into it, and Maverick passes no options on.
    as_published = AutoModel.from_pretrained
    AutoModel.from_pretrained = lambda *arguments, **options: as_published(*arguments, **options).float()
    return Maverick(sys.argv[1], device=device())


def versions() -> dict[str, str]:
    packages = {name: version(name) for name in ("maverick-coref", "transformers")}
    return packages | {"backend": f"torch-{device().partition(':')[0]}", "precision": "fp32"}


def resolve(sentences: list[list[str]]) -> list[list[tuple[int, int]]]:
    clusters = load().predict(sentences)["clusters_token_offsets"]
    # Maverick's ends are inclusive, and None where a span ends on one of its speaker tokens.
    return [[(first, last + 1) for first, last in cluster if last is not None] for cluster in clusters]


if __name__ == "__main__":
    serve(versions, resolve)
