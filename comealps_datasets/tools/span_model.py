"""The headword model as a judge of target-side spans: what phrase would this word head?"""

from collections.abc import Sequence

from comealps_datasets.models.store import ModelStore
from comealps_datasets.records.reading import Reading
from comealps_datasets.tools.headword import HeadwordTool

# For each language with gold data to measure on, the schemes whose opinions are averaged.
SCHEMES = {"de": ("pcc", "gum"), "fr": ("democrat", "ancora")}


class SpanModel(HeadwordTool):
    def __init__(self, lang: str, model_store: ModelStore) -> None:
        self.schemes = SCHEMES[lang]
        super().__init__("headword-multi", self.schemes[0], lang, model_store=model_store)

    def fingerprint(self) -> dict[str, str]:
        return super().fingerprint() | {"scheme": "+".join(self.schemes)}

    def read(self, sentences: Sequence[Sequence[str]], places: Sequence[int]) -> list[Reading]:
        from comealps_datasets.models.headword.readings import read_words

        return read_words(self.model(), sentences, places, self.schemes)
