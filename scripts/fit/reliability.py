"""Fits `reliability` for a preset's resolver, on gold documents that the resolver was not trained on.

It prints each set's figures from a five-fold cross-validation by document.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from comealps_datasets.cli.settings import add_pipeline_options, read_options
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Document, SourceMention
from comealps_datasets.records.settings import Settings
from comealps_datasets.steps.fitted import Features, fitted, probability
from comealps_datasets.steps.reliability import kind_of, links
from scripts.data import gold_sets
from scripts.fit import fitting
from scripts.measure import calibration

PENALTY, FOLDS = 4.0, 5
_SCAT_STEP = 30  # every so many of its training examples
_MMC_STEP = 6
# The parallel sets are small, and the nearest to what users annotate.
WEIGHTS = {"GUM": 1.0, "MMC": 0.5, "news": 2.0, "TED": 2.0, "SCAT": 1.0}


class Example(NamedTuple):
    corpus: str
    fold: int
    mention: SourceMention
    features: Features
    is_right: bool


def examples(data_dir: Path, settings: Settings) -> Iterator[Example]:
    sets = {
        "GUM": list(gold_sets.gum_dev(data_dir)),
        "MMC": list(gold_sets.mmc_dev(data_dir))[::_MMC_STEP],
        **{name: list(gold_sets.parcorfull_english(data_dir, name)) for name in ("news", "TED")},
    }
    for corpus, golds in sets.items():
        documents = gold_sets.annotated([gold.document for gold in golds], settings, tokenized=True)
        for gold, document in zip(golds, documents, strict=True):
            verdicts = gold_sets.verdicts(document, gold.chains)
            known = {
                m.mention_id: _verdict(corpus, m, verdicts.get(m.mention_id))
                for m in document.source_mentions
            }
            yield from _examples(corpus, document, known)
    questions = list(gold_sets.scat(data_dir, "train"))[::_SCAT_STEP]
    for question, document in zip(
        questions, gold_sets.annotated([q.document for q in questions], settings), strict=True
    ):
        if pronoun := gold_sets.asked(question, document):
            yield from _examples(
                "SCAT", document, {pronoun.mention_id: gold_sets.is_marked(question, document)}
            )


def _verdict(corpus: str, mention: SourceMention, verdict: bool | None) -> bool | None:
    """A corpus has a say only on the mentions that it means to mark."""
    if corpus in ("news", "TED"):
        return verdict if mention.type == "pronoun" and mention.person == 3 else None
    return None if mention.pronoun_type == "relative" else verdict


def _examples(corpus: str, document: Document, verdicts: dict[str, bool | None]) -> Iterator[Example]:
    for mention, _, features in links(document):
        if (verdict := verdicts.get(mention.mention_id)) is not None:
            yield Example(corpus, crc32(document.doc_id.encode()) % FOLDS, mention, features, verdict)


def fit(found: Sequence[Example]) -> dict[str, float]:
    return fitting.fit([fitting.yes_or_no(e.features, e.is_right, WEIGHTS[e.corpus]) for e in found], PENALTY)


def print_cross_validation(found: Sequence[Example]) -> None:
    models = [fit([example for example in found if example.fold != fold]) for fold in range(FOLDS)]
    groups: dict[tuple[str, str], list[tuple[float, bool]]] = {}
    for corpus, fold, mention, features, is_right in found:
        rated = probability(models[fold], features), is_right
        groups.setdefault(("all", kind_of(mention)[0]), []).append(rated)
        if gold_sets.is_pronoun_to_noun(mention):
            groups.setdefault((corpus, "pronoun to noun"), []).append(rated)
    print(f"| Corpus | Mentions | {calibration.HEADINGS} |\n|---|---|" + "--:|" * 5)
    for (corpus, kind), rated_links in sorted(groups.items()):
        print(f"| {corpus} | {kind} | {calibration.summary(rated_links)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    add_pipeline_options(parser)
    args = parser.parse_args()
    settings, _ = read_options(args)
    (resolver,) = Pipeline(settings, "en", "de").fingerprints()["resolvers"].values()
    found = list(examples(args.data_dir, settings))
    print_cross_validation(found)
    model = {
        "resolver": {
            key: resolver[key] for key in ("revision", "partner", "scheme", "rules") if key in resolver
        },
        "weights": fit(found),
    }
    fitting.store("reliability", {"models": fitted("reliability")["models"] | {resolver["model"]: model}})


if __name__ == "__main__":
    main()
