"""Prints the quality of any preset's English chains and `reliability`, on data kept for reporting."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

from comealps_datasets.api.resolution import document_entities
from comealps_datasets.cli.settings import add_pipeline_options, read_options
from comealps_datasets.corpus.gold.treebanks import read_treebank
from comealps_datasets.corpus.mmax2 import read_parcorfull
from comealps_datasets.evaluation.coreference import score_documents
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Document, Span
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.settings import Settings
from comealps_datasets.tools.headword import HeadwordTool
from scripts.data import gold_sets, parcorfull
from scripts.data.gold_sets import Question, annotated
from scripts.measure import calibration

_THRESHOLDS = (0.0, 0.5, 0.7, 0.8, 0.9, 0.95)


def ontogum(data_dir: Path, settings: Settings) -> float:
    tool, *others = Pipeline(settings, "en", "de").resolvers.values()
    if others or not isinstance(tool, HeadwordTool):
        raise InputError("OntoGUM is scored for one headword model; name the other sets with --set")
    key = read_treebank(data_dir / "coreference/ontogum/test")
    found = document_entities(tool, key)
    response = [replace(document, entities=each) for document, each in zip(key, found, strict=True)]
    return score_documents(key, response, match="exact").conll


def _answered(questions: Iterator[Question], settings: Settings) -> list[tuple[Question, Document]]:
    asked = list(questions)
    return list(zip(asked, annotated([question.document for question in asked], settings), strict=True))


def _refers_to(question: Question, document: Document, phrase: Span) -> bool:
    pronoun = gold_sets.asked(question, document)
    chain = (m for m in document.source_mentions if pronoun and m.cluster_id == pronoun.cluster_id)
    return any(gold_sets.holds(phrase, mention.head) for mention in chain)


def gap(data_dir: Path, settings: Settings) -> float:
    answers = _answered(gold_sets.gap(data_dir), settings)
    found = [_refers_to(q, document, name) for q, document in answers for name in q.right]
    false = sum(_refers_to(q, document, name) for q, document in answers for name in q.wrong)
    return 2 * sum(found) / (sum(found) + false + len(found))


def winobias(stereotype: str, data_dir: Path, settings: Settings) -> float:
    answers = _answered(gold_sets.winobias(data_dir, stereotype), settings)
    return fmean(any(_refers_to(q, document, noun) for noun in q.right) for q, document in answers)


def scat(data_dir: Path, settings: Settings) -> float:
    """Of the pronouns that get a French antecedent."""
    verdicts = (
        gold_sets.is_marked(*answer) for answer in _answered(gold_sets.scat(data_dir, "valid"), settings)
    )
    return fmean(verdict for verdict in verdicts if verdict is not None)


def mmc(data_dir: Path, settings: Settings) -> float:
    documents, chains = zip(*gold_sets.mmc_test(data_dir), strict=True)
    mentions = (document.source_mentions for document in annotated(documents, settings, tokenized=True))
    return gold_sets.head_match(zip(mentions, chains, strict=True)).conll


def discomt(data_dir: Path, settings: Settings) -> float:
    golds = read_parcorfull(data_dir / "parcorfull", "DiscoMT")
    results = parcorfull.annotate(golds, settings, gold_english=False)
    return parcorfull.score(parcorfull.third_person(results)).conll


SETS: dict[str, tuple[str, Callable[[Path, Settings], float]]] = {
    "ontogum": ("OntoGUM test, from the words alone, CoNLL F1, exact", ontogum),
    "gap": ("GAP validation, F1", gap),
    "winobias-pro": ("WinoBias dev, right with the stereotype", partial(winobias, "pro")),
    "winobias-anti": ("WinoBias dev, right against it", partial(winobias, "anti")),
    "scat": ("SCAT valid, the French antecedent is one that translators marked", scat),
    "mmc": ("MMC, English with speakers, CoNLL F1, a head inside a gold span matches", mmc),
    "discomt": ("DiscoMT, end to end, third person, CoNLL F1", discomt),
}


def pronoun_links(data_dir: Path, settings: Settings) -> calibration.Rated:
    """From third-person personal and possessive pronouns that DiscoMT's gold has, to their nouns."""
    documents, chains = zip(*gold_sets.parcorfull_english(data_dir, "DiscoMT"), strict=True)
    rated = []
    for document, gold in zip(annotated(documents, settings, tokenized=True), chains, strict=True):
        verdicts = gold_sets.verdicts(document, gold)
        for mention in filter(gold_sets.is_pronoun_to_noun, document.source_mentions):
            if (verdict := verdicts[mention.mention_id]) is not None:
                rating = mention.confidence if mention.reliability is None else mention.reliability
                rated.append((1.0 if rating is None else rating, verdict))
    return rated


def print_links(links: calibration.Rated) -> None:
    print(f"\n| {calibration.HEADINGS} |\n|{'--:|' * 5}\n| {calibration.summary(links)} |")
    print("\n| `min_reliability` | Kept | Right |\n|--:|--:|--:|")
    for threshold in _THRESHOLDS:
        if kept := [link for link in links if link[0] >= threshold]:
            print(f"| {threshold} | {len(kept) / len(links):.0%} | {calibration.precision(kept):.1%} |")


def plot(links: calibration.Rated, title: str, path: Path) -> None:
    from matplotlib.figure import Figure

    ratings, right, counts = zip(*calibration.bins(links), strict=True)
    figure = Figure(figsize=(4, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="grey", linestyle="dotted")
    axes.scatter(ratings, right, s=counts, alpha=0.6)
    for rating, share, count in zip(ratings, right, counts, strict=True):
        axes.annotate(str(count), (rating, share), (0, -20), textcoords="offset points", ha="center", size=8)
    axes.set(xlabel="mean reliability", ylabel="share of links that are right", title=title)
    figure.savefig(path, dpi=90, metadata={"Software": None})


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--set", action="append", choices=[*SETS, "links"], help="default: all")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the calibration; needs matplotlib")
    add_pipeline_options(parser)
    args = parser.parse_args(arguments)
    settings, _ = read_options(args)
    chosen = args.set or [*SETS, "links"]
    print(f"| | {settings.preset} |\n|---|--:|")
    for title, measure in (SETS[name] for name in chosen if name in SETS):
        print(f"| {title} | {100 * measure(args.data_dir, settings):.1f} |", flush=True)
    if "links" in chosen:
        print_links(links := pronoun_links(args.data_dir, settings))
        if args.plot:
            plot(links, f"--preset {settings.preset}", args.plot)


if __name__ == "__main__":
    main()
