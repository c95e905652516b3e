"""Whether a pronoun's antecedent can be trusted, and what may agree with its translation."""

from collections.abc import Sequence

from comealps_datasets.languages.record import Language
from comealps_datasets.records.document import Mention, Side, SourceMention
from comealps_datasets.text.grammars.base import NONE, Classes, Grammar
from comealps_datasets.text.number import is_plural

_DOUBTFUL = 0.5  # a link that is rated lower is more often wrong than right


def is_doubtful(pronoun: SourceMention) -> bool:
    return pronoun.reliability is not None and pronoun.reliability < _DOUBTFUL


def antecedent_classes(
    mention: Mention, source: Side, language: Language, grammar: Grammar, forms: Sequence[str], index: int
) -> Classes:
    """The word of `forms` at `index` translates the head of `mention`."""
    head = source.words_in(mention.head).stop - 1
    form, rest = source.forms[head], source.forms[head : source.words_in(mention.span).stop]
    is_coordinated = any(word in language.agreement["additive_conjunctions"] for word in rest[:4])
    if is_coordinated or language.is_closed_class(form) or form.isdigit():
        return NONE  # a coordination does not agree as its first noun does
    return grammar.noun(forms, index, plural=is_plural(form, language), name=mention.type == "name")
