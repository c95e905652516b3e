import json
from pathlib import Path

import pytest

from comealps_datasets.dataset.folder import write_config
from comealps_datasets.dataset.manifest import ConfigInfo
from comealps_datasets.records.document import Document, Side
from comealps_datasets.text.segmentation import segment

SOURCE = "I bought [a lamp].\n[It] was far too bright for the room."
RIGHT = "Ich kaufte eine Lampe.\nSie war viel zu hell für das Zimmer."
WRONG = RIGHT.replace("Sie", "Er")


@pytest.fixture
def evaluate(cli, dataset):
    dataset("de", *[(SOURCE, RIGHT)] * 10)

    def run(*flags, fails=False, **systems):
        for name, documents in systems.items():
            Path(name).write_text("\n".join(documents) + "\n", encoding="utf-8")
        return cli("evaluate", "talks", "--system", *systems, *flags, fails=fails)

    return run


def test_systems_are_scored_in_order_and_tested_against_the_first(evaluate):
    half, canary = [RIGHT, WRONG] * 5, ["CANARY GUID 1", *[RIGHT] * 10]
    result = json.loads(evaluate("--json", "--details", half=half, canary=canary, same=half))
    first, second, third = result["systems"]
    assert [(s["name"], s["score"], s["n"]) for s in (first, second)] == [
        ("half", 50, 10),
        ("canary", 100, 10),
    ]
    assert first["low"] < 50 < first["high"] and second["p"] < 0.05 and third["p"] == 1
    assert first["by_pronoun"]["it"]["wrong"] == first["by_distance"]["1"]["wrong"] == 5
    details = [json.loads(line) for line in Path("comealps-details.jsonl").read_text("utf-8").splitlines()]
    assert len(details) == 30 and details[1]["output"]["pronoun"] == "Er"
    assert result["signature"] in evaluate(half=half)


def test_a_source_that_is_not_english_is_refused_before_any_system_is_read(cli):
    source, target = segment(Side("de", ("Sie kam.",))), segment(Side("en", ("She came.",)))
    info = ConfigInfo(name="talks", corpus="custom", source_lang="de", target_lang="en")
    write_config(Path("comealps"), info, {"test": [Document(doc_id="d", source=source, target=target)]})
    error = cli("evaluate", "talks", "--system", "missing.txt", fails=True)
    assert "talks has the source language 'de'" in error and "English" in error


def test_a_file_of_the_wrong_length_gets_both_counts(evaluate):
    assert "has 18 lines but talks has 20" in evaluate(short=[RIGHT] * 9, fails=True)
