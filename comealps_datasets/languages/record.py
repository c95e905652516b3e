"""Closed word classes: pronouns and function words. docs/formats.md describes the files."""

import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from comealps_datasets.languages.codes import language_code
from comealps_datasets.records.errors import InputError, unknown

FORMAT_VERSION = 1
_PERSONS = {"first_person": 1, "second_person": 2, "third_person": 3}
_PRONOUNS = (*_PERSONS, "other_pronouns")
_FUNCTION_WORDS = ("articles", "adpositions", "conjunctions", "auxiliaries", "particles")
_APOSTROPHES = str.maketrans("’‘ʼ`´", "'" * 5)
_SHIPPED = Path(__file__).with_name("lists")

Records = Sequence[tuple[str, str, list[str]]]
Classes = Mapping[str, frozenset[str]]  # a word's lookup key -> the classes that it is in


@dataclass(frozen=True, eq=False)
class Language:
    """The closed classes of one language. A form may be in several: French `le`, English `that`."""

    classes: Classes

    def person(self, form: str) -> int | None:
        """1, 2 or 3 for a personal, possessive or reflexive pronoun."""
        classes = self._classes_of(form)
        return next((person for name, person in _PERSONS.items() if name in classes), None)

    def is_pronoun(self, form: str) -> bool:
        return not self._classes_of(form).isdisjoint(_PRONOUNS)

    def is_function_word(self, form: str) -> bool:
        return not self._classes_of(form).isdisjoint(_FUNCTION_WORDS)

    def is_article(self, form: str) -> bool:
        return "articles" in self._classes_of(form)

    def is_adposition(self, form: str) -> bool:
        return "adpositions" in self._classes_of(form)

    def is_auxiliary(self, form: str) -> bool:
        return "auxiliaries" in self._classes_of(form)

    def _classes_of(self, form: str) -> frozenset[str]:
        return self.classes.get(_key(form), frozenset())


def language_of(code: str, own: Records = ()) -> Language:
    """Our record of a language, which may be empty, together with what the user's `own` add to it."""
    code = language_code(code)
    return Language(_add(_shipped(code).classes, own, code)) if own else _shipped(code)


@cache
def _shipped(code: str) -> Language:
    path = _SHIPPED / f"{code}.toml"
    return Language(_add({}, parse_records(path.read_text("utf-8"), path), code) if path.exists() else {})


@lru_cache(maxsize=2**16)
def _key(form: str) -> str:
    return unicodedata.normalize("NFC", form).translate(_APOSTROPHES).casefold()


def _add(known: Classes, records: Records, lang: str) -> Classes:
    classes = dict(known)
    for code, name, words in records:
        if code == lang:
            for key in map(_key, words):
                classes[key] = classes.get(key, frozenset()) | {name}
    return classes


def parse_records(text: str, path: Path) -> Records:
    """Every list of a file, as its language, its class and its words."""
    try:
        tables = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not a TOML file of word lists: {error}") from None
    if tables.pop("format", FORMAT_VERSION) != FORMAT_VERSION:
        raise InputError(f"{path}: this release reads word lists with format = {FORMAT_VERSION} only")
    lists = []
    try:
        for tag, table in tables.items():
            if not isinstance(table, dict):
                raise InputError(f"{tag!r} must stand under the heading of its language, such as [uk]")
            for name, value in table.items():
                if name not in (*_PRONOUNS, *_FUNCTION_WORDS):
                    raise unknown("word class", name, (*_PRONOUNS, *_FUNCTION_WORDS))
                parts = value if isinstance(value, list) else [value]
                if not all(isinstance(part, str) for part in parts):
                    raise InputError(f"{tag}.{name} must be a string of words or a list of strings")
                lists.append((language_code(tag), name, " ".join(parts).replace(",", " ").split()))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not lists:
        raise InputError(f'{path} has no word lists; write, for example, [uk] and then third_person = "він"')
    return lists
