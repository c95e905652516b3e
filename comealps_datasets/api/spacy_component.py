"""`nlp.add_pipe("comealps")`. spaCy imports this file for every pipeline, so it imports little itself."""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

if TYPE_CHECKING:
    from comealps_datasets.api.resolver import CoreferenceResolver, Resolution

_PREFIX = "coref_clusters_"  # as spacy-experimental's resolver has it


class Component:
    """Puts each chain of a `Doc` in a span group of its own."""

    def __init__(self, resolver: "CoreferenceResolver") -> None:
        self.resolver = resolver

    def __call__(self, doc: Doc) -> Doc:
        return _with_chains(doc, self.resolver(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """Batches go by characters, whatever `batch_size` is. Processes are spaCy's to start."""
        docs, ahead = tee(docs)
        return map(_with_chains, docs, self.resolver.pipe((doc.text for doc in ahead), workers=1))


@Language.factory("comealps", assigns=["doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    lang: str | None = None,
    preset: str = "default",
    model: str | None = None,
    scheme: str | None = None,
    device: str = "auto",
    precision: str = "auto",
) -> Component:
    """The config's keys are `CoreferenceResolver`'s arguments; `lang` is by default the pipeline's."""
    from comealps_datasets.api.resolver import CoreferenceResolver

    return Component(
        CoreferenceResolver(
            lang or str(nlp.lang), preset, model=model, scheme=scheme, device=device, precision=precision
        )
    )


def _with_chains(doc: Doc, result: "Resolution") -> Doc:
    for stale in [key for key in doc.spans if key.startswith(_PREFIX)]:
        del doc.spans[stale]
    for number, chain in enumerate(result.chains, 1):
        # spaCy may cut words otherwise than we do.
        spans = [doc.char_span(m.start, m.end, m.type or "", alignment_mode="expand") for m in chain]
        name, attrs = f"{_PREFIX}{number}", {"reliability": [mention.reliability for mention in chain]}
        doc.spans[name] = SpanGroup(doc, name=name, spans=spans, attrs=attrs)
    return doc
