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
from comealps_datasets.records.document import Candidate, Document, Side
from comealps_datasets.records.settings import Settings
from comealps_datasets.steps.fitted import probability
from comealps_datasets.steps.projection.bitext import Bitext
from comealps_datasets.steps.projection.collisions import resolve_collisions, with_target_mentions
from comealps_datasets.steps.projection.missing import MissingPronoun
from comealps_datasets.steps.projection.projecting import default_outcomes
from comealps_datasets.steps.projection.zeros import (
    best_gap,
    dropping_features,
    gap_features,
    missing_pronouns,
)
from comealps_datasets.text.morphology import pronoun_type
from scripts.data import guofeng, running, unlabelled
from scripts.data.guofeng import GoldZero, WithZeros
from scripts.fit import fitting

_DOCUMENTS, _SEGMENTS = {"zh": 40, "ja": 250}, 50  # to delete pronouns from, and of each long document
_MARKED_SETS, _UNMARKED = ("Baidu_knows", "Government_Report"), "with pronouns deleted"
_DELETED = 0.5
_PENALTY = 1.5
# The model's probability is divided by the share of true zeros that a corpus marks. It was set by reading
# 66 zeros of the development talks (model-labelled).
MARKED = 0.6


class Example(NamedTuple):
    pronoun: MissingPronoun
    gaps: list[int]  # the right ones; none if no zero stands for it
    corpus: str
    is_held_out: bool


def _opening(document: Document) -> Document:
    source, target = (
        Side(side.lang, side.segments[:_SEGMENTS]) for side in (document.source, document.target)
    )
    return replace(document, source=source, target=target)


def projected(documents: Iterable[Document], pipeline: Pipeline) -> Iterator[tuple[Document, Bitext]]:
    """With every personal pronoun as a mention, which needs no resolver."""
    for job in running.jobs(pipeline, documents, resolve=False):
        document, (text,) = pipeline.steps.bitexts(job)
        words = (
            w for w, token in enumerate(text.source.parse) if token.upos == "PRON" and token.features.person
        )
        chain = tuple(Candidate(*text.source.offsets(range(word, word + 1))) for word in words)
        document = pipeline.steps.with_chains(document, [chain], is_gold=True)
        places = resolve_collisions(default_outcomes(document.source_mentions, text), document)
        yield with_target_mentions(document, places), text


def with_deletions(document: Document) -> WithZeros:
    """A pronoun goes with its particle."""
    side, lines, chance = document.target, list(document.target.segments), random.Random(document.doc_id)
    possessives = {m.mention_id for m in document.source_mentions if m.pronoun_type == "possessive"}
    for mention in reversed(document.target_mentions):
        word = side.words_in(mention.head).start
        if pronoun_type(side.parse[word]) in ("personal", "possessive") and chance.random() < _DELETED:
            after = side.words_in(mention.span).stop
            has_particle = after in side.parse.children[word] and side.parse[after].upos in ("PART", "ADP")
            line, end = lines[mention.segment], side.words[after].end if has_particle else mention.end
            restored = mention.text + "的" * (mention.mention_id in possessives)
            lines[mention.segment] = f"{line[: mention.start]}<{restored}>_S{line[end:]}"
    pairs = [pair for pair in zip(document.source.segments, lines, strict=True) if ">_" in pair[1]]
    found = guofeng.with_zeros(document.doc_id, pairs or [("", "")])
    return found._replace(
        document=replace(found.document, target=replace(found.document.target, lang=side.lang))
    )


def examples(gold: WithZeros, document: Document, text: Bitext, corpus: str) -> Iterator[Example]:
    pronouns = list(missing_pronouns(document.source_mentions, text))
    places = _paired(pronouns, gold.zeros)
    for pronoun in pronouns:
        place = places.get(pronoun)
        gaps = [gap for gap in pronoun.gaps if place is not None and abs(pronoun.position(gap) - place) <= 1]
        exact = [gap for gap in gaps if pronoun.position(gap) == place]
        if gaps or corpus != _UNMARKED:
            yield Example(pronoun, exact or gaps, corpus, crc32(document.doc_id.encode()) % 4 == 0)


def _paired(pronouns: Sequence[MissingPronoun], zeros: Iterable[GoldZero]) -> dict[MissingPronoun, int]:
    """The gold does not say which English pronoun a zero is. It is the nearest that is alike."""
    by_segment, options = defaultdict(list), []
    for zero in zeros:
        by_segment[zero.segment].append(zero)
    for pronoun in pronouns:
        for zero in by_segment[pronoun.mention.segment]:
            form = zero.pronoun.removesuffix("的")
            is_alike = (form != zero.pronoun) == (pronoun.role == "possessive")
            if is_alike and pronoun.text.target_language.person(form) == pronoun.mention.person:
                distance = fmean(
                    abs(pronoun.position(gap) - zero.position) for gap in pronoun.anchors.values()
                )
                options.append((distance, pronoun, zero))
    paired: dict[MissingPronoun, GoldZero] = {}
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
    for pronoun, gaps, corpus, _ in found:
        best = best_gap(pronoun, place)
        # Each corpus marks its own share of the zeros, which is no property of a pronoun.
        features = {**dropping_features(pronoun, best), corpus: 1.0}
        verdicts.append(fitting.yes_or_no(features, best.word in gaps, 0.3 if corpus == _UNMARKED else 1.0))
    weights = fitting.fit(verdicts, 3 * _PENALTY)
    return place, {name: weight for name, weight in weights.items() if name not in (*_MARKED_SETS, _UNMARKED)}


def print_held_out(found: Sequence[Example]) -> None:
    place, dropped = fit([example for example in found if not example.is_held_out])
    print("| Text | Threshold | Zeros | Precision | Recall |\n|---|--:|--:|--:|--:|")
    for name in (*_MARKED_SETS, _UNMARKED):
        rated, total = [], 0
        for pronoun, gaps, *_ in (e for e in found if e.is_held_out and e.corpus == name):
            best = best_gap(pronoun, place)
            is_right = any(abs(pronoun.position(gap) - pronoun.position(best.word)) <= 1 for gap in gaps)
            chance = probability(dropped, dropping_features(pronoun, best)) / MARKED
            rated.append((0.0 if pronoun.is_filled(best.word) else chance, is_right))
            total += bool(gaps)
        for threshold in (0.25, 0.5, 0.75):
            kept = [is_right for chance, is_right in rated if chance >= threshold]
            print(f"| {name} | {threshold} | {len(kept)} | {fmean(kept):.1%} | {sum(kept) / total:.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    data_dir = parser.parse_args().data_dir
    found: list[Example] = []
    for lang, texts in (("zh", unlabelled.talks(data_dir, "zh")), ("ja", unlabelled.wmt22(data_dir, "ja"))):
        pipeline = Pipeline(Settings(), "en", lang)
        whole = projected(map(_opening, islice(texts, _DOCUMENTS[lang])), pipeline)
        golds = [(with_deletions(document), _UNMARKED) for document, _ in whole]
        for name in _MARKED_SETS if lang == "zh" else ():
            golds += ((g._replace(document=_opening(g.document)), name) for g in guofeng.read(data_dir, name))
        results = projected((gold.document for gold, _ in golds), pipeline)
        for (gold, corpus), result in zip(golds, results, strict=True):
            found += examples(gold, *result, corpus)
    print_held_out(found)
    place, dropped = fit(found)
    fitting.store(
        "zeros", {"languages": list(_DOCUMENTS), "marked": MARKED, "dropped": dropped, "place": place}
    )


if __name__ == "__main__":
    main()
