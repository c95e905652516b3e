"""Fits `poor_alignment` for each preset's analyser, on the true pairs of `parallel/` and on false ones.

A false pair has the translation of the next line, or that line itself.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.languages.record import language_of
from comealps_datasets.pipeline.analysis import finish_analysis
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Document, Side, word_pairs
from comealps_datasets.records.settings import Settings
from comealps_datasets.steps.fitted import Features, fitted, score
from comealps_datasets.steps.projection.flags import flag_features
from scripts.data import running
from scripts.fit import fitting

_PAIRS = {"tatoeba": 50, "wmt22": 150}  # of each file
_ALARMS = 0.0075  # the share of true pairs that is flagged
_SHRINK = 0.1  # the value of a language's feature, so that its weight is held nearer to 0 than the others
_UNKNOWN = 0.04  # the quantile of the languages' weights that a language without data gets
_PRESETS = ("default", "fast")  # the others have the default's analyser


class Example(NamedTuple):
    kind: str
    features: Features


def documents(path: Path, count: int) -> Iterator[Document]:
    lang, pairs = path.name[3:5], [line.split("\t") for line in read_lines(path) if line]
    lines = random.Random(path.name).sample(range(len(pairs) - 1), count)
    # Tatoeba's neighbours are often paraphrases, so there the line is another one.
    step = 1 if path.parent.name == "wmt22" else -len(pairs) // 2
    english = tuple(pairs[line][0] for line in lines)
    targets = {
        "true": [pairs[line][1] for line in lines],
        "slipped": [pairs[line + step][1] for line in lines],
        "English": [pairs[line + step][0] for line in lines[: count // 5]],
    }
    source = Side("en", tuple(text for each in targets.values() for text in english[: len(each)]))
    kinds = [kind for kind, each in targets.items() for _ in each]
    target = Side(lang, tuple(text for each in targets.values() for text in each))
    yield Document(doc_id=" ".join(kinds), source=source, target=target)


def examples(data_dir: Path, pipeline: Pipeline) -> Iterator[Example]:
    known = pipeline.analyser.config.link_languages
    for folder, count in _PAIRS.items():
        for path in sorted((data_dir / "parallel" / folder).glob("en-*.tsv.gz")):
            if known and path.name[3:5] not in known:
                continue
            (job,) = running.jobs(pipeline, documents(path, count), resolve=False)
            source, target = job.document.source, job.document.target
            similarity = finish_analysis(source, target, job.analysis, pipeline.cache).similarity
            languages = language_of("en"), language_of(target.lang)
            for kind, found, pair in zip(
                job.document.doc_id.split(), similarity, word_pairs(source, target), strict=True
            ):
                if found:
                    yield Example(kind, {**flag_features(found, pair, languages), f"in {target.lang}": 1.0})


def fit(found: list[Example]) -> dict[str, float]:
    languages = sorted({name for example in found for name in example.features if name.startswith("in ")})
    shrunk = (
        {name: _SHRINK if name in languages else value for name, value in e.features.items()} for e in found
    )
    weights = fitting.fit(list(map(fitting.yes_or_no, shrunk, (e.kind != "true" for e in found))), 0.01)
    own = {name: round(_SHRINK * weights.get(name, 0.0), 2) for name in languages}
    weights |= own | {
        "in en": 0.0,
        "in another language": round(np.quantile(list(own.values()), _UNKNOWN), 2),
    }
    true = [score(weights, example.features) for example in found if example.kind == "true"]
    return weights | {"bias": round(weights["bias"] - np.quantile(true, 1 - _ALARMS), 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--preset", action="append", choices=_PRESETS, help="default: both")
    args, encoders = parser.parse_args(), dict(fitted("flags")["encoders"])
    for preset in args.preset or _PRESETS:
        pipeline = Pipeline(Settings(preset=preset), "en", "de")
        found = list(examples(args.data_dir, pipeline))
        weights = fit(found)
        flagged = defaultdict(list)
        for example in found:
            flagged[example.kind].append(score(weights, example.features) > 0)
        print(
            f"{preset}: flagged", ", ".join(f"{fmean(each):.1%} of {kind}" for kind, each in flagged.items())
        )
        encoders[pipeline.analyser.config.architecture.encoder] = weights
    fitting.store("flags", {"encoders": encoders})


if __name__ == "__main__":
    main()
