import json
from argparse import ArgumentParser
from pathlib import Path

import lxml.html
import pytest

from comealps_datasets.cli.evaluate import DEFAULT_DETAILS, _details_path, add_arguments
from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.records.document import Document, Side
from comealps_datasets.text.segmentation import segment

SOURCE = "I bought [a lamp].\n[It] was far too bright for the room."
RIGHT = "Ich kaufte eine Lampe.\nSie war viel zu hell für das Zimmer."
WRONG = RIGHT.replace("Sie", "Er")
OMITTED = RIGHT.replace("Sie war", "War")


@pytest.fixture
def evaluate(cli, dataset):
    dataset("de", *[(SOURCE, RIGHT)] * 10)

    def run(*flags, fails=False, **systems):
        for name, documents in systems.items():
            Path(name).write_text("\n".join(documents) + "\n", encoding="utf-8")
        return cli("evaluate", "talks", "--system", *systems, *flags, fails=fails)

    return run


@pytest.mark.model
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


@pytest.mark.parametrize(
    ("flags", "name"),
    [
        ("--details", DEFAULT_DETAILS),
        ("--output a", "a"),
        ("--details --output a", "a"),
        ("--output a --details", "a"),
    ],
)
def test_details_and_output_are_one_option(flags, name):
    add_arguments(parser := ArgumentParser())
    assert _details_path(parser.parse_args(["talks", "--system", "x", *flags.split()]).details) == Path(name)


@pytest.mark.model
def test_a_missing_pronoun_counts_against_strict_alone_which_sorts_the_table(evaluate):
    systems = {"omits": [RIGHT, OMITTED] * 5, "keeps": [WRONG, *[RIGHT] * 9]}
    Path("human").write_text("\n".join([OMITTED, OMITTED, *[RIGHT] * 8]), "utf-8")
    result = json.loads(evaluate("--json", "--second-reference", "human", **systems))
    omits, keeps = result["systems"]
    assert (omits["score"], omits["strict"], omits["n"], omits["strict_n"]) == (100, 50, 5, 10)
    assert omits["strict_low"] < 50 < omits["strict_high"] and omits["strict_p"] is None
    assert (keeps["delta"], keeps["strict_delta"]) == (-10, 40) and keeps["strict_p"] < keeps["p"]
    assert omits["hard"]["strict"] == omits["by_pronoun"]["it"]["strict"] == 50
    assert result["second_reference"]["strict"] == 80
    printed = evaluate("--second-reference", "human", **systems)
    assert [line.split()[0] for line in printed.splitlines()[1:4]] == ["second", "keeps", "omits"]
    assert "hard cases (10)" in printed and "a wrong or missing one counts" in printed
    assert "| keeps | 90.0 | " in evaluate("--table", "markdown", "--plot", "plot.pdf", **systems)
    assert Path("plot.pdf").read_bytes().startswith(b"%PDF")


MIXED = [
    (SOURCE.replace("[It]", "[It]{0.9}"), RIGHT),
    ("[The town] is proud of [its]{0.6} bridges.", "Die Stadt ist stolz auf ihre Brücken."),
    ("[Ida] came.\nIt rained.\n[She]{0.95} sat.", "Ida kam.\nEs regnete.\nSie saß."),
    ("[The dogs] came.\n[They] sat.", "Die Hunde kamen.\nSie saßen."),
]


@pytest.mark.model
@pytest.mark.parametrize(
    ("flags", "kept", "signed"),
    [
        ([], {"it", "its", "she", "they"}, "split:test|data:"),
        (["--pronoun", "It,ITS", "she"], {"it", "its", "she"}, "|pronoun:it,its,she|"),
        (["--min-distance", "2"], {"she"}, "|min_distance:2|"),
        (["--min-reliability", "0.9"], {"it", "she"}, "|min_reliability:0.9|"),
    ],
)
def test_filters_choose_the_pronouns_and_are_signed(cli, dataset, flags, kept, signed):
    dataset("de", *MIXED)
    Path("same").write_text("\n".join(reference for _, reference in MIXED), "utf-8")
    result = json.loads(cli("evaluate", "talks", "--system", "same", "--json", *flags))
    (system,) = result["systems"]
    assert set(system["by_pronoun"]) == kept and signed in result["signature"]
    # "Its" has its noun beside it, and German says "sie" for any "she" or "they".
    assert system["hard"]["strict_n"] == ("it" in kept)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--pronoun", "er"], "itself"),
        (["--pronoun", "he"], "no third-person pronoun that the filters keep"),
        (["--min-distance", "-1"], "cannot be -1"),
        (["--min-reliability", "0.5"], "has no link with a reliability"),
        (["--page", "mine"], "another file of this run"),
    ],
)
def test_flags_that_cannot_be_met_are_refused(evaluate, flags, message):
    assert message in evaluate(*flags, mine=[RIGHT] * 10, fails=True)


@pytest.mark.model
def test_the_page_has_wrong_pronouns_first_and_an_omitted_sentence_once(cli, dataset):
    twice = SOURCE.replace("the room", "[its] room"), RIGHT.replace("das Zimmer", "ihr Zimmer")
    dataset("de", twice, *[(SOURCE, RIGHT)] * 2)
    hostile = WRONG.replace("Zimmer", "<script>Zimmer</script>")
    Path("bad").write_text("\n".join(["Ich kaufte eine Lampe.\n", OMITTED, hostile]), "utf-8")
    cli("evaluate", "talks", "--system", "bad", "--page", "page.html")
    page = lxml.html.fromstring(Path("page.html").read_bytes())
    assert page.xpath("//h2/text()") == [
        "Does not agree with its noun (1)",
        "Is missing (1)",
        "Omitted sentences (1)",
    ]
    assert {link[1:] for link in page.xpath("//a/@href")} <= set(page.xpath("//@id"))
    error, missing, omitted = page.xpath("//article")
    marks = [(mark.get("class"), mark.text) for mark in error.xpath(".//tr[last()]//mark")]
    assert marks == [("antecedent", "Lampe"), ("pronoun", "Er")]
    assert (
        "“Er” (masculine) does not agree with the system's own noun, “Lampe” (feminine)"
        in error.text_content()
    )
    assert "lacks a word for “It”" in missing.text_content() and "d0, segment 1" in omitted.text_content()
    assert "<script>Zimmer" in error.text_content() and not page.xpath("//script")
