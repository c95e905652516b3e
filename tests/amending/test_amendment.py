import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from comealps_datasets import Settings, amend, export_config, validate
from comealps_datasets.dataset.schema.features import from_row, to_row
from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.dataset.store.reading import read_documents
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Candidate, Document, Side

pytestmark = pytest.mark.model

SOURCE = ["Tom bought a lamp for a rug.", "He sat.", "It broke.", "He cooked."]
TARGET = ["汤姆用一块地毯买了一盏灯。", "坐下了。", "它坏了。", "他给自己做了饭。"]


@pytest.fixture(scope="module")
def original():
    tools = Pipeline(Settings(), "en", "zh")
    document = Document(doc_id="doc-1", source=Side("en", tuple(SOURCE)), target=Side("zh", tuple(TARGET)))
    text = "\n".join(SOURCE)
    given = [
        tuple(Candidate(*m.span()) for m in re.finditer(words, text)) for words in ("Tom|He", "a lamp|It")
    ]
    document = from_row(to_row(tools.annotate(document, given)))
    place = {"start": 2, "end": 4, "head_start": 2, "head_end": 4, "text": "自己"}
    himself = replace(document.target_mentions[-1], mention_id="doc-1:t1", **place)
    return replace(document, target_only_mentions=(himself,))


def write(document):
    info = ConfigInfo(name="own", corpus="custom", source_lang="en", target_lang="zh")
    write_config(Path("comealps"), info, {"test": [document]})


@pytest.fixture(autouse=True)
def folder(cli, original):
    write(original)


def stored():
    validate("comealps").raise_problems()
    return next(read_documents("comealps", "own"))


def contents():
    return {path: path.read_bytes() for path in Path("comealps").rglob("*") if path.is_file()}


def chains(mentions):
    ids = dict.fromkeys(mention.cluster_id for mention in mentions)
    return [[mention.text for mention in mentions if mention.cluster_id == chain] for chain in ids]


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text("utf-8"), count=1)
    assert count, pattern
    path.write_text(text, "utf-8")
    return path


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("format", ["tagged", "conllu", "jsonl"])
def test_an_unedited_file_changes_nothing(cli, format, whole):
    before = contents()
    assert "nothing changed" in cli("amend", "own", *export_config("own", format, whole_target=whole))
    assert contents() == before


def test_a_moved_source_mention_keeps_its_projection_and_the_rest_is_as_it_was(cli, original):
    source, _ = export_config("own", "tagged")
    out = cli("amend", "own", edit(source, r"(<mention[^>]*>)a lamp", r"a \1lamp"))
    assert "doc-1, source segment 1: moved 'lamp'" in out
    document = stored()
    assert [(m.text, m.amended) for m in document.source_mentions if m not in original.source_mentions] == [
        ("lamp", True),
        ("It", False),
    ]
    assert chains(document.target_mentions) == chains(original.target_mentions)
    assert (document.target_zeros, document.target_only_mentions) == (
        original.target_zeros,
        original.target_only_mentions,
    )
    assert "1 amended mention(s)" in Path("comealps/README.md").read_text("utf-8")


def test_chains_joined_in_a_tool_that_renames_them_are_joined_on_both_sides(original):
    source, _ = export_config("own", "conllu")
    source.write_text(re.sub(r"doc_1_c[0-9a-f]+", "e1", source.read_text("utf-8")), "utf-8")
    assert [change.kind for change in amend("own", source)] == ["rechained"] * 2
    assert {mention.cluster_id for mention in stored().target_mentions} == {
        original.source_mentions[0].cluster_id
    }


def test_a_new_chain_on_both_sides_and_a_deleted_one():
    source, target = export_config("own", "tagged")
    for text in ("a lamp", "It"):
        edit(source, f"<mention[^>]*>{text}</mention>", text)
    for path, text in ((source, "a rug"), (source, "It"), (target, "一块地毯")):
        edit(path, text, f'<mention cluster_id="rug">{text}</mention>')
    amend("own", [target, source])
    assert chains(stored().source_mentions) == [["Tom", "He", "He"], ["a rug", "It"]]
    assert chains(stored().target_mentions) == [["汤姆", "他"], ["一块地毯", "它"]]


def test_what_only_a_whole_target_carries_is_deleted_only_there(original):
    _, target = export_config("own", "tagged")
    amend("own", edit(target, "<mention[^>]*>它</mention>", "它"))
    assert stored().source_mentions[3].projection == "unaligned" and stored().target_zeros
    _, target = export_config("own", "tagged", whole_target=True)
    amend("own", edit(edit(target, "<zero[^>]*>", ""), "<mention[^>]*>自己</mention>", "自己"))
    assert (stored().target_zeros, stored().target_only_mentions) == ((), ())


def test_a_row_may_change_a_type_and_move_a_zero():
    (path,) = export_config("own", "jsonl")
    row = json.loads(path.read_text("utf-8"))
    row["source_mentions"][0]["type"], row["target_zeros"][0]["position"] = "nominal", 3.0
    path.write_text(json.dumps(row))
    amend("own", path)
    assert (stored().source_mentions[0].type, stored().target_zeros[0].position) == ("nominal", 3)


@pytest.mark.parametrize(
    ("format", "side", "pattern", "replacement", "message"),
    [
        ("tagged", 0, " sat", " stood", "line 5: segment 2 should read 'He sat.'"),
        ("conllu", 0, r"\tsat\t", r"\tstood\t", r"line \d+: 'stood' stands where the text goes on 'sat"),
        ("tagged", 0, "<mention[^>]*>It</mention>", "It", "line 4: a source chain needs two mentions"),
        ("tagged", 1, "饭", '<mention cluster_id="x">饭</mention>', "line 7: the source has no chain 'x'"),
        ("tagged", 0, "</seg>", "", "not well-formed XML"),
        ("tagged", 0, 'id="doc-1"', 'id="other"', "has no document 'other'"),
        ("jsonl", 0, '"text": "Tom"', '"text": "Tim"', "its offsets give 'Tom'"),
        ("jsonl", 0, '"type": "name"', '"type": "person"', "line 1: type: Input should be 'pronoun'"),
        ("jsonl", 0, '"person": 3', '"person": true', "line 1: person: Input should be a valid integer"),
        ("jsonl", 0, '"segment": 0, "start": 0, "end": 3', '"segment": 9, "start": 0, "end": 3', "line 1"),
        ("tagged", 0, 'comealps_base="78', 'comealps_base="79', "its comealps_base was changed"),
    ],
)
def test_a_bad_edit_names_its_place_and_changes_nothing(cli, format, side, pattern, replacement, message):
    before, path = contents(), edit(export_config("own", format)[side], pattern, replacement)
    assert re.search(message, cli("amend", "own", path, fails=True))
    assert contents() == before


def test_a_later_build_discards_amendments_only_if_asked(cli):
    amend("own", edit(export_config("own", "tagged")[1], "<mention[^>]*>它</mention>", "它"))
    source, target, _ = export_config("own", "text")
    command = "annotate", "--file-source", source, "--file-target", target, "--target", "zh", "--name", "own"
    assert "--overwrite" in cli(*command, fails=True)
    cli(*command, "--overwrite")
    assert "它" in [mention.text for mention in stored().target_mentions]


SPANS = st.sets(st.tuples(st.sampled_from([0, 4, 11, 13]), st.sampled_from([17, 21, 23, 27])), min_size=2)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(SPANS)
def test_any_marks_come_back_and_survive_every_format(original, spans):
    write(original)
    (path,) = export_config("own", "jsonl")
    marks = [{"segment": 0, "start": start, "end": end, "cluster_id": "new"} for start, end in spans]
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | {"source_mentions": marks}))
    amend("own", path)
    assert {(mention.start, mention.end) for mention in stored().source_mentions} == spans
    for format in ("tagged", "jsonl"):
        assert amend("own", export_config("own", format, whole_target=True)) == []


def test_split_keeps_the_changes_to_one_split(cli, original):
    info = ConfigInfo(name="own", corpus="custom", source_lang="en", target_lang="zh")
    other = Document(doc_id="other", source=Side("en", ("",)), target=Side("zh", ("",)))
    write_config(Path("comealps"), info, {"train": [other]})
    source = edit(export_config("own", "tagged")[0], r"(<mention[^>]*>)a lamp", r"a \1lamp")
    error = cli("amend", "own", source, "--split", "train", fails=True)
    assert "split train of own has no document 'doc-1'" in error and stored() == original
    assert "1 change(s)" in cli("amend", "own", source, "--split", "test")
