"""The pipeline on ParCorFull, and its target mentions against the gold ones by exact match."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import fmean

from comealps_datasets.corpus.mmax2 import GoldDocument
from comealps_datasets.evaluation.metrics import Scores, score_clusters
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Document
from comealps_datasets.records.settings import Settings
from comealps_datasets.steps.projection.collisions import joint_confidence
from scripts.data import running

Result = tuple[GoldDocument, Document]
Offsets = tuple[int, int]

TUNED = ("news", "TED")
_I_WE_YOU = frozenset(
    "i me my mine myself we us our ours ourselves you your yours yourself yourselves".split()  # noqa: SIM905
)


def annotate(golds: Sequence[GoldDocument], settings: Settings, *, gold_english: bool) -> list[Result]:
    """The corpus is tokenised, so its words are taken as they are."""
    pipeline = Pipeline(settings.model_copy(update={"tokenized": True}), "en", golds[0].document.target.lang)
    if pipeline.learners:
        pipeline.fit(gold.document for gold in golds)
    chains = [gold.source_chains for gold in golds] if gold_english else None
    return list(
        zip(golds, running.annotated(pipeline, [gold.document for gold in golds], chains), strict=True)
    )


def third_person(results: Iterable[Result]) -> list[Result]:
    """Without our chains in which at least half of the source mentions are forms of I, we or you."""
    kept = []
    for gold, document in results:
        speakers = defaultdict(list)
        for mention in document.source_mentions:
            speakers[mention.cluster_id].append(mention.text.casefold() in _I_WE_YOU)
        projected, added = (
            tuple(m for m in mentions if fmean(speakers[m.cluster_id]) < 0.5)
            for mentions in (document.target_mentions, document.target_only_mentions)
        )
        kept.append((gold, replace(document, target_mentions=projected, target_only_mentions=added)))
    return kept


def confidences(document: Document) -> list[float]:
    """Of each target mention: what `--min-confidence` is compared with."""
    sources = {mention.mention_id: mention for mention in document.source_mentions}
    return [joint_confidence(sources[target.mention_id], target) for target in document.target_mentions]


def confident(results: Iterable[Result], threshold: float) -> list[Result]:
    kept = []
    for gold, document in results:
        rated = zip(document.target_mentions, confidences(document), strict=True)
        mentions = tuple(mention for mention, confidence in rated if confidence >= threshold)
        added = tuple(m for m in document.target_only_mentions if (m.confidence or 0) >= threshold)
        kept.append((gold, replace(document, target_mentions=mentions, target_only_mentions=added)))
    return kept


def clusters(result: Result) -> tuple[list[list[Offsets]], list[list[Offsets]]]:
    """The key and the response, as far as the gold goes, and without singletons as in the CorefUD scorer."""
    gold, document = result
    limit = sum(len(segment) + 1 for segment in document.target.segments[: gold.scored_segments])
    ours = defaultdict(list)
    for mention in document.target_mentions + document.target_only_mentions:
        offset = document.target.segment_offsets[mention.segment]
        ours[mention.cluster_id].append((offset + mention.start, offset + mention.end))

    def scored(chains: Iterable[Iterable[Offsets]]) -> list[list[Offsets]]:
        inside = ([span for span in chain if span[1] < limit] for chain in chains)
        return [chain for chain in inside if len(chain) > 1]

    return scored([(m.start, m.end) for m in chain] for chain in gold.target_chains), scored(ours.values())


def score(results: Sequence[Result]) -> Scores:
    return score_clusters(map(clusters, results))
