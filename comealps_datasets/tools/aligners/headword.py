"""A headword model as an aligner. In a document, it shares its reading of each side with the other tools."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from comealps_datasets.models.catalogue import FAST
from comealps_datasets.models.store import ModelStore
from comealps_datasets.records.document import Alignment, Side
from comealps_datasets.records.errors import ModelError
from comealps_datasets.tools.aligners.windows import CutPair
from comealps_datasets.tools.headword import HeadwordTool
from comealps_datasets.tools.protocols import WordPair

if TYPE_CHECKING:
    import numpy as np

    from comealps_datasets.tools.aligners.matching import Matcher

THRESHOLD = 0.45  # chosen on the first 100 gold pairs of each set
_PART_WORDS = 400


class HeadwordAligner(HeadwordTool):
    def __init__(self, model: str | None, model_store: ModelStore) -> None:
        super().__init__(model or FAST, None, None, model_store=model_store)
        if not self.config.architecture.link_width:
            raise ModelError(f"the model {model!r} was not trained to align words; {FAST} was")

    def fingerprint(self) -> dict[str, str]:
        return self.files.identity | self._store.runtime.fingerprint() | {"threshold": str(THRESHOLD)}

    def align(self, pairs: Sequence[WordPair]) -> list[Alignment]:
        return self._matcher().align(pairs)

    def word_vectors(self, sentences: Sequence[Sequence[str]]) -> list["np.ndarray"]:
        return self._matcher().word_vectors(sentences)

    def align_sides(self, source: Side, target: Side) -> list[Alignment]:
        from comealps_datasets.models.headword.model import SHORT_WINDOW
        from comealps_datasets.tools.aligners.matching import by_word, match

        if not (source.words and target.words):
            return [Alignment((), ())] * len(source.segments)
        model, alignments = self.model(), []
        sources = model.link_vectors(source.sentence_forms)
        targets = model.link_vectors(target.sentence_forms, SHORT_WINDOW)
        for left, right in zip(source.segment_words, target.segment_words, strict=True):
            rows, columns = slice(left.start, left.stop), slice(right.start, right.stop)
            cut = CutPair((source.forms[rows], target.forms[columns]), bool, _PART_WORDS)
            parts = ((by_word(sources[rows][i]), by_word(targets[columns][j])) for i, j in cut.places)
            alignments.append(cut.join(match(*part, THRESHOLD, True) for part in parts))
        return alignments

    def _matcher(self) -> "Matcher":
        from comealps_datasets.tools.aligners.matching import Matcher

        model = self.model()
        return Matcher(model.encoder, model.subwords, model.runtime, THRESHOLD, True, model.network.link)
