"""Prints Table 1 of the COME-ALPs paper, with recall and F1, for any setting of the pipeline.

Each cell is precision / recall / F1 in percent, by exact match on the target side of ParCorFull.
"""

import argparse
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

import parcorfull
from parcorfull import Result

from comealps_datasets.cli.settings import add_pipeline_options, read_options
from comealps_datasets.corpus.mmax2 import TARGET_LANGUAGES, read_parcorfull
from comealps_datasets.evaluation.metrics import Scores
from comealps_datasets.records.settings import Settings

INPUTS = {"gold": "gold English", "end-to-end": "end to end"}
METHOD = (
    "The target mentions were compared, by exact match and without singletons, with the chains that people "
    "marked in ParCorFull 2.0 (Lapshinova-Koltunski et al.), on its tokenised text. Gold English as the "
    "input measures the projection alone. ParCorFull mostly leaves out *I*, *we* and *you*, so the third-"
    "person rows drop our chains of those; it also marks events and leaves some repeated nouns unmarked, "
    "which lowers the end-to-end figures."
)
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


def card_figures(runs: Runs, settings: Settings) -> dict[str, Any]:
    figures = []
    for kind, name, chains, results in rows({key: runs[key] for key in runs if key[1] in TARGET_LANGUAGES}):
        scores = parcorfull.score(results)
        metrics = scores.muc, scores.bcub, scores.ceafe
        row = {"target_lang": TARGET_LANGUAGES[name], "corpus": name, "tuned": name in parcorfull.TUNED}
        means = {
            key: round(100 * fmean(getattr(m, key) for m in metrics), 1)
            for key in ("precision", "recall", "f1")
        }
        figures.append(row | {"input": INPUTS[kind], "chains": chains} | means)
    return {"method": METHOD, "settings": settings.published(), "rows": figures}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--corpus", action="append", choices=TARGET_LANGUAGES, help="default: all three")
    parser.add_argument("--input", action="append", choices=INPUTS, help="default: both")
    parser.add_argument("--curve", action="store_true", help="also print precision against confidence")
    parser.add_argument("--card", type=Path, metavar="FILE", help="write the figures that cards show")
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
        args.card.write_text(json.dumps(card_figures(runs, settings), indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
