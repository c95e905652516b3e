"""No command replaces what it cannot make again, unless it is told to."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from datasets import load_dataset

from comealps_datasets import amend, export_config, gather
from comealps_datasets.api import building
from comealps_datasets.cli import validate
from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.records.errors import ModelError

CONFIG = "custom-en-de"
CHAINS = {"1": {"0-3": {"text": "Ben"}, "15-17": {"text": "He"}, "29-31": {"text": "He"}}}


@pytest.fixture
def annotate(cli):
    """Writes the two files, and annotates them without a resolver or an aligner."""

    def run(*flags, more="", ending="slept", target="de", fails=False):
        Path("en").write_text(f"Ben came home.\nHe was tired.\nHe {ending}.\n{more}")
        Path("de").write_text(f"Ben kam heim.\nEr war müde.\nEr schlief.\n{more}", "utf-8")
        Path("chains.json").write_text(json.dumps(CHAINS))
        files = "--file-source", "en", "--file-target", "de", "--target", target
        return cli(
            "annotate", *files, "--coreference", "file:chains.json", "--method", "coref", *flags, fails=fails
        )

    return run


def correct(folder="comealps", after=" was"):
    source, _ = export_config(CONFIG, "tagged", dataset=folder)
    source.write_text(re.sub(f"<mention[^>]*>He</mention>{after}", f"He{after}", source.read_text()))
    assert amend(CONFIG, source, dataset=folder)


def row(folder="comealps"):
    return next(StoredDataset(folder).rows(CONFIG, "test"))


@pytest.mark.model
def test_another_corpus_under_one_name_is_refused_and_the_same_text_is_a_rebuild(annotate):
    annotate()
    assert re.search("other text.*--name.*--overwrite", annotate(ending="left", fails=True))
    annotate("--tokenized")
    annotate(more="Amen.\n")
    annotate(fails=True)
    assert row()["source"][2:] == ["He slept.", "Amen."]
    annotate("--overwrite", ending="left")
    assert row()["source"][2:] == ["He left."]


@pytest.mark.model
def test_gather_and_get_replace_no_other_corpus(annotate, cli):
    annotate("--shard", "0/1", ending="left")
    annotate("--output", "other", ending="left")
    annotate()
    assert "other text" in cli("gather", fails=True)
    assert "other text" in cli("get", CONFIG, "--from", "other", fails=True)
    assert row()["source"][2] == "He slept."
    gather("comealps", CONFIG, overwrite=True)
    assert row() == row("other")


@pytest.mark.model
@pytest.mark.parametrize("flags", [(), ("--overwrite",)])
def test_a_build_refuses_at_its_commit_if_the_split_was_amended_meanwhile(annotate, monkeypatch, flags):
    annotate()
    monkeypatch.setattr(building, "note_duration", lambda *arguments, **options: correct())
    assert "changed by another command" in annotate(*flags, fails=True)
    assert len(row()["source_mentions"]) == 2


@pytest.mark.model
def test_get_needs_our_amendments_and_not_just_as_many(annotate, cli):
    annotate()
    correct(shutil.copytree("comealps", "theirs"), " slept")
    correct()
    assert "--overwrite" in cli("get", CONFIG, "--from", "theirs", fails=True)
    cli("get", CONFIG, "--from", "theirs", "--overwrite")
    assert row() == row("theirs")


@pytest.mark.model
def test_the_default_name_keeps_a_region_or_a_script(annotate):
    for tag, split in (("de_AT", "test"), ("DE-ch", "validation"), ("deu", "test"), ("de-Latf", "test")):
        annotate("--split", split, target=tag)
    assert StoredDataset("comealps").configs == [CONFIG, f"{CONFIG}_AT", f"{CONFIG}_CH", f"{CONFIG}_Latf"]


@pytest.mark.model
def test_a_flag_of_one_value_is_not_given_twice(annotate):
    assert "--target is given twice" in annotate("--target", "fr", fails=True)
    Path("config.json").write_text('{"name": "a", "--Name": "b"}')
    assert "'--Name' twice" in annotate("--config", "config.json", fails=True)
    annotate("--target", "de")


@pytest.mark.model
@pytest.mark.parametrize("output", ["[2024] data", "json"])
def test_the_printed_call_loads_the_dataset(annotate, output, tmp_path):
    call = annotate("--output", output).splitlines()[-1]
    loaded = eval(call, {"load_dataset": lambda *a, **k: load_dataset(*a, **k, cache_dir=tmp_path / "hf")})
    assert loaded["test"][0] == row(output)


def test_an_output_whose_path_is_not_utf8_is_refused_at_once(annotate):
    assert "is not UTF-8; rename" in annotate("--output", os.fsdecode(b"caf\xe9"), fails=True)
    assert sorted(map(str, Path().iterdir())) == ["chains.json", "de", "en"]


@pytest.mark.parametrize("is_wrapped", [False, True])
@pytest.mark.parametrize("library", ["numpy", "torch"])
def test_too_little_memory_is_one_line(cli, monkeypatch, library, is_wrapped):
    def allocate(args):
        try:
            __import__(library).empty(2**58)
        except Exception as error:
            if is_wrapped:
                raise ModelError("cannot load the model") from error
            raise

    monkeypatch.setattr(validate, "run", allocate)
    assert re.search("too little memory.*--preset fast", cli("validate", fails=True))
