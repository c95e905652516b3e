"""The headword model as a judge of target-side spans: what phrase would this word head?"""

from collections.abc import Sequence

from comealps_datasets.models.store import ModelStore
from comealps_datasets.records.reading import Reading
from comealps_datasets.tools.headword import HeadwordTool


class SpanModel(HeadwordTool):
    def __init__(self, name: str, schemes: Sequence[str], model_store: ModelStore) -> None:
        """The opinions of the `schemes` are averaged."""
        self.schemes = schemes
        super().__init__(name, schemes[0], None, model_store=model_store)

    def fingerprint(self) -> dict[str, str]:
        return super().fingerprint() | {"scheme": "+".join(self.schemes)}

    def read(self, sentences: Sequence[Sequence[str]], places: Sequence[int]) -> list[Reading]:
        from comealps_datasets.models.headword.readings import read_words

        return read_words(self.model(), sentences, places, self.schemes)
