"""Fits the two models of dropped pronouns, on GuoFeng's training sets and on talks with pronouns deleted.

A pronoun that the Chinese has, and that is then deleted, shows a right place without any label (Wang and
others, 2016). Only GuoFeng shows which pronouns were recast. Prints figures from held-out documents.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from zlib import crc32

from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.pipeline.threads import map_in_threads, worker_count
from comealps_datasets.records.document import Candidate, Document, Side
from comealps_datasets.records.settings import Settings
from comealps_datasets.steps.projection.bitext import Bitext, ReadSpans
from comealps_datasets.steps.projection.missing import Missing
from comealps_datasets.steps.projection.rules import default_outcomes
from comealps_datasets.steps.projection.settling import settle, with_target_mentions
from comealps_datasets.steps.projection.zeros import (
    best_gap,
    confidence_of,
    evidence,
    gap_features,
    missing_pronouns,
)
from scripts.data import guofeng, unlabelled
from scripts.data.guofeng import GoldZero, WithZeros
from scripts.fit import fitting

_TALKS, _SEGMENTS = 40, 50  # of the talks, and of each long document
_DELETED = 0.5
_PENALTY = 1.5
# Of `confidence`. Most zeros above it are right, though GuoFeng's training sets leave half of them unmarked.
THRESHOLD = 0.2


class Example(NamedTuple):
    pronoun: Missing
    gaps: list[int]  # the right ones; none if no zero stands for it
    is_deleted: bool
    is_held_out: bool


def _opening(document: Document) -> Document:
    source, target = (
        Side(side.lang, side.segments[:_SEGMENTS]) for side in (document.source, document.target)
    )
    return replace(document, source=source, target=target)


def projected(
    document: Document, pipeline: Pipeline, read_spans: ReadSpans | None
) -> tuple[Document, Bitext]:
    """With every personal pronoun as a mention, which needs no resolver."""
    document = pipeline.segmented(document)
    words = [word for word, form in enumerate(document.source.forms) if pipeline.source_lists.person(form)]
    chain = tuple(Candidate(*document.source.offsets(range(word, word + 1))) for word in words)
    document, (text,) = pipeline.with_chains(document, [chain]), pipeline.bitexts(document)
    places = settle(default_outcomes(document.source_mentions, text, read_spans))
    return with_target_mentions(document, places, text.target_lists), text


def with_deletions(document: Document, pipeline: Pipeline) -> WithZeros:
    document, chance = projected(_opening(document), pipeline, None)[0], random.Random(document.doc_id)
    lines = list(document.target.segments)
    possessives = {m.mention_id for m in document.source_mentions if m.pronoun_type == "possessive"}
    for mention in reversed(document.target_mentions):
        if pipeline.target_lists.person(mention.text) and chance.random() < _DELETED:
            line, particle = lines[mention.segment], "的" * (mention.mention_id in possessives)
            rest = line[mention.end :].removeprefix("的")
            lines[mention.segment] = f"{line[: mention.start]}<{mention.text}{particle}>_{rest}"
    pairs = [pair for pair in zip(document.source.segments, lines, strict=True) if ">_" in pair[1]]
    return guofeng.with_zeros(document.doc_id, pairs or [("", "")])


def examples(gold: WithZeros, pipeline: Pipeline, *, is_deleted: bool) -> Iterator[Example]:
    document, text = projected(gold.document, pipeline, fitting.span_reader(pipeline))
    pronouns = list(missing_pronouns(document.source_mentions, text))
    places = _paired(pronouns, gold.zeros)
    for pronoun in pronouns:
        place = places.get(pronoun)
        gaps = [gap for gap in pronoun.gaps if place is not None and abs(pronoun.position(gap) - place) <= 1]
        exact = [gap for gap in gaps if pronoun.position(gap) == place]
        if gaps or not is_deleted:
            yield Example(pronoun, exact or gaps, is_deleted, crc32(document.doc_id.encode()) % 4 == 0)


def _paired(pronouns: Sequence[Missing], zeros: Iterable[GoldZero]) -> dict[Missing, int]:
    """The gold does not say which English pronoun a zero is. It is the nearest that is alike."""
    by_segment, options = defaultdict(list), []
    for zero in zeros:
        by_segment[zero.segment].append(zero)
    for pronoun in pronouns:
        for zero in by_segment[pronoun.mention.segment]:
            form = zero.pronoun.removesuffix("的")
            is_alike = (form != zero.pronoun) == (pronoun.role == "possessive")
            if is_alike and pronoun.text.target_lists.person(form) == pronoun.mention.person:
                distance = fmean(
                    abs(pronoun.position(gap) - zero.position) for gap in pronoun.anchors.values()
                )
                options.append((distance, pronoun, zero))
    paired: dict[Missing, GoldZero] = {}
    for _, pronoun, zero in sorted(options, key=lambda option: option[0]):
        if pronoun not in paired and zero not in paired.values():
            paired[pronoun] = zero
    return {pronoun: zero.position for pronoun, zero in paired.items()}


def fit(found: Sequence[Example]) -> tuple[dict[str, float], dict[str, float]]:
    choices = [
        fitting.Choice(
            [gap_features(pronoun, gap) for gap in pronoun.gaps], list(map(pronoun.gaps.index, gaps))
        )
        for pronoun, gaps, *_ in found
        if gaps
    ]
    place = {name: weight for name, weight in fitting.fit(choices, _PENALTY).items() if abs(weight) >= 0.1}
    verdicts = []
    for pronoun, gaps, is_deleted, _ in found:
        best = best_gap(pronoun, place)
        verdicts.append(
            fitting.yes_or_no(evidence(pronoun, best), best.gap in gaps, 0.3 if is_deleted else 1.0)
        )
    return place, fitting.fit(verdicts, 3 * _PENALTY)


def print_held_out(found: Sequence[Example]) -> None:
    place, dropped = fit([example for example in found if not example.is_held_out])
    print("| Text | Threshold | Zeros | Precision | Recall |\n|---|--:|--:|--:|--:|")
    for name, kind in (("GuoFeng", False), ("deleted", True)):
        rated, total = [], 0
        for pronoun, gaps, *_ in (e for e in found if e.is_held_out and e.is_deleted == kind):
            best = best_gap(pronoun, place)
            is_right = any(abs(pronoun.position(gap) - pronoun.position(best.gap)) <= 1 for gap in gaps)
            rated.append((confidence_of(pronoun, best, dropped), is_right))
            total += bool(gaps)
        for threshold in (0.1, THRESHOLD, 0.35, 0.5):
            kept = [is_right for chance, is_right in rated if chance >= threshold]
            print(f"| {name} | {threshold} | {len(kept)} | {fmean(kept):.1%} | {sum(kept) / total:.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    data_dir = parser.parse_args().data_dir
    pipeline = Pipeline(Settings(), "en", "zh")

    def of(text: WithZeros | Document) -> list[Example]:
        if isinstance(text, Document):
            return list(examples(with_deletions(text, pipeline), pipeline, is_deleted=True))
        return list(examples(text._replace(document=_opening(text.document)), pipeline, is_deleted=False))

    texts: list[WithZeros | Document] = [*islice(unlabelled.talks(data_dir, "zh"), _TALKS)]
    texts += (gold for name in ("Baidu_knows", "Government_Report") for gold in guofeng.read(data_dir, name))
    found = [example for each in map_in_threads(of, texts, worker_count(pipeline.tools)) for example in each]
    print_held_out(found)
    place, dropped = fit(found)
    fitting.store("zeros", {"threshold": THRESHOLD, "dropped": dropped, "place": place})


if __name__ == "__main__":
    main()
