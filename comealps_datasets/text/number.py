"""Singular and plural in the source."""

from comealps_datasets.languages.record import Language
from comealps_datasets.records.document import Mention


def is_plural(noun: str, language: Language) -> bool:
    return noun.casefold() in language.agreement["plural_nouns"]


def is_notional(pronoun: str, noun: Mention, language: Language) -> bool:
    """Whether a pronoun, in lower case, differs in number from its noun: `the staff ... they`."""
    lists = language.agreement
    if any(word in lists["additive_conjunctions"] for word in noun.text.split(" ")[1:-1]):
        return False
    head = noun.text[noun.head_start - noun.start : noun.head_end - noun.start]
    if pronoun in lists["plural_pronouns"]:
        return not is_plural(head, language)
    return is_plural(head, language) and noun.type != "name"
