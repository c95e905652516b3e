"""The headword model as a judge of target-side spans: what phrase would this word head?"""

from collections.abc import Iterable, Sequence

from comealps_datasets.languages.record import Language
from comealps_datasets.models.catalogue import PHRASES
from comealps_datasets.models.store import ModelStore
from comealps_datasets.records.reading import Reading
from comealps_datasets.tools.headword import HeadwordTool
from comealps_datasets.tools.protocols import Aligner


class SpanModel(HeadwordTool):
    def __init__(self, name: str, schemes: Sequence[str], model_store: ModelStore) -> None:
        """The opinions of the `schemes` are averaged."""
        self.schemes = schemes
        super().__init__(name, schemes[0], None, model_store=model_store)

    @property
    def is_shared(self) -> bool:
        """With the aligner, which has then read all of the target already."""
        return bool(self.config.architecture.link_width)

    def fingerprint(self) -> dict[str, str]:
        return super().fingerprint() | {"scheme": "+".join(self.schemes)}

    def read(self, sentences: Sequence[Sequence[str]], places: Sequence[int]) -> list[Reading]:
        from comealps_datasets.models.readings import read_words

        return read_words(self.model(), sentences, places, self.schemes)


def span_model_for(language: Language, aligners: Iterable[Aligner], store: ModelStore) -> SpanModel | None:
    """An aligner's own model if it knows the language's phrases, and else the one that its record names."""
    if not (named := language.models.span_schemes):
        return None
    for aligner in aligners:
        for schemes in ((PHRASES + language.code,), named):
            if isinstance(aligner, HeadwordTool) and set(schemes) <= aligner.config.schemes.keys():
                return SpanModel(aligner.name, schemes, store)
    return SpanModel(language.models.span_model, named, store)
