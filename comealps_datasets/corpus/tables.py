"""TSV, CSV and JSON: a row is a pair of segments."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import jsonlines

from comealps_datasets.corpus.lines import first_line, read_lines, read_whole
from comealps_datasets.corpus.pairs import Pair, clean_segment
from comealps_datasets.languages.codes import language_code
from comealps_datasets.records.errors import InputError

_HEADER_WITHIN = 30  # lines; titles and notes may stand above it
_DELIMITERS = "\t,;|"
# The names that a column may have, without case, spaces or punctuation; the first that is present wins.
_COLUMNS = {
    "doc_id": ("docid", "documentid", "document", "doc"),
    "source": ("source", "src", "sourcetext", "srctext"),
    "target": ("target", "tgt", "trg", "targettext", "tgttext", "trgtext"),
    "domain": ("domain",),
    "bad_source": ("isbadsource",),
}
_TRANSLATIONS = (
    "translation",
    "reference",
    "ref",
)  # the target, if no column is named for it or its language
_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}([-_][a-z]{2}|[-_][a-z]{4})?", re.IGNORECASE)

Row = tuple[str, Mapping[str, object]]  # its place, and its values by their role in _COLUMNS


@dataclass(frozen=True, kw_only=True)
class Table:
    path: Path
    file_format: str  # tsv, csv or jsonl
    encoding: str | None
    source_lang: str
    target_lang: str
    needs_target: bool  # false when the translation comes from another file

    def pairs(self) -> Iterator[Pair]:
        has_ids = None
        for place, row in self._json_rows() if self.file_format == "jsonl" else self._delimited_rows():
            if has_ids is None:
                has_ids = "doc_id" in row
            doc_id = _text(row.get("doc_id"), place)
            if has_ids != bool(doc_id) and _has_text(row):
                raise InputError(f"{place}: give every row a doc_id, or leave the column out")
            if has_ids and not doc_id:
                continue
            domain = _text(row.get("domain"), place)
            bad_source = str(row.get("bad_source")).strip().lower() in ("true", "yes", "1", "1.0")
            for source, target in self._segments(row, place):
                yield Pair(source, target, place, doc_id or None, domain, bad_source=bad_source)

    def _segments(self, row: Mapping[str, object], place: str) -> Iterable[tuple[str, str]]:
        """A row's one pair, or all of them where a JSON row holds a whole document as two lists."""
        source, target = row["source"], row["target"] if self.needs_target else None
        if not isinstance(source, list):
            return [(_text(source, place), _text(target, place))]
        target = target if self.needs_target else [None] * len(source)
        if not isinstance(target, list) or len(source) != len(target):
            raise InputError(f"{place}: source is a list of {len(source):,}, so target must be one too")
        pairs = [(_text(a, place), _text(b, place)) for a, b in zip(source, target, strict=True)]
        return pairs if "doc_id" in row else [*pairs, ("", "")]

    def _roles(self, names: Sequence[str], place: str) -> dict[str, int] | None:
        """The position of each known column among `names`, or None if they lack a needed one."""
        keys = [_key(name) for name in names]
        languages = {"source": (self.source_lang,), "target": (self.target_lang, *_TRANSLATIONS)}
        roles = {}
        for role, spellings in _COLUMNS.items():
            if key := next((key for key in (*spellings, *languages.get(role, ())) if key in keys), None):
                if keys.count(key) > 1:
                    raise InputError(f"{place}: more than one column is named {key}")
                roles[role] = keys.index(key)
        return roles if "source" in roles and ("target" in roles or not self.needs_target) else None

    def _json_rows(self) -> Iterator[Row]:
        is_array = first_line(self.path, self.encoding).startswith("[")
        try:
            for place, record in self._json_array() if is_array else self._json_lines():
                if isinstance(record.get("translation"), dict):  # as in the Hub's translation datasets
                    record |= record.pop("translation")
                roles = self._roles(list(record), place)
                if roles is None:
                    found = ", ".join(islice(record, 10))
                    raise InputError(f"{place}: the keys source and target are needed; found: {found}")
                values = list(record.values())
                yield place, {role: values[index] for role, index in roles.items()}
        except RecursionError:
            raise InputError(f"{self.path}: the JSON is nested too deeply") from None

    def _json_lines(self) -> Iterator[tuple[str, dict[str, Any]]]:
        reader = jsonlines.Reader(line.strip() or "null" for line in read_lines(self.path, self.encoding))
        try:
            for number, record in enumerate(reader.iter(type=dict, allow_none=True), 1):
                if record is not None:
                    yield f"{self.path}, line {number:,}", record
        except jsonlines.InvalidLineError as error:
            raise InputError(
                f"{self.path}, line {error.lineno:,}: not a JSON object; each line must hold a whole one"
            ) from None

    def _json_array(self) -> Iterator[tuple[str, dict[str, Any]]]:
        try:
            records = json.loads(read_whole(self.path, self.encoding))
        except json.JSONDecodeError as error:
            raise InputError(
                f"{self.path}, line {error.lineno:,}: not one JSON array ({error.msg}); "
                "give an array of objects, or an object on each line"
            ) from None
        for number, record in enumerate(records, 1):
            if not isinstance(record, dict):
                raise InputError(f"{self.path}, item {number:,}: not an object with source and target")
            yield f"{self.path}, item {number:,}", record

    def _delimited_rows(self) -> Iterator[Row]:
        skipped, delimiter, header, roles = self._header()
        above = skipped + bool(header)  # the lines above the first row
        width = len(header) or len(roles)
        quoted = delimiter != "\t" or self._tsv_is_quoted(skipped, has_header=bool(header))
        reader = csv.reader(
            self._lines(above),
            delimiter=delimiter,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        place = f"{self.path}, line {above + 1:,}"
        try:
            for cells in reader:
                if not "".join(cells).strip():
                    yield place, dict.fromkeys(roles, "")
                elif len(cells) <= max(roles.values()) or "".join(cells[width:]).strip():
                    raise InputError(
                        f"{place}: {len(cells)} columns where the table has {width}; "
                        f"text that holds {delimiter!r} must be in double quotes"
                    )
                elif cells != header:  # tables that were joined repeat it
                    yield place, {role: cells[index] for role, index in roles.items()}
                place = f"{self.path}, line {above + reader.line_num + 1:,}"
        except csv.Error as error:
            raise InputError(
                f'{place}: {error}; close every quote, and write one inside text as ""'
            ) from None

    def _header(self) -> tuple[int, str, list[str], dict[str, int]]:
        """The number of lines above the header, the delimiter, the header's cells and their roles."""
        lines = list(islice(self._lines(0), _HEADER_WITHIN))
        for index, line in enumerate(lines):
            for delimiter in _DELIMITERS:
                cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
                if roles := self._roles(cells, f"{self.path}, line {index + 1}"):
                    return index, delimiter, cells, roles
        if not "".join(lines).strip():
            raise InputError(f"{self.path} is empty")
        if self.file_format == "tsv" and _is_bare_bitext(lines):
            return 0, "\t", [], {"source": 0, "target": 1}
        raise InputError(
            f"{self.path} has no header row that names the columns source and target; "
            "add one, or set --file-format plain"
        )

    def _tsv_is_quoted(self, skipped: int, *, has_header: bool) -> bool:
        """Whether quotes enclose cells, as spreadsheets write them, or are text, as in MT corpora.

        They enclose cells if the whole file can be read that way, and shows a sign of it: a doubled
        quote, a quoted header or a cell of several lines.
        """
        sign = False
        try:
            for cells in csv.reader(self._lines(skipped), delimiter="\t", strict=True):
                spanning = [cell for cell in cells if "\n" in cell]
                if any("\t" in cell for cell in spanning):  # a quotation that runs over several rows
                    return False
                sign = sign or bool(spanning)
        except csv.Error:
            return False
        lines = self._lines(skipped)
        return sign or (has_header and '"' in next(lines)) or any('""' in line for line in lines)

    def _lines(self, skipped: int) -> Iterator[str]:
        for line in islice(read_lines(self.path, self.encoding), skipped, None):
            yield line.replace("\r", " ") + "\n"


@lru_cache(maxsize=256)  # each JSON line repeats its keys
def _key(name: str) -> str:
    """A column's name as `_COLUMNS` spells it, or its language: `en_US` and `eng_Latn` are `en`."""
    key = re.sub(r"[\W_]", "", name).lower()
    is_known = key in _TRANSLATIONS or any(key in spellings for spellings in _COLUMNS.values())
    if not is_known and _LANGUAGE_TAG.fullmatch(name.strip()):
        with suppress(InputError):
            return language_code(name)
    return key


def _is_bare_bitext(lines: Sequence[str]) -> bool:
    """Whether `lines` are `source<TAB>target`, and open with a sentence rather than an unknown header."""
    rows = [line.rstrip("\n").split("\t") for line in lines if line.strip()]
    return all(len(row) == 2 for row in rows) and bool(re.search(r"\S \S+ \S|[.!?]$", rows[0][0]))


def _has_text(row: Mapping[str, object]) -> bool:
    return any(str(row.get(side) or "").strip() for side in ("source", "target"))


def _text(value: object, place: str) -> str:
    if isinstance(value, dict | list | bool):
        raise InputError(f"{place}: found a {type(value).__name__} where text belongs")
    return clean_segment("" if value is None else str(value), place)
