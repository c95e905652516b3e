"""A dataset whose files were harmed after they were written."""

import random
from collections import Counter

import pytest

from comealps_datasets import export_config, gather, get, validate
from comealps_datasets.dataset import parquet
from comealps_datasets.dataset.folder import write_config, write_shard
from comealps_datasets.dataset.reading import StoredDataset
from comealps_datasets.records.errors import InputError


def flip(file, bit):
    content = bytearray(file.read_bytes())
    content[bit // 8] ^= 1 << bit % 8
    file.write_bytes(content)


@pytest.mark.parametrize("pattern", ["*.parquet", "manifest-*.json"])
def test_any_flipped_bit_is_an_error_that_names_the_file(folder, tmp_path, pattern):
    (file,) = folder.rglob(pattern)
    for bit in random.Random(0).sample(range(8 * file.stat().st_size), 20):
        flip(file, bit)
        with pytest.raises(InputError, match=f"{file.name} is damaged"):
            validate(folder).raise_problems()
        with pytest.raises(InputError, match=f"{file.name} is damaged"):
            export_config("talks", "text", dataset=folder, output=tmp_path / "out")
        flip(file, bit)
    assert not (tmp_path / "out").exists()


def test_no_writer_gives_damaged_rows_a_new_digest(v1, document, info, tmp_path):
    old = v1("dataset")
    write_shard(tmp_path / "sharded", info(), {"test": [document()]}, 0, 1)
    stories = StoredDataset(old).split("stories-en-fr", "test").info
    for file in tmp_path.rglob("test-*.parquet"):
        flip(file, 8 * 100)
    for write in (
        lambda: write_config(old, stories, {"train": [document("new")]}),
        lambda: get("stories-en-fr", tmp_path / "got", origin=old, splits=["test"]),
        lambda: gather(tmp_path / "sharded", "talks"),
    ):
        with pytest.raises(InputError, match=r"test-00000-\w+\.parquet is damaged"):
            write()


def test_building_a_split_again_mends_it(folder, info, document):
    flip(next(folder.rglob("*.parquet")), 8 * 100)
    write_config(folder, info(), {"test": [document("a"), document("b", subset="tst2017")]})
    assert validate(folder).problems == []


def test_a_file_is_hashed_once_however_often_it_is_read(folder, tmp_path, monkeypatch):
    hashed, digest = Counter(), parquet.content_digest
    monkeypatch.setattr(parquet, "content_digest", lambda path: hashed.update([path]) or digest(path))
    assert len(export_config("talks", "text", dataset=folder, output=tmp_path)) == 3
    assert list(hashed.values()) == [1]


def test_a_manifest_that_git_gave_windows_line_ends_is_whole(folder):
    (file,) = folder.rglob("*.json")
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert validate(folder).problems == []
