import json
import os
import re
import shlex
from pathlib import Path

import pytest
from datasets import load_dataset

from comealps_datasets import export_config
from comealps_datasets.dataset.store.reading import StoredDataset

FILES = ("--file-source", "talk.en", "--file-target", "talk.zh", "--target", "zh")
FROM_FILE = ("--coreference", "file:chains.json", "--method", "coref")


@pytest.fixture(autouse=True)
def talk(tmp_path):
    (tmp_path / "talk.en").write_text("Ben came home.\nHe was tired.\n")
    (tmp_path / "talk.zh").write_text("本回家了。\n他很累。\n", encoding="utf-8")
    (tmp_path / "chains.json").write_text('{"1": {"0-3": {"text": "Ben"}, "15-17": {"text": "He"}}}')


def info(config="custom-en-zh", split="test", folder="comealps"):
    return StoredDataset(folder).split(config, split).info


@pytest.mark.model
def test_the_demo_shows_chains_and_writes_three_configs(cli, tmp_path):
    out = cli("demo")
    assert "[Nora]1" in out and "[诺拉]1" in out and 'load_dataset("comealps", "demo-en-fr")' in out
    rows = [
        load_dataset("comealps", f"demo-en-{lang}", cache_dir="hf")["test"][0] for lang in ("fr", "de", "zh")
    ]
    assert len({tuple(m["mention_id"] for m in row["source_mentions"]) for row in rows}) == 1
    assert "une vieille lampe" in [m["text"] for m in rows[0]["target_mentions"]]
    cli("validate")


@pytest.mark.model
def test_the_demo_discards_amendments_only_if_asked(cli):
    def amendments():
        return StoredDataset("comealps").split("demo-en-fr", "test").statistics.amendments

    cli("demo")
    _, target = export_config("demo-en-fr", "tagged")
    target.write_text(re.sub("<mention[^>]*>Nora</mention>", "Nora", target.read_text("utf-8")), "utf-8")
    cli("amend", "demo-en-fr", target)
    assert "--overwrite" in cli("demo", fails=True) and amendments()
    cli("demo", "--overwrite")
    assert not amendments()


@pytest.mark.model
def test_the_papers_command_line(cli):
    for name, lines in (
        ("en", ["Ben came home.", "He was tired."]),
        ("de", ["Ben kam heim.", "Er war müde."]),
    ):
        segments = "".join(f'<seg id="{n}"> {line} </seg>' for n, line in enumerate(lines, 1))
        Path(name).write_text(f'<mteval><srcset><doc docid="7">{segments}</doc></srcset></mteval>', "utf-8")
    line = "--file-source en --file-target de --file-format 'IWSLT' --target 'de' --method align"
    out = cli("annotate", *shlex.split(line), "--alignment-method", "awesome")
    assert "100.0% projected" in out and out.endswith('load_dataset("comealps", "custom-en-de")\n')
    assert list(info("custom-en-de").tools["aligners"]) == ["awesome"]


@pytest.mark.model
def test_a_known_corpus_is_built_from_a_data_folder(cli, tmp_path):
    (tmp_path / "data/ntrex").mkdir(parents=True)
    (tmp_path / "talk.en").rename("data/ntrex/newstest2019-src.eng.txt")
    (tmp_path / "talk.zh").rename("data/ntrex/newstest2019-ref.zho-CN.txt")
    Path("data/ntrex/DOCUMENT_IDS.tsv").write_text("d\nd\n")
    assert "ref.deu" in cli("build", "ntrex-en-zh", "ntrex-en-de", "--data-dir", "data", fails=True)
    assert not Path("comealps").exists()
    cli("build", "NTREX-en-zh", "--data-dir", "data")
    (row,) = load_dataset("comealps", "ntrex-en-zh", split="test", streaming=True)
    assert [m["text"] for m in row["target_mentions"]] == ["本", "他"]


@pytest.mark.model
def test_config_json_holds_any_setting_and_flags_override_it(cli):
    stored = {"File-Source": "talk.en", "file_target": "talk.zh", "target": "zh", "name": "a", "alpha": 0.3}
    stored |= {
        "coreference": "file:chains.json",
        "method": "coref",
        "data_dir": "for-build",
        "format_version": 1,
        "max_segments": "20",
    }
    Path("config.json").write_text(json.dumps(stored), encoding="utf-8-sig")
    cli("annotate", "--config", "config.json", "--name", "b", "--merge", "UNION")
    assert {"alpha": 0.3, "merge": "union", "method": "coref"}.items() <= info("b").settings.items()


@pytest.mark.model
def test_the_recorded_command_has_no_folder_and_builds_the_same(cli, tmp_path):
    cli(
        "annotate",
        "--file-source",
        tmp_path / "talk.en",
        *FILES[2:],
        *FROM_FILE,
        "--tokenized",
        "--split",
        "dev",
    )
    assert str(tmp_path) not in Path("comealps/README.md").read_text("utf-8")
    cli(*info(split="dev").command[1:], "--output", "again")
    assert Path("again/README.md").read_bytes() == Path("comealps/README.md").read_bytes()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"coreferense": "x"}', "did you mean 'coreference'"),
        ('{"max_segments": NaN}', "config.json: max_segments"),
        ('{"alpha": 50}', "config.json: alpha"),
        ('{"target": ["de"]}', "target: Input should be a valid string"),
        ('{"format_version": 2, "new": 1}', "format version 2"),
        ('{"alpha": 0.5,\n}', "line 2"),
        ("[]", "one object"),
    ],
)
def test_a_faulty_config_json_is_explained(cli, content, message):
    Path("config.json").write_text(content)
    assert message in cli("annotate", *FILES, "--config", "config.json", fails=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("build", "iwslt17-en-xx"), "iwslt17-en-fr, iwslt17-en-de"),
        (("build", "iwslt17-en-de", "--split", "dev"), "validation"),
        (("build", "iwslt17-en-de", "--subset", "tst2019"), "tst2017"),
        (("annotate", "--file-source", "talk.en"), "--target is required"),
        (("annotate", *FILES, "--coreference", "hedword"), "did you mean 'headword'"),
        (("annotate", *FILES, "--coreference", "headword:./nowhere"), "./nowhere"),
        (("annotate", *FILES, "--preset", "best"), "default, accurate, fast, precise, paper"),
        (("annotate", *FILES, "--shard", "2/2"), "0/N to N-1/N"),
        (("annotate", *FILES, "--engine", "spark"), "threads, ray"),
        (("annotate", *FILES, "--name", "../up"), "cannot name a config"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(cli, arguments, message):
    assert message in cli(*arguments, fails=True)
    assert not Path("comealps").exists()


def test_the_papers_preset_names_neuralcorefs_set_up_step(cli, monkeypatch):
    monkeypatch.delenv("COMEALPS_NEURALCOREF_PYTHON", raising=False)
    assert "COMEALPS_NEURALCOREF_PYTHON" in cli("annotate", *FILES, "--preset", "paper", fails=True)


@pytest.mark.model
def test_a_failed_run_leaves_the_earlier_dataset_whole(cli):
    cli("annotate", *FILES, *FROM_FILE)
    before = {path: path.read_bytes() for path in Path("comealps").rglob("*") if path.is_file()}
    Path("chains.json").write_text('{"1": {"0-3": {"text": "Ida"}, "15-17": {"text": "He"}}}')
    assert "0-3" in cli("annotate", *FILES, *FROM_FILE, fails=True)
    assert {path: path.read_bytes() for path in Path("comealps").rglob("*") if path.is_file()} == before


def rows(split="test", folder="comealps"):
    return list(StoredDataset(folder).rows("custom-en-zh", split))


@pytest.fixture
def unannotated(tmp_path):
    """Flags that give no chains, whatever the text."""
    (tmp_path / "none.json").write_text("{}")
    return "--coreference", "file:none.json", "--method", "coref"


@pytest.mark.model
def test_a_build_shows_its_first_pair_and_says_what_it_replaced(cli, caplog):
    cli("annotate", *FILES, *FROM_FILE)
    assert caplog.messages == ["custom-en-zh test: the first pair is 'Ben came home.' -> '本回家了。'"]
    cli("annotate", *FILES, *FROM_FILE)
    assert caplog.messages[-1] == "replaced split test of custom-en-zh in comealps, which had 1 document(s)"


def test_swapped_files_are_refused_before_any_model_loads(cli):
    swapped = ("--file-source", "talk.zh", "--file-target", "talk.en", "--target", "zh")
    assert "are swapped" in cli("annotate", *swapped, "--coreference", "file:nowhere", fails=True)


@pytest.mark.model
def test_a_second_corpus_in_a_config_gets_ids_of_its_own(cli, unannotated):
    for split in ("train", "dev", "train", "dev"):
        cli("annotate", *FILES, *unannotated, "--split", split)
    assert [rows(split)[0]["doc_id"] for split in ("train", "dev")] == ["doc-1", "dev-doc-1"]
    cli(*info(split="dev").command[1:], "--output", "alone")
    assert rows("dev", "alone") == rows("dev")


@pytest.mark.model
def test_given_ids_that_another_split_has_are_refused_at_once(cli, unannotated):
    Path("ids").write_text("talk\ntalk\n")
    cli("annotate", *FILES, *unannotated, "--doc-ids", "ids")
    again = ("annotate", *FILES, "--doc-ids", "ids", "--split", "dev")
    error = cli(*again, "--coreference", "file:nowhere", fails=True)
    assert "'talk' is also in split test" in error and "--id-prefix" in error
    cli(*again, *unannotated, "--id-prefix", "dev.")
    assert rows("dev")[0]["doc_id"] == "dev.talk"


@pytest.mark.model
def test_names_and_arguments_that_are_not_utf8_build(cli):
    odd = os.fsdecode(b"caf\xe9")
    try:
        Path("talk.en").rename(odd)
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    texts = [word for flag in ("--subset", "--domain", "--description") for word in (flag, odd)]
    cli("annotate", *FILES[2:], *FROM_FILE, "--file-source", odd, *texts)
    assert info().command[3] == info().description == rows()[0]["subset"] == "caf\ufffd"


@pytest.mark.model
def test_columns_speakers_and_encodings_are_keys_of_config_json(cli):
    Path("t.csv").write_text(
        "zh-TW,zh-CN,a\n本。,本回家了。,Ben came home.\n他。,他很累。,He was tired.\n", "gbk"
    )
    Path("who").write_text("Ida\n\n")
    stored = {"file_source": "t.csv", "target": "zh_CN", "source_column": 3, "speakers": "who"}
    Path("config.json").write_text(json.dumps(stored | {"source-encoding": "gbk"}))
    cli("annotate", "--config", "config.json", *FROM_FILE)
    (row,) = StoredDataset("comealps").rows("custom-en-zh_CN", "test")
    assert (row["target"][1], row["speakers"]) == ("他很累。", ["Ida", None])
    cli(*info("custom-en-zh_CN").command[1:], "--output", "again")
    assert list(StoredDataset("again").rows("custom-en-zh_CN", "test")) == [row]


@pytest.mark.model
def test_our_own_exports_point_to_amend(cli):
    cli("annotate", *FILES, *FROM_FILE)
    again = ("annotate", "--target", "zh", "--name", "again", *FROM_FILE, "--file-source")
    for format, ending in (("tagged", "source.xml"), ("jsonl", "jsonl")):
        cli("export", "custom-en-zh", "--format", format, "--output", ".")
        said = cli(*again, f"custom-en-zh.test.{ending}", fails=True)
        assert "would be lost" in said and "`comealps amend`" in said


def test_list_shows_configs_tools_and_schemes(cli):
    out = cli("list")
    assert all(name in out for name in ("wmt24-en-ja", "maverick", "not installed", "eflomal", "pcc (de)"))
