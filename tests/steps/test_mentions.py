from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.records.document import Candidate, Side
from comealps_datasets.steps.mentions import cross, source_mentions, text_order
from comealps_datasets.text.segmentation import segment
from tests.support.parsed import parsed, with_any_parse

IT = "It/PRON/nsubj+1/Prs,3 fell/VERB"


def mentions_of(side, *chains):
    joined = "\n".join(side.segments)
    found = [tuple(Candidate(joined.index(t), joined.index(t) + len(t)) for t in chain) for chain in chains]
    return source_mentions("d", side, found)


def test_a_pronoun_knows_its_previous_mention_and_its_noun():
    side = parsed("en", "a/DET/det+1 lamp/NOUN//Sing", IT, "its/PRON/nmod+1/Prs,3,Poss foot/NOUN")
    (lamp, it, its), _ = mentions_of(side, ["a lamp", "It", "its"])
    assert [(m.type, m.pronoun_type, m.person, m.sentence) for m in (lamp, it, its)] == [
        ("nominal", None, 3, 0),
        ("pronoun", "personal", 3, 1),
        ("pronoun", "possessive", 3, 2),
    ]
    assert (its.antecedent_id, its.nominal_antecedent_id) == (it.mention_id, lamp.mention_id)
    assert (lamp.number, lamp.gender) == ("singular", None)


def test_a_predicate_is_a_nominal_antecedent_only_for_want_of_a_better():
    side = parsed("en", "Oslo/PROPN/nsubj+3 is/AUX/cop+2 a/DET/det+1 city/NOUN", IT)
    (oslo, _, it), _ = mentions_of(side, ["Oslo", "a city", "It"])
    assert it.nominal_antecedent_id == oslo.mention_id
    (city, it), _ = mentions_of(side, ["a city", "It"])
    assert it.nominal_antecedent_id == city.mention_id


def test_no_mention_is_the_anaphor_of_one_that_holds_it():
    phrase = "the/DET/det+1 firm/NOUN and/CCONJ/cc+2 its/PRON/nmod+1/Prs,3,Poss rivals/NOUN/conj-3"
    side = parsed("en", phrase, "They/PRON//Prs,3")
    mentions, adjustments = mentions_of(side, ["the firm and its rivals", "its", "They"])
    assert [m.text for m in mentions] == ["the firm and its rivals", "They"]
    assert adjustments == {"inside_its_antecedent": 1}


def test_a_mention_across_two_segments_is_clipped_to_its_heads_and_counted():
    side = parsed("en", "the/DET/det+1 old/ADJ", "man/NOUN of/ADP/case+1 Hoy/PROPN/nmod-2", "He/PRON")
    mentions, adjustments = mentions_of(side, ["the old\nman of Hoy", "He"])
    assert [m.text for m in mentions] == ["man of Hoy", "He"]
    assert adjustments == {"clipped_to_segment": 1}


def test_ids_survive_another_segmentation():
    one, _ = mentions_of(parsed("en", f"Ida/PROPN {IT}"), ["Ida", "It"])
    two, _ = mentions_of(parsed("en", "Ida/PROPN", IT), ["Ida", "It"])
    assert [(m.mention_id, m.cluster_id) for m in one] == [(m.mention_id, m.cluster_id) for m in two]


@given(st.lists(st.text("ab 𠮷😀.'", max_size=12), min_size=1, max_size=4), st.data())
def test_any_spans_become_exact_mentions_or_are_counted(segments, data):
    offset = st.integers(0, len("\n".join(segments)))
    candidate = st.tuples(offset, offset).map(lambda ends: Candidate(*sorted(ends)))
    chains = data.draw(st.lists(st.lists(candidate, max_size=4).map(tuple), max_size=4))
    mentions, adjustments = source_mentions(
        "d", data.draw(with_any_parse(segment(Side("en", tuple(segments))))), chains
    )
    for m in mentions:
        assert m.text == segments[m.segment][m.start : m.end] == m.text.strip() != ""
        assert m.start <= m.head_start < m.head_end <= m.end
    assert len({m.mention_id for m in mentions}) == len(mentions)
    assert not any(cross(one.span, other.span) for one in mentions for other in mentions)
    assert all(size > 1 for size in Counter(m.cluster_id for m in mentions).values())
    assert list(mentions) == sorted(mentions, key=lambda m: text_order(m.span))
    dropped = adjustments.total() - adjustments["clipped_to_segment"]
    assert len(mentions) + dropped == sum(map(len, chains))
