"""Tables whose rows have keys: JSON, Parquet, and a dataset in memory."""

import json
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from comealps_datasets.corpus.lines import first_line, read_lines, read_whole
from comealps_datasets.corpus.tables.columns import NESTED, SAMPLE_ROWS, ColumnSpec, TableSpec, choose_columns
from comealps_datasets.corpus.tables.rows import Row
from comealps_datasets.records.errors import InputError

logger = logging.getLogger(__name__)

Record = tuple[str, dict[str, Any]]  # its place, and its values by key

BATCH_ROWS = 64  # a row may be a whole document
_KEY_SETS = 256  # whose columns are remembered
_VARIABLE = {"language", "translation"}


class KeyedTable:
    def __init__(self, name: str, records: Callable[[], Iterable[Record]], spec: TableSpec) -> None:
        self._name, self._records, self._spec = name, records, spec
        self._has_warned = False
        self._sample = [_flat(record, spec) for _, record in islice(records(), SAMPLE_ROWS)]
        if not self._sample:
            raise InputError(f"{name} is empty")
        self.names = list(self._sample[0])

    def rows(self) -> Iterator[Row]:
        chosen: dict[tuple[str, ...], dict[str, int]] = {}  # JSON rows need not have the same keys
        missing, number = Counter[ColumnSpec](), 0
        for number, (place, record) in enumerate(self._records(), 1):  # noqa: B007
            record = _flat(record, self._spec)
            names, values = tuple(record), list(record.values())
            if names not in chosen:
                if len(chosen) == _KEY_SETS:
                    chosen.clear()
                sample = [[row.get(name) for name in names] for row in (record, *self._sample)]
                chosen[names] = choose_columns(names, sample, self._spec, place)
            row = {role: values[position] for role, position in chosen[names].items()}
            self._drop_unaligned_speakers(row, place)
            missing.update(s for s in self._spec.sides if row[s.side] is None)
            yield place, row
        for side, count in missing.items():
            logger.warning(
                "%s: %d of %d rows have no %s; that side of them is an empty segment",
                *(self._name, count, number, side.column or side.tag),
            )

    def _drop_unaligned_speakers(self, row: dict[str, Any], place: str) -> None:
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


def binary_records(path: Path, *, is_parquet: bool) -> Iterator[Record]:
    """The rows of a Parquet file, or of an Arrow file as `datasets` keeps them."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        # Opened here, since Arrow takes only names that are UTF-8.
        with path.open("rb") as file:
            if is_parquet:
                table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
                batches = table.iter_batches(BATCH_ROWS, use_threads=False)
            elif file.peek().startswith(b"ARROW1"):
                table = pa.ipc.open_file(file)
                batches = map(table.get_batch, range(table.num_record_batches))
            else:
                batches = pa.ipc.open_stream(file)
            yield from arrow_records(str(path), batches)
    except (OSError, UnicodeError, pa.ArrowException) as error:
        kind = "Parquet" if is_parquet else "Arrow"
        raise InputError(f"{path} cannot be read as {kind} ({error}); save it again") from None


def arrow_records(name: str, batches: Iterable[Any]) -> Iterator[Record]:
    """The rows of Arrow tables or record batches."""
    slices = (batch.slice(n, BATCH_ROWS) for batch in batches for n in range(0, len(batch), BATCH_ROWS))
    for number, record in enumerate((record for some in slices for record in some.to_pylist()), 1):
        yield f"{name}, row {number:,}", record


def _flat(record: dict[str, Any], spec: TableSpec) -> dict[str, Any]:
    """With a key for each field of an object. Those of `translation`, the Hub's text, take its place."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if (texts := _by_language(value)) is not None:
            for side in spec.sides:
                own = {NESTED + tag: text for tag, text in texts.items() if side.accepts(tag)}
                flat |= own or {NESTED + str(side.column or side.tag): None}
        elif isinstance(value, dict) and key.strip().lower() == "translation":
            flat |= {NESTED + inner: text for inner, text in value.items()}
        else:
            flat[key] = value
    return flat | dict(_fields(flat))


def _by_language(value: Any) -> dict[str, Any] | None:
    """Of `TranslationVariableLanguages`: two lists, or a list of objects. A language's first text counts."""
    if (
        isinstance(value, list)
        and value
        and all(isinstance(v, dict) and v.keys() == _VARIABLE for v in value)
    ):
        value = {key: [item[key] for item in value] for key in _VARIABLE}
    if not (isinstance(value, dict) and value.keys() == _VARIABLE and isinstance(value["language"], list)):
        return None
    texts = zip(map(str, value["language"]), value["translation"] or (), strict=False)
    return dict(reversed(list(texts)))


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
