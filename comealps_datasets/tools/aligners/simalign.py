"""SimAlign (Jalili Sabet, Dufter, Yvon and Schütze, 2020), with its IterMax matching of subwords."""

import logging
from collections.abc import Sequence
from functools import cached_property
from importlib.metadata import version
from typing import Any

from comealps_datasets.models.files import loading
from comealps_datasets.records.document import Alignment, Link
from comealps_datasets.tools.aligners.windows import Window, windows
from comealps_datasets.tools.protocols import WordPair
from comealps_datasets.tools.third_party import Checkpoint, fp32_runtime, install_command, require

LAYER = 8
WINDOW_SUBWORDS = 510
# IterMax starts from the words that are each other's best match. Its further links are less sure.
SECOND_ROUND_SCORE = 0.5


class SimAlign:
    """`model` is a multilingual encoder, by Hub id or folder."""

    def __init__(self, model: str | None = None, *, device: str = "auto") -> None:
        self.checkpoint = Checkpoint(model or "google-bert/bert-base-multilingual-cased")
        self.device = device

    @staticmethod
    def missing() -> str | None:
        return install_command("simalign", "simalign")

    def fingerprint(self) -> dict[str, str]:
        require("SimAlign", self.missing())
        settings = {"simalign": version("simalign"), "layer": str(LAYER), "matching": "itermax"}
        return self.checkpoint.fingerprint | fp32_runtime(self.device).fingerprint() | settings

    def align(self, pairs: Sequence[WordPair]) -> list[Alignment]:
        tokenize = self._aligner.embed_loader.tokenizer.tokenize
        cut = (windows(pair, lambda word: len(tokenize(word)), WINDOW_SUBWORDS) for pair in pairs)
        return [Alignment(tuple(link for window in each for link in self._links(window))) for each in cut]

    def _links(self, window: Window) -> list[Link]:
        links = self._aligner.get_word_aligns(list(window.source), list(window.target))
        mutual = set(links["inter"])
        return window.place(
            Link(i, j, 1.0 if (i, j) in mutual else SECOND_ROUND_SCORE) for i, j in links["itermax"]
        )

    @cached_property
    def _aligner(self) -> Any:
        require("SimAlign", self.missing())
        folder, device = self.checkpoint.folder, fp32_runtime(self.device).device
        from simalign import SentenceAligner

        logging.getLogger("simalign.simalign").setLevel(logging.WARNING)
        with loading(self.checkpoint.name):
            return SentenceAligner(folder, matching_methods="ai", device=device, layer=LAYER)
