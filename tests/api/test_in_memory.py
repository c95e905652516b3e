import subprocess
import sys
from pathlib import Path

import pytest
from datasets import Dataset, DatasetInfo, Features, IterableDataset, TranslationVariableLanguages, Value
from datasets.iterable_dataset import ExamplesIterable

import comealps_datasets
from comealps_datasets import (
    InputError,
    Settings,
    annotate,
    evaluate,
    export_config,
    mention_view,
    publish,
    save,
    write_page,
)
from comealps_datasets.api.in_memory import read_in_memory
from comealps_datasets.corpus.parallel.options import ReadingOptions
from comealps_datasets.dataset.store.reading import StoredDataset
from tests.support.standin_hub import serving

SOURCE = ["Ben came home.", "He was tired.", "The dog barked.", "It was hungry."]
TARGET = ["本回家了。", "他很累。", "狗在门口叫。", "它饿了。"]
IDS = ["a", "a", "b", "b"]


@pytest.fixture(scope="module")
def from_lists():
    return annotate(SOURCE, TARGET, target_lang="ZH", doc_ids=IDS)


@pytest.mark.model
def test_two_lists_become_a_dataset_of_documents(from_lists):
    assert list(from_lists["doc_id"]) == ["a", "b"]
    assert list(mention_view(from_lists)["target_text"]) == ["本", "他", "狗", "它"]


def read(source, target=None, max_segments=None, **labels):
    options = ReadingOptions(source_lang="en", target_lang="zh", max_segments=max_segments)
    return read_in_memory(source, target, options, **labels)


@pytest.mark.parametrize(
    "columns",
    [
        {"Source": SOURCE, "Target": TARGET, "doc_id": IDS},
        {"en": SOURCE, "zh": TARGET, "document_id": IDS},
        {"translation": [{"en": s, "zh": t} for s, t in zip(SOURCE, TARGET, strict=True)], "doc_id": IDS},
        {"source": [SOURCE[:2], SOURCE[2:]], "target": [TARGET[:2], TARGET[2:]], "doc_id": ["a", "b"]},
    ],
)
def test_a_dataset_and_its_stream_give_what_its_lists_give(columns):
    dataset = Dataset.from_dict(columns)
    assert read(dataset) == read(dataset.to_iterable_dataset(2)) == read(SOURCE, TARGET, doc_ids=IDS)


@pytest.mark.parametrize("is_typed", [False, True])
def test_a_stream_of_variable_languages_is_read_once(is_typed):
    def rows():
        for doc_id, en, zh in zip(IDS, SOURCE, TARGET, strict=True):
            texts = {"language": ["en", "zh-cn"], "translation": [en, zh]}
            yield {"translations": texts, "talk_name": doc_id}

    feature = TranslationVariableLanguages(languages=["en", "zh-cn"])
    features = Features({"translations": feature, "talk_name": Value("string")}) if is_typed else None
    once = rows()
    stream = IterableDataset(ExamplesIterable(lambda: enumerate(once), {}), DatasetInfo(features=features))
    assert (
        read(stream)
        == read(IterableDataset.from_generator(rows, features))
        == read(SOURCE, TARGET, doc_ids=IDS)
    )


@pytest.mark.model
def test_what_is_annotated_is_saved_for_every_other_function(from_lists, cli):
    config = save(from_lists.select([0]), license="cc0-1.0")
    assert (
        config == "custom-en-zh" and "analyser" in StoredDataset("comealps").split(config, "test").info.tools
    )
    assert export_config(config, "conllu") and write_page("comealps", config, Path("page.html")) == (1, False)
    (system,) = evaluate(config, {"reference": TARGET[:2]}).systems
    assert system.judgements
    with serving(Path.cwd()):
        assert publish("comealps", "ns/own").has_text == {config: True}


@pytest.mark.model
def test_one_list_is_enough_for_its_chains():
    (row,) = annotate(SOURCE[:2], settings=Settings(method="coref"))
    assert [mention["text"] for mention in row["source_mentions"]] == ["Ben", "He"]


@pytest.mark.model
def test_a_dataset_is_annotated_with_its_chosen_columns_and_speakers(from_lists):
    dataset = Dataset.from_dict({"b": TARGET, "a": SOURCE, "doc_id": IDS})
    names = [None, None, "Ida", None]
    rows = annotate(dataset, target_lang="zh", source_column="a", target_column=1, speakers=names)
    assert rows[0] == from_lists[0] and rows[1]["speakers"] == ["Ida", None]


@pytest.mark.model
def test_an_annotated_dataset_is_read_for_its_text_with_a_note(from_lists, caplog):
    caplog.set_level("INFO")
    assert read(from_lists) == read(SOURCE, TARGET, doc_ids=IDS)
    assert "comealps amend" in caplog.text


def test_rows_that_are_documents_are_numbered_in_the_datasets_own_order():
    dataset = Dataset.from_dict({"source": [["a"], ["b", "", "c"]], "target": [["x"], ["y", "", "z"]]})
    documents = read(dataset.select([1, 0]), max_segments=2)
    assert [(d.doc_id, d.source.segments) for d in documents] == [
        ("doc-1", ("b", "")),
        ("doc-1-part2", ("c",)),
        ("doc-2", ("a",)),
    ]
    assert [document.doc_id for document in read(dataset, doc_ids=["p", 7])] == ["p", "7"]


def test_lists_are_cleaned_as_files_are():
    (document,) = read([" Zoe\u0301\n", "b"], ["x", "y"], doc_ids=[7, 7], speakers=[None, " Ida"])
    assert (document.doc_id, document.source.segments) == ("7", ("Zoé", "b"))
    assert document.source.speakers == (None, "Ida")


@pytest.mark.parametrize(
    ("arguments", "labels", "message"),
    [
        ((["a", "b"], "xy"), {}, "not one string"),
        ((["a", "b"], ["x", None]), {}, r"target\[1\] must be a string"),
        ((["a", "b"], ["x"]), {}, "target has 1"),
        ((["a", "b"], []), {}, "empty"),
        ((["a", "b"], ["x", "y"]), {"speakers": "AB"}, "not one string"),
        ((["a", "b"], ["x", "y"]), {"speakers": ["A"]}, "speakers has 1"),
        (
            (Dataset.from_dict({"text": SOURCE}),),
            {},
            "no column named source or en holds text; found: 'text'",
        ),
        ((Dataset.from_dict({"en": SOURCE, "zh": TARGET}),), {"doc_ids": ["a"]}, "1 ids but .* 4 rows"),
    ],
)
def test_faulty_arguments_are_refused(arguments, labels, message):
    with pytest.raises(InputError, match=message):
        read(*arguments, **labels)


@pytest.mark.model
def test_the_pipeline_runs_with_mbert_as_its_aligner():
    settings = Settings(alignment_method="embedding:google-bert/bert-base-multilingual-cased")
    (row,) = annotate(SOURCE[:2], TARGET[:2], target_lang="zh", settings=settings)
    assert row["target_mentions"][-1]["text"] == "他"


def test_every_public_name_exists():
    assert all(callable(getattr(comealps_datasets, name)) for name in comealps_datasets.__all__)


@pytest.mark.parametrize("arguments", [["--help"], ["build", "--help"], ["list"]])
def test_help_and_list_import_no_torch(arguments):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-c",
        "from comealps_datasets.cli.main import main; main()",
    ]
    run = subprocess.run([*command, *arguments], capture_output=True, text=True, check=True)
    modules = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "comealps_datasets.cli.main" in modules and "torch" not in modules
