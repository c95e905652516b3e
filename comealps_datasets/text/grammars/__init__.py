"""What agreement means in a target language. Its record names one of these schemes."""

from comealps_datasets.languages.record import SHIPPED, Language, for_evaluation, shipped
from comealps_datasets.text.grammars.base import Grammar
from comealps_datasets.text.grammars.gender_and_case import GenderAndCase
from comealps_datasets.text.grammars.gender_and_number import GenderAndNumber
from comealps_datasets.text.grammars.inflected_nouns import InflectedNouns
from comealps_datasets.text.grammars.natural_gender import NaturalGender

_SCHEMES: dict[str, type[Grammar]] = {
    "gender_and_case": GenderAndCase,
    "gender_and_number": GenderAndNumber,
    "inflected_nouns": InflectedNouns,
    "natural_gender": NaturalGender,
}


def grammar_of(language: Language) -> Grammar | None:
    scheme = _SCHEMES.get(language.agreement.scheme)
    return scheme(language) if scheme else None


def languages_with_rules() -> list[str]:
    return [code for code in SHIPPED if for_evaluation(shipped(code)).agreement.scheme != "none"]
