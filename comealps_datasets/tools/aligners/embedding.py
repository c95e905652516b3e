"""Our aligner: words are linked where their vectors choose each other, by softmax in both directions."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from comealps_datasets.models.files import ModelFiles
from comealps_datasets.models.lazy import Lazy
from comealps_datasets.records.document import Alignment
from comealps_datasets.tools.protocols import WordPair

if TYPE_CHECKING:
    from comealps_datasets.models.encoders.runtime import Runtime
    from comealps_datasets.tools.aligners.matching import Matcher

LABSE = ModelFiles("sentence-transformers/LaBSE", "836121a0533e5664b21c7aacc5d22951f2b8b25b")
_LABSE_VOCABULARY = 501_153  # tells a local copy too


class EmbeddingAligner:
    """`model` is a multilingual BERT or XLM-R, by Hub id or folder."""

    concurrent = True

    def __init__(
        self,
        model: str | None = None,
        *,
        device: str = "auto",
        precision: str = "auto",
        layer: int | None = None,
        threshold: float | None = None,
    ) -> None:
        self.files = LABSE if model in (None, LABSE.name) else ModelFiles(str(model))
        self._asked = device, precision, layer, threshold
        self._matcher: Lazy[Matcher] = Lazy()

    @cached_property
    def _settings(self) -> tuple["Runtime", int, float]:
        from comealps_datasets.models.encoders.runtime import choose_runtime

        device, precision, layer, threshold = self._asked
        runtime, config = choose_runtime(device, precision), self.files.json("config.json")
        if config.get("vocab_size") == _LABSE_VOCABULARY:
            return runtime, layer or 6, threshold or 0.1
        # awesome-align's choices for mBERT: layer 8 of 12.
        return runtime, layer or max(config.get("num_hidden_layers", 12) * 2 // 3, 1), threshold or 0.001

    def fingerprint(self) -> dict[str, str]:
        runtime, layer, threshold = self._settings
        return (
            self.files.identity | runtime.fingerprint() | {"layer": str(layer), "threshold": str(threshold)}
        )

    def _load(self) -> "Matcher":
        from comealps_datasets.tools.aligners.matching import Matcher

        return Matcher(self.files, *self._settings)

    def align(self, pairs: Sequence[WordPair]) -> list[Alignment]:
        return self._matcher.get(self._load).align(pairs)
