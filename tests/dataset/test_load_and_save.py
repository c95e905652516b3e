"""`load` from any working directory, and `save` for what is in memory."""

import shutil
from pathlib import Path

import datasets
import pytest
from datasets import ClassLabel, concatenate_datasets, load_from_disk

import comealps_datasets
from comealps_datasets import InputError, context_view, export_config, mention_view, save, validate
from comealps_datasets.dataset.publishing import release
from comealps_datasets.dataset.schema.features import SCHEMA
from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.dataset.store.licenses import may_share_text
from comealps_datasets.dataset.store.reading import StoredDataset

TED = "iwslt17-en-fr"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    (here := tmp_path / "[notebooks]").mkdir()
    monkeypatch.chdir(here)
    monkeypatch.setenv("COMEALPS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "hf")


@pytest.fixture
def data(talks, tmp_path, monkeypatch):
    monkeypatch.setattr(release, "RELEASE", tmp_path / "release")
    for split in ("test", "validation"):
        release.write_release(talks[0], TED, split, release.RELEASE)
    return talks[1]


def test_the_release_is_joined_once_and_nothing_is_written_here(data, talks):
    test = comealps_datasets.load("IWSLT17-en-fr", "test", data_dir=data)
    assert list(test) == list(StoredDataset(talks[0]).rows(TED, "test")) and test.split == "test"
    assert comealps_datasets.load(TED, data_dir=data).num_rows == {"test": 2, "validation": 1}
    shutil.rmtree(data)
    assert "cettolo2017iwslt" in comealps_datasets.load(TED)["validation"].info.citation
    assert list(Path().iterdir()) == []


def test_a_new_release_and_a_rebuild_are_never_hidden_by_a_copy(data, talks, info, document):
    comealps_datasets.load(TED, data_dir=data)
    ted = info(TED, corpus="iwslt17")
    write_config(talks[0], ted, {"test": [document("1", domain="new")]})
    release.write_release(talks[0], TED, "test", release.RELEASE)
    assert list(comealps_datasets.load(TED, "test", data_dir=data)["domain"]) == ["new"]
    for domain in ("ours", "rebuilt"):
        write_config(Path("comealps"), ted, {"test": [document("1", domain=domain)]})
        assert list(comealps_datasets.load(TED.upper())["test"]["domain"]) == [domain]
    assert len(comealps_datasets.load(TED, "validation", data_dir=data)) == 1


def test_an_older_folder_has_todays_columns(v1):
    rows = comealps_datasets.load("stories-en-fr", "test", dataset=v1("dataset"))
    assert rows.features.arrow_schema == SCHEMA and rows[0]["source_mentions"][0]["gender"] is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["iwslt17-zh-en"], "no config 'iwslt17-zh-en', but iwslt17-en-zh has"),
        (["ntrex-de-fr-CA"], "ntrex-en-de and ntrex-en-fr-CA share their English"),
        (["custom-en-de"], r"custom-en-de is not in .*comealps \(dataset= names another folder"),
        (["ntrex-en-uk"], "comealps build ntrex-en-uk"),
        ([TED, "train"], "--split train"),
        ([TED, "dev"], "choose from: test, validation"),
    ],
)
def test_what_is_not_there_names_what_serves(data, arguments, message):
    with pytest.raises(InputError, match=message):
        comealps_datasets.load(*arguments)


def test_info_has_the_licence_and_the_citation_either_way(tmp_path, info, document, load):
    write_config(tmp_path / "d", info(license="mit", citation="@misc{ida}"), {"test": [document()]})
    for rows in (load(tmp_path / "d", "talks"), comealps_datasets.load("talks", dataset=tmp_path / "d")):
        assert (rows["test"].info.license, rows["test"].info.citation) == ("mit", "@misc{ida}")


def test_some_rows_are_saved_with_their_making_and_their_terms(data, caplog):
    rows = comealps_datasets.load(TED, data_dir=data).filter(lambda row: row["doc_id"] != "1")
    rows.map(lambda row: {"mine": 1}).save_to_disk("../kept")
    assert save(load_from_disk("../kept"), "some") == "some" and "mine is not stored" in caplog.text
    assert validate("comealps").documents == {("some", "test"): 1, ("some", "validation"): 1}
    split = StoredDataset("comealps").split("some", "test")
    assert split.info.settings == {"alpha": 0.5} and not may_share_text(split.info)
    assert split.statistics.source_words == 16 and export_config("some", "tagged")


def test_saving_loses_no_text_and_no_correction(folder, untag):
    rows = comealps_datasets.load("talks", "test", dataset=folder)
    untag(folder, "Elle")
    with pytest.raises(InputError, match=r"corrections.*--overwrite"):
        save(rows, output=folder)
    save(rows, output=folder, overwrite=True)
    assert list(StoredDataset(folder).rows("talks", "test")) == list(rows)


def test_what_cannot_be_saved_is_named(folder):
    rows = comealps_datasets.load("talks", "test", dataset=folder)
    for wrong, message in (
        (list(rows), "not a list"),
        (rows.remove_columns("source_mentions"), "has no source_mentions"),
        (rows.map(lambda row: {"source": ["", "", ""]}), "'a' cannot be saved: source segment 0"),
        (rows.select([]), "no documents"),
        (concatenate_datasets([rows, rows]), "'a' is used twice"),
    ):
        with pytest.raises(InputError, match=message):
            save(wrong)
    assert not Path("comealps").exists()


def test_rows_in_place_of_a_name_are_sent_to_save(folder):
    rows = comealps_datasets.load("talks", "test", dataset=folder)
    for config, dataset in ((rows, "comealps"), (rows, folder), ("talks", rows)):
        with pytest.raises(InputError, match="`save` stores"):
            export_config(config, "conllu", dataset=dataset)


def test_the_views_keep_the_users_own_columns(folder):
    rows = comealps_datasets.load("talks", "test", dataset=folder)
    rows = rows.add_column("genre", [1, 0], feature=ClassLabel(names=["talk", "news"]))
    rows = rows.add_column("speaker", ["Ida", "Ben"]).select([1, 0])
    mentions = mention_view(rows)
    assert list(mentions["genre"]) == [0] * 5 + [1] * 5 and mentions.features["genre"].names == [
        "talk",
        "news",
    ]
    assert (mentions[0]["doc_speaker"], mentions[0]["speaker"]) == ("Ben", None)
    assert list(context_view(rows, 1)["genre"]) == [0] * 3 + [1] * 3
    assert mention_view(rows.select([])).column_names == mentions.column_names
