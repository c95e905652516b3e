"""SimAlign (Jalili Sabet, Dufter, Yvon and Schütze, 2020), with its IterMax matching of subwords."""

import logging
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from comealps_datasets.models.files import loading
from comealps_datasets.records.document import Alignment, Link, WordPair
from comealps_datasets.tools.aligners.windows import CutPair, Part
from comealps_datasets.tools.third_party import NeuralTool

LAYER = 8
WINDOW_SUBWORDS = 510
# IterMax starts from the words that are each other's best match. Its further links are less certain.
SECOND_ROUND_SCORE = 0.5


class SimAlign(NeuralTool):
    """Its model is any multilingual encoder."""

    package, extra, default_model = "simalign", "simalign", "google-bert/bert-base-multilingual-cased"
    options = (("layer", LAYER), ("matching", "itermax"))

    def align(self, pairs: Sequence[WordPair]) -> list[Alignment]:
        tokenize = self._aligner.embed_loader.tokenizer.tokenize
        cuts = (CutPair(pair, lambda word: len(tokenize(word)), WINDOW_SUBWORDS) for pair in pairs)
        return [cut.join(map(self._alignment, cut.parts)) for cut in cuts]

    def _alignment(self, part: Part) -> Alignment:
        found = self._aligner.get_word_aligns(*map(list, part))
        scores = dict.fromkeys(found["inter"], 1.0)
        links = (Link(i, j, scores.get((i, j), SECOND_ROUND_SCORE)) for i, j in found["itermax"])
        return Alignment(tuple(links))

    @cached_property
    def _aligner(self) -> Any:
        folder, device = self._folder_and_device()
        from simalign import SentenceAligner

        logging.getLogger("simalign.simalign").setLevel(logging.WARNING)
        with loading(self.files.name):
            return SentenceAligner(folder, matching_methods="ai", device=device, layer=LAYER)
