"""Labels news and talks with a model's chains, as CorefUD for a smaller one to learn from.

Of each corpus it takes the passages with the most third-person pronouns, where the teacher has most to teach.
"""

import argparse
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from comealps_datasets.corpus.gold.conllu import entity_ids, format_side
from comealps_datasets.languages.record import language_of
from comealps_datasets.models.headword.model import as_entities
from comealps_datasets.pipeline.threads import map_in_threads, worker_count
from comealps_datasets.records.document import Document, Side
from comealps_datasets.records.treebank import Entity
from comealps_datasets.system.output import write_files
from comealps_datasets.text.segmentation import segment
from comealps_datasets.text.speakers import turns, with_labelled_speakers
from comealps_datasets.tools.headword import HeadwordTool
from scripts.data import unlabelled

_PASSAGE_WORDS = 550
ENGLISH = language_of("en")


# Each with its share of the words.
_CORPORA: dict[str, tuple[float, Callable[[Path], Iterable[Document]]]] = {
    "talks": (0.45, partial(unlabelled.talks, lang="de")),
    "pdc": (0.35, partial(unlabelled.news, lang="zh")),
    "commentary": (0.2, unlabelled.commentary),
}


def passages(document: Document) -> Iterator[Side]:
    side = with_labelled_speakers(document.source, ENGLISH)
    start = words = 0
    for stop, text in enumerate(side.segments, 1):
        words += len(text.split())
        if words >= _PASSAGE_WORDS:
            yield Side("en", side.segments[start:stop], speakers=side.speakers[start:stop])
            start, words = stop, 0


def _pronouns(side: Side) -> int:
    return sum(word in ENGLISH.third_person for word in re.findall(r"\w+", " ".join(side.segments)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--model", default="headword-en-large", help="(default: %(default)s)")
    parser.add_argument("--words", type=int, default=250_000, help="(default: %(default)s)")
    parser.add_argument("--output", type=Path, default="runs/taught.conllu", help="(default: %(default)s)")
    args = parser.parse_args()
    chosen = {}
    for name, (share, read) in _CORPORA.items():
        sides = (side for document in read(args.data_dir) for side in passages(document))
        ranked = sorted(sides, key=_pronouns, reverse=True)
        for number, side in enumerate(islice(ranked, int(share * args.words / _PASSAGE_WORDS))):
            chosen[f"{name}-{number}"] = segment(side)
    tool, ids = HeadwordTool(args.model, None, "en"), entity_ids()

    def entities(side: Side) -> tuple[Entity, ...]:
        return as_entities(tool.predict(side.sentence_forms, list(turns(side))).chains)

    found = zip(chosen, map_in_threads(entities, chosen.values(), worker_count([tool])), strict=True)
    write_files({args.output: (format_side(name, chosen[name], each, ids) for name, each in found)})


if __name__ == "__main__":
    main()
