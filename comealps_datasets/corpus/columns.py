"""Which column of a table holds what: one order of precedence for every kind of table."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from langcodes import Language

from comealps_datasets.languages.codes import language_code
from comealps_datasets.records.errors import InputError

logger = logging.getLogger(__name__)

NESTED = "translation."  # opens the name of a key inside a row's `translation` object
SAMPLE_ROWS = 100

# The names that a column may have, without case, spaces or punctuation.
_SIDE_NAMES = {"source": ("source", "src"), "target": ("target", "tgt", "trg")}
_TRANSLATIONS = ("translation", "reference", "ref")
_OTHER_ROLES = {  # the first that is present wins
    "doc_id": ("docid", "documentid", "document", "doc"),
    "speaker": ("speaker", "speakers"),
    "title": ("title",),
    "subset": ("subset",),
    "domain": ("domain",),
    "original_lang": ("originallang",),
    "bad_source": ("isbadsource",),
}
_ROW_NUMBERS = ("id", "no")  # and also Indonesian and Norwegian
_TEXT_WORD = re.compile(r"^(text|sentence|segment)[\W_]+|[\W_]+(text|sentence|segment)s?$|\s*\(.*", re.I)
_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}([-_][a-z]{4})?([-_]([a-z]{2}|\d{3}))?", re.IGNORECASE)
_NUMBERED = re.compile(r"(?=.*\d)[\w.:/#-]+", re.ASCII)  # 17, s17, talk-2.17


class _Naming(Enum):
    """What a column's name makes it a side's candidate by."""

    NESTED = auto()  # translation.de
    TEXT = auto()  # target_text
    LANGUAGE = auto()  # de, deu_Latn, German
    SIDE = auto()  # target
    TRANSLATION = auto()  # reference


@dataclass(frozen=True)
class WantedSide:
    """What the user said of one side."""

    side: str
    tag: str  # of its language, as given: `pt-BR` chooses between two Portuguese columns
    column: str | int | None = None

    @property
    def lang(self) -> str:
        return language_code(self.tag)

    @property
    def flag(self) -> str:
        return f"--{self.side}-column"

    @property
    def number(self) -> int | None:
        """`column`, if it is a number, which counts from 1."""
        return int(str(self.column)) if re.fullmatch(r"\s*-?\d{1,9}\s*", str(self.column)) else None


@dataclass(frozen=True)
class Wanted:
    source: WantedSide
    target: WantedSide
    needs_target: bool = True  # false when the translation comes from another file

    @property
    def sides(self) -> tuple[WantedSide, ...]:
        return (self.source, self.target) if self.needs_target else (self.source,)


def choose_columns(
    names: Sequence[str], sample: Sequence[Sequence[object]], wanted: Wanted, place: str
) -> dict[str, int]:
    """The position of each role's column. `sample` holds the first rows. docs/formats.md gives the order."""
    candidates = {
        side.side: _candidates(names, sample, side, wanted) for side in (wanted.source, wanted.target)
    }
    roles = {}
    for side in wanted.sides:
        if side.column is None:
            other = candidates["target" if side.side == "source" else "source"]
            found = _foremost(names, candidates[side.side], other)
        else:
            found = _flagged(names, side)
        roles[side.side] = _the_one(names, found, side, place)
    if roles["source"] == roles.get("target"):
        raise InputError(
            f"{place}: the column {names[roles['source']]!r} would be both sides; "
            "name two with --source-column and --target-column"
        )
    return _other_roles(names, set(roles.values()), place) | roles


def is_header(cells: Sequence[str], wanted: Wanted) -> bool:
    """Whether `cells` name the columns that are needed."""

    def is_named(side: WantedSide) -> bool:
        if side.column is not None and side.number is None:
            return bool(_flagged(cells, side))
        return any(_naming(cell, side, wanted) for cell in cells)

    if len(cells) < len(wanted.sides):
        return False
    named = [side for side in wanted.sides if is_named(side)]
    if any(side.column is not None and side.number is None for side in named):
        return True  # if the other side is not among them, its error will list these cells
    # Where numbers choose the columns, any name that we know shows a header.
    has_known = named or any(_key(cell) in names for cell in cells for names in _OTHER_ROLES.values())
    return bool(has_known) and all(side in named or side.number is not None for side in wanted.sides)


def warn_of_mentions(names: Sequence[str], place: str) -> None:
    if any(f"{side}_mentions" in names for side in _SIDE_NAMES):
        logger.warning(
            "%s holds mentions, as a dataset's rows or their jsonl export do; only its text is read, so "
            "any edits to them would be lost; to load them back, use `comealps amend`",
            place,
        )


@lru_cache(maxsize=1024)
def language_of_tag(text: str) -> str | None:
    """The language of `en`, `en_US` or `eng_Latn`; None for anything but a tag."""
    try:
        return language_code(text) if _LANGUAGE_TAG.fullmatch(text.strip()) else None
    except InputError:
        return None


def same_tag(one: str, other: str) -> bool:
    return Language.get(one.strip()) == Language.get(other.strip())


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def _naming(name: str, side: WantedSide, wanted: Wanted) -> _Naming | None:
    if name.lower().startswith(NESTED):
        return _naming(name[len(NESTED) :], side, wanted) and _Naming.NESTED
    key = _key(name)
    if key.removesuffix("text") in _SIDE_NAMES[side.side]:
        return _Naming.TEXT if key.endswith("text") else _Naming.SIDE
    if key in _TRANSLATIONS:
        return _Naming.TRANSLATION if side.side == "target" else None
    if any(key in names for names in (*_SIDE_NAMES.values(), *_OTHER_ROLES.values())):
        return None  # `src` and `doc` are language codes too
    language = _TEXT_WORD.sub("", name.strip()[:100])
    if language_of_tag(language) == side.lang:
        return _Naming.LANGUAGE
    names = _language_names(side.lang, wanted.source.lang, wanted.target.lang)
    return _Naming.LANGUAGE if _key(language) in names else None


@lru_cache(maxsize=16)
def _language_names(lang: str, *readers: str) -> set[str]:
    """What a language is called in English and in the languages of `readers`."""
    return {_key(Language.get(lang).display_name(reader)) for reader in ("en", *readers)}


def _candidates(
    names: Sequence[str], sample: Sequence[Sequence[object]], side: WantedSide, wanted: Wanted
) -> dict[_Naming, list[int]]:
    found = defaultdict(list)
    for position, name in enumerate(names):
        if naming := _naming(name, side, wanted):
            cells = (row[position] for row in sample if position < len(row))
            values = [text for cell in cells if cell is not None and (text := str(cell).strip())]
            if not _are_labels(values, name, wanted):
                found[naming].append(position)
    for positions in found.values():
        tags = {position: names[position].removeprefix(NESTED) for position in positions}
        exact = [
            position for position, tag in tags.items() if language_of_tag(tag) and same_tag(tag, side.tag)
        ]
        if exact and all(map(language_of_tag, tags.values())):
            positions[:] = exact
    return found


def _are_labels(values: Sequence[str], name: str, wanted: Wanted) -> bool:
    """Whether a column holds row numbers or language codes, though its name promises text."""
    if not values:
        return False
    if _key(name) in _ROW_NUMBERS and all(map(_NUMBERED.fullmatch, values)):
        return True
    return all(language_of_tag(value[:20]) in (wanted.source.lang, wanted.target.lang) for value in values)


def _foremost(
    names: Sequence[str], own: dict[_Naming, list[int]], other: dict[_Naming, list[int]]
) -> list[int]:
    if found := own[_Naming.NESTED] or own[_Naming.TEXT]:
        return found
    usual = (_Naming.LANGUAGE, _Naming.SIDE)
    found = [position for naming in usual if other[naming] for position in own[naming]]
    found = found or [position for naming in usual for position in own[naming]]
    if any(_key(names[position]) not in _ROW_NUMBERS for position in found):
        return found
    spellings = [_key(names[position]) for position in own[_Naming.TRANSLATION]]
    first = min(spellings, key=_TRANSLATIONS.index, default=None)
    return found + [position for position in own[_Naming.TRANSLATION] if _key(names[position]) == first]


def _flagged(names: Sequence[str], side: WantedSide) -> list[int]:
    if side.number is not None:
        return [side.number - 1] if 1 <= side.number <= len(names) else []
    column = str(side.column).strip()
    exact = [position for position, name in enumerate(names) if name.strip() == column]
    return exact or [
        position
        for position, name in enumerate(names)
        if _key(column) and _key(column) in (_key(name), _key(name.removeprefix(NESTED)))
    ]


def _the_one(names: Sequence[str], found: Sequence[int], side: WantedSide, place: str) -> int:
    if len(found) == 1:
        return found[0]
    listed = [f"{names[position][:40]!r} ({position + 1})" for position in sorted(found) or range(len(names))]
    choices = ", ".join(listed[:20]) + (", ..." if len(listed) > 20 else "")
    if found:
        problem = f"more than one column could be the {side.side}: {choices}"
    elif side.column is None:
        problem = f"no column named {side.side} or {side.lang} holds text; found: {choices}"
    else:
        problem = f"there is no column {side.column!r}; found: {choices}"
    raise InputError(f"{place}: {problem}; choose one with {side.flag}, by its name or number")


def _other_roles(names: Sequence[str], taken: set[int], place: str) -> dict[str, int]:
    keys = [None if position in taken else _key(name) for position, name in enumerate(names)]
    roles = {}
    for role, spellings in _OTHER_ROLES.items():
        if key := next((key for key in spellings if key in keys), None):
            if role == "doc_id" and keys.count(key) > 1:
                raise InputError(f"{place}: more than one column is named {key}; rename or delete one")
            roles[role] = keys.index(key)
    return roles
