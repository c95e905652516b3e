"""Tables whose rows have keys: JSON, Parquet, and a dataset in memory."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from comealps_datasets.corpus.lines import first_line, read_lines, read_whole
from comealps_datasets.corpus.tables.columns import NESTED, SAMPLE_ROWS, Wanted, choose_columns
from comealps_datasets.corpus.tables.rows import Row
from comealps_datasets.records.errors import InputError

logger = logging.getLogger(__name__)

Record = tuple[str, dict[str, Any]]  # its place, and its values by key

BATCH_ROWS = 64  # a row may be a whole document
_KEY_SETS = 256  # whose columns are remembered


class KeyedTable:
    def __init__(self, name: str, records: Callable[[], Iterable[Record]], wanted: Wanted) -> None:
        self._records, self._wanted = records, wanted
        self._has_warned = False
        self._sample = [_flat(record) for _, record in islice(records(), SAMPLE_ROWS)]
        if not self._sample:
            raise InputError(f"{name} is empty")
        self.names = list(self._sample[0])

    def rows(self) -> Iterator[Row]:
        chosen: dict[tuple[str, ...], dict[str, int]] = {}  # JSON rows need not have the same keys
        for place, record in self._records():
            record = _flat(record)
            names, values = tuple(record), list(record.values())
            if names not in chosen:
                if len(chosen) == _KEY_SETS:
                    chosen.clear()
                sample = [[row.get(name) for name in names] for row in (record, *self._sample)]
                chosen[names] = choose_columns(names, sample, self._wanted, place)
            row = {role: values[position] for role, position in chosen[names].items()}
            self._drop_cast_list(row, place)
            yield place, row

    def _drop_cast_list(self, row: dict[str, Any], place: str) -> None:
        """A list of those who take part does not say who speaks a segment."""
        segments, speakers = row["source"], row.get("speaker")
        if isinstance(speakers, list) and not (isinstance(segments, list) and len(speakers) == len(segments)):
            del row["speaker"]
            if speakers and not self._has_warned:
                logger.warning("%s: a list of speakers is read only if it has one for each segment", place)
                self._has_warned = True


def json_records(path: Path, encoding: str | None) -> Iterator[Record]:
    """The objects of JSON Lines, or of one array."""
    is_array = first_line(path, encoding).startswith("[")
    try:
        yield from _json_array(path, encoding) if is_array else _json_lines(path, encoding)
    except RecursionError:
        raise InputError(f"{path}: the JSON is nested too deeply") from None


def parquet_records(path: Path) -> Iterator[Record]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        # Opened here, since Arrow takes only names that are UTF-8.
        with path.open("rb") as file, pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False) as table:
            yield from arrow_records(str(path), table.iter_batches(BATCH_ROWS, use_threads=False))
    except (OSError, UnicodeError, pa.ArrowException) as error:
        raise InputError(f"{path} cannot be read as Parquet ({error}); save it again") from None


def arrow_records(name: str, batches: Iterable[Any]) -> Iterator[Record]:
    """The rows of Arrow tables or record batches."""
    for number, record in enumerate((record for batch in batches for record in batch.to_pylist()), 1):
        yield f"{name}, row {number:,}", record


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """With a key for each field of an object. Those of `translation`, the Hub's text, take its place."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict) and key.strip().lower() == "translation":
            flat |= {NESTED + inner: text for inner, text in value.items()}
        else:
            flat[key] = value
    return flat | dict(_fields(flat))


def _fields(record: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            fields = {f"{key}.{name}": field for name, field in value.items()}
            yield from fields.items()
            yield from _fields(fields)


def _json_lines(path: Path, encoding: str | None) -> Iterator[Record]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        place = f"{path}, line {number:,}"
        try:
            record = json.loads(line.strip() or "null")
        except ValueError:
            record = line
        if isinstance(record, dict):
            yield place, record
        elif record is not None:
            raise InputError(f"{place}: not a JSON object; each line must hold a whole one")


def _json_array(path: Path, encoding: str | None) -> Iterator[Record]:
    try:
        records = json.loads(read_whole(path, encoding))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno:,}: not one JSON array ({error.msg}); "
            "give an array of objects, or an object on each line"
        ) from None
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise InputError(f"{path}, item {number:,}: not an object with source and target")
        yield f"{path}, item {number:,}", record
