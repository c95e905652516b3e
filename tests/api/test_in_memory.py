import subprocess
import sys

import pytest
from datasets import Dataset

import comealps_datasets
from comealps_datasets import InputError, Settings, annotate, mention_view

SOURCE = ["Ben came home.", "He was tired.", "The dog barked.", "It was hungry."]
TARGET = ["本回家了。", "他很累。", "狗在门口叫。", "它饿了。"]
IDS = ["a", "a", "b", "b"]


@pytest.fixture(scope="module")
def from_lists():
    return annotate(SOURCE, TARGET, target_lang="ZH", doc_ids=IDS)


def test_two_lists_become_a_dataset_of_documents(from_lists):
    assert list(from_lists["doc_id"]) == ["a", "b"]
    assert list(mention_view(from_lists)["target_text"]) == ["本", "他", "狗", "它"]


@pytest.mark.parametrize(
    "columns",
    [
        {"Source": SOURCE, "Target": TARGET, "doc_id": IDS},
        {"en": SOURCE, "zh": TARGET, "document_id": IDS},
        {"translation": [{"en": s, "zh": t} for s, t in zip(SOURCE, TARGET, strict=True)], "doc_id": IDS},
        {"source": [SOURCE[:2], SOURCE[2:]], "target": [TARGET[:2], TARGET[2:]], "doc_id": ["a", "b"]},
    ],
)
def test_a_dataset_gives_what_its_lists_give(from_lists, columns):
    assert annotate(Dataset.from_dict(columns), target_lang="zh").to_list() == from_lists.to_list()


def test_a_dataset_without_the_columns_is_told_which():
    with pytest.raises(InputError, match="source and target, or en and zh, but has text"):
        annotate(Dataset.from_dict({"text": SOURCE}), target_lang="zh")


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
