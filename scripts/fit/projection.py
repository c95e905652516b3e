"""Fits the models that choose a phrase's span and an added pronoun's chain.

The data is ParCorFull's news and TED, with gold English chains. It prints cross-validated figures.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress
from math import log
from pathlib import Path
from typing import Any, NamedTuple

from comealps_datasets.corpus.mmax2 import GoldDocument, read_parcorfull
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Document
from comealps_datasets.records.settings import Settings
from comealps_datasets.steps.fitted import Features, fitted, score
from comealps_datasets.steps.projection.bitext import Bitext
from comealps_datasets.steps.projection.collisions import resolve_collisions, with_target_mentions
from comealps_datasets.steps.projection.phrases import Boundary, Phrase
from comealps_datasets.steps.projection.projecting import default_outcomes
from comealps_datasets.steps.projection.pronouns import is_one_word_pronoun
from comealps_datasets.steps.projection.target_only import antecedents, free_pronouns, heads_of, link_features
from scripts.data import parcorfull, running
from scripts.fit import fitting

FOLDS = 4
MARKED = 0.55  # the odds of an added pronoun are divided by it, since the gold leaves many unmarked
NOISE = 0.02  # the two sides' annotators often chose different spans
# A few hundred spans in two languages cannot teach all that holds of any language.
PRIOR = {
    "content word linked inside": 3.0,
    "content word weakly linked": 1.0,
    "content word linked outside": -2.5,
    "function word linked inside": 1.0,
    "function word linked outside": -0.3,
    "head is linked": 1.5,
    "nominal: head is nominal": 1.0,
    "nominal: outside the subtree": -0.3,
    "leaves determiner, linked outside": -1.0,
    **{
        f"leaves {group}, {status}": -2.0
        for group in ("determiner", "attribute", "part")
        for status in ("unlinked", "linked inside")
    },
    **{f"{side} at {upos}": -2.0 for side in ("start", "end") for upos in ("ADP", "CCONJ", "SCONJ", "PUNCT")},
    **{f"{side} splits a dependent": -1.0 for side in ("start", "end")},
    **{f"{side} parts a word from its dependent": -1.5 for side in ("start", "end")},
}

Offsets = tuple[int, int]


class Example(NamedTuple):
    document: Document
    text: Bitext
    gold: dict[str, set[Offsets]]  # for each source chain, the spans of the target chain that it became
    chains: list[set[Offsets]]  # of the target
    scored_segments: int


def examples(data_dir: Path) -> Iterator[Example]:
    for name in parcorfull.TUNED:
        golds = read_parcorfull(data_dir / "parcorfull", name)
        pipeline = Pipeline(Settings(tokenized=True), "en", golds[0].document.target.lang)
        jobs = running.jobs(pipeline, [gold.document for gold in golds], resolve=False)
        for gold, job in zip(golds, jobs, strict=True):
            document, (text,) = pipeline.steps.bitexts(job)
            document = pipeline.steps.with_chains(document, gold.source_chains, is_gold=True)
            chains = [{(m.start, m.end) for m in chain} for chain in gold.target_chains]
            yield Example(document, text, _paired_chains(document, text, gold), chains, gold.scored_segments)


def _paired_chains(document: Document, text: Bitext, gold: GoldDocument) -> dict[str, set[Offsets]]:
    """The gold does not pair them. A chain's partner is the one whose mentions are most like its links."""
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    for mention in document.source_mentions:
        if linked := list(text.targets(text.source.words_in(mention.span))):
            start, end = text.target.offsets(range(linked[0], linked[-1] + 1))
            for number, chain in enumerate(gold.target_chains):
                shares = (
                    (min(m.end, end) - max(m.start, start)) / (max(m.end, end) - min(m.start, start))
                    for m in chain
                )
                if (share := max(shares)) > 0:
                    votes[mention.cluster_id][number] += round(100 * share**2)
    partners = {
        name: gold.target_chains[found.most_common(1)[0][0]] for name, found in votes.items() if found
    }
    return defaultdict(set, {name: {(m.start, m.end) for m in chain} for name, chain in partners.items()})


def _sum(*parts: Features) -> Features:
    total: dict[str, float] = defaultdict(float)
    for part in parts:
        for name, value in part.items():
            total[name] += value
    return {name: value for name, value in total.items() if value}


def _totals(boundaries: Sequence[Boundary]) -> list[tuple[int, Features]]:
    taken = accumulate((boundary.cumulative for boundary in boundaries), _sum)
    return [(b.word, _sum(total, b.final)) for b, total in zip(boundaries, taken, strict=True)]


def phrase_choices(example: Example) -> Iterator[fitting.Choice]:
    document, text, gold, *_ = example
    for mention in (m for m in document.source_mentions if not is_one_word_pronoun(m, text)):
        options, right = list[Features](), []
        for head in Phrase(mention, text).heads():
            ends = _totals(head.ends)
            for start, left in _totals(head.starts):
                for end, beyond in ends:
                    if text.target.offsets(range(start, end + 1)) in gold[mention.cluster_id]:
                        right.append(len(options))
                    options.append(_sum(head.features, left, beyond))
        if right:
            yield fitting.Choice(options, set(right))


def addition_choices(example: Example) -> Iterator[fitting.Choice]:
    document, text, gold, chains, scored_segments = example
    projections = resolve_collisions(default_outcomes(document.source_mentions, text), document)
    heads = heads_of(with_target_mentions(document, projections))
    for word, around in free_pronouns(heads, text):
        near = antecedents(word, around, heads, text)
        if text.target.words[word].segment < scored_segments:
            span = text.target.offsets(range(word, word + 1))
            own = set().union(*(chain for chain in chains if span in chain))
            places = [text.target.offsets(range(head, head + 1)) for head in near]
            # The gold has no say on a mention that it lacks.
            marked = [
                any(a <= start < b for a, b in gold[heads[h].cluster_id])
                for h, (start, _) in zip(near, places, strict=True)
            ]
            near, places = list(compress(near, marked)), list(compress(places, marked))
            right = [
                n for n, (start, _) in enumerate(places, 1) if any(a <= start < b for a, b in own - {span})
            ]
            if near:
                yield fitting.Choice(
                    [{}, *(link_features(word, head, heads, text) for head in near)], right or [0]
                )


def fit(name: str, choices: Sequence[Sequence[fitting.Choice]], **options: Any) -> dict[str, float]:
    """`choices` are by document."""
    right = total = 0
    for fold in range(FOLDS):
        training = [c for number, own in enumerate(choices) if number % FOLDS != fold for c in own]
        weights = fitting.fit(training, **options)
        for choice in (choice for own in choices[fold::FOLDS] for choice in own):
            scores = [score(weights, option) for option in choice.options]
            right, total = right + (scores.index(max(scores)) in choice.right), total + 1
    print(f"{name}: {right:,} of {total:,} choices are right, {right / total:.1%}", flush=True)
    return fitting.fit([choice for own in choices for choice in own], **options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    found, model = list(examples(parser.parse_args().data_dir)), fitted("projection")
    # The pronouns that are left for the second model depend on the first.
    phrases = [list(phrase_choices(example)) for example in found]
    model["phrases"] = fit("phrases", phrases, penalty=3.0, prior=PRIOR, noise=NOISE)
    additions = fit("additions", [list(addition_choices(example)) for example in found], penalty=1.5)
    additions["bias"] = round(additions.get("bias", 0.0) - log(MARKED), 2)
    fitting.store("projection", {"phrases": model["phrases"], "additions": additions})


if __name__ == "__main__":
    main()
