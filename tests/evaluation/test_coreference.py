import json

import pytest

from comealps_datasets.cli.main import main
from comealps_datasets.evaluation.coreference import score, score_documents
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.treebank import Node, NodeMention, TreebankDocument

TEXT = "the old cook said she left"
SHE = NodeMention((4,), 4)


def document(*entities, text=TEXT, doc_id="one"):
    return TreebankDocument(
        doc_id, (tuple(Node(form, empty=form == "_") for form in text.split()),), entities
    )


KEY = document((NodeMention((0, 1, 2), 2), SHE))


def test_every_result_of_the_official_scorer(data_dir):
    folder = data_dir / "scorer"
    rows = [json.loads(line) for line in (folder / "expected.jsonl").read_text().splitlines()]
    assert len(rows) == 200
    for row in rows:
        options = {"match": row["match"], "keep_singletons": row["keep_singletons"]}
        scores = score(folder / row["key"], folder / row["response"], **options).as_dict()
        for metric in ("muc", "bcub", "ceafe", "ceafm", "lea"):
            assert scores[metric] == pytest.approx(row[metric], abs=1e-6), (row["response"], options, metric)


@pytest.mark.parametrize(
    ("mention", "matches"),
    [
        (NodeMention((0, 1, 2), 2), {"head", "exact", "partial"}),
        (NodeMention((0, 1, 2), 0), {"exact", "partial"}),
        (NodeMention((2,), 2), {"head", "partial"}),
        (NodeMention((2, 3), 2), {"head"}),
        (NodeMention((0, 1), 1), set()),
    ],
)
@pytest.mark.parametrize("match", ["head", "exact", "partial"])
def test_what_matches(mention, matches, match):
    assert score_documents([KEY], [document((mention, SHE))], match=match).muc.f1 == (match in matches)


def test_singletons_count_only_if_asked():
    response = [document(*KEY.entities, (NodeMention((5,), 5),))]
    assert score_documents([KEY], response).ceafm.precision == 1
    assert score_documents([KEY], response, keep_singletons=True).ceafm.precision == pytest.approx(2 / 3)


def test_empty_node_in_the_response_shifts_no_word():
    response = document((NodeMention((1, 2, 3), 3), NodeMention((5,), 5)), text=f"_ {TEXT}")
    assert score_documents([KEY], [response], match="exact").conll == 1


def test_response_without_heads_takes_the_keys_for_the_same_span():
    key = document((NodeMention((0, 1, 2), 1), SHE))
    assert score_documents([key], [document((NodeMention((0, 1, 2)), SHE))], lang="en").conll == 1


def test_language_picks_the_rules_for_a_key_without_heads():
    key, response = document((NodeMention((0, 1, 2)), SHE)), document((NodeMention((2,)), SHE))
    assert score_documents([key], [response], lang="EN").muc.f1 == 1
    assert score_documents([key], [response], lang="fr").muc.f1 == 0


def test_documents_in_another_order_are_paired_by_id():
    other = document(text="nothing here", doc_id="two")
    assert score_documents([KEY, other], [other, KEY]).conll == 1


@pytest.mark.parametrize(
    ("response", "message"),
    [
        ([document(text="the young cook")], "'one', sentence 1, word 2: the key has 'old' but .* 'young'"),
        ([document(text="the old")], "word 3: the key has 'cook' but the response has no more words"),
        ([KEY, document(doc_id="two")], "the key has 1 document.* the response has 2.*'two'"),
    ],
)
def test_other_words_are_an_error_that_names_the_first_place(response, message):
    with pytest.raises(InputError, match=message):
        score_documents([KEY], response)


def test_command_prints_a_table_or_json(tmp_path, capsys):
    def save(name, *chains):
        lines = [f"a 0 {position} word {chain}" for position, chain in enumerate(chains)]
        (tmp_path / name).write_text("\n".join(["#begin document (a)", *lines, "#end document"]))
        return str(tmp_path / name)

    files = [save("key", "(1)", "(1)", "(1)"), save("response", "(5)", "(5)", "-")]
    assert main(["score", *files, "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert list(scores) == ["muc", "bcub", "ceafe", "ceafm", "lea", "conll"]
    assert scores["muc"] == pytest.approx({"recall": 0.5, "precision": 1, "f1": 2 / 3})
    assert main(["score", *files]) == 0
    assert ["MUC", "50.00", "100.00", "66.67"] in map(str.split, capsys.readouterr().out.splitlines())
    assert main(["score", files[0], str(tmp_path / "absent")]) == 1
    assert capsys.readouterr().err.startswith("error: cannot read")


def test_a_mention_in_two_entities_belongs_to_the_later_one_with_a_warning(tmp_path, caplog):
    key = tmp_path / "key.conll"
    key.write_text("#begin document (a)\na 0 Ida (0)\na 1 Eva (1)\na 2 she (0)|(1)\n")
    scores = score(key, key)
    assert (scores.muc.f1, scores.bcub.f1) == (0.5, 0.75)
    assert "1 mention(s) stand in several entities, first 'she' in document 'a'" in caplog.text
    assert len(caplog.records) == 1
    caplog.clear()
    key.write_text("#begin document (a)\na 0 Ida (0)\na 1 Eva -\na 2 she (0)|(1)\n")
    assert score(key, key).conll == 1 and not caplog.records
