"""Our aligner: a bidirectional softmax over the similarities of word vectors, as in awesome-align."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from comealps_datasets.models.config import ModelConfig
from comealps_datasets.models.files import WEIGHTS, ModelFiles
from comealps_datasets.models.store import ModelStore
from comealps_datasets.records.document import Alignment, WordPair

if TYPE_CHECKING:
    import numpy as np

    from comealps_datasets.tools.aligners.matching import Matcher

LABSE = ModelFiles("sentence-transformers/LaBSE", "836121a0533e5664b21c7aacc5d22951f2b8b25b")
LABSE_LAYER = 6
THRESHOLD = 0.45  # for our own models, chosen on the first 100 gold pairs of each set
UPDATE = ModelFiles(str(WEIGHTS / "aligner"))
_LABSE_COPY = "sha256:c294af0ba3ed08d7a12f423f65adcecffc9eb0db4e4764c5398ae4e6355d96b9"  # as a folder


class EmbeddingAligner:
    """`model` is a multilingual BERT or XLM-R, by Hub id or folder."""

    concurrent = True

    def __init__(self, model: str | None, model_store: ModelStore) -> None:
        self.files = LABSE if model in (None, LABSE.name) else ModelFiles(str(model))
        self._store = model_store

    @cached_property
    def _parameters(self) -> tuple[int, float, ModelFiles | None]:
        """The layer, the threshold, and our update if it fits the encoder."""
        # Our update would harm an encoder that was fine-tuned from LaBSE.
        if self.files == LABSE or self.files.identity["revision"] == _LABSE_COPY:
            return LABSE_LAYER, THRESHOLD, UPDATE
        config = self.files.json("config.json")
        # awesome-align's choices for mBERT: layer 8 of 12.
        return max(config.get("num_hidden_layers", 12) * 2 // 3, 1), 0.001, None

    def fingerprint(self) -> dict[str, str]:
        layer, threshold, update = self._parameters
        ours = {"layer": str(layer), "threshold": str(threshold)}
        ours |= {"update": update.identity["revision"]} if update else {}
        return self.files.identity | self._store.runtime.fingerprint() | ours

    def is_part_of(self, files: ModelFiles, config: ModelConfig) -> bool:
        """Whether that model's frozen layers are this aligner's encoder."""
        model = config.architecture
        frozen = (model.layers or 12) - model.adapted_layers
        return self.files == LABSE and (model.encoder, model.update, frozen) == (
            LABSE.name,
            "aligner",
            LABSE_LAYER,
        )

    def align(self, pairs: Sequence[WordPair]) -> list[Alignment]:
        return self._matcher().align(pairs)

    def word_vectors(self, sentences: Sequence[Sequence[str]]) -> list["np.ndarray"]:
        return self._matcher().word_vectors(sentences)

    def _matcher(self) -> "Matcher":
        from comealps_datasets.tools.aligners.matching import Matcher

        store, (layer, threshold, update) = self._store, self._parameters
        return Matcher(*store.encoder(self.files, layer, update), store.runtime, threshold, bool(update))
