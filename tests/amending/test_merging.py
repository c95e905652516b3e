"""What `amend` makes of a file whose dataset has changed since the export, or that a tool has rewritten."""

import os
import re
import shutil
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from threading import Barrier

import pytest
from udapi.block.corefud.indexclusters import IndexClusters
from udapi.core.document import Document as UdapiDocument

from comealps_datasets import InputError, amend, export_config, validate
from comealps_datasets.amending import amendment
from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.dataset.store.reading import read_documents
from comealps_datasets.records.document import Candidate, Document, Mention, Side, Span, Zero
from comealps_datasets.records.parse import Parse, Token
from comealps_datasets.steps.mentions import place_fields, source_mentions
from comealps_datasets.text.segmentation import segment

SOURCE = ("Ida bought a lamp.", "She dusted it.", "Her son broke the thing.")
TAGS = dict.fromkeys(("She", "it", "Her"), "PRON") | {"Ida": "PROPN", "lamp": "NOUN", "thing": "NOUN"}
TARGET = ("Eine Lampe kaufte Ida.", "Sie säuberte sie.", "Ihr Söhnchen zerstörte das Ding.")
PROJECTIONS = {"a lamp": "Eine Lampe", "Ida": "Ida", "She": "Sie", "Her": "Ihr", "the thing": "das Ding"}


def lamp(doc_id="lämp", zero=False):
    source, target = segment(Side("en", SOURCE)), segment(Side("de", TARGET))
    tokens = (Token(TAGS.get(form, "DET"), 0, "root", nominal=form in TAGS) for form in source.forms)
    source = replace(source, parse=Parse(tokens))
    chains = [
        tuple(Candidate(*m.span()) for m in re.finditer(words, "\n".join(SOURCE)))
        for words in ("Ida|She|Her", "a lamp|it|the thing")
    ]
    sources = {m.text: m for m in source_mentions(doc_id, source, chains)[0]}
    targets = []
    for text, words in PROJECTIONS.items():
        m = sources[text] = replace(sources[text], projection="projected")
        span = Span(m.segment, start := TARGET[m.segment].index(words), start + len(words))
        place = place_fields(target, span, target.words_in(span)[-1])
        targets.append(Mention(mention_id=m.mention_id, cluster_id=m.cluster_id, **place))
    it = sources["it"] = replace(sources["it"], projection="dropped" if zero else "unaligned")
    zeros = [Zero(mention_id=it.mention_id, cluster_id=it.cluster_id, segment=1, position=3, confidence=0.7)]
    mentions = {"source_mentions": tuple(sources.values()), "target_mentions": tuple(targets)}
    return Document(doc_id=doc_id, source=source, target=target, target_zeros=tuple(zeros * zero), **mentions)


def write(*documents, name="own"):
    info = ConfigInfo(name=name, corpus="custom", source_lang="en", target_lang="de")
    write_config(Path("comealps"), info, {"test": documents})


@pytest.fixture(autouse=True)
def folder(cli):
    write(lamp())


IDA, LAMP = (mention.cluster_id for mention in lamp().source_mentions[:2])
EDITS = {  # by name: the side, and a pattern with its replacement
    "move": (0, r"(<mention[^>]*>)a lamp", r"a \1lamp"),
    "widen": (0, r"bought (<mention[^>]*>)a lamp", r"\1bought a lamp"),
    "delete": (0, r"<mention[^>]*>a lamp</mention>", "a lamp"),
    "rechain": (0, r'"[^"]*">a lamp', f'"{IDA}">a lamp'),
    "delete Her": (0, r"<mention[^>]*>Her</mention>", "Her"),
    "delete She": (0, r"<mention[^>]*>She</mention>", "She"),
    "add son": (0, " son", f' <mention cluster_id="{IDA}">son</mention>'),
    "add son to the lamp": (0, " son", f' <mention cluster_id="{LAMP}">son</mention>'),
    "join": (0, f'cluster_id="{LAMP}"', f'cluster_id="{IDA}"'),
    "move Lampe": (1, r"(<mention[^>]*>)Eine Lampe", r"Eine \1Lampe"),
    "delete Lampe": (1, r"<mention[^>]*>Eine Lampe</mention>", "Eine Lampe"),
    "add sie": (1, " sie", f' <mention cluster_id="{LAMP}">sie</mention>'),
}


def copy(*edits):
    """A new export of both sides, with these edits."""
    paths = export_config("own", "tagged", output=mkdtemp(dir="."))
    return edit(paths, *edits)


def edit(paths, *edits):
    for side, pattern, replacement in map(EDITS.get, edits):
        text, count = re.subn(pattern, replacement, paths[side].read_text("utf-8"))
        assert count, pattern
        paths[side].write_text(text, "utf-8")
    return paths


def stored():
    validate("comealps", ["own"]).raise_problems()
    return next(read_documents("comealps", "own"))


def marks(document):
    columns = document.source_mentions, document.target_mentions, document.target_only_mentions
    return [[(mention.text, mention.cluster_id) for mention in column] for column in columns]


@pytest.mark.parametrize(
    "edits",
    [
        ("move", "delete Her"),
        ("move", "move Lampe"),
        ("rechain", "move Lampe"),
        ("rechain", "delete Lampe"),
        ("move", "move"),
        ("add son to the lamp", "join"),
        ("add sie", "join"),
    ],
    ids=" and ".join,
)
def test_two_copies_give_the_same_in_either_order_and_loading_again_changes_nothing(edits):
    results = []
    for order in (edits, edits[::-1]):
        write(lamp())
        for paths in (copies := [copy(name) for name in order]):
            amend("own", paths)
        assert [amend("own", paths) for paths in copies] == [[], []]
        results.append(marks(stored()))
    write(lamp())
    amend("own", copy(*dict.fromkeys(edits)))
    assert results == [marks(stored())] * 2


@pytest.mark.parametrize(
    "edits",
    [
        ("move", "widen"),
        ("move", "delete"),
        ("move", "rechain"),
        ("delete", "rechain"),
        ("delete", "move Lampe"),
        ("move Lampe", "delete Lampe"),
        ("add son", "add son to the lamp"),
        ("delete Her", "delete She"),
    ],
    ids=" and ".join,
)
@pytest.mark.parametrize("step", [1, -1])
def test_two_edits_that_disagree_are_an_error_with_its_place(cli, edits, step):
    first, second = (copy(name) for name in edits[::step])
    amend("own", first)
    before = stored()
    assert re.search(
        r"xml, line \d: .*'.+' in (source|target) segment \d", cli("amend", "own", *second, fails=True)
    )
    assert stored() == before
    cli("amend", "own", *second, "--overwrite")
    overwritten = marks(stored())[0]
    write(lamp())
    amend("own", second)
    assert overwritten == marks(stored())[0]


def test_a_file_that_was_loaded_may_be_edited_further():
    amend("own", paths := copy("move", "add son"))
    assert [(c.kind, c.text) for c in amend("own", edit(paths, "delete Her"))] == [("deleted", "Her")]


def test_an_old_file_never_undoes_a_later_correction():
    amend("own", paths := copy("add son"))
    source, _ = copy()
    source.write_text(re.sub("<mention[^>]*>son</mention>", "son", source.read_text("utf-8")), "utf-8")
    amend("own", source)
    with pytest.raises(InputError, match="'son' in source segment 3 was changed in another way"):
        amend("own", paths)


def test_after_a_rebuild_only_the_edits_are_applied():
    paths = copy("move")
    write(lamp(zero=True))
    assert [change.kind for change in amend("own", paths)] == ["moved"] and stored().target_zeros


def test_a_moved_target_mention_outlives_its_source_mention():
    changes = amend("own", copy("delete", "move Lampe"))
    assert [(change.side, change.kind) for change in changes] == [("source", "deleted"), ("target", "moved")]
    assert marks(stored())[2] == [("Lampe", LAMP)]


def test_two_amends_at_once_both_count(monkeypatch):
    write(lamp("a"), lamp("b"))
    (path,) = export_config("own", "jsonl")
    for name, row in zip("ab", path.read_text("utf-8").splitlines(), strict=True):
        Path(name).write_text(row.replace('"type": "name"', '"type": "nominal"', 1), "utf-8")
    both_have_read, waiting, write_rows = Barrier(2, timeout=60), iter(range(2)), amendment.write_rows

    def written_together(*arguments):
        split = write_rows(*arguments)
        if next(waiting, None) is not None:
            both_have_read.wait()
        return split

    monkeypatch.setattr(amendment, "write_rows", written_together)
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda name: len(amend("own", name)), "ab")) == [1, 1]
    assert [d.source_mentions[0].type for d in read_documents("comealps", "own")] == ["nominal"] * 2


def renumbered(paths):
    for path in paths:
        document = UdapiDocument(str(path))
        IndexClusters().process_document(document)
        document.store_conllu(str(path))
        assert "comealps_base" in path.read_text("utf-8") and "Entity=(e1-" in path.read_text("utf-8")
    return paths


def test_a_mention_joins_the_chain_that_its_own_renumbered_file_means():
    source, target = renumbered(export_config("own", "conllu"))
    text = re.sub(r"(\tsie\t.*\t)(Space.*)", r"\1Entity=(e1--1)|\2", target.read_text("utf-8"))
    target.write_text(text, "utf-8")
    assert [(change.kind, change.text) for change in amend("own", [source, target])] == [("added", "sie")]
    assert ("sie", LAMP) in marks(stored())[1]


def test_a_renumbered_file_with_zeros_changes_nothing():
    write(lamp(zero=True))
    assert amend("own", renumbered(export_config("own", "conllu", whole_target=True))) == []


@pytest.mark.parametrize("format", ["tagged", "conllu", "jsonl"])
def test_a_file_that_was_saved_decomposed_is_read(format):
    paths = export_config("own", format)
    for path in paths:
        path.write_text(unicodedata.normalize("NFD", path.read_text("utf-8")), "utf-8")
    assert amend("own", paths) == []


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_file_comes_through_a_pipe():
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as pool:
        pool.submit(Path("pipe").write_bytes, copy("move Lampe")[1].read_bytes())
        assert [change.text for change in amend("own", "pipe")] == ["Lampe"]


def test_a_side_in_the_configs_name_is_not_the_files():
    write(lamp(), name="open.source")
    paths = export_config("open.source", "tagged")
    assert amend("open.source", paths) == []
    for path in paths:
        path.write_text(re.sub(r' comealps_base="\w+"', "", path.read_text("utf-8")), "utf-8")
    assert amend("open.source", paths) == []


def test_an_export_replaces_edits_only_once_they_are_loaded(cli):
    command = "export", "own", "--format", "tagged"
    paths = edit(export_config("own", "tagged"), "move")
    edited = shutil.copy(paths[0], "edited.xml")
    assert re.search("source.xml may hold edits.*--overwrite", cli(*command, fails=True))
    assert paths[0].read_bytes() == Path(edited).read_bytes()
    amend("own", paths)
    cli(*command)
    paths[0].write_text(paths[0].read_text("utf-8") + "<!-- ask Ida -->", "utf-8")
    amend("own", paths)
    cli(*command, fails=True)
    cli(*command, "--overwrite")
    assert "ask Ida" not in paths[0].read_text("utf-8")
