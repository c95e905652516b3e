"""The classes that the parser chooses among. A model's weights depend on their order."""

from collections.abc import Mapping
from functools import cache

from comealps_datasets.records.parse import RELATIONS, UPOS, Features, Token

UNKNOWN = -100  # what torch's cross-entropy ignores

_GENDERS = ("", "Masc", "Fem", "Neut", "Com", "Fem,Masc", "Fem,Neut", "Masc,Neut", "Com,Neut")
_NUMBERS = ("", "Sing", "Plur", "Dual", "Plur,Sing")
_PERSONS = ("", "1", "2", "3")
_CASES = ("", "Nom", "Acc", "Dat", "Gen", "Ins", "Loc", "Abl", "Voc", "Acc,Nom", "Dat,Gen", "Acc,Dat")
_PRON_TYPES = ("", "Prs", "Dem", "Rel", "Art", "Int", "Ind", "Tot", "Neg", "Emp", "Int,Rel", "Dem,Rel")

# Under UD's names, in the order of `Features`.
FEATURES: Mapping[str, tuple[str, ...]] = {
    "Gender": _GENDERS,
    "Number": _NUMBERS,
    "Person": _PERSONS,
    "Case": _CASES,
    "PronType": _PRON_TYPES,
    "Poss": ("", "Yes"),
    "Reflex": ("", "Yes"),
    "VerbForm": ("", "Fin", "Part", "Inf", "Conv", "Ger", "Vnoun"),
    "Gender[psor]": _GENDERS,
    "Number[psor]": _NUMBERS,
    "Person[clitic]": _PERSONS,
    "Gender[clitic]": _GENDERS,
    "Number[clitic]": _NUMBERS,
}
# A word's labels are its parent, its relation, and then one class of each of these.
TAG_SETS: tuple[tuple[object, ...], ...] = (UPOS, (False, True), *FEATURES.values())


def index_of(values: tuple[object, ...], value: object) -> int:
    return values.index(value) if value in values else UNKNOWN


@cache
def features_of(*classes: int) -> Features:
    return Features._make(values[index] for values, index in zip(FEATURES.values(), classes, strict=True))


def labels_of(token: Token) -> list[int]:
    tags = token.upos, token.ends_sentence, *token.features
    return [token.parent, RELATIONS.index(token.relation), *map(index_of, TAG_SETS, tags)]
