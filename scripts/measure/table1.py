"""Prints Table 1 of the COME-ALPs paper, with recall and F1, for any setting of the pipeline.

Each cell is precision / recall / F1 in percent, by exact match on the target side of ParCorFull.
"""

import argparse
from collections.abc import Iterator, Mapping
from pathlib import Path

from comealps_datasets.cli.settings import add_pipeline_options, read_options
from comealps_datasets.corpus.mmax2 import TARGET_LANGUAGES, read_parcorfull
from comealps_datasets.evaluation.metrics import Scores
from comealps_datasets.records.settings import Settings
from scripts.data import parcorfull
from scripts.data.parcorfull import Result
from scripts.measure import card_figures

INPUTS = {"gold": "gold English", "end-to-end": "end to end"}
_SHARES = (1.0, 0.9, 0.75, 0.5, 0.25)

Runs = Mapping[tuple[str, str], list[Result]]  # by input and subcorpus


def rows(runs: Runs) -> Iterator[tuple[str, str, str, list[Result]]]:
    for (kind, name), results in runs.items():
        yield kind, name, "all", results
        if kind == "end-to-end":
            yield kind, name, "third person", parcorfull.third_person(results)


def cells(scores: Scores) -> str:
    metrics = scores.muc, scores.bcub, scores.ceafe, scores.ceafm
    figures = [f"{100 * m.precision:.1f} / {100 * m.recall:.1f} / {100 * m.f1:.1f}" for m in metrics]
    return " | ".join([*figures, f"{100 * scores.conll:.1f}"])


def print_table(runs: Runs) -> None:
    print("| Input | Corpus | Chains | MUC | B³ | CEAF-e | CEAF-m | CoNLL F1 |\n" + "|---" * 8 + "|")
    for kind, name, chains, results in rows(runs):
        label = f"{name} (tuned)" if name in parcorfull.TUNED else name
        print(f"| {INPUTS[kind]} | {label} | {chains} | {cells(parcorfull.score(results))} |")


def print_curve(name: str, results: list[Result]) -> None:
    print(f"\nThe most confident target mentions of {name}, end to end, third person:\n")
    print("| Kept | `--min-confidence` | MUC | B³ | CEAF-e | CEAF-m | CoNLL F1 |\n" + "|---" * 7 + "|")
    ranked = sorted(value for _, document in results for value in parcorfull.confidences(document))
    for share in _SHARES:
        threshold = ranked[int(len(ranked) * (1 - share))]
        scores = parcorfull.score(parcorfull.confident(results, threshold))
        print(f"| {share:.0%} | {threshold:.2f} | {cells(scores)} |")


def store_for_cards(runs: Runs, settings: Settings) -> None:
    for kind, name, chains, results in rows({key: runs[key] for key in runs if key[1] in TARGET_LANGUAGES}):
        corpus = f"ParCorFull {name}" + " (tuned on)" * (name in parcorfull.TUNED)
        measure = f"{corpus}, {INPUTS[kind]}{', third person' * (chains != 'all')}: CoNLL F1, exact"
        card_figures.store(TARGET_LANGUAGES[name], settings, {measure: 100 * parcorfull.score(results).conll})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--corpus", action="append", choices=TARGET_LANGUAGES, help="default: all three")
    parser.add_argument("--input", action="append", choices=INPUTS, help="default: both")
    parser.add_argument("--curve", action="store_true", help="also print precision against confidence")
    parser.add_argument("--card", action="store_true", help="store the figures for the cards")
    add_pipeline_options(parser)
    args = parser.parse_args()
    settings, _ = read_options(args)
    runs = {}
    for kind in args.input or INPUTS:
        for name in args.corpus or TARGET_LANGUAGES:
            golds = read_parcorfull(args.data_dir / "parcorfull", name)
            runs[kind, name] = parcorfull.annotate(golds, settings, gold_english=kind == "gold")
        if kind == "end-to-end" and {(kind, "news"), (kind, "DiscoMT")} <= runs.keys():
            runs[kind, "news and DiscoMT"] = runs[kind, "news"] + runs[kind, "DiscoMT"]
    print_table(runs)
    if args.curve:
        for (kind, name), results in runs.items():
            if kind == "end-to-end":
                print_curve(name, parcorfull.third_person(results))
    if args.card:
        store_for_cards(runs, settings)


if __name__ == "__main__":
    main()
