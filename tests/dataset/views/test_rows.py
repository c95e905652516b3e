import pytest

from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.dataset.views.rows import context_view, mention_view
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


@pytest.fixture
def rated(folder, load, info, full_document):
    """`It` is rated 0.9, `She` 0.6 and `it` 0.7."""
    write_config(folder, info("rated"), {"test": [full_document]})
    return load(folder, "rated", split="test")


def test_speakers_and_ratings_stand_in_the_views(rated):
    mentions, segments = mention_view(rated), context_view(rated, 2)
    assert list(mentions["speaker"]) == ["Marta", "Marta", "Marta", None, None]
    assert (mentions[3]["pronoun_type"], mentions[3]["reliability"]) == ("personal", 0.6)
    assert list(segments["speaker"]) == ["Marta", None, "Joel"]
    assert list(segments["context_speakers"]) == [[], ["Marta"], ["Marta", None]]


@pytest.mark.parametrize(("minimum", "rows"), [(0, range(5)), (0.6, [2, 3, 4]), (0.7, [2, 4]), (1, [])])
def test_a_minimum_keeps_the_rows_of_the_mentions_that_are_rated_so_high(rated, minimum, rows):
    assert list(mention_view(rated, min_reliability=minimum)) == [mention_view(rated)[row] for row in rows]


def test_a_minimum_keeps_every_segment_and_both_ends_of_each_reliable_link(rated):
    segments = context_view(rated, 1, min_reliability=0.7)
    texts = {
        name: [[mention["text"] for mention in mentions] for mentions in segments[name]]
        for name in ("source_mentions", "target_context_mentions")
    }
    assert texts == {
        "source_mentions": [["a lamp", "It"], ["it"], []],
        "target_context_mentions": [[], ["une lampe", "Elle"], ["l'"]],
    }


def test_a_minimum_needs_ratings(talks, rated, v1, load):
    for unrated in (talks, load(v1("dataset"), "stories-en-fr", split="test")):
        with pytest.raises(InputError, match="has no link with a reliability"):
            mention_view(unrated, min_reliability=0.1)
        with pytest.raises(InputError, match="has no link with a reliability"):
            context_view(unrated, 1, min_reliability=0.1)
    for minimum in (-0.1, 80, float("nan")):
        with pytest.raises(InputError, match="from 0 to 1"):
            mention_view(rated, min_reliability=minimum)


def test_refusals(talks, folder, load):
    with pytest.raises(InputError, match="not a DatasetDict"):
        mention_view(load(folder, "talks"))
    with pytest.raises(InputError, match="has no source_mentions"):
        mention_view(talks.remove_columns("source_mentions"))
    with pytest.raises(InputError, match="cannot be -1"):
        context_view(talks, -1)
