"""A headword model as an aligner."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from comealps_datasets.models.catalogue import FAST
from comealps_datasets.models.config import ModelConfig
from comealps_datasets.models.files import ModelFiles
from comealps_datasets.models.store import ModelStore
from comealps_datasets.records.document import Alignment, WordPair
from comealps_datasets.records.errors import ModelError
from comealps_datasets.tools.aligners.embedding import THRESHOLD
from comealps_datasets.tools.trained import TrainedTool

if TYPE_CHECKING:
    import numpy as np

    from comealps_datasets.tools.aligners.matching import Matcher


class HeadwordAligner(TrainedTool):
    def __init__(self, model: str | None, model_store: ModelStore) -> None:
        super().__init__(model or FAST, model_store)
        if not self.config.architecture.link_width:
            raise ModelError(f"the model {model!r} was not trained to align words; {FAST} was")

    def fingerprint(self) -> dict[str, str]:
        return super().fingerprint() | {"threshold": str(THRESHOLD)}

    def align(self, pairs: Sequence[WordPair]) -> list[Alignment]:
        return self._matcher().align(pairs)

    def word_vectors(self, sentences: Sequence[Sequence[str]]) -> list["np.ndarray"]:
        return self._matcher().word_vectors(sentences)

    def is_part_of(self, files: ModelFiles, config: ModelConfig) -> bool:
        return files == self.files

    def _matcher(self) -> "Matcher":
        from comealps_datasets.tools.aligners.matching import Matcher

        model = self.model()
        return Matcher(model.encoder, model.subwords, model.runtime, THRESHOLD, True, model.link)
