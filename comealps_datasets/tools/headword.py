"""A headword model as a tool: named and fingerprinted at once, loaded when it is first needed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from comealps_datasets.models.catalogue import PARTNERS, choose_scheme, find_model, read_config
from comealps_datasets.models.headword.analysis import Analysis
from comealps_datasets.models.headword.ensemble import averaged
from comealps_datasets.models.headword.linking import link
from comealps_datasets.models.store import ModelStore
from comealps_datasets.text.speakers import Turn

if TYPE_CHECKING:
    from comealps_datasets.models.headword.model import HeadwordModel


class HeadwordTool:
    """Without a `model_store` it makes its own, for the device and the precision in `runtime`."""

    concurrent = True

    def __init__(
        self,
        name: str,
        scheme: str | None,
        lang: str | None,
        *runtime: str,
        model_store: ModelStore | None = None,
    ) -> None:
        self.name, self.files = name, find_model(name)
        self.config = read_config(self.files)
        self.scheme = choose_scheme(self.config, scheme, lang)
        self._store = model_store or ModelStore(*runtime)
        self._partner = find_model(PARTNERS[name]) if name in PARTNERS else None

    def fingerprint(self) -> dict[str, str]:
        partner = {"partner": self._partner.identity["revision"]} if self._partner else {}
        return self.files.identity | self._store.runtime.fingerprint() | {"scheme": self.scheme} | partner

    def model(self) -> "HeadwordModel":
        return self._store.headword(self.files)

    def predict(self, sentences: Sequence[Sequence[str]], turns: Sequence[Turn] = ()) -> Analysis:
        evidence = self.model().evidence(sentences, self.scheme)
        if self._partner:
            evidence = averaged(
                evidence, self._store.headword(self._partner).evidence(sentences, self.scheme)
            )
        return link(evidence, self.config.schemes[self.scheme], turns)
