"""Prints the quality of the Chinese side, on data kept for reporting. table1.py has German and French."""

import argparse
import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from comealps_datasets.cli.settings import add_pipeline_options, read_options
from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Candidate, Chain, Side, Span
from comealps_datasets.records.settings import Settings
from scripts.data import gold_sets, guofeng, running
from scripts.measure import card_figures


class Figure(NamedTuple):
    measure: str
    value: float


@cache
def _pipeline(settings: Settings) -> Pipeline:
    return Pipeline(settings, "en", "zh")


def chains(data_dir: Path, settings: Settings) -> Iterator[Figure]:
    """MMC's Chinese mentions have loose ends, so a head inside a gold span matches."""
    rows, pipeline = list(map(json.loads, read_lines(data_dir / "mmc/en-zh.jsonl"))), _pipeline(settings)
    keys = [[[Span(*mention) for mention in chain] for chain in row["target_chains"]] for row in rows]
    scenes = [
        scene._replace(document=replace(scene.document, target=Side("zh", tuple(row["target"]))))
        for scene, row in zip(gold_sets.mmc_test(data_dir), rows, strict=True)
    ]

    def given(scene: gold_sets.Chained) -> list[Chain]:
        starts = scene.document.source.segment_offsets
        return [tuple(Candidate(starts[n] + a, starts[n] + b) for n, a, b in chain) for chain in scene.chains]

    for name, gold in (("gold English", map(given, scenes)), ("end to end", None)):
        documents = running.annotated(pipeline, [scene.document for scene in scenes], gold)
        mentions = (document.target_mentions + document.target_only_mentions for document in documents)
        scores = gold_sets.head_match(zip(mentions, keys, strict=True))
        yield Figure(f"MMC, {name}: CoNLL F1, a head inside a gold span matches", scores.conll)


def zeros(data_dir: Path, settings: Settings) -> Iterator[Figure]:
    pipeline = _pipeline(settings)
    for name, title in (("Movie_Subtitle_valid", "subtitles"), ("Web_Fiction_valid", "fiction")):
        documents, golds = zip(*guofeng.read(data_dir, name), strict=True)
        annotated = running.annotated(pipeline, documents)
        found = [[(zero.segment, zero.position) for zero in document.target_zeros] for document in annotated]
        hits, ours, theirs = sum(map(guofeng.hits, found, golds)), sum(map(len, found)), sum(map(len, golds))
        shares = {"precision": hits / ours, "recall": hits / theirs, "F1": 2 * hits / (ours + theirs)}
        for key, share in shares.items():
            yield Figure(f"GuoFeng's {title}: dropped pronouns' places within one character, {key}", share)


SETS: dict[str, Callable[[Path, Settings], Iterator[Figure]]] = {
    "chains": chains,
    "zeros": zeros,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--set", action="append", choices=SETS, help="default: all")
    parser.add_argument("--card", action="store_true", help="store the figures for the cards")
    add_pipeline_options(parser)
    args = parser.parse_args()
    settings, _ = read_options(args)
    figures = {}
    print(f"| Chinese | {settings.preset} |\n|---|--:|")
    for name in args.set or SETS:
        for measure, value in SETS[name](args.data_dir, settings):
            figures[measure] = round(100 * value, 1)
            print(f"| {measure} | {figures[measure]} |", flush=True)
    if args.card:
        card_figures.store("zh", settings, figures)


if __name__ == "__main__":
    main()
