"""The analyser: one pass of an encoder over each side gives its parse, and the links between the two."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from comealps_datasets.models.catalogue import ANALYSER
from comealps_datasets.models.store import ModelStore
from comealps_datasets.records.document import Sentences, Side
from comealps_datasets.records.errors import ModelError
from comealps_datasets.records.parse import Features, Parse, Token
from comealps_datasets.system.batching import LOOK_AHEAD, batched
from comealps_datasets.text.segmentation import joined_sentences
from comealps_datasets.tools.trained import TrainedTool

if TYPE_CHECKING:
    from comealps_datasets.models.parsing import Text
    from comealps_datasets.tools.aligners.segments import SegmentScores


class RawAnalysis(NamedTuple):
    source: Parse
    target: Parse
    scores: list["SegmentScores"]  # for each segment; `decode_segment` makes links of them


class _Passage(NamedTuple):
    """Segments of one document, on both sides, that the encoder reads together."""

    document: int
    texts: tuple["Text", "Text"]
    segments: list[tuple[range, range]]  # each one's words, counted in the passage


class Analyser(TrainedTool):
    def __init__(self, model: str | None, model_store: ModelStore) -> None:
        super().__init__(model or ANALYSER, model_store)
        if not self.config.architecture.parser_width:
            raise ModelError(f"the model {model!r} was not trained to parse; {ANALYSER} was")

    def analyse(
        self, pairs: Sequence[tuple[Side, Side]], vectors: dict[Sentences, Any] | None = None
    ) -> list[RawAnalysis]:
        """Of segmented sides. `vectors` gets the sources' word vectors, for a resolver on the same model."""
        from comealps_datasets.models.parsing import parse_texts
        from comealps_datasets.tools.aligners.segments import segment_scores

        model = self.model()
        found: list[tuple[list[Token], list[Token], list[SegmentScores]]] = [([], [], []) for _ in pairs]
        passages = (each for number, pair in enumerate(pairs) for each in self._passages(number, *pair))
        for run in batched(passages, _word_count, LOOK_AHEAD * model.runtime.batch):
            texts = list(dict.fromkeys(text for passage in run for text in passage.texts))
            parsed = dict(zip(texts, parse_texts(model, texts), strict=True))
            for passage in run:
                source, target = map(parsed.__getitem__, passage.texts)
                sources, targets, scores = found[passage.document]
                sources += source.tokens if source else ()
                targets += target.tokens if target else ()
                scores += (segment_scores(source, target, *words) for words in passage.segments)
                if vectors is not None and source:
                    vectors[passage.texts[0].sentences] = source.vectors
        return [
            RawAnalysis(self._parse(sources, source.lang), self._parse(targets, target.lang), scores)
            for (source, target), (sources, targets, scores) in zip(pairs, found, strict=True)
        ]

    def _passages(self, number: int, source: Side, target: Side) -> Iterator[_Passage]:
        """A model that also resolves encodes a document as a whole; any other, each segment alone."""
        segments = list(zip(source.segment_words, target.segment_words, strict=True))
        if self.config.schemes:
            (left,), (right,) = _texts(source, whole=True), _texts(target, whole=True)
            yield _Passage(number, (left, right._replace(for_chains=False)), segments)
            return
        for left, right, words in zip(_texts(source), _texts(target), segments, strict=True):
            yield _Passage(number, (left, right), [(range(len(words[0])), range(len(words[1])))])

    def _parse(self, tokens: list[Token], lang: str) -> Parse:
        if lang in self.config.gender_languages:
            return Parse(tokens)
        return Parse(Token(*token[:3], _without_gender(token.features), *token[4:]) for token in tokens)


def _word_count(passage: _Passage) -> int:
    return sum(len(left) + len(right) for left, right in passage.segments)


def _texts(side: Side, *, whole: bool = False) -> list["Text"]:
    """One for each segment, or for the `whole` side. Sentences are joined at ambiguous stops."""
    from comealps_datasets.models.parsing import Text

    sentences, stops = joined_sentences(side, set(side.ambiguous_stops)), side.ambiguous_stops
    starts, texts = [sentence.start for sentence in sentences], []
    for words in [range(len(side.words))] if whole else side.segment_words:
        own = sentences[bisect_left(starts, words.start) : bisect_left(starts, words.stop)]
        ambiguous = stops[bisect_left(stops, words.start) : bisect_left(stops, words.stop)]
        forms = tuple(side.forms[sentence.start : sentence.stop] for sentence in own)
        texts.append(Text(forms, tuple(stop - words.start for stop in ambiguous)))
    return texts


@cache
def _without_gender(features: Features) -> Features:
    return features._replace(gender="", possessor_gender="", clitic_gender="")
