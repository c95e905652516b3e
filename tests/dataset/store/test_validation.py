from dataclasses import replace
from functools import reduce
from operator import getitem

import pyarrow.parquet as pq
import pytest

from comealps_datasets.cli.main import main
from comealps_datasets.dataset.schema.features import to_row
from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.dataset.store.validation import row_problems, validate
from comealps_datasets.records.errors import InputError


def test_a_sound_dataset_is_valid(folder, capsys):
    assert main(["validate", "--dataset", str(folder)]) == 0
    assert capsys.readouterr().out == "talks test: 2 documents, valid\n"
    assert validate(folder, subset="tst2017").documents == {("talks", "test"): 1}


@pytest.mark.parametrize(
    ("path", "value", "problem"),
    [
        (["source_mentions"], None, "source_mentions is null"),
        (["target"], ["one"], "target has 1 items for 3 segments"),
        (["source", 2], None, "source has a null item"),
        (["source", 2], "Snow fell.", "source segment 2 does not match its checksum"),
        (["source_sentences", 3, "end"], 99, "sentence 3 is not inside"),
        (["source_sentences", 1, "start"], 0, "overlap"),
        (["source_mentions", 0, "start"], None, "source_mentions.start is null"),
        (["source_mentions", 0, "start"], 3, "text 'Ida', but its offsets give 'da'"),
        (["source_mentions", 0, "segment"], 9, "not inside its segment"),
        (["source_mentions", 0, "segment"], 1, "not in text order"),
        (["source_mentions", 0, "head_end"], 6, "head outside"),
        (["source_mentions", 2, "sentence"], 0, "does not start in sentence 0"),
        (["source_mentions", 0, "confidence"], float("nan"), "not between 0 and 1"),
        (["source_mentions", 1, "mention_id"], "lamp:0:2", "2 source mentions have the id"),
        (["source_mentions", 4, "antecedent_id"], None, "the antecedent_id None"),
        (["source_mentions", 4, "nominal_antecedent_id"], "lamp:0:21", "the nominal_antecedent_id"),
        (["source_mentions", 3, "cluster_id"], "alone", "only one mention"),
        (["source_mentions", 3, "projection"], "projected", "is projected, but has 0 target mentions"),
        (["source_mentions", 0, "projection"], "collision", "is collision, but has 1 target mentions"),
        (["target_mentions", 0, "cluster_id"], "other", "another chain"),
        (["target_mentions", 0, "mention_id"], "stray", "stray has no source mention"),
        (["target_mentions", 0], None, "target_mentions has a null item"),
        (["speakers"], ["Marta"], "speakers has 1 items for 3 segments"),
        (["source_mentions", 0, "amended"], None, "source_mentions.amended is null"),
        (["source_mentions", 0, "reliability"], 0.5, "is the first of its chain"),
        (["source_mentions", 2, "reliability"], 1.5, "reliability 1.5 is not between 0 and 1"),
        (["source_mentions", 0, "pronoun_type"], "personal", "of type name, cannot have the pronoun_type"),
        (["source_mentions", 2, "pronoun_type"], "royal", "cannot have the pronoun_type royal"),
        (["source_mentions", 3, "projection"], "unaligned", "is unaligned, but has 1 target zeros"),
        (["target_zeros"], [], "is dropped, but has 0 target zeros"),
        (["target_zeros", 0, "position"], 17, "zero lamp:1:0 is not inside its segment"),
        (["target_zeros", 0, "segment"], 0, "is dropped into another chain or segment"),
        (["target_zeros", 0, "mention_id"], "stray", "zero stray has no source mention"),
        (["target_only_mentions", 0, "mention_id"], "lamp:0:2", "needs an id of its own"),
        (["target_only_mentions", 0, "cluster_id"], "other", "and a source chain's"),
        (["target_only_mentions", 0, "text"], "x", "target only mention lamp:extra has the text 'x'"),
    ],
)
def test_each_fault_is_named(full_document, path, value, problem):
    row = to_row(full_document)
    assert row_problems(row) == []
    reduce(getitem, path[:-1], row)[path[-1]] = value
    assert problem in "\n".join(row_problems(row))


def test_text_in_a_stand_off_row_is_a_fault(full_document):
    problems = row_problems(to_row(full_document), has_text=False)
    assert {problem.removesuffix(" has text, in a stand-off config") for problem in problems} == {
        *("source", "target", "title", "speakers"),
        *("source_mentions.text", "target_mentions.text", "target_only_mentions.text"),
    }


def test_ids_are_unique_across_the_splits_of_a_config(folder, info, document):
    write_config(folder, info(), {"train": [replace(document("a"), doc_id="copy")]})
    assert "talks: mention_id 'a:0:2' is in more than one document" in validate(folder).problems


def test_changed_and_missing_files_fail_the_command(folder, capsys):
    (file,) = folder.rglob("*.parquet")
    pq.write_table(pq.read_table(file).slice(1), file)
    assert main(["validate", "--dataset", str(folder)]) == 1
    out, err = capsys.readouterr()
    assert f"{file} is damaged" in out
    assert err.startswith("error:") and f"{file} is damaged" in err
    file.unlink()
    assert file.name in validate(folder).problems[0]


@pytest.mark.parametrize("options", [{"configs": ["x"]}, {"split": "x"}, {"subset": "x"}])
def test_checking_nothing_is_not_a_success(folder, options):
    with pytest.raises(InputError, match="unknown"):
        validate(folder, **options)
