from dataclasses import dataclass, replace
from typing import Annotated

import pyarrow as pa
import pyarrow.parquet as pq

from comealps_datasets.dataset.schema.features import SCHEMA, fields_of, from_row, schema, to_row, upgrade
from comealps_datasets.dataset.schema.standoff import without_text
from comealps_datasets.records.document import Stored, Zero


def test_a_row_keeps_all_but_words_and_adjustments(document, full_document):
    for full in (document(), full_document):
        bare = {side: replace(getattr(full, side), words=()) for side in ("source", "target")}
        (row,) = pa.Table.from_pylist([to_row(full)], SCHEMA).to_pylist()
        assert row == to_row(full)
        assert from_row(row) == replace(full, adjustments={}, **bare)


def test_version_1_is_what_the_first_release_wrote(v1):
    assert schema(1) == pq.read_schema(next(v1("dataset").rglob("*.parquet")))
    assert SCHEMA.names[: len(schema(1))] == schema(1).names


def test_an_upgraded_row_is_that_of_a_document_with_nothing_new(document, full_document):
    (old,) = pa.Table.from_pylist([to_row(document())], schema(1)).to_pylist()
    assert "speakers" not in old and "amended" not in old["target_mentions"][0]
    new = upgrade(old)
    assert new == to_row(document())
    assert (new["title"], new["speakers"], new["target_zeros"]) == (None, [None] * 3, [])
    assert upgrade(to_row(full_document)) == to_row(full_document)


def test_one_line_adds_a_field():
    @dataclass(frozen=True, kw_only=True)
    class Later(Zero):
        form: Annotated[str | None, Stored("the pronoun", since=3, is_text=True)] = None

    fields = fields_of(Later)
    assert (schema(2, fields).names[-1], schema(3, fields).names[-1]) == ("confidence", "form")
    assert upgrade({"position": 4}, fields)["form"] is None
    assert without_text({"position": 4, "form": "她"}, fields) == {"position": 4, "form": None}
