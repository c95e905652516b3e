"""What agreement means in a target language. Its record names one of these schemes."""

from comealps_datasets.languages.record import Language
from comealps_datasets.text.grammars.base import Grammar
from comealps_datasets.text.grammars.gender_and_case import GenderAndCase
from comealps_datasets.text.grammars.gender_and_number import GenderAndNumber
from comealps_datasets.text.grammars.natural_gender import NaturalGender

_SCHEMES: dict[str, type[Grammar]] = {
    "gender_and_case": GenderAndCase,
    "gender_and_number": GenderAndNumber,
    "natural_gender": NaturalGender,
}


def grammar_of(language: Language) -> Grammar | None:
    scheme = _SCHEMES.get(language.agreement.scheme)
    return scheme(language) if scheme else None
