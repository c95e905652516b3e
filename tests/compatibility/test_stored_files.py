"""What earlier releases wrote, in `v1/` and `v2/`, opens whole. Ours may add to it and change nothing."""

import json
import re
import shutil
from pathlib import Path

import lxml.html
import pytest
from datasets import load_dataset

from comealps_datasets import context_view, export_config, mention_view, score, show, validate

STORIES, NOTES = "stories-en-fr", "notes-en-uk"
SPLITS = [(STORIES, "test"), (STORIES, "validation"), (NOTES, "test")]
TEXT = {
    "test": "--file-source inputs/stories.en --file-target inputs/stories.fr --doc-ids inputs/stories.ids",
    "validation": "--file-source inputs/letters.en.sgm --file-target inputs/letters.fr.sgm",
}


@pytest.fixture(autouse=True, params=["v1", "v2"])
def in_a_copy(request, tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name(request.param), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def load(folder, config, split):
    return load_dataset(str(Path(folder).resolve()), config, split=split, cache_dir="hf")


def json_lines(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def old_part(value, old):
    """`value` without the keys that `old` does not have, at any depth."""
    if isinstance(value, dict) and isinstance(old, dict):
        return {key: old_part(value[key], old[key]) for key in old if key in value}
    if isinstance(value, list) and isinstance(old, list) and len(value) == len(old):
        return list(map(old_part, value, old))
    return value


def assert_as_released(rows, name):
    expected = json_lines(f"expected/{name}.jsonl")
    assert old_part(list(rows), expected) == expected


def settings_of(folder, config):
    (manifest,) = Path(folder, "data", config).glob("manifest-*.json")
    return json.loads(manifest.read_bytes())["splits"]["test"]["info"]["settings"]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(("config", "split"), SPLITS)
def test_datasets_loads_every_split(config, split):
    assert_as_released(load("dataset", config, split), f"{config}.{split}")


@pytest.mark.parametrize(("folder", "counts"), [("dataset", [3, 2, 2]), ("stand-off", [3, 2])])
def test_a_folder_is_valid(folder, counts):
    report = validate(folder)
    assert report.problems == []
    assert report.documents == dict(zip(SPLITS, counts, strict=False))


@pytest.mark.parametrize(("config", "split"), SPLITS)
def test_every_row_is_exported(config, split):
    (path,) = export_config(config, "jsonl", dataset="dataset", split=split)
    assert_as_released(json_lines(path), f"{config}.{split}")


@pytest.mark.parametrize(("form", "files"), [("tagged", 2), ("dict", 2), ("conll2012", 2), ("text", 3)])
def test_an_export_has_the_same_bytes_but_for_its_base(form, files):
    paths = export_config(STORIES, form, dataset="dataset")
    assert len(paths) == files
    for path in paths:
        written = re.sub(rb' comealps_base="\w+"', b"", path.read_bytes())
        assert written == Path("expected/export", path.name).read_bytes()


def test_conllu_has_the_same_words_and_mentions():
    def words(path):
        lines = [line.split("\t") for line in path.read_text("utf-8").splitlines() if "\t" in line]
        return [(columns[1], columns[9]) for columns in lines]

    source, target = export_config(STORIES, "conllu", dataset="dataset")
    for path in (source, target):
        assert words(path) == words(Path("expected/export", path.name))


def test_the_page_has_every_segment_and_mention(cli):
    """tests/viewer draws this page in a browser."""
    cli("view", STORIES, "--dataset", "dataset")
    documents = json.loads(lxml.html.parse(f"{STORIES}.html").getroot().get_element_by_id("payload").text)
    for document, row in zip(documents, json_lines(f"expected/{STORIES}.test.jsonl"), strict=True):
        for side, column in (("source", 3), ("target", 4)):
            assert document[side]["segments"] == row[side]
            places = {entry[0]: entry[column][:3] for entry in document["entries"] if entry[column]}
            mentions = row[f"{side}_mentions"]
            assert places == {m["mention_id"]: [m["segment"], m["start"], m["end"]] for m in mentions}


def test_a_notebook_shows_a_row():
    assert "a vendu" in show(load("dataset", STORIES, "validation")[0])._repr_html_()


def test_the_views_have_the_same_rows():
    documents = load("dataset", STORIES, "validation")
    assert_as_released(mention_view(documents), "mention_view")
    assert_as_released(context_view(documents, k=1), "context_view")


def test_what_version_3_added_is_null_or_empty_and_an_upgrade_keeps_the_ids(cli):
    documents = load("dataset", STORIES, "validation")
    mentions = mention_view(documents, unlinked=True)
    assert len(mentions) == 13 and set(mentions["source_gender"]) | set(mentions["target_number"]) == {None}
    assert not any(context_view(documents, k=1)["unlinked_pronouns"])
    source, _ = export_config(STORIES, "tagged", dataset="dataset")
    source.write_text(re.sub("(<mention[^>]*>)a lamp", r"a \1lamp", source.read_text("utf-8")), "utf-8")
    cli("amend", STORIES, source, "--dataset", "dataset")
    cli("validate", "--dataset", "dataset")
    for split in TEXT:
        assert not any(load("dataset", STORIES, split)["unlinked_pronouns"])
    assert list(mention_view(load("dataset", STORIES, "validation"))) == list(mentions)


def test_reading_changes_no_file(cli):
    before = contents(Path("dataset"))
    for command in (["validate"], ["view", STORIES], ["export", STORIES, "--format", "tagged"]):
        cli(*command, "--dataset", "dataset")
    assert contents(Path("dataset")) == before


@pytest.mark.parametrize(
    ("in_a_copy", "origin"),
    [("v1", "stand-off"), ("v2", "stand-off"), ("v2", "release")],
    indirect=["in_a_copy"],
)
def test_stand_off_annotations_join_their_text(cli, origin):
    for split, files in TEXT.items():
        cli("get", STORIES, "--from", origin, "--split", split, *files.split())
    cli("validate")
    for split in TEXT:
        assert_as_released(load("comealps", STORIES, split), f"{STORIES}.{split}")


def test_a_split_is_replaced_and_the_others_stay(cli):
    files = TEXT["test"].split()
    cli("get", STORIES, "--from", "stand-off", "--split", "test", *files, "--output", "dataset")
    cli("validate", "--dataset", "dataset")
    for config, split in SPLITS:
        assert_as_released(load("dataset", config, split), f"{config}.{split}")


def test_shards_are_gathered(cli):
    cli("gather", "--output", "shards")
    cli("validate", "--dataset", "shards")
    assert_as_released(load("shards", STORIES, "test"), f"{STORIES}.test")


@pytest.mark.model
def test_a_config_file_and_its_word_lists_mean_the_same(cli):
    """The models may improve, so the chains are not compared."""
    cli("annotate", "--config", "inputs/config.json")
    released = settings_of("dataset", NOTES)
    assert old_part(settings_of("comealps", NOTES), released) == released
    rows, expected = load("comealps", NOTES, "test"), json_lines(f"expected/{NOTES}.test.jsonl")
    for column in ("doc_id", "domain", "source", "target", "source_lang", "target_lang"):
        assert [row[column] for row in rows] == [row[column] for row in expected]
    pronouns = {m["text"] for row in rows for m in row["target_mentions"] if m["type"] == "pronoun"}
    assert pronouns == {"Він", "Вона", "його"}


@pytest.mark.model
def test_exported_chains_are_annotated_again(cli):
    chains = f"file:expected/export/{STORIES}.test.source.json"
    cli("annotate", *TEXT["test"].split(), "--target", "fr", "--coreference", chains, "--method", "coref")

    def mentions(rows):
        """A rebuild gives today's ids, so a chain is named by its first mention's position."""
        found = [m for row in rows for m in row["source_mentions"]]
        chains = [m["cluster_id"] for m in found]
        return [(m["segment"], m["start"], m["text"], chains.index(m["cluster_id"])) for m in found]

    expected = json_lines(f"expected/{STORIES}.test.jsonl")
    assert mentions(load("comealps", "custom-en-fr", "test")) == mentions(expected)


def test_a_trained_model_finds_the_same_chains(cli):
    cli(
        "resolve", "inputs/people.conllu", "--model", "model", "--precision", "fp32", "--output", "out.conllu"
    )
    for match in ("exact", "head"):
        assert score("expected/people.conllu", "out.conllu", match=match, keep_singletons=True).conll == 1


def test_its_recipe_is_read_and_the_model_is_fine_tuned(cli):
    recipe = Path("inputs/recipe.toml").read_text("utf-8").replace("epochs = 60", "epochs = 1")
    Path("anew.toml").write_text(recipe, "utf-8")
    schedule = recipe[recipe.index("[training]") :].replace("2e-3", "1e-5")
    Path("tune.toml").write_text(f'start_from = "model"\n{schedule}', "utf-8")
    assert "tiny: 100.0" not in cli("train", "anew.toml", "--precision", "fp32")
    assert "tiny: 100.0" in cli("train", "tune.toml", "--precision", "fp32")
