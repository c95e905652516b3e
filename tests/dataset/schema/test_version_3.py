"""`gender`, `number` and `unlinked_pronouns`, on every way that a row takes."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pytest

from comealps_datasets import amend, context_view, export_config, get, mention_view, validate
from comealps_datasets.dataset.publishing.packed import PackedRelease
from comealps_datasets.dataset.publishing.release import write_release
from comealps_datasets.dataset.schema.features import from_row, schema, to_row, upgrade
from comealps_datasets.dataset.schema.privacy import anonymous_rows, without_digests
from comealps_datasets.dataset.schema.standoff import without_text
from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.dataset.store.validation import row_problems
from comealps_datasets.records.document import GOLD


@pytest.fixture
def write(cli, info):
    def run(document, tools=("analyser",)):
        write_config(Path("comealps"), info(tools={tool: {} for tool in tools}), {"test": [document]})

    return run


def stored(folder="comealps"):
    validate(folder).raise_problems()
    return next(StoredDataset(folder).rows("talks", "test"))


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text("utf-8"), count=1)
    assert count, pattern
    path.write_text(text, "utf-8")
    return path


def test_a_row_of_version_2_has_them_null_or_empty_and_keeps_its_ids(analysed):
    new = to_row(analysed)
    assert to_row(from_row(new)) == new
    (old,) = map(upgrade, pa.Table.from_pylist([new], schema(2)).to_pylist())
    blank = {"gender": None, "number": None}
    mentions = {name: [m | blank for m in new[name]] for name in ("source_mentions", "target_mentions")}
    assert old == new | mentions | {"unlinked_pronouns": []} != new


def test_the_views_carry_them(analysed, write, load):
    write(analysed)
    documents = load("comealps", "talks", split="test")
    it = mention_view(documents)[1]
    assert (it["source_gender"], it["target_gender"], it["target_number"]) == (
        "neuter",
        "feminine",
        "singular",
    )
    first, second = context_view(documents, 1)
    assert first["target_mentions"][0]["gender"] == "feminine"
    assert [pronoun["text"] for pronoun in second["unlinked_pronouns"]] == ["They", "it"]
    assert second["unlinked_context_pronouns"] == first["unlinked_pronouns"] != []


def test_unlinked_pronouns_have_rows_in_text_order_if_asked(analysed, write, load):
    write(analysed)
    documents = load("comealps", "talks", split="test")
    rows = mention_view(documents, unlinked=True)
    assert list(rows["source_text"]) == ["It", "the lamp", "They", "it", "it"]
    assert [row for row in rows if row["cluster_id"]] == list(mention_view(documents))
    expected = {"type": "pronoun", "person": 3, "target": "Il a plu sur la lampe.", "target_sentence": 0}
    expected |= {"target_text": "Il", "target_gender": "masculine", "target_confidence": 0.9}
    assert expected.items() <= rows[0].items()
    assert (rows[2]["projection"], rows[2]["source_number"], rows[2]["target_text"]) == (
        "unaligned",
        "plural",
        None,
    )
    assert (rows[4]["target_zero_position"], rows[4]["target_start"]) == (15, None)


def test_a_private_row_has_none_of_their_words_or_digests(analysed):
    (row,) = anonymous_rows("test", [without_text(without_digests(to_row(analysed)))], ["rain"])
    assert row_problems(row, has_text=False) == []
    assert [(p["mention_id"], p["text"], p["target_text"]) for p in row["unlinked_pronouns"]] == [
        (f"test-hidden-1:u#{number}", None, None) for number in range(3)
    ]


def test_stand_off_and_its_text_give_them_back(analysed, write):
    write(analysed)
    write_release(Path("comealps"), "talks", "test", Path("release"))
    (row,) = PackedRelease(Path("release")).rows("talks", "test")
    assert row["unlinked_pronouns"][0]["target_text"] is None
    get("talks", "joined", origin="release", documents=[analysed])
    assert stored("joined") == to_row(analysed)


@pytest.mark.parametrize("format", ["tagged", "conllu", "jsonl"])
def test_an_edit_in_any_format_leaves_them_as_they_were(analysed, write, format):
    write(analysed)
    paths = export_config("talks", format, whole_target=True)
    assert amend("talks", paths) == []
    pattern, replacement = {
        "tagged": (r"(<mention[^>]*>)the lamp", r"the \1lamp"),
        "conllu": (r"Entity=(\(\w+)--2(\n.*Entity=)\w+\)", r"_\2\1--1)"),
        "jsonl": ('"start": 13, "end": 21, "text": "the lamp"', '"start": 17, "end": 21'),
    }[format]
    assert [change.kind for change in amend("talks", edit(paths[0], pattern, replacement))] == ["moved"]
    row, before = stored(), to_row(analysed)
    assert row["unlinked_pronouns"] == before["unlinked_pronouns"]
    for column in ("source_mentions", "target_mentions"):
        now, then = ([(m["gender"], m["number"]) for m in each[column]] for each in (row, before))
        assert now == then


def test_jsonl_has_them_and_may_change_a_gender(analysed, write):
    write(analysed)
    (path,) = export_config("talks", "jsonl")
    assert to_row(analysed).items() <= json.loads(path.read_bytes()).items()
    amend("talks", edit(path, '"feminine"', '"masculine"'))
    assert [(m["gender"], m["amended"]) for m in stored()["target_mentions"]] == [
        ("masculine", True),
        ("feminine", False),
    ]


def test_a_pronoun_joins_a_chain_with_its_features_and_leaves_it_with_its_place(analysed, write):
    write(analysed)
    source, target = export_config("talks", "tagged")
    tag = f'<mention cluster_id="{analysed.source_mentions[0].cluster_id}">'
    amend("talks", [edit(source, "It", f"{tag}It</mention>"), edit(target, "Il", f"{tag}Il</mention>")])
    row, it = stored(), to_row(analysed)["unlinked_pronouns"][0]
    assert [pronoun["text"] for pronoun in row["unlinked_pronouns"]] == ["They", "it"]
    assert [row[f"{side}_mentions"][0]["gender"] for side in ("source", "target")] == ["neuter", "masculine"]
    source, _ = export_config("talks", "tagged")
    amend("talks", edit(source, "<mention[^>]*>It</mention>", "It"))
    assert stored()["unlinked_pronouns"][0] == it | {"confidence": None}


@pytest.mark.parametrize(("tools", "expected"), [(["analyser"], ["It", "They", "it"]), ([], ["It", "it"])])
def test_the_pronoun_of_a_deleted_phrase_is_unlinked_if_the_split_lists_those(
    analysed, write, tools, expected
):
    write(analysed, tools)
    (path,) = export_config("talks", "jsonl")
    row = json.loads(path.read_bytes())
    they_all = {"cluster_id": row["source_mentions"][0]["cluster_id"], "segment": 1, "start": 0, "end": 8}
    mentions = [*row["source_mentions"], they_all | {"head_start": 0}]
    path.write_text(json.dumps(row | {"source_mentions": mentions}))
    amend("talks", path)
    source, _ = export_config("talks", "tagged")
    amend("talks", edit(source, "<mention[^>]*>They all</mention>", "They all"))
    pronouns = stored()["unlinked_pronouns"]
    assert [pronoun["text"] for pronoun in pronouns] == expected
    assert {p["mention_id"] for p in pronouns} <= {p.mention_id for p in analysed.unlinked_pronouns}


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"end": 99}, "is not inside its segment"),
        ({"text": "He"}, "has a text that its offsets do not give"),
        ({"target_end": 4}, "has a text that its offsets do not give"),
        ({"projection": "unaligned", "target_text": None}, "is unaligned, but has the place 0 to 2"),
        ({"target_start": None}, "is projected, but has the place None"),
    ],
)
def test_a_faulty_unlinked_pronoun_is_named(analysed, changes, problem):
    row = to_row(analysed)
    assert row_problems(row, is_analysed=True) == []
    row["unlinked_pronouns"][0] |= changes
    (found,) = row_problems(row)
    assert problem in found


def test_a_pronoun_is_linked_or_unlinked(analysed):
    row = to_row(analysed)
    row["unlinked_pronouns"][0]["mention_id"] = row["source_mentions"][1]["mention_id"]
    assert "shares its id" in row_problems(row)[0]


def crossing(document, **changes):
    """`on the` beside `the lamp`, in place of `it`."""
    lamp, it = document.source_mentions
    place = {"segment": 0, "sentence": 0, "start": 10, "end": 16, "head_start": 10, "head_end": 12}
    first = replace(it, **place, text="on the", antecedent_id=None, nominal_antecedent_id=None, **changes)
    mentions = (replace(m, projection=None) for m in (first, replace(lamp, antecedent_id=it.mention_id)))
    return replace(document, source_mentions=tuple(mentions), target_mentions=())


def cut(document, **changes):
    """`l'` with an accent after it, which a mention must not leave behind."""
    segments = (document.target.segments[0], document.target.segments[1].replace("'o", "'\u0301"))
    lamp, it = document.target_mentions
    mentions = (lamp, replace(it, **changes))
    return replace(document, target=replace(document.target, segments=segments), target_mentions=mentions)


@pytest.mark.parametrize(("fault", "problem"), [(crossing, "crosses"), (cut, "inside a grapheme cluster")])
def test_only_automatic_mentions_of_version_3_must_nest_and_end_between_graphemes(
    analysed, write, fault, problem
):
    write(fault(analysed))
    (found,) = validate("comealps").problems
    assert problem in found
    write(fault(analysed), tools=())
    assert validate("comealps").problems == []
    write(fault(analysed, amended=True))
    assert validate("comealps").problems == []


def test_gold_mentions_may_cross(analysed):
    assert row_problems(to_row(crossing(analysed, resolvers=(GOLD,))), is_analysed=True) == []
