"""A dataset whose files were harmed after they were written."""

import random
import shutil
from collections import Counter

import pytest

from comealps_datasets import export_config, gather, get, validate
from comealps_datasets.dataset.store import parquet
from comealps_datasets.dataset.store.folder import write_config, write_shard
from comealps_datasets.dataset.store.reading import StoredDataset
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


def cuts(card):
    """At the edges of its parts, inside a character, and anywhere."""
    edges = (0, 2, card.index(b"comealps_manifests") + 25, card.index("ž".encode()) + 1, len(card) - 1)
    end = card.index(b"\n---\n")
    return [*edges, *range(end, end + 7), *random.Random(0).sample(range(len(card)), 8)]


def test_a_folder_is_read_without_its_card_and_the_next_writer_restores_it(
    folder, info, document, contents, caplog
):
    write_config(folder, info("news"), {"test": [document()]})
    before, card = contents(folder), folder / "README.md"
    for size in cuts(before["README.md"]):
        card.write_bytes(before["README.md"][:size])
        assert StoredDataset(folder).configs == ["news", "talks"]
        assert contents(folder) == before | {"README.md": before["README.md"][:size]}
    card.unlink()
    assert validate(folder).problems == [] and not card.exists()
    assert f"`comealps get news --from {folder} --output {folder}`" in caplog.text
    get("news", folder, origin=folder)
    assert contents(folder) == before


def test_the_card_of_a_version_1_folder_is_written_again_for_its_files(v1, load):
    card = v1("dataset") / "README.md"
    card.write_bytes(card.read_bytes()[:200])
    get("stories-en-fr", card.parent, origin=card.parent)
    assert validate(card.parent).problems == []
    assert "speakers" not in load(card.parent, "notes-en-uk", split="test").column_names


@pytest.mark.parametrize("has_card", [True, False])
def test_a_manifest_that_is_cut_short_harms_only_its_own_config(folder, info, document, load, has_card):
    (manifest,) = folder.rglob("*.json")
    whole = manifest.read_bytes()
    manifest.write_bytes(whole[:100])
    if not has_card:
        (folder / "README.md").unlink()
    write_config(folder, info("news"), {"test": [document()]})
    assert load(folder, "news").num_rows == {"test": 1}
    assert not has_card or load(folder, "talks").num_rows == {"test": 2}
    report = validate(folder)
    assert report.documents == {("news", "test"): 1} and f"{manifest.name} is damaged" in report.problems[0]
    with pytest.raises(InputError, match="is damaged"):
        write_config(folder, info(), {"train": [document()]})
    manifest.write_bytes(whole)
    assert validate(folder).documents == {("news", "test"): 1, ("talks", "test"): 2}


def test_a_build_into_a_folder_without_its_card_keeps_the_other_configs(folder, info, document):
    (folder / "README.md").unlink()
    write_config(folder, info("news"), {"test": [document()]})
    assert StoredDataset(folder).configs == ["news", "talks"]


def test_of_two_manifests_the_one_with_all_its_files_counts(folder, info, document, tmp_path):
    replaced = shutil.move(next(folder.rglob("*.json")), tmp_path)
    (folder / "README.md").unlink()
    write_config(folder, info(), {"test": [document("new")]})
    shutil.copy(replaced, folder / "data/talks")
    (folder / "README.md").unlink()
    assert [row["doc_id"] for row in StoredDataset(folder).rows("talks", "test")] == ["new"]


def test_what_a_user_wrote_in_the_readme_is_never_overwritten_by_reading(folder):
    card = folder / "README.md"
    ours = card.read_text("utf-8")
    metadata = ours[: ours.index("\n# COME-ALPs")]
    for edited in (
        ours + "Mine.",
        ours.replace("## Quality", "## Mine"),
        metadata + "\n# COME-ALPs\n\nMine.",
    ):
        card.write_text(edited, "utf-8")
        assert validate(folder).problems == []
        assert card.read_text("utf-8") == edited
    for another in ("# Mine\n", "---\nlicense: mit\n", "---\npretty_name: COME-ALPs\n---\nMine."):
        card.write_text(another)
        with pytest.raises(InputError, match="not the card of a COME-ALPs dataset"):
            validate(folder)
        assert card.read_text() == another
