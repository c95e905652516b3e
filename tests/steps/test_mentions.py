from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.languages.record import language_of
from comealps_datasets.records.document import Candidate, Side
from comealps_datasets.steps.mentions import source_mentions, text_order
from comealps_datasets.text.segmentation import segment


def mentions_of(segments, *chains):
    side, joined = segment(Side("en", tuple(segments))), "\n".join(segments)
    found = [tuple(Candidate(joined.index(t), joined.index(t) + len(t)) for t in chain) for chain in chains]
    return source_mentions("d", side, found, language_of("en"))


def test_a_pronoun_knows_its_previous_mention_and_its_noun():
    (lamp, it, its), _ = mentions_of(
        ["We saw a lamp. It fell.", "Then its foot broke."], ["a lamp", "It", "its"]
    )
    assert [(m.type, m.person, m.sentence) for m in (lamp, it, its)] == [
        ("nominal", 3, 0),
        ("pronoun", 3, 1),
        ("pronoun", 3, 2),
    ]
    assert (its.antecedent_id, its.nominal_antecedent_id) == (it.mention_id, lamp.mention_id)


def test_a_mention_across_two_segments_is_clipped_to_its_heads_and_counted():
    mentions, adjustments = mentions_of(
        ["We met the old", "man of Hoy.", "He left."], ["the old\nman of Hoy", "He"]
    )
    assert [m.text for m in mentions] == ["man of Hoy", "He"]
    assert adjustments == {"clipped_to_segment": 1}


def test_ids_survive_another_segmentation():
    one, _ = mentions_of(["Ida  came. She sat."], ["Ida", "She"])
    two, _ = mentions_of(["Ida came.", "She sat."], ["Ida", "She"])
    assert [(m.mention_id, m.cluster_id) for m in one] == [(m.mention_id, m.cluster_id) for m in two]


@given(st.lists(st.text("ab 𠮷😀.'", max_size=12), min_size=1, max_size=4), st.data())
def test_any_spans_become_exact_mentions_or_are_counted(segments, data):
    offset = st.integers(0, len("\n".join(segments)))
    candidate = st.tuples(offset, offset).map(lambda ends: Candidate(*sorted(ends)))
    chains = data.draw(st.lists(st.lists(candidate, max_size=4).map(tuple), max_size=4))
    mentions, adjustments = source_mentions(
        "d", segment(Side("en", tuple(segments))), chains, language_of("en")
    )
    for m in mentions:
        assert m.text == segments[m.segment][m.start : m.end] == m.text.strip() != ""
        assert m.start <= m.head_start < m.head_end <= m.end
    assert len({m.mention_id for m in mentions}) == len(mentions)
    assert all(size > 1 for size in Counter(m.cluster_id for m in mentions).values())
    assert list(mentions) == sorted(mentions, key=lambda m: text_order(m.span))
    dropped = adjustments.total() - adjustments["clipped_to_segment"]
    assert len(mentions) + dropped == sum(map(len, chains))
