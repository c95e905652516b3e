"""The kinds of value that a record gives as text: word classes, word lists, paradigms and patterns."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainValidator

_APOSTROPHES = str.maketrans("’‘ʼ`´", "'" * 5)


class Words:
    """Words as they are spelt, endings (`*ing`), and `/patterns/` that a whole word must match."""

    def __init__(self, text: str = "") -> None:
        self.text, items = text, re.findall(r"/\S+/|[^\s,]+", text)
        patterns = {item for item in items if len(item) > 2 and item[0] == item[-1] == "/"}
        endings = {item for item in items if len(item) > 1 and item[0] == "*"}
        self.forms = frozenset(items) - patterns - endings
        self._patterns = [_compiled(item[1:-1], re.DOTALL) for item in patterns]
        self._endings = tuple(item[1:] for item in endings)

    def __contains__(self, word: str) -> bool:
        listed = word in self.forms or word.endswith(self._endings)
        return listed or any(pattern.fullmatch(word) for pattern in self._patterns)

    def __or__(self, other: "Words") -> "Words":
        return Words(f"{self.text} {other.text}")


class Forms(frozenset[str]):
    """A word class. A form is found in it whatever its letter case and kind of apostrophe."""

    def __contains__(self, form: object) -> bool:
        return super().__contains__(folded(form))


@lru_cache(maxsize=2**16)
def folded(form: str) -> str:
    return unicodedata.normalize("NFC", form).translate(_APOSTROPHES).casefold()


@cache
def word_pattern(pattern: str) -> re.Pattern[str]:
    """Spaces and letter case do not count, and ' stands for any apostrophe."""
    return _compiled(pattern.replace("'", "['’ʼ´]"), re.VERBOSE | re.IGNORECASE)


def _compiled(pattern: str, flags: re.RegexFlag) -> re.Pattern[str]:
    try:
        return re.compile(pattern, flags)
    except (re.error, RecursionError, OverflowError) as error:
        raise ValueError(f"a regular expression must be valid ({getattr(error, 'msg', error)})") from None


def _strings(value: object) -> list[str]:
    parts: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(part, str) for part in parts):
        raise ValueError("must be a string of words or a list of strings")
    return parts


def _word_class(value: object) -> Forms:
    return Forms(map(folded, " ".join(_strings(value)).replace(",", " ").split()))


def _patterns(value: object) -> list[str]:
    for pattern in _strings(value):
        word_pattern(f"|{pattern}")  # as it will be used: after other alternatives
    return _strings(value)


WordClass = Annotated[Forms, PlainValidator(_word_class)]
WordList = Annotated[Words, PlainValidator(lambda value: Words(" ".join(_strings(value))))]
Paradigms = Annotated[
    tuple[tuple[str, ...], ...],
    BeforeValidator(lambda value: [folded(row).split() for row in _strings(value)]),
]
Patterns = Annotated[tuple[str, ...], BeforeValidator(_patterns)]
