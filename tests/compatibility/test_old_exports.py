"""What 47ae232 wrote, in `v2/corrections/`: exports without a base, and amendments that were only counted."""

import re
import shutil
from pathlib import Path

import pytest

from comealps_datasets import InputError, amend, export_config, get, validate
from comealps_datasets.dataset.store.reading import read_documents


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent / "v2/corrections", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def edited(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, Path(path).read_text("utf-8"), count=1)
    assert count
    (copy := Path("copy", Path(path).name)).parent.mkdir(exist_ok=True)
    copy.write_text(text, "utf-8")
    return copy


def stored(folder="dataset"):
    validate(folder).raise_problems()
    return next(read_documents(folder, "own"))


@pytest.mark.parametrize("ending", ["xml", "conllu", "jsonl"])
@pytest.mark.parametrize("folder", ["dataset", "amended-since"])
def test_an_unedited_export_changes_nothing(ending, folder):
    if folder != "dataset":
        source = edited("export/own.test.source.xml", r"(<mention[^>]*>)a lamp", r"a \1lamp")
        amend("own", source, dataset=shutil.copytree("dataset", folder))
    assert amend("own", list(Path("export").glob(f"*.{ending}")), dataset=folder) == []


def test_two_copies_of_one_export_both_load_and_the_other_ids_stay():
    ids = [mention.mention_id for mention in stored().source_mentions]
    for pattern, replacement in (
        (r"(<mention[^>]*>)a lamp", r"a \1lamp"),
        ("<mention[^>]*>He</mention> sat", "He sat"),
    ):
        amend("own", edited("export/own.test.source.xml", pattern, replacement), dataset="dataset")
    mentions = stored().source_mentions
    assert [mention.text for mention in mentions] == ["Tom", "lamp", "It", "He"]
    assert [m.mention_id for m in mentions if not m.amended] == [ids[0], *ids[3:]]


def test_the_same_files_twice_after_a_mention_changed_its_chain():
    lamp = stored().source_mentions[1].cluster_id
    source = edited(
        "export/own.test.source.xml", r'"[^"]*">He</mention> cooked', f'"{lamp}">He</mention> cooked'
    )
    files = [source, "export/own.test.target.xml"]
    assert [change.kind for change in amend("own", files, dataset="dataset")] == ["rechained"]
    assert amend("own", files, dataset="dataset") == []
    assert stored().target_mentions[-1].cluster_id == lamp


def test_counted_amendments_are_replaced_only_by_their_own_copy_or_its_successor():
    later = shutil.copytree("amended", "later")
    get("own", "amended", origin=later)
    for folder in ("dataset", later):
        source, _ = export_config("own", "tagged", dataset=folder)
        amend("own", edited(source, r"(<mention[^>]*>)a lamp", r"a \1lamp"), dataset=folder)
    with pytest.raises(InputError, match="--overwrite"):
        get("own", "amended", origin="dataset")
    get("own", "amended", origin=later)
    assert stored("amended") == stored(later)
