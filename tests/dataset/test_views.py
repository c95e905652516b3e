import pytest

from comealps_datasets.dataset.folder import write_config
from comealps_datasets.dataset.views import context_view, mention_view
from comealps_datasets.records.errors import InputError


@pytest.fixture
def talks(folder, load):
    return load(folder, "talks", split="test")


def test_a_mention_stands_beside_its_projection_and_antecedents(talks):
    mentions = mention_view(talks)
    assert len(mentions) == 10
    expected = {
        "doc_id": "a",
        "segment": 1,
        "source": "She kept it.",
        "source_text": "it",
        "target_text": "l'",
        "source_antecedent": "It",
        "target_antecedent": "Elle",
        "source_nominal_antecedent": "a lamp",
        "target_nominal_antecedent": "une lampe",
        "source_antecedent_distance": 1,
        "target_nominal_antecedent_distance": 2,  # sentences; the segments are neighbours
    }
    assert {name: mentions[4][name] for name in expected} == expected
    assert (mentions[1]["target_head"], mentions[1]["source_antecedent"]) == ("lampe", None)


def test_an_unprojected_mention_keeps_its_row(talks):
    she = mention_view(talks)[3]
    assert (she["projection"], she["target_text"], she["target_antecedent_distance"]) == (
        "unaligned",
        None,
        None,
    )
    assert (she["target_antecedent"], she["source_antecedent_distance"]) == ("Ida", 2)


def test_context_stays_inside_its_document(talks):
    assert [len(context) for context in context_view(talks, 5)["source_context"]] == [0, 1, 2, 0, 1, 2]
    assert list(context_view(talks, 0)["target_context"]) == [[]] * 6
    last = context_view(talks, 1)[2]
    assert (last["source"], last["target_context"]) == ("Rain fell.", ["Elle l'a gardée."])
    assert [mention["text"] for mention in last["source_context_mentions"]] == ["She", "it"]
    assert (last["source_mentions"], last["flags"]) == ([], ["poor_alignment"])


def test_views_of_selected_formatted_and_empty_datasets(talks, folder, load, info, document):
    columns = mention_view(talks).column_names
    assert set(mention_view(talks.select([1]).with_format("numpy"))["doc_id"]) == {"b"}
    write_config(folder, info("bare"), {"test": [document(source_mentions=(), target_mentions=())]})
    for empty in (mention_view(talks.select([])), mention_view(load(folder, "bare", split="test"))):
        assert (len(empty), empty.column_names) == (0, columns)


def test_refusals(talks, folder, load):
    with pytest.raises(InputError, match="not a DatasetDict"):
        mention_view(load(folder, "talks"))
    with pytest.raises(InputError, match="has no source_mentions"):
        mention_view(talks.remove_columns("source_mentions"))
    with pytest.raises(InputError, match="cannot be -1"):
        context_view(talks, -1)
