import json
from pathlib import Path

import pytest

from tests.support.pretend_device import run_on_pretend_device
from tests.support.translation_models import DECODER_ONLY, SEQ2SEQ

pytestmark = pytest.mark.model

T5 = "google-t5/t5-small"
LINE = {
    "version": 1,
    "doc_id": "doc-1",
    "side": "source",
    "segment": 1,
    "tokens": ["It", "bro@@", "ke", "."],
    "context": [
        {"segment": 0, "tokens": ["I", "bought", "a", "lamp", "."], "weights": [[0.1, 0.3, 0, 0.6, 0]] * 4}
    ],
}


@pytest.fixture
def attention(cli):
    Path("en").write_text("I bought a lamp.\nIt broke.\n")
    Path("fr").write_text("J'ai acheté une lampe.\nElle s'est cassée.\n", encoding="utf-8")
    Path("chains.json").write_text('{"1": {"9-15": {"text": "a lamp"}, "17-19": {"text": "It"}}}')
    files = ("--file-source", "en", "--file-target", "fr", "--coreference", "file:chains.json")
    cli("annotate", *files, "--target", "fr", "--name", "lamp")
    return lambda *flags, **options: cli("attention", "lamp", *flags, **options)


def test_a_dump_is_scored_as_on_paper(attention):
    Path("dump").write_text(json.dumps(LINE))
    result = json.loads(attention("--dump", "dump", "--json"))
    assert result["target"] is None
    expected = {"links": 1, "max_weight": 100, "non_zero": 100, "average": 1, "raw_average": 0.6}
    assert expected.items() <= result["source"].items()
    # Spans of two tokens have 0.5, 0.5, 1, 1.
    assert (result["source"]["chance"]["max_weight"], result["source"]["chance"]["average"]) == (50, 0.75)
    assert "100.0% (50.0%)" in attention("--dump", "dump")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 2"),
        ({"doc_id": "other"}, "'other'"),
        ({"segment": 0}, "source segment 0"),
        ({"tokens": ["It", "broke", "."]}, "4 x 5, not 3 x 5"),
    ],
)
def test_a_dump_that_does_not_fit_is_explained(attention, change, message):
    Path("dump").write_text(json.dumps(LINE | change))
    assert message in attention("--dump", "dump", fails=True)


@pytest.mark.parametrize("flags", [(), ("--forced",), ("--project-from", "reference")])
def test_a_real_model_gives_the_link_a_weight_on_both_sides(attention, flags):
    result = json.loads(attention("--model", T5, "--json", *flags))
    assert result["settings"]["prefix"].startswith("translate English to French")
    for side in ("source", "target"):
        assert result[side]["links"] == 1 and 0 < result[side]["raw_average"] < 1


def test_each_kind_of_model_gives_the_link_a_weight_on_both_sides(attention, tiny):
    for kind in (*SEQ2SEQ, *DECODER_ONLY[:3]):
        result = json.loads(attention("--model", tiny(kind), "--forced", "--json"))
        for side in ("source", "target"):
            assert result[side]["links"] == 1 and 0 < result[side]["raw_average"] < 1, kind
    assert result["settings"]["prompt"].startswith("Translate this English text into French.")


@pytest.mark.parametrize("kind", ["marian", "chat"])
def test_another_device_gives_the_same_figures(attention, tiny, kind):
    flags = "--model", tiny(kind), "--json", "--no-cache"
    here, there = (
        json.loads(attention(*flags)),
        json.loads(run_on_pretend_device("attention", "lamp", *flags)),
    )
    assert there["source"]["raw_average"] == pytest.approx(here["source"]["raw_average"])
    assert there["target"]["links"] == here["target"]["links"]
