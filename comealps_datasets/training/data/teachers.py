"""Labels from a trained model, to distil it into another. The cache keeps them for the next run."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import TypeVar

from tqdm import tqdm

from comealps_datasets.languages.record import language_of
from comealps_datasets.models.headword.model import as_entities
from comealps_datasets.models.store import ModelStore
from comealps_datasets.pipeline.analysis import Analysis, begin_analyses, finish_analysis
from comealps_datasets.pipeline.cache import Cache
from comealps_datasets.records.document import Side
from comealps_datasets.records.treebank import NodeMention, TreebankDocument
from comealps_datasets.system.batching import batched
from comealps_datasets.tools.analyser import Analyser
from comealps_datasets.tools.headword import HeadwordTool
from comealps_datasets.training.pinned import pinned_model
from comealps_datasets.training.recipe import Corpus

T = TypeVar("T")
R = TypeVar("R")

_BATCH_WORDS = 1_500


class Teachers:
    def __init__(self, models: ModelStore, pool: Executor, progress: bool) -> None:
        self._models, self._cache = models, Cache()
        self._pool, self._progress = pool, progress

    def _map(self, function: Callable[[T], R], items: Sequence[T]) -> Iterable[R]:
        results = self._pool.map(function, items)
        return tqdm(results, "labelling", len(items), leave=False, disable=not self._progress, delay=1)

    def resolved(self, corpus: Corpus, documents: list[TreebankDocument]) -> list[TreebankDocument]:
        """With the chains of the corpus's teacher in place of their own, if it has one."""
        if corpus.teacher is None:
            return documents
        name = pinned_model(corpus.teacher).name
        tool = HeadwordTool(name, corpus.scheme, language_of(corpus.lang), self._models)

        def labelled(document: TreebankDocument) -> TreebankDocument:
            text = document.sentence_forms
            entities = self._cache.result(
                tool,
                text,
                lambda: [[(m.nodes, m.head) for m in e] for e in as_entities(tool.predict(text).chains)],
            )
            found = (tuple(NodeMention(tuple(nodes), head) for nodes, head in entity) for entity in entities)
            return replace(document, entities=tuple(found))

        return list(self._map(labelled, documents))

    def analysed(self, teacher: str, pairs: Sequence[tuple[Side, Side]]) -> Iterator[Analysis]:
        """Of segmented sides."""
        analyser = Analyser(pinned_model(teacher).name, self._models)

        def batch(some: list[tuple[Side, Side]]) -> list[Analysis]:
            begun = zip(begin_analyses(analyser, some, self._cache), some, strict=True)
            return [
                finish_analysis(source, pair[1], pending, self._cache) for (source, pending), pair in begun
            ]

        for found in self._map(batch, list(batched(pairs, lambda pair: len(pair[0].words), _BATCH_WORDS))):
            yield from found
