"""Our headword model as a resolver."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from comealps_datasets.languages.record import Language
from comealps_datasets.models.catalogue import LARGE
from comealps_datasets.models.config import Scheme
from comealps_datasets.models.headword.linking import RULES_VERSION, link
from comealps_datasets.models.headword.predictions import NetworkOutput, Prediction
from comealps_datasets.models.headword.relatives import with_relative_pronouns
from comealps_datasets.models.store import ModelStore
from comealps_datasets.records.document import Candidate, Chain, Side
from comealps_datasets.records.errors import InputError
from comealps_datasets.text.quotations import DOUBLE_QUOTES
from comealps_datasets.text.speakers import turns
from comealps_datasets.tools.headword import HeadwordTool

if TYPE_CHECKING:
    from comealps_datasets.models.headword.model import Vectors


class HeadwordResolver(HeadwordTool):
    """`model` is `MODEL` or `MODEL#SCHEME`; without a model, the one that the language's record names.

    English gets relative pronouns too, unless a scheme is asked for by name.
    """

    def __init__(self, model: str | None, *, language: Language, model_store: ModelStore) -> None:
        name, _, scheme = (model or "").partition("#")
        super().__init__(name or language.models.resolver, scheme or None, language, model_store)
        if name == LARGE and self.config.schemes[self.scheme].lang != language.code:
            raise InputError(f"{LARGE} reads English and not {language.code!r}; use --coreference headword")
        self.relatives = bool(language.models.relatives) and not scheme
        # The English models learnt from trees. Most other corpora have none, and their heads are by rule.
        self.reads_parse = language.code != "en"

    def fingerprint(self) -> dict[str, str]:
        rules = {"rules": RULES_VERSION} | ({"relative_pronouns": "marked"} if self.relatives else {})
        lists = {"word_lists": self.language.digest} if self.language.digest else {}
        return super().fingerprint() | rules | lists

    def resolve(self, text: Side, doc_id: str) -> list[Chain]:
        return self.resolve_all([text])[0]()

    def resolve_all(
        self, texts: Sequence[Side], known: "Vectors | None" = None
    ) -> list[Callable[[], list[Chain]]]:
        """Runs the network now. Each function that is returned decodes one text, in any process."""
        scheme = self.config.schemes[self.scheme]
        decode = partial(_chains, scheme, self.language, self.relatives, self.reads_parse)
        found = self.run_network([text.sentence_forms for text in texts], known)
        return [partial(decode, output, text) for output, text in zip(found, texts, strict=True)]


def _chains(
    scheme: Scheme, language: Language, relatives: bool, reads_parse: bool, output: NetworkOutput, text: Side
) -> list[Chain]:
    decoded = link(
        output.with_parse(text.parse) if reads_parse else output, scheme, language, list(turns(text))
    )
    chains = with_relative_pronouns(decoded, text.forms, language) if relatives else decoded.chains

    def candidate(mention: Prediction) -> Candidate:
        words = _without_stray_quote(range(mention.start, mention.end + 1), mention.head, text)
        return Candidate(
            *text.offsets(_without_preposition(words, text) if reads_parse else words),
            head=None if reads_parse else text.offsets(range(mention.head, mention.head + 1)),
            confidence=round(mention.confidence, 3),
            margin=None if mention.margin is None else round(mention.margin, 2),
        )

    return [tuple(map(candidate, chain)) for chain in chains]


def _without_stray_quote(words: range, head: int, text: Side) -> range:
    """A straight quotation mark does not show the model whether it opens or closes."""
    is_quote = [text.forms[word] in DOUBLE_QUOTES for word in words]
    if sum(is_quote) % 2 and is_quote[-1]:
        while words[-1] > head and text.forms[words[-1]] in (*DOUBLE_QUOTES, ",", "."):
            words = words[:-1]
    elif sum(is_quote) % 2 and is_quote[0] and words[0] < head:
        words = words[1:]
    return words


def _without_preposition(words: range, text: Side) -> range:
    """Some corpora start a mention at its preposition."""
    while len(words) > 1 and text.parse[words[0]].upos == "ADP":
        words = words[1:]
    return words
