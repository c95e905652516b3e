"""Fits the weights that choose a target span, on ParCorFull's news and TED with gold English chains.

It tries one weight at a time, and keeps a change only if it makes several more spans exactly right.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path

from comealps_datasets.corpus.mmax2 import GoldDocument, read_parcorfull
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.settings import Settings
from comealps_datasets.steps.projection.heads import WEIGHTS, Weights
from comealps_datasets.steps.projection.rules import default_outcomes
from comealps_datasets.steps.projection.settling import settle
from scripts.data import parcorfull
from scripts.fit import fitting

_FACTORS = (0.25, 0.6, 1.6, 3.0)
_MIN_GAIN = 2  # spans; one may be chance


def counter(gold: GoldDocument, pipeline: Pipeline) -> Callable[[Weights], int]:
    """The function from weights to the number of the document's spans that they get right."""
    document = pipeline.with_chains(pipeline.segmented(gold.document), gold.source_chains)
    (text,), right = pipeline.bitexts(document), {(m.start, m.end) for c in gold.target_chains for m in c}
    read = fitting.span_reader(pipeline)

    def count(weights: Weights) -> int:
        places = settle(default_outcomes(document.source_mentions, text, read, weights))
        return sum(
            text.target.offsets(place.words) in right for place in places if not isinstance(place, str)
        )

    return count


def counters(data_dir: Path) -> Iterator[Callable[[Weights], int]]:
    for name in parcorfull.TUNED:
        golds = read_parcorfull(data_dir / "parcorfull", name)
        pipeline = Pipeline(Settings(tokenized=True), "en", golds[0].document.target.lang)
        yield from map(partial(counter, pipeline=pipeline), golds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    documents = list(counters(parser.parse_args().data_dir))

    def total(weights: dict[str, float]) -> int:
        return sum(count(Weights(**weights)) for count in documents)

    weights, last = asdict(WEIGHTS), None
    best = total(weights)
    print(f"{best:,} spans are right")
    while last != best:
        last = best
        for name in weights:
            trials = [weights | {name: round(weights[name] * factor, 2)} for factor in _FACTORS]
            reached, trial = max(((total(trial), trial) for trial in trials), key=lambda pair: pair[0])
            if reached >= best + _MIN_GAIN:
                best, weights = reached, trial
                print(f"{best:,} with {name} at {weights[name]}", flush=True)
    fitting.store("projection", {"weights": weights})


if __name__ == "__main__":
    main()
