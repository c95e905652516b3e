"""A headword model as a tool, in one of its annotation schemes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from comealps_datasets.languages.record import Language, shipped
from comealps_datasets.models.catalogue import ENSEMBLED_WITH, choose_scheme, find_model
from comealps_datasets.models.headword.ensemble import averaged
from comealps_datasets.models.headword.linking import link
from comealps_datasets.models.headword.predictions import Decoded, NetworkOutput
from comealps_datasets.models.store import ModelStore
from comealps_datasets.records.document import Sentences
from comealps_datasets.records.errors import ModelError
from comealps_datasets.text.speakers import Turn
from comealps_datasets.tools.trained import TrainedTool

if TYPE_CHECKING:
    from comealps_datasets.models.headword.model import HeadwordModel, Vectors


class HeadwordTool(TrainedTool):
    def __init__(
        self, name: str, scheme: str | None, language: Language | None, model_store: ModelStore
    ) -> None:
        """Without a `language`, the text is taken to be in the scheme's."""
        super().__init__(name, model_store)
        if not self.config.schemes:
            raise ModelError(f"the model {name!r} was not trained to resolve coreference")
        self.scheme = choose_scheme(self.config, scheme, language.code if language else None)
        self.language = language or shipped(self.config.schemes[self.scheme].lang)
        self._second_model = find_model(ENSEMBLED_WITH[name]) if name in ENSEMBLED_WITH else None

    def fingerprint(self) -> dict[str, str]:
        second = {"partner": self._second_model.identity["revision"]} if self._second_model else {}
        return super().fingerprint() | {"scheme": self.scheme} | second

    def run_network(self, texts: Sequence[Sentences], known: "Vectors | None" = None) -> list[NetworkOutput]:
        found = cast("HeadwordModel", self.model()).run_network(texts, self.scheme, known)
        if self._second_model:
            second = cast("HeadwordModel", self.models.model(self._second_model))
            return list(map(averaged, found, second.run_network(texts, self.scheme)))
        return found

    def linked(self, output: NetworkOutput, turns: Sequence[Turn] = ()) -> Decoded:
        return link(output, self.config.schemes[self.scheme], self.language, turns)

    def predict(self, sentences: Sequence[Sequence[str]]) -> Decoded:
        (output,) = self.run_network([tuple(map(tuple, sentences))])
        return self.linked(output)
