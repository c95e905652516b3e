"""Stores a few documents of the release for its test, annotated in fp32, which CPUs round alike.

The release itself is built in the quickest arithmetic, so it can only be compared roughly with a rebuild.
"""

import argparse
import heapq
import json
from pathlib import Path

from comealps_datasets.corpus.downloads.registry import find_corpus
from comealps_datasets.languages.record import language_of
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Document
from comealps_datasets.records.settings import Settings
from scripts.release.build import PRESET

FILE = Path(__file__).parents[2] / "tests/release/released_sample.json"
SPLITS = {"wmt24-en-de": "test", "wmt24-en-zh": "test", "wmt24-en-fr": "validation"}
_DOCUMENTS, _WORDS = 3, 300


def facts(document: Document) -> dict[str, float]:
    """What was decided, without any text, and how surely."""
    found = {}
    for m in document.source_mentions:
        key = f"source {m.mention_id} {m.cluster_id} {m.head_start} {m.type} {m.projection}"
        found[key] = m.reliability
    for t in (*document.target_mentions, *document.target_only_mentions):
        found[f"target {t.mention_id} {t.cluster_id} {t.start}-{t.end} {t.type}"] = t.confidence
    found |= {f"zero {zero.mention_id} {zero.position}": zero.confidence for zero in document.target_zeros}
    return {key: round(value or 0.0, 3) for key, value in found.items()}


def annotated(config: str, data_dir: Path) -> dict[str, dict[str, float]]:
    """The facts of the short documents with the most pronouns."""
    corpus, split = find_corpus(config), SPLITS[config]
    pronouns = language_of(corpus.source_lang).third_person

    def merit(document: Document) -> int:
        words = " ".join(document.source.segments).split()
        return sum(word in pronouns for word in words) if len(words) <= _WORDS else 0

    settings = Settings(preset=PRESET, device="cpu", precision="fp32")
    pipeline = Pipeline(settings, corpus.source_lang, corpus.target_lang)
    chosen = heapq.nlargest(_DOCUMENTS, corpus.documents(split, data_dir=data_dir), key=merit)
    return {document.doc_id: facts(pipeline.annotate(document)) for document in chosen}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    data_dir = parser.parse_args().data_dir
    found = {config: annotated(config, data_dir) for config in SPLITS}
    FILE.write_text(json.dumps(found, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
