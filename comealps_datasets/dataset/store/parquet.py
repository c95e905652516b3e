"""Rows to Parquet and back, one row group in memory at a time."""

from collections.abc import Iterable, Iterator
from hashlib import file_digest
from itertools import chain, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from comealps_datasets.dataset.schema.features import SCHEMA, SIDES, Row, upgrade
from comealps_datasets.dataset.schema.manifest import Form, Split, damaged
from comealps_datasets.records.errors import InputError
from comealps_datasets.system.batching import batched

GROUP_SIZE = 20_000  # segments, sentences and mentions: some 50,000 source words
GROUPS_IN_A_FILE = 200


def write_rows(
    folder: Path, stem: str, rows: Iterable[Row], split: Split, form: Form, group_size: int = GROUP_SIZE
) -> Split:
    """Write files named after their content, and return `split` with them in place of its own.

    Where groups and files end depends on the rows alone, so the same rows give the same bytes.
    """
    files: list[str] = []
    num_bytes = 0
    groups = (pa.Table.from_pylist(group, SCHEMA) for group in batched(rows, _size, group_size))
    for first in groups:
        partial = folder / f"{stem}.partial"
        with partial.open("wb") as file, pq.ParquetWriter(file, SCHEMA, compression="zstd") as writer:
            for group in chain([first], islice(groups, GROUPS_IN_A_FILE - 1)):
                writer.write_table(group)
                num_bytes += group.nbytes
        files.append(f"{stem}-{len(files):05d}-{content_digest(partial)}.parquet")
        partial.replace(folder / files[-1])
    # The `history` of an old split follows from the names of its files, so it is written down now.
    written = {"files": files, "num_bytes": num_bytes, "form": form, "edits": split.history}
    return split.model_copy(update=written)


def _size(row: Row) -> int:
    return 1 + sum(len(row[side + part]) for side in SIDES for part in ("", "_sentences", "_mentions"))


def content_digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()[:16]


def read_groups(
    paths: Iterable[Path], columns: list[str] | None = None, *, checked: set[Path] | None = None
) -> Iterator[pa.Table]:
    """No file stays open between groups, so any number of shards can be read side by side.

    Parquet reads many a flipped bit as other data, so a file is first compared with the digest in its name.
    A caller that reads files again keeps the set of those that were `checked`.
    """
    checked = set() if checked is None else checked
    for path in paths:
        try:
            if path not in checked and not path.stem.endswith(f"-{content_digest(path)}"):
                raise damaged(path)
            checked.add(path)
            metadata = pq.read_metadata(path)
            for index in range(metadata.num_row_groups):
                with pq.ParquetFile(path, metadata=metadata) as file:
                    group = file.read_row_group(index, columns, use_threads=False)
                yield group
        except MemoryError:  # Arrow's is an ArrowException too, but no fault of the file
            raise
        except (OSError, pa.ArrowException) as error:
            raise InputError(f"{path} cannot be read ({error}); build the config again") from error


def read_rows(paths: Iterable[Path], *, checked: set[Path] | None = None) -> Iterator[Row]:
    """Rows of today's schema, from files of any version."""
    for group in read_groups(paths, checked=checked):
        for batch in group.to_batches(max_chunksize=8):
            yield from map(upgrade, batch.to_pylist())


def repeated_strings(chunks: Iterable[pa.Array]) -> list[str]:
    """The strings that occur twice. Arrow holds millions of ids in a fraction of a Python set's memory."""
    counts = pc.value_counts(pa.chunked_array(list(chunks), pa.string()))
    return counts.field("values").filter(pc.greater(counts.field("counts"), 1)).to_pylist()
