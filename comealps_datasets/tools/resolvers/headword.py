"""Our headword model as a resolver."""

from comealps_datasets.languages.record import shipped
from comealps_datasets.models.catalogue import LARGE, default_model
from comealps_datasets.models.headword.linking import RULES_VERSION
from comealps_datasets.models.store import ModelStore
from comealps_datasets.records.document import Candidate, Chain, Side
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.reading import mention_type
from comealps_datasets.text.speakers import turns
from comealps_datasets.tools.headword import HeadwordTool

_QUOTES = ('"', "“", "”", "„", "«", "»")


def _without_stray_quote(words: range, head: int, text: Side) -> range:
    """A straight quotation mark does not show the model whether it opens or closes."""
    if sum(text.forms[word] in _QUOTES for word in words) % 2 == 0:
        return words
    if text.forms[words[-1]] in _QUOTES:
        while words[-1] > head and text.forms[words[-1]] in (*_QUOTES, ",", "."):
            words = words[:-1]
    elif text.forms[words[0]] in _QUOTES and words[0] < head:
        words = words[1:]
    return words


class HeadwordResolver(HeadwordTool):
    """`model` is `MODEL` or `MODEL#SCHEME`; without a model, the shipped one for `lang` is taken.

    English gets relative pronouns too, unless a scheme is asked for by name.
    """

    def __init__(
        self, model: str | None = None, *, lang: str = "en", model_store: ModelStore | None = None
    ) -> None:
        name, _, scheme = (model or "").partition("#")
        super().__init__(name or default_model(lang), scheme or None, lang, model_store=model_store)
        if name == LARGE and self.config.schemes[self.scheme].lang != lang:
            raise InputError(f"{LARGE}, the resolver of --preset accurate, reads English and not {lang!r}")
        self.language = shipped(lang)
        self.relatives = bool(self.language.models.relatives) and not scheme

    def fingerprint(self) -> dict[str, str]:
        rules = {"rules": RULES_VERSION} | ({"relative_pronouns": "marked"} if self.relatives else {})
        return super().fingerprint() | rules

    def resolve(self, text: Side, doc_id: str) -> list[Chain]:
        from comealps_datasets.models.headword.relatives import with_relative_pronouns

        sentences = text.sentence_forms
        analysis = self.predict(sentences, list(turns(text)))
        chains = analysis.chains
        if self.relatives:
            chains = with_relative_pronouns(analysis, text.forms, self.language)
        return [
            tuple(
                Candidate(
                    *text.offsets(
                        _without_stray_quote(range(mention.start, mention.end + 1), mention.head, text)
                    ),
                    head=text.offsets(range(mention.head, mention.head + 1)),
                    type=mention_type(mention.upos, mention.end + 1 - mention.start),
                    confidence=round(mention.confidence, 3),
                    margin=None if mention.margin is None else round(mention.margin, 2),
                )
                for mention in chain
            )
            for chain in chains
        ]
