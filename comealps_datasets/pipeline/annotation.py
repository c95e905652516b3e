"""The order of the steps: pair sentences if asked, segment, resolve, merge, align, project, rate."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from threading import Lock
from typing import Any

from comealps_datasets.corpus.language_records import read_records
from comealps_datasets.languages.record import language_of
from comealps_datasets.models.store import ModelStore
from comealps_datasets.pipeline.cache import (
    Cache,
    cached_chains,
    cached_readings,
    cached_sentence_pairs,
    document_alignments,
)
from comealps_datasets.records.document import Chain, Document, Side
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.settings import Settings
from comealps_datasets.steps.fitted import Features, digest, fitted
from comealps_datasets.steps.mentions import source_mentions
from comealps_datasets.steps.merging import merge
from comealps_datasets.steps.projection.additions import with_additions
from comealps_datasets.steps.projection.attached import with_attached_pronouns
from comealps_datasets.steps.projection.bitext import Bitext, Outcome
from comealps_datasets.steps.projection.flags import with_alignment_flags
from comealps_datasets.steps.projection.paper import project_by_hull
from comealps_datasets.steps.projection.rules import ReadSpans, default_outcomes
from comealps_datasets.steps.projection.settling import merge_projections, settle, with_target_mentions
from comealps_datasets.steps.projection.zeros import with_zeros
from comealps_datasets.steps.rating import weights_for, with_reliability
from comealps_datasets.steps.sentence_pairs import sentences_of, unwrapped, with_sentence_pairs
from comealps_datasets.system.stopping import stop_if_asked
from comealps_datasets.text.grammars import grammar_of
from comealps_datasets.text.segmentation import segment
from comealps_datasets.text.speakers import with_labelled_speakers
from comealps_datasets.tools.aligners.registry import ALIGNERS
from comealps_datasets.tools.protocols import Aligner, Embedder, Learner, Tool, WordPair, word_pairs
from comealps_datasets.tools.resolvers.registry import RESOLVERS, full_spec
from comealps_datasets.tools.span_model import span_model_for


class Pipeline:
    """The tools of one language pair. Making it is cheap, and `annotate` may run in several threads."""

    def __init__(self, settings: Settings, source_lang: str, target_lang: str) -> None:
        if settings.method == "coref" and len(settings.coreference) > 1:
            raise InputError("--method coref stops before merging; name one resolver, or use --method merge")
        self.remake = partial(Pipeline, settings, source_lang, target_lang)  # for another process
        self.cache = Cache(None) if settings.no_cache else Cache()
        own = read_records(settings.word_lists)
        self.source_lists, self.target_lists = language_of(source_lang, own), language_of(target_lang, own)

        self.target_grammar = grammar_of(self.target_lists)
        self.models = models = ModelStore(settings.device, settings.precision)
        self.resolvers = RESOLVERS.make_all(map(full_spec, settings.coreference), models, lang=source_lang)
        aligners = settings.alignment_method if settings.method == "align" else ()
        self.aligners = ALIGNERS.make_all(aligners, models)
        self.embedder = _embedder(settings, models) if settings.align_sentences else None
        self._by_hull = settings.projection == "paper"
        by_head = self.aligners and not self._by_hull
        self.span_model = (
            span_model_for(self.target_lists, self.aligners.values(), models) if by_head else None
        )

        self._segment = partial(segment, tokenized=settings.tokenized)
        self._merge = partial(merge, strategy=settings.merge, alpha=settings.alpha)
        self._merge_projections = partial(merge_projections, strategy=settings.merge, alpha=settings.alpha)
        self._pronominal, self._min_confidence = settings.chains == "pronominal", settings.min_confidence
        self.seconds: dict[str, float] = defaultdict(float)  # by step, summed over the threads
        self._timing = Lock()

    @property
    def tools(self) -> list[Tool]:
        return [
            *self.resolvers.values(),
            *self.aligners.values(),
            *filter(None, [self.span_model, self.embedder]),
        ]

    def fingerprints(self) -> dict[str, Any]:
        """What a dataset records of its models. A tool that is missing fails here, before any work."""
        found: dict[str, Any] = {
            "resolvers": {name: tool.fingerprint() for name, tool in self.resolvers.items()},
            "aligners": {name: tool.fingerprint() for name, tool in self.aligners.items()},
        }
        if self.span_model:
            found["span_model"] = self.span_model.fingerprint()
        if self.embedder:
            found["sentence_aligner"] = self.embedder.fingerprint()
        projects = bool(self.aligners) and not self._by_hull
        weights = {
            "reliability": self._rating,
            "projection": self.span_model and fitted("projection"),
            "zeros": projects and self.target_lists.dropping.roles and fitted("zeros"),
        }
        return found | {"fitted": {name: digest(values) for name, values in weights.items() if values}}

    @cached_property
    def _rating(self) -> Features | None:
        resolver, *others = self.resolvers.values()
        return None if others else weights_for(resolver.fingerprint())

    @property
    def learners(self) -> list[Learner]:
        return [aligner for aligner in self.aligners.values() if isinstance(aligner, Learner)]

    def fit(self, documents: Iterable[Document]) -> None:
        segmented = map(self.segmented, map(self.paired, documents))
        pairs = (pair for d in segmented for pair in word_pairs(d.source, d.target))
        fit_learners(self.aligners.values(), pairs)

    def annotate(self, document: Document) -> Document:
        document = self.segmented(self.paired(document))
        document = self.with_chains(document, self.resolve(document.source, document.doc_id))
        return self.rate(self.project(document) if self.aligners else document)

    def rate(self, document: Document) -> Document:
        if self._rating is None:
            return document
        return with_reliability(document, self._rating, self.source_lists, self.target_grammar)

    def paired(self, document: Document) -> Document:
        """With `align_sentences`, a segment for each pair of sentences; else the document as it is."""
        if self.embedder is None:
            return document
        with self._timed("pair"):
            document = unwrapped(document)
            source = sentences_of(self._segment(document.source, self.source_lists))
            target = sentences_of(self._segment(document.target, self.target_lists))
            sizes = cached_sentence_pairs(self.embedder, source, target, self.cache)
            return with_sentence_pairs(document, source, target, sizes)

    def segmented(self, document: Document) -> Document:
        with self._timed("segment"):
            return replace(
                document,
                source=self._segment(
                    with_labelled_speakers(document.source, self.source_lists), self.source_lists
                ),
                target=self._segment(document.target, self.target_lists),
            )

    def resolve(self, source: Side, doc_id: str) -> list[Chain]:
        with self._timed("resolve"):
            results = [
                [
                    tuple(replace(mention, resolvers=(name,)) for mention in chain)
                    for chain in cached_chains(resolver, source, doc_id, self.cache)
                ]
                for name, resolver in self.resolvers.items()
            ]
            return results[0] if len(results) == 1 else self._merge(results)

    def with_chains(self, document: Document, chains: Sequence[Chain]) -> Document:
        mentions, adjustments = source_mentions(document.doc_id, document.source, chains, self.source_lists)
        if self._pronominal:
            kept = {mention.cluster_id for mention in mentions if mention.type == "pronoun"}
            adjustments["chain_without_pronoun"] = len({mention.cluster_id for mention in mentions} - kept)
            mentions = tuple(mention for mention in mentions if mention.cluster_id in kept)
        return replace(
            document, source_mentions=mentions, adjustments=Counter(document.adjustments) + adjustments
        )

    def bitexts(self, document: Document) -> list[Bitext]:
        """One for each aligner."""
        sides, lists = (document.source, document.target), (self.source_lists, self.target_lists)
        with self._timed("align"):
            return [
                Bitext(*sides, document_alignments(aligner, *sides, self.cache), *lists)
                for aligner in self.aligners.values()
            ]

    def project(self, document: Document) -> Document:
        """A segmented document with source mentions, given its target mentions and flags."""
        texts = self.bitexts(document)
        with self._timed("project"):
            settled, *others = (settle(self._outcomes(document, text)) for text in texts)
            if others:
                settled = self._merge_projections(document, [settled, *others])
            document = with_target_mentions(document, settled, self.target_lists, self._min_confidence)
            document = with_alignment_flags(document, texts[0])
            if not self._by_hull:
                document = with_attached_pronouns(document, texts[0], self._min_confidence)
                document = with_zeros(document, texts[0], self._min_confidence)
                document = with_additions(
                    document, texts[0], self._read_spans, self.target_grammar, self._min_confidence
                )
            return document

    @property
    def _read_spans(self) -> ReadSpans | None:
        return partial(cached_readings, self.span_model, cache=self.cache) if self.span_model else None

    def _outcomes(self, document: Document, text: Bitext) -> list[Outcome]:
        if self._by_hull:
            return [project_by_hull(mention, text) for mention in document.source_mentions]
        return default_outcomes(document.source_mentions, text, self._read_spans)

    @contextmanager
    def _timed(self, step: str) -> Iterator[None]:
        stop_if_asked()
        start = time.perf_counter()
        yield
        with self._timing:
            self.seconds[step] += time.perf_counter() - start


def _embedder(settings: Settings, models: ModelStore) -> Embedder:
    """The first aligner that has word vectors, or else ours. Either shares its encoder through the store."""
    aligners = (ALIGNERS.make(spec, models) for spec in (*settings.alignment_method, "embedding"))
    return next(aligner for aligner in aligners if isinstance(aligner, Embedder))


def fit_learners(aligners: Iterable[Aligner], pairs: Iterable[WordPair]) -> Iterable[WordPair]:
    """Gives all of `pairs` to the aligners that learn, and returns them: unread, if none does."""
    if learners := [aligner for aligner in aligners if isinstance(aligner, Learner)]:
        pairs = list(pairs)
        for learner in learners:
            learner.fit(pairs)
    return pairs
