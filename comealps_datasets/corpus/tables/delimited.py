"""TSV and CSV: finding the header, the delimiter and what quotes mean."""

import csv
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, tee
from pathlib import Path

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.corpus.tables.columns import (
    SAMPLE_ROWS,
    TableSpec,
    choose_columns,
    is_header,
    refuse_mentions,
)
from comealps_datasets.corpus.tables.rows import Row
from comealps_datasets.records.errors import InputError

logger = logging.getLogger(__name__)

_HEADER_WITHIN = 30  # lines; titles and notes may stand above it
_DELIMITERS = "\t,;|"
_SENTENCE = re.compile(r"\S \S+ \S|[.!?。！？]\W{0,3}$")
_DOUBLED_QUOTE = re.compile(r'(?:^|\t)"[^\t]*?""')
_ALL_QUOTED = re.compile(r'("[^"]*"\t)+"[^"]*"\n')


class DelimitedTable:
    def __init__(self, path: Path, encoding: str | None, spec: TableSpec, *, is_tsv: bool) -> None:
        self._path, self._encoding, self._spec = path, encoding, spec
        head = [line[:10_000] for line in islice(self._lines(0), _HEADER_WITHIN + SAMPLE_ROWS)]
        if not "".join(head).strip():
            raise InputError(f"{path} is empty")
        self._header: list[str] = []
        self._above = 0  # the lines above the first row
        if not self._find_header(head):
            self._read_headerless(head, is_tsv=is_tsv)
        self._is_quoted = self._delimiter != "\t" or self._tsv_is_quoted()

    def rows(self) -> Iterator[Row]:
        reader = csv.reader(
            self._lines(self._above),
            delimiter=self._delimiter,
            quoting=csv.QUOTE_MINIMAL if self._is_quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        place, last = f"{self._path}, line {self._above + 1:,}", max(self._roles.values())
        try:
            for cells in reader:
                if not "".join(cells).strip():
                    yield place, dict.fromkeys(self._roles, "")
                elif len(cells) <= self._last_needed or self._overflows(cells):
                    raise InputError(
                        f"{place}: {len(cells)} columns where the table has {self._width}; "
                        f"text that holds {self._delimiter!r} must be in double quotes"
                    )
                elif cells != self._header:  # tables that were joined repeat it
                    cells += [""] * (last + 1 - len(cells))
                    yield place, {role: cells[position] for role, position in self._roles.items()}
                place = f"{self._path}, line {self._above + reader.line_num + 1:,}"
        except csv.Error as error:
            raise InputError(
                f'{place}: {error}; close every quote, and write one inside text as ""'
            ) from None

    @property
    def _last_needed(self) -> int:
        return max(self._roles.get(role, 0) for role in ("source", "target", "doc_id"))

    def _overflows(self, cells: Sequence[str]) -> bool:
        return bool("".join(cells[self._width :]).strip())

    def _find_header(self, head: Sequence[str]) -> bool:
        for index, line in enumerate(head[:_HEADER_WITHIN]):
            split = {delimiter: _cells(line, delimiter) for delimiter in _DELIMITERS}
            for delimiter, header in sorted(split.items(), key=lambda item: len(item[1]) == 1):
                if is_header(header, self._spec):
                    rows = [_cells(line, delimiter) for line in head]
                    below = next((row for row in rows[index + 1 :] if _filled(row) and row != header), [])
                    recurring = [a if a == b else "" for a, b in zip(header, below, strict=False)]
                    if is_header(recurring, self._spec):  # such as language codes, in every row
                        return False
                    if not self._are_titles(rows[:index], header, delimiter):
                        return False
                    place = f"{self._path}, line {index + 1}"
                    self._delimiter, self._header, self._width = delimiter, header, len(header)
                    self._roles = choose_columns(header, rows[index + 1 :], self._spec, place)
                    self._above = index + 1
                    refuse_mentions(header, self._spec, str(self._path))
                    return True
        return False

    def _are_titles(self, above: Sequence[list[str]], header: Sequence[str], delimiter: str) -> bool:
        """Whether the rows above `header` are notes, or pairs of which it is merely the next."""
        full = [row for row in above if _filled(row) == _filled(header) > 1]
        if any(sum(bool(_SENTENCE.search(cell)) for cell in row) > 1 for row in full):
            return False
        if full and delimiter == "\t" and full[-1] is above[-1]:  # a title may hold a comma, but hardly a tab
            return False
        if full and all(side.number is not None for side in self._spec.sides):  # then none is needed
            raise InputError(
                f"{self._path}, line {len(above) + 1}: this may be a header below titles, or a pair below "
                "others; choose the columns by their names, or put a header on the first line"
            )
        if full:
            logger.info(
                "%s: line %d is the header, and the lines above it are titles", self._path, len(above) + 1
            )
        return True

    def _read_headerless(self, head: Sequence[str], *, is_tsv: bool) -> None:
        lines = [line.rstrip("\n") for line in head[:_HEADER_WITHIN] if line.strip()]
        tabbed = [line.split("\t") for line in lines]
        by_delimiter = {"\t": tabbed[0]} | {d: _cells(lines[0], d) for d in _DELIMITERS[1:] if not is_tsv}
        # Sentences hold commas more often than the other delimiters.
        self._delimiter = next((d for d in "\t;|," if len(by_delimiter.get(d, ())) > 1), "\t")
        self._width = len(by_delimiter[self._delimiter])
        source, target = self._spec.source, self._spec.target
        if self._width == 2 and source.number and not target.column:
            target = replace(target, column=3 - source.number)
        elif self._width == 2 and target.number and not source.column:
            source = replace(source, column=3 - target.number)
        elif is_tsv and not (source.column or target.column) and self._is_bitext(tabbed):
            source, target = replace(source, column=1), replace(target, column=2)
        spec = replace(self._spec, source=source, target=target)
        if any(side.number is None for side in spec.sides):
            asked = " and ".join(repr(side.column or side.side) for side in spec.sides)
            raise InputError(
                f"{self._path} has no header row that names {asked}, and opens with {lines[0][:60]!r}; "
                "name the columns with --source-column and --target-column, or without a header give "
                "their numbers, such as 1 and 2; or set --file-format plain"
            )
        names = [f"column {number}" for number in range(1, self._width + 1)]
        self._roles = choose_columns(names, [], spec, str(self._path))

    def _is_bitext(self, rows: Sequence[list[str]]) -> bool:
        """Whether `rows` are `source<TAB>target`, and do not open with a header that we do not know."""
        if any(len(row) < 2 or "".join(row[2:]).strip() for row in rows):
            return False
        return any(map(_SENTENCE.search, rows[0])) or any(is_header(row, self._spec) for row in rows)

    def _tsv_is_quoted(self) -> bool:
        """Whether quotes enclose cells, as spreadsheets write them, or are text, as in MT corpora.

        They enclose cells if the whole table can be read that way, and shows a sign of it: a doubled
        quote, a quoted header, quotes around every cell, or a cell that holds a tab or several lines.
        """
        start, sign = self._above - bool(self._header), False
        lines, same_lines = tee(self._lines(start))
        reader, read = csv.reader(lines, delimiter="\t", strict=True), 0
        try:
            for cells in reader:
                own, read = list(islice(same_lines, reader.line_num - read)), reader.line_num
                sign = sign or any(map(_DOUBLED_QUOTE.search, own))
                if enclosed := [cell for cell in cells if "\n" in cell or "\t" in cell]:
                    # A quotation that opens in one cell and closes in another joins what is between.
                    joins = any("\t" in c and ("\n" in c or len(cells) < self._width) for c in enclosed)
                    if joins or self._overflows(cells):
                        return False
                    sign = True
        except csv.Error:
            return False
        first_rows = list(islice(filter(str.strip, self._lines(start)), SAMPLE_ROWS))
        sign = sign or (len(first_rows) > 2 and all(map(_ALL_QUOTED.fullmatch, first_rows)))
        return sign or (bool(self._header) and '"' in first_rows[0])

    def _lines(self, skipped: int) -> Iterator[str]:
        for line in islice(read_lines(self._path, self._encoding), skipped, None):
            yield line.replace("\r", " ") + "\n"


def _cells(line: str, delimiter: str) -> list[str]:
    """Of one line on its own. Between tabs, a quote that is never closed is text."""
    if delimiter == "\t" and any(cell.count('"') % 2 for cell in line.split("\t")):
        return line.rstrip("\n").split("\t")
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
