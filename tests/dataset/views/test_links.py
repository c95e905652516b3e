from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.dataset.schema.features import antecedent_ids, to_row
from comealps_datasets.dataset.store.validation import row_problems
from comealps_datasets.dataset.views.links import with_reliable_links

MENTIONS = st.tuples(
    st.sampled_from("ab"), st.sampled_from(["name", "pronoun"]), st.sampled_from([None, 0.2, 0.8])
)


def links(mentions):
    pairs = ((m, m["nominal_antecedent_id"] or m["antecedent_id"]) for m in mentions)
    return {(m["mention_id"], antecedent, m["reliability"]) for m, antecedent in pairs if antecedent}


@given(st.lists(MENTIONS, max_size=9), st.sets(st.sampled_from(["m1", "m2", "m4", "m5"])))
def test_exactly_the_reliable_links_and_their_ends_are_left(drawn, poor):
    mentions = [
        {"mention_id": f"m{index}", "cluster_id": chain, "type": kind, "reliability": rating}
        for index, (chain, kind, rating) in enumerate(drawn)
    ]
    mentions = [m | ids for m, ids in zip(mentions, antecedent_ids(mentions, poor), strict=True)]
    row = {
        "source_mentions": mentions,
        "target_mentions": mentions,
        "target_zeros": [],
        "target_only_mentions": [],
    }
    kept = with_reliable_links(row, 0.8)
    expected = {link for link in links(mentions) if link[2] == 0.8}
    assert links(kept["source_mentions"]) == expected
    sources, targets = (
        {m["mention_id"]: m["cluster_id"] for m in kept[f"{side}_mentions"]} for side in ("source", "target")
    )
    assert sources == targets and sources.keys() == {end for link in expected for end in link[:2]}


def test_the_row_stays_valid_and_its_zeros_and_target_only_mentions_follow_their_chains(full_document):
    for minimum, expected in ((0.6, [5, 1, 1]), (0.7, [3, 0, 1]), (0.8, [2, 0, 1]), (1, [0, 0, 0])):
        row = with_reliable_links(to_row(full_document), minimum)
        assert row_problems(row) == []
        assert [
            len(row[name]) for name in ("source_mentions", "target_zeros", "target_only_mentions")
        ] == expected
