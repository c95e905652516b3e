"""The steps before and after the models: segment; then merge, project and rate."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from comealps_datasets.languages.record import Language
from comealps_datasets.pipeline.analysis import finish_analysis, finish_chains
from comealps_datasets.pipeline.cache import Cache, Pending
from comealps_datasets.records.document import Alignment, Chain, Document, Side
from comealps_datasets.records.settings import Settings
from comealps_datasets.steps.fitted import Features
from comealps_datasets.steps.mentions import source_mentions
from comealps_datasets.steps.merging import merge
from comealps_datasets.steps.projection.bitext import Bitext
from comealps_datasets.steps.projection.flags import with_alignment_flags, without_poor_segments
from comealps_datasets.steps.projection.projecting import projected
from comealps_datasets.steps.projection.unlinked import with_all_pronouns, with_unlinked_apart
from comealps_datasets.steps.reliability import with_reliability
from comealps_datasets.text.segmentation import segment
from comealps_datasets.text.speakers import with_labelled_speakers
from comealps_datasets.text.word_classes import with_word_classes


class Job(NamedTuple):
    """A document after the models' stage. It holds no vectors, and can go to another process."""

    document: Document  # with its source parsed
    analysis: Pending
    chains: list[Pending]  # of each resolver
    alignments: list[list[Alignment] | None]  # of each aligner; None for the analyser's own


@dataclass(frozen=True)
class Steps:
    """It holds no tool, so it can go to another process whatever the tools are."""

    settings: Settings
    source_language: Language
    target_language: Language
    cache: Cache
    resolvers: tuple[str, ...]  # their names
    reliability_weights: Features | None
    flag_weights: Features | None
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))  # by step

    def segmented(self, document: Document) -> Document:
        with self.timed("segment"):
            source = with_labelled_speakers(document.source, self.source_language)
            return replace(
                document,
                source=replace(source, words=document.gold_words)
                if document.gold_words
                else segment(source, self.source_language, tokenized=self.settings.tokenized),
                target=segment(document.target, self.target_language, tokenized=self.settings.tokenized),
            )

    def analysed_target(self, document: Document) -> Side:
        """Without an aligner, nothing is asked of the target."""
        target = document.target
        return target if self.settings.method == "align" else Side(target.lang, ("",) * len(target.segments))

    def finish(self, job: Job) -> Document:
        """The pure steps. A document's gold chains take the place of the resolvers'."""
        document, texts = self.bitexts(job)
        with self.timed("project"):
            if document.gold_chains is not None:
                document = self.with_chains(document, document.gold_chains, is_gold=True)
            elif job.chains:
                document = self.with_chains(document, self._chains(job), is_gold=False)
            document = with_all_pronouns(document)
            document = with_unlinked_apart(projected(document, texts, self.settings) if texts else document)
            return (
                with_reliability(document, self.reliability_weights)
                if self.reliability_weights and job.chains
                else document
            )

    def bitexts(self, job: Job) -> tuple[Document, list[Bitext]]:
        """The document with both parses and its flags, and a bitext for each aligner."""
        document = job.document
        with self.timed("align"):
            analysis = finish_analysis(
                document.source, self.analysed_target(document), job.analysis, self.cache
            )
            if not job.alignments:
                return document, []
            document = replace(document, target=with_word_classes(analysis.target, self.target_language))
            languages = self.source_language, self.target_language
            document = with_alignment_flags(document, analysis.similarity, languages, self.flag_weights)
            found = [analysis.alignments if own is None else own for own in job.alignments]
            if not document.given_links:  # a user's own links are used, flags or not
                found = [without_poor_segments(each, document) for each in found]
            return document, [
                Bitext(document.source, document.target, a, self.target_language) for a in found
            ]

    def _chains(self, job: Job) -> Sequence[Chain]:
        results = [finish_chains(*pair, self.cache) for pair in zip(self.resolvers, job.chains, strict=True)]
        if len(results) == 1:
            return results[0]
        return merge(results, strategy=self.settings.merge, alpha=self.settings.alpha)

    def with_chains(self, document: Document, chains: Sequence[Chain], is_gold: bool) -> Document:
        mentions, adjustments = source_mentions(document.doc_id, document.source, chains, is_gold=is_gold)
        if self.settings.chains == "pronominal":
            kept = {mention.cluster_id for mention in mentions if mention.type == "pronoun"}
            adjustments["chain_without_pronoun"] = len({mention.cluster_id for mention in mentions} - kept)
            mentions = tuple(mention for mention in mentions if mention.cluster_id in kept)
        return replace(
            document, source_mentions=mentions, adjustments=Counter(document.adjustments) + adjustments
        )

    @contextmanager
    def timed(self, step: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[step] += time.perf_counter() - start
