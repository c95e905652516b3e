"""Which column of a table holds what: one order of precedence for every kind of table."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from langcodes import Language

from comealps_datasets.languages.codes import language_code, language_code_or_none
from comealps_datasets.records.errors import InputError

NESTED = "translation."  # opens the name of a key inside a row's `translation` object
NO_COLUMN = "none"  # as --doc-column: the table names no documents
SAMPLE_ROWS = 100

# The names that a column may have, without case, spaces or punctuation.
_SIDE_NAMES = {"source": ("source", "src"), "target": ("target", "tgt", "trg")}
_TRANSLATIONS = ("translation", "reference", "ref")
_DOC_IDS = ("docid", "documentid", "document", "doc")
_DOCUMENT_NAME = re.compile(
    r"(?P<kind>doc|document|talk|article|story|book|chapter|movie|film|imdb|video|episode|scene|lecture|speech"
    r"|meeting|session|conversation|dialog|dialogue|chat|thread)(?:(?P<id>id|idx|index|no|num|number)|name|title)"
)
_BARE_KINDS = ("talk", "chapter", "movie", "film", "episode")  # an `article` or a `story` may be the text
_OTHER_ROLES = {  # the first that is present wins
    "doc_id": _DOC_IDS,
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


class _NameKind(Enum):
    """How a column's name points to a side."""

    NESTED = auto()  # translation.de
    TEXT = auto()  # target_text
    LANGUAGE = auto()  # de, deu_Latn, German
    SIDE = auto()  # target
    TRANSLATION = auto()  # reference


@dataclass(frozen=True)
class ColumnSpec:
    """What the user gave for one side's column, or for the column of document ids."""

    side: str
    tag: str  # of its language, as given: `pt-BR` chooses between two Portuguese columns
    column: str | int | None = None

    @property
    def lang(self) -> str:
        return language_code(self.tag)

    @property
    def flag(self) -> str:
        return f"--{self.side}-column"

    def accepts(self, tag: str) -> bool:
        """Whether text under `tag` may be this side: `pt` takes any region, and `pt-BR` only its own."""
        if self.column is not None:
            return _key(str(self.column)) in (_key(tag), _key(NESTED + tag))
        return language_of_tag(tag) == self.lang and (self.tag.strip().isalpha() or same_tag(tag, self.tag))

    @property
    def number(self) -> int | None:
        """`column`, if it is a number, which counts from 1."""
        return int(str(self.column)) if re.fullmatch(r"\s*-?\d{1,9}\s*", str(self.column)) else None


@dataclass(frozen=True)
class TableSpec:
    source: ColumnSpec
    target: ColumnSpec
    needs_target: bool = True  # false when the translation comes from another file
    doc_column: str | int | None = None

    @property
    def sides(self) -> tuple[ColumnSpec, ...]:
        return (self.source, self.target) if self.needs_target else (self.source,)


def choose_columns(
    names: Sequence[str], sample: Sequence[Sequence[object]], spec: TableSpec, place: str
) -> dict[str, int]:
    """The position of each role's column. `sample` holds the first rows. docs/formats.md gives the order."""
    candidates = {side.side: _candidates(names, sample, side, spec) for side in (spec.source, spec.target)}
    roles = {}
    for side in spec.sides:
        if side.column is None:
            other = candidates["target" if side.side == "source" else "source"]
            found = _best_candidates(names, candidates[side.side], other)
        else:
            found = _given_columns(names, side)
        roles[side.side] = _single_column(names, found, side, place)
    if roles["source"] == roles.get("target"):
        raise InputError(
            f"{place}: the column {names[roles['source']]!r} would be both sides; "
            "name two with --source-column and --target-column"
        )
    free = {position: name for position, name in enumerate(names) if position not in roles.values()}
    keys = {_key(name): position for position, name in reversed(free.items())}
    for role, spellings in _OTHER_ROLES.items():
        if role != "doc_id" and (found := [keys[key] for key in spellings if key in keys]):
            roles[role] = found[0]
    documents = ColumnSpec("doc", "", spec.doc_column)
    if documents.column is None:
        if found := _document_columns(free, sample):
            roles["doc_id"] = _single_column(names, found, documents, place)
    elif (found := _given_columns(names, documents)) or _key(str(documents.column)) != NO_COLUMN:
        roles["doc_id"] = _single_column(names, found, documents, place)
    return roles


def is_header(cells: Sequence[str], spec: TableSpec) -> bool:
    """Whether `cells` name the columns that are needed."""

    def is_named(side: ColumnSpec) -> bool:
        if side.column is not None and side.number is None:
            return bool(_given_columns(cells, side))
        return any(_name_kind(cell, side, spec) for cell in cells)

    if len(cells) < len(spec.sides):
        return False
    named = [side for side in spec.sides if is_named(side)]
    if any(side.column is not None and side.number is None for side in named):
        return True  # if the other side is not among them, its error will list these cells
    # Where numbers choose the columns, any name that we know shows a header.
    known = {key for names in _OTHER_ROLES.values() for key in names}
    if isinstance(spec.doc_column, str) and not spec.doc_column.strip().isdecimal():
        known.add(_key(spec.doc_column))
    has_known = named or any(key in known or _DOCUMENT_NAME.fullmatch(key) for key in map(_key, cells))
    return bool(has_known) and all(side in named or side.number is not None for side in spec.sides)


def refuse_mentions(names: Sequence[str], spec: TableSpec, place: str) -> None:
    if spec.source.column is None and any(f"{side}_mentions" in names for side in _SIDE_NAMES):
        raise InputError(
            f"{place} holds mentions, as a dataset's rows or their jsonl export do, and they would be lost; "
            "to load them back, use `comealps amend`; to read only the text, give --source-column source"
        )


def language_of_tag(text: str) -> str | None:
    """The language of `en`, `en_US` or `eng_Latn`; None for anything but a tag."""
    return language_code_or_none(text) if _LANGUAGE_TAG.fullmatch(text.strip()) else None


def same_tag(one: str, other: str) -> bool:
    return Language.get(one.strip()) == Language.get(other.strip())


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def _name_kind(name: str, side: ColumnSpec, spec: TableSpec) -> _NameKind | None:
    if name.lower().startswith(NESTED):
        return _name_kind(name[len(NESTED) :], side, spec) and _NameKind.NESTED
    key = _key(name)
    if key.removesuffix("text") in _SIDE_NAMES[side.side]:
        return _NameKind.TEXT if key.endswith("text") else _NameKind.SIDE
    if key in _TRANSLATIONS:
        return _NameKind.TRANSLATION if side.side == "target" else None
    if any(key in names for names in (*_SIDE_NAMES.values(), *_OTHER_ROLES.values())):
        return None  # `src` and `doc` are language codes too
    language = _TEXT_WORD.sub("", name.strip()[:100])
    if language_of_tag(language) == side.lang:
        return _NameKind.LANGUAGE
    names = _language_names(side.lang, spec.source.lang, spec.target.lang)
    return _NameKind.LANGUAGE if _key(language) in names else None


@lru_cache(maxsize=16)
def _language_names(lang: str, *readers: str) -> set[str]:
    """What a language is called in English and in the languages of `readers`."""
    return {_key(Language.get(lang).display_name(reader)) for reader in ("en", *readers)}


def _candidates(
    names: Sequence[str], sample: Sequence[Sequence[object]], side: ColumnSpec, spec: TableSpec
) -> dict[_NameKind, list[int]]:
    found = defaultdict(list)
    for position, name in enumerate(names):
        name_kind = _name_kind(name, side, spec)
        if name_kind and not _are_labels(_values(sample, position), name, spec):
            found[name_kind].append(position)
    for positions in found.values():
        tags = {position: names[position].removeprefix(NESTED) for position in positions}
        exact = [
            position for position, tag in tags.items() if language_of_tag(tag) and same_tag(tag, side.tag)
        ]
        if exact and all(map(language_of_tag, tags.values())):
            positions[:] = exact
    return found


def _values(sample: Sequence[Sequence[object]], position: int) -> list[str]:
    cells = (row[position] for row in sample if position < len(row))
    return [text for cell in cells if cell is not None and (text := str(cell).strip())]


def _are_labels(values: Sequence[str], name: str, spec: TableSpec) -> bool:
    """Whether a column holds row numbers or language codes, though its name promises text."""
    if not values:
        return False
    if _key(name) in _ROW_NUMBERS and all(map(_NUMBERED.fullmatch, values)):
        return True
    return all(language_of_tag(value[:20]) in (spec.source.lang, spec.target.lang) for value in values)


def _best_candidates(
    names: Sequence[str], own: dict[_NameKind, list[int]], other: dict[_NameKind, list[int]]
) -> list[int]:
    if found := own[_NameKind.NESTED] or own[_NameKind.TEXT]:
        return found
    usual = (_NameKind.LANGUAGE, _NameKind.SIDE)
    found = [position for name_kind in usual if other[name_kind] for position in own[name_kind]]
    found = found or [position for name_kind in usual for position in own[name_kind]]
    if any(_key(names[position]) not in _ROW_NUMBERS for position in found):
        return found
    spellings = [_key(names[position]) for position in own[_NameKind.TRANSLATION]]
    first = min(spellings, key=_TRANSLATIONS.index, default=None)
    return found + [position for position in own[_NameKind.TRANSLATION] if _key(names[position]) == first]


def _given_columns(names: Sequence[str], side: ColumnSpec) -> list[int]:
    if side.number is not None:
        return [side.number - 1] if 1 <= side.number <= len(names) else []
    column = str(side.column).strip()
    exact = [position for position, name in enumerate(names) if name.strip() == column]
    return exact or [
        position
        for position, name in enumerate(names)
        if _key(column) and _key(column) in (_key(name), _key(name.removeprefix(NESTED)))
    ]


def _single_column(names: Sequence[str], found: Sequence[int], side: ColumnSpec, place: str) -> int:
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


def _document_columns(free: Mapping[int, str], sample: Sequence[Sequence[object]]) -> list[int]:
    """Those whose names say that they name the document. Of `talk_id` and `talk_name`, the first."""
    # A column that holds an object has its fields beside it.
    objects = {name.rpartition(".")[0] for name in free.values()}
    names = {position: name for position, name in free.items() if name not in objects}
    for spelling in _DOC_IDS:
        if found := [position for position, name in names.items() if _key(name) == spelling]:
            return found
    kinds: dict[str, int] = {}
    for position, name in names.items():
        keys = (_key(text) for text in (name, name.rpartition(".")[2]))
        matches = (_DOCUMENT_NAME.fullmatch(key + "name" * (key in _BARE_KINDS)) for key in keys)
        match = next(filter(None, matches), None)
        if match and _values(sample, position) and (match["id"] or match["kind"] not in kinds):
            kinds[match["kind"]] = position
    return list(kinds.values())
