"""The tools of a language pair, and the one stage that calls them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from comealps_datasets.corpus.language_records import read_records
from comealps_datasets.languages.record import language_of
from comealps_datasets.models.store import ModelStore
from comealps_datasets.pipeline.analysis import Vectors, begin_analyses, begin_chains
from comealps_datasets.pipeline.cache import Cache, cached_alignments, cached_sentence_pairs
from comealps_datasets.pipeline.presets import analyser_for, for_languages
from comealps_datasets.pipeline.steps import Job, Steps
from comealps_datasets.records.document import GOLD, Alignment, Chain, Document, WordPair, word_pairs
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.settings import Settings
from comealps_datasets.steps.fitted import digest, fitted
from comealps_datasets.steps.reliability import weights_for
from comealps_datasets.steps.sentence_pairs import sentences_of, unwrapped, with_sentence_pairs
from comealps_datasets.text.segmentation import segment
from comealps_datasets.text.word_classes import with_word_classes
from comealps_datasets.tools.aligners.embedding import EmbeddingAligner
from comealps_datasets.tools.aligners.file import FileAligner
from comealps_datasets.tools.aligners.headword import HeadwordAligner
from comealps_datasets.tools.aligners.registry import ALIGNERS
from comealps_datasets.tools.protocols import Aligner, Embedder, Learner, Tool
from comealps_datasets.tools.resolvers.registry import RESOLVERS, full_spec

_SMALL_MODEL_BYTES, _MODELS_BYTES = 700_000_000, 2_300_000_000


class Pipeline:
    """The tools of one language pair. Making it is cheap: a model loads when it is first needed."""

    def __init__(
        self, settings: Settings, source_lang: str, target_lang: str, cache: Cache | None = None
    ) -> None:
        if settings.method == "coref" and len(settings.coreference) > 1:
            raise InputError("--method coref stops before merging; name one resolver, or use --method merge")
        self.cache = cache or (Cache(None) if settings.no_cache else Cache())
        self.remake = partial(Pipeline, settings, source_lang, target_lang)  # in another process
        own = read_records(settings.word_lists)
        self.source_language, self.target_language = (language_of(c, own) for c in (source_lang, target_lang))
        self.settings = settings = for_languages(settings, self.source_language, self.target_language)
        self.models = models = ModelStore(settings.device, settings.precision)
        specs = () if settings.coreference == (GOLD,) else map(full_spec, settings.coreference)
        self.resolvers = RESOLVERS.make_all(specs, models, lang=source_lang, language=self.source_language)
        self.aligners = ALIGNERS.make_all(
            settings.alignment_method if settings.method == "align" else (), models
        )
        self.analyser = analyser_for(settings, models)
        self.embedder = _embedder(settings, models) if settings.align_sentences else None

    @property
    def tools(self) -> list[Tool]:
        return [
            *self.resolvers.values(),
            *self.aligners.values(),
            self.analyser,
            *filter(None, [self.embedder]),
        ]

    @property
    def memory(self) -> int:
        """About the bytes that a process with these tools takes at its peak."""
        return _SMALL_MODEL_BYTES if self.analyser.config.schemes else _MODELS_BYTES

    def fingerprints(self) -> dict[str, Any]:
        """What a dataset records of its models. A tool that is missing fails here, before any work."""
        found: dict[str, Any] = {
            "resolvers": {name: tool.fingerprint() for name, tool in self.resolvers.items()},
            "aligners": {name: tool.fingerprint() for name, tool in self.aligners.items()},
            "analyser": self.analyser.fingerprint(),
        }
        if self.embedder:
            found["sentence_aligner"] = self.embedder.fingerprint()
        by_tree = self.aligners and self.settings.projection != "paper"
        weights = {
            "reliability": self.steps.reliability_weights,
            "flags": self.aligners and self.steps.flag_weights,
            "projection": by_tree and fitted("projection"),
            "zeros": by_tree
            and self.target_language.code in fitted("zeros")["languages"]
            and fitted("zeros"),
        }
        return found | {"fitted": {name: digest(values) for name, values in weights.items() if values}}

    @cached_property
    def steps(self) -> Steps:
        resolvers = list(self.resolvers.values())
        return Steps(
            self.settings,
            self.source_language,
            self.target_language,
            self.cache,
            resolvers=tuple(self.resolvers),
            reliability_weights=weights_for(resolvers[0].fingerprint()) if len(resolvers) == 1 else None,
            # Cosines differ between encoders.
            flag_weights=fitted("flags")["encoders"].get(self.analyser.config.architecture.encoder),
        )

    @property
    def learners(self) -> list[Learner]:
        return [aligner for aligner in self.aligners.values() if isinstance(aligner, Learner)]

    def fit(self, documents: Iterable[Document]) -> None:
        segmented = map(self.steps.segmented, map(self.paired, documents))
        pairs = (pair for d in segmented for pair in word_pairs(d.source, d.target))
        fit_learners(self.aligners.values(), pairs)

    def annotate(self, document: Document, gold: Sequence[Chain] | None = None) -> Document:
        """All three stages for one document. `gold` chains take the place of the resolvers'."""
        document = document if gold is None else replace(document, gold_chains=tuple(gold))
        (job,) = self.run_models([self.steps.segmented(self.paired(document))], resolve=gold is None)
        return self.steps.finish(job)

    def paired(self, document: Document) -> Document:
        """With `align_sentences`, a segment for each pair of sentences; else the document as it is."""
        if self.embedder is None:
            return document
        with self.steps.timed("pair"):
            document, cut = unwrapped(document), partial(segment, tokenized=self.settings.tokenized)
            source = sentences_of(cut(document.source, self.source_language))
            target = sentences_of(cut(document.target, self.target_language))
            sizes = cached_sentence_pairs(self.embedder, source, target, self.cache)
            return with_sentence_pairs(document, source, target, sizes)

    def run_models(self, documents: Sequence[Document], *, resolve: bool = True) -> list[Job]:
        """Of segmented documents."""
        if resolve and not self.resolvers and any(d.gold_chains is None for d in documents):
            raise InputError("--coreference gold keeps a CoNLL file's own chains, and this source has none")
        vectors: Vectors | None = {} if self.analyser.config.schemes else None
        with self.steps.timed("analyse"):
            pairs = [(d.source, self.steps.analysed_target(d)) for d in documents]
            sources, analyses = zip(*begin_analyses(self.analyser, pairs, self.cache, vectors), strict=True)
            documents = [
                replace(document, source=with_word_classes(source, self.source_language))
                for document, source in zip(documents, sources, strict=True)
            ]
        with self.steps.timed("resolve"):
            resolvers = self.resolvers.values() if resolve else ()
            chains = [begin_chains(r, documents, self.analyser, self.cache, vectors) for r in resolvers]
        with self.steps.timed("align"):
            return [
                Job(
                    d,
                    analyses[n],
                    [each[n] for each in chains],
                    [self._links(a, d) for a in self.aligners.values()],
                )
                for n, d in enumerate(documents)
            ]

    def _links(self, aligner: Aligner, document: Document) -> list[Alignment] | None:
        if isinstance(aligner, FileAligner):
            return document.given_links[aligner.digest]
        analyser = self.analyser.files, self.analyser.config
        if isinstance(aligner, EmbeddingAligner | HeadwordAligner) and aligner.is_part_of(*analyser):
            return None
        return cached_alignments(aligner, word_pairs(document.source, document.target), self.cache)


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
