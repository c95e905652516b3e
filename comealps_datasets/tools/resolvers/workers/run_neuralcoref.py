"""Text in, clusters of character spans out. Argument: the spaCy model."""

from __future__ import annotations

import hashlib
import sys
from functools import lru_cache
from pathlib import Path
from typing import Any

from serving import serve


@lru_cache(maxsize=1)
def load() -> Any:
    import neuralcoref
    import spacy

    return neuralcoref.add_to_pipe(spacy.load(sys.argv[1]))


def versions() -> dict[str, str]:
    import neuralcoref
    import spacy

    weights = Path(neuralcoref.NEURALCOREF_MODEL_PATH, "pairs_model").read_bytes()
    return {
        "neuralcoref": neuralcoref.__version__,
        "weights": hashlib.sha256(weights).hexdigest(),
        "spacy": spacy.__version__,
        "model": "{lang}_{name}-{version}".format(**load().meta),
    }


def resolve(text: str) -> list[list[tuple[int, int]]]:
    # spaCy would make a token of each newline. It ends a segment, so it ends a sentence instead.
    document = load().make_doc(text.replace("\n", " "))
    for token in document[1:]:
        if text[token.idx - 1] == "\n":
            token.is_sent_start = True
    for _, component in load().pipeline:
        document = component(document)
    return [[(span.start_char, span.end_char) for span in cluster] for cluster in document._.coref_clusters]


if __name__ == "__main__":
    serve(versions, resolve)
