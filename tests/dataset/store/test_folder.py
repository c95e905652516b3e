import errno
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier
from unittest.mock import Mock

import pytest

from comealps_datasets.cli.main import main
from comealps_datasets.dataset.schema.features import SCHEMA, to_row, upgrade
from comealps_datasets.dataset.schema.manifest import Manifest, Split
from comealps_datasets.dataset.schema.statistics import Statistics
from comealps_datasets.dataset.store import parquet
from comealps_datasets.dataset.store.folder import gather, write_config, write_shard
from comealps_datasets.dataset.store.reading import StoredDataset, read_documents
from comealps_datasets.dataset.store.validation import validate
from comealps_datasets.records.errors import InputError


def ids(folder, config="talks", **options):
    return [document.doc_id for document in read_documents(folder, config, **options)]


def test_the_folder_loads_by_its_bare_name_and_streams(folder, load, document, monkeypatch):
    monkeypatch.chdir(folder.parent)
    test = load("comealps", "talks")["test"]
    assert test.features.arrow_schema.equals(SCHEMA)
    assert test[0] == to_row(document("a"))
    assert list(load("comealps", "talks", streaming=True)["test"]) == list(test)


def test_statistics(tmp_path, info, document):
    counts = write_config(tmp_path, info(), {"test": map(document, "abcdefghijkl")})["test"]
    assert counts.model_dump(exclude={"first_flagged"}) == {
        "documents": 12,
        "segments": 36,
        "source_words": 192,
        "source_chains": 24,
        "source_mentions": 60,
        "target_chains": 24,
        "target_mentions": 48,
        "target_only_mentions": 0,
        "unlinked_pronouns": 0,
        "amended_mentions": 0,
        "amendments": 0,
        "projection": {"projected": 48, "unaligned": 12},
        "adjustments": {"clipped": 12},
        "flags": {"poor_alignment": 12},
    }
    assert counts.first_flagged == {"poor_alignment": [(doc_id, 2) for doc_id in "abcdefghij"]}


def test_the_datasets_cache_never_hides_a_rebuild(folder, load, info, document):
    assert load(folder, "talks")["test"]["domain"] == ["", ""]
    write_config(folder, info(), {"test": [document("a", domain="x"), document("b", domain="y")]})
    assert load(folder, "talks")["test"]["domain"] == ["x", "y"]
    assert len(list(folder.glob("data/talks/*"))) == 2


def test_other_configs_and_splits_stay_with_their_own_settings(folder, load, info, document):
    write_config(folder, info("news"), {"test": [document("n")]})
    write_config(folder, info(settings={"alpha": 0.7}), {"validation": [document("v")]})
    assert load(folder, "talks").num_rows == {"test": 2, "validation": 1}
    assert ids(folder, "news") == ["n"]
    splits = StoredDataset(folder).manifest("talks").splits
    assert [split.info.settings["alpha"] for split in splits.values()] == [0.5, 0.7]


def test_a_split_written_into_a_version_1_config_upgrades_that_config_alone(v1, load, document):
    folder = v1("dataset")
    old = load(folder, "stories-en-fr")
    notes = load(folder, "notes-en-uk")["test"]
    write_config(
        folder, StoredDataset(folder).split("stories-en-fr", "test").info, {"train": [document("x")]}
    )
    new = load(folder, "stories-en-fr")
    assert new["train"][0] == to_row(document("x"))
    for split in ("test", "validation"):
        assert new[split].features.arrow_schema.equals(SCHEMA)
        assert list(new[split]) == list(map(upgrade, old[split]))
    assert len(list(folder.glob("data/stories-en-fr/*"))) == 4
    untouched = load(folder, "notes-en-uk", download_mode="force_redownload")["test"]
    assert (untouched.features, list(untouched)) == (notes.features, list(notes))
    assert validate(folder).problems == []


def test_a_manifest_keeps_its_name_when_the_statistics_gain_a_field(v1, monkeypatch):
    stored = StoredDataset(v1("dataset"))
    monkeypatch.setattr(Manifest, "model_dump", lambda self, mode: {"more": 0})
    assert stored.manifest("notes-en-uk").path == stored.manifest_paths["notes-en-uk"]


def test_the_bytes_do_not_depend_on_the_order_of_builds(tmp_path, info, document, contents):
    builds = [("x", "test", "a"), ("x", "train", "b"), ("y", "test", "c")]
    for name, order in (("one", builds), ("two", builds[::-1])):
        for config, split, doc_id in order:
            write_config(tmp_path / name, info(config), {split: [document(doc_id)]})
    assert contents(tmp_path / "one") == contents(tmp_path / "two")


def test_rows_stream_into_several_files(tmp_path, info, document, monkeypatch):
    monkeypatch.setattr(parquet, "GROUPS_IN_A_FILE", 2)
    rows = [to_row(document(str(number))) for number in range(5)]
    files_seen = []

    def watched():
        for row in rows:
            files_seen.append(len(list(tmp_path.glob("*.parquet"))))
            yield row

    empty = Split(info=info(), statistics=Statistics(), files=[], num_bytes=0)
    files = parquet.write_rows(tmp_path, "test", watched(), empty, "text", group_size=1).files
    assert files_seen == [0, 0, 1, 1, 2]
    assert list(parquet.read_rows(tmp_path / file for file in files)) == rows


def test_two_builds_share_a_folder(tmp_path, info, document):
    both_writing = Barrier(2, timeout=60)

    def build(name):
        def documents():
            yield document(f"{name}1")
            both_writing.wait()
            yield document(f"{name}2")

        write_config(tmp_path / "out", info(name), {"test": documents()})

    with ThreadPoolExecutor() as pool:
        list(pool.map(build, "xy"))
    assert [ids(tmp_path / "out", name) for name in "xy"] == [["x1", "x2"], ["y1", "y2"]]


# Forks one writer for each step that touches the disk, and kills it there.
KILL_AT_EVERY_STEP = """
import itertools, os, shutil, signal, sys
from pathlib import Path
from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.dataset.store.reading import StoredDataset, read_documents

folder = Path(sys.argv[1])
info = StoredDataset(folder).split("talks", "test").info
documents = list(read_documents(folder, "talks"))[:1]
write_config(shutil.copytree(folder, folder.with_name("unbroken")), info, {"test": documents})
for step in itertools.count():
    copy = shutil.copytree(folder, folder.with_name(f"killed-{step}"))
    if os.fork() == 0:
        steps = itertools.count()
        def kill(event, args):
            if event in ("os.rename", "os.remove", "os.rmdir") and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(kill)
        write_config(copy, info, {"test": documents})
        os._exit(0)
    if not os.WIFSIGNALED(os.wait()[1]):
        break
"""


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs fork and SIGKILL")
def test_a_kill_at_any_step_leaves_a_whole_dataset_and_the_next_build_tidies_up(folder, load, info, contents):
    subprocess.run([sys.executable, "-c", KILL_AT_EVERY_STEP, folder], check=True, timeout=300)
    documents = list(read_documents(folder, "talks"))[:1]
    outcomes = set()
    for killed in folder.parent.glob("killed-*"):
        outcomes.add(tuple(ids(killed)))
        assert [row["doc_id"] for row in load(killed, "talks", streaming=True)["test"]] == ids(killed)
        write_config(killed, info(), {"test": documents})
        assert contents(killed) == contents(folder.with_name("unbroken"))
    assert outcomes == {("a", "b"), ("a",)}


def test_a_write_that_the_system_cuts_short_changes_nothing(folder, info, document, contents):
    resource = pytest.importorskip("resource")
    before, limits = contents(folder), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2_000, limits[1]))
    try:
        with pytest.raises(OSError, match=r"disk is full.*unchanged"):
            write_config(folder, info(), {"test": [document("new")]})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(folder) == before


@pytest.mark.parametrize("command", [["view"], ["export", "--format", "tagged"]])
def test_a_disk_that_fills_leaves_the_earlier_page_or_export_and_nothing_else(folder, cli, contents, command):
    resource = pytest.importorskip("resource")
    cli(*command, "talks")
    before, limits = (contents(Path()), set(Path().rglob("*"))), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, limits[1]))
    try:
        error = cli(*command, "talks", fails=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert re.search(r"disk is full .* writing \S*talks\S*; what was there is unchanged", error)
    assert (contents(Path()), set(Path().rglob("*"))) == before


@pytest.mark.parametrize("step", range(3))
def test_a_disk_that_fills_while_files_move_in_leaves_the_dataset(folder, info, document, monkeypatch, step):
    calls = iter(range(3))

    def fsync(_):
        if next(calls) == step:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="disk is full"):
        write_config(folder, info(), {"test": [document("new")]})
    assert ids(folder) == ["a", "b"]


def test_a_failed_first_build_leaves_no_folder(tmp_path, info, document):
    with pytest.raises(InputError, match="split train of talks has no documents"):
        write_config(tmp_path / "out", info(), {"test": [document()], "train": []})
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "readme", [b"# Mine\n", b"---\nlicense: mit\n---\n", b"---\n: [\n---\n", b"\xff\xfe"]
)
def test_another_readme_is_never_overwritten(tmp_path, info, document, contents, readme):
    (tmp_path / "README.md").write_bytes(readme)
    with pytest.raises(InputError, match="not the card of a COME-ALPs dataset"):
        write_config(tmp_path, info(), {"test": [document()]})
    assert contents(tmp_path) == {"README.md": readme}


def test_a_card_saved_on_windows_is_still_ours(folder):
    card = folder / "README.md"
    card.write_bytes(b"\xef\xbb\xbf" + card.read_bytes().replace(b"\n", b"\r\n"))
    assert ids(folder) == ["a", "b"]


def test_deleting_the_folder_of_a_config_removes_it_and_other_files_stay(folder, info, document):
    (folder / "data/talks").rename(folder / "data/mine")
    write_config(folder, info("mine"), {"train": [document()]})
    (folder / "data/mine/notes.parquet").touch()
    write_config(folder, info("mine"), {"train": [document("other")]})
    assert StoredDataset(folder).configs == ["mine"]
    assert (folder / "data/mine/notes.parquet").exists()


@pytest.mark.parametrize(
    ("name", "split", "changes", "message"),
    [
        *((name, "test", {}, "cannot name a config") for name in ("", "../x", "a b", "__x", "x*", "x" * 101)),
        *(("x", split, {}, "cannot name a split") for split in ("", "dev-2010", "all", "a/b")),
        ("Talks", "test", {}, "more than case"),
        ("talks", "train", {"target_lang": "de"}, "is custom en-fr, not custom en-de"),
        ("talks", "train", {}, r"'a' is used twice in talks \(in test and train\)"),
    ],
)
def test_refusals_change_nothing(folder, info, document, contents, name, split, changes, message):
    before = contents(folder)
    with pytest.raises(InputError, match=message):
        write_config(folder, info(name, **changes), {split: [document("a")]})
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["2024", "no", "données.v2"])
def test_names_that_yaml_could_misread_load(tmp_path, load, info, document, name):
    write_config(tmp_path / "out", info(name), {"2010": [document()]})
    assert load(tmp_path / "out", name).num_rows == {"2010": 1}


def test_reading_names_what_there_is(folder):
    assert ids(folder, subset="tst2017") == ["b"]
    for options, message in [
        ({"config": "talk"}, "did you mean 'talks'"),
        ({"split": "train"}, "choose from: test"),
        ({"subset": "x"}, "choose from: tst2016, tst2017"),
    ]:
        with pytest.raises(InputError, match=message):
            ids(folder, **options)
    with pytest.raises(InputError, match="there is no dataset in"):
        ids(folder / "nothing")


@pytest.mark.parametrize(
    ("pattern", "content", "message"),
    [
        ("*.json", '{"format_version": 99}', "format version 99.*upgrade"),
        ("*.json", "{", "is damaged"),
        ("*.parquet", "PAR1", "parquet is damaged"),
    ],
)
def test_newer_and_damaged_files_are_named(folder, pattern, content, message):
    next(folder.rglob(pattern)).write_text(content)
    with pytest.raises(InputError, match=message):
        ids(folder)


@pytest.mark.parametrize("count", [1, 3, 7])
def test_gathered_shards_are_the_unsharded_folder(tmp_path, info, document, contents, count):
    splits = {"test": [document(doc_id) for doc_id in "abcde"], "train": [document("f")]}
    write_config(tmp_path / "whole", info(), splits)
    for index in [*reversed(range(count)), 0]:  # in any order, and one of them twice
        shard = {name: documents[index::count] for name, documents in splits.items()}
        write_shard(tmp_path / "sharded", info(), shard, index, count)
    assert main(["gather", "--output", str(tmp_path / "sharded")]) == 0
    assert contents(tmp_path / "sharded") == contents(tmp_path / "whole")


@pytest.mark.parametrize(
    ("shards", "message"),
    [
        ([], "there are no shards"),
        ([(1, 3, 0.5, "x")], "lacks shards 0/3, 2/3"),
        ([(0, 2, 0.5, "x"), (1, 2, 0.7, "y")], r"differ in settings.alpha \(0.5 and 0.7\)"),
        ([(0, 1, 0.5, "x"), (1, 2, 0.5, "y")], r"N in \[1, 2\]"),
        ([(0, 2, 0.5, "x"), (1, 2, 0.5, "yz")], "not parts of one corpus"),
    ],
)
def test_gather_names_what_is_wrong(folder, info, document, shards, message):
    for index, count, alpha, doc_ids in shards:
        write_shard(folder, info(settings={"alpha": alpha}), {"test": map(document, doc_ids)}, index, count)
    with pytest.raises(InputError, match=message):
        gather(folder, "talks")
    assert ids(folder) == ["a", "b"]


@pytest.mark.parametrize("other_host", ["node-1", "node-2"])
def test_a_shard_keeps_its_files_where_no_other_sees_its_lock(
    tmp_path, info, document, monkeypatch, other_host
):
    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", lambda file, operation: None)
    monkeypatch.setattr("socket.gethostname", lambda: "node-1")

    def documents():
        yield document("a")
        monkeypatch.setattr("socket.gethostname", lambda: other_host)
        if other_host != "node-1":
            monkeypatch.setattr(os, "kill", Mock(side_effect=ProcessLookupError))
        write_shard(tmp_path, info(), {"test": [document("b")]}, 1, 2)
        yield document("c")

    write_shard(tmp_path, info(), {"test": documents()}, 0, 2)
    gather(tmp_path, "talks")
    assert ids(tmp_path) == ["a", "b", "c"]


def test_the_stage_of_another_host_goes_once_nothing_in_it_has_changed_for_weeks(folder, info, document):
    (left := folder / ".comealps-staging-00000000-1-00000000").mkdir()
    (left / "test.partial").touch()
    for old, stays in ((left, True), (left / "test.partial", False)):
        os.utime(old, (0, 0))
        write_config(folder, info(), {"test": [document()]})
        assert left.exists() == stays


def test_shards_count_from_zero(info):
    with pytest.raises(InputError, match="no shard 4/4"):
        write_shard(Path("unused"), info(), {"test": []}, 4, 4)
