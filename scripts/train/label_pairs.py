"""Labels news and talks with the default's word links and target phrases, for `headword-fast.toml`.

Each corpus gives a file of links and one of CorefUD. Those that exist are kept, so a second run goes on.
"""

import argparse
import random
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import islice
from math import log
from pathlib import Path

from comealps_datasets.corpus.gold.conllu import entity_ids, format_side
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.pipeline.threads import map_in_threads, worker_count
from comealps_datasets.records.document import Document, Side
from comealps_datasets.records.settings import Settings
from comealps_datasets.records.treebank import Entity, NodeMention
from comealps_datasets.system.output import write_files
from comealps_datasets.tools.protocols import Aligner, word_pairs
from comealps_datasets.tools.span_model import SpanModel
from scripts.data import unlabelled

_PASSAGE_SEGMENTS = 10
# How many passages get links, and how many of those get phrases too.
_CORPORA = {
    "talks-de": (unlabelled.talks, "de", 400, 250),
    "talks-zh": (unlabelled.talks, "zh", 500, 250),
    "news-fr": (unlabelled.news, "fr", 600, 220),
    "news-zh": (unlabelled.news, "zh", 450, 100),
}


def passages(documents: Iterable[Document]) -> list[Document]:
    """In a random order."""
    found = [
        replace(
            document,
            doc_id=f"{document.doc_id}-{first}",
            source=Side("en", document.source.segments[first : first + _PASSAGE_SEGMENTS]),
            target=Side(document.target.lang, document.target.segments[first : first + _PASSAGE_SEGMENTS]),
        )
        for document in documents
        for first in range(0, len(document.source.segments), _PASSAGE_SEGMENTS)
    ]
    return random.Random(1).sample(found, len(found))


def links(aligner: Aligner, passage: Document) -> str:
    """A line for each pair: the words of either side and the links, between tabs. Then a blank one."""
    pairs, lines = word_pairs(passage.source, passage.target), []
    for pair, alignment in zip(pairs, aligner.align(pairs), strict=True):
        words = (" ".join("".join(word.split()) for word in side) for side in pair)
        lines.append("\t".join([*words, " ".join(f"{i}-{j}" for i, j, _ in alignment.links)]) + "\n")
    return "".join(lines) + "\n"


def phrases(model: SpanModel, side: Side) -> tuple[list[str], list[Entity]]:
    """Each word's tag, and the likeliest span of each word that probably heads a phrase."""
    readings = model.read(side.sentence_forms, range(len(side.words)))
    mentions = []
    for word, (_, chance, head, starts, ends) in enumerate(readings):
        if chance > log(0.4):
            start, end = word - starts.index(max(starts)), word + ends.index(max(ends))
            mentions.append(NodeMention(tuple(range(start, end + 1)), max(word - head, start)))
    return [reading.upos for reading in readings], [(m,) for m in {m.nodes: m for m in mentions}.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--output", type=Path, default="runs/pairs", help="(default: %(default)s)")
    args = parser.parse_args()
    for name, (read, lang, linked, phrased) in _CORPORA.items():
        if (path := args.output / f"{name}.conllu").exists():
            continue
        pipeline, ids = Pipeline(Settings(), "en", lang), entity_ids()
        (aligner,) = pipeline.aligners.values()
        assert pipeline.span_model is not None
        chosen = list(map(pipeline.segmented, islice(passages(read(args.data_dir, lang)), linked)))
        targets = {passage.doc_id: passage.target for passage in chosen[:phrased] if passage.target.words}
        in_threads = partial(map_in_threads, workers=worker_count(pipeline.tools))
        found = in_threads(partial(phrases, pipeline.span_model), targets.values())
        conllu = (
            format_side(doc_id, side, entities, ids, tags=tags)
            for (doc_id, side), (tags, entities) in zip(targets.items(), found, strict=True)
        )
        write_files({path.with_suffix(".tsv"): in_threads(partial(links, aligner), chosen), path: conllu})


if __name__ == "__main__":
    main()
