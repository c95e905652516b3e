"""The rules on links and parses that are given, so no model runs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets import Settings
from comealps_datasets.dataset.schema.features import to_row
from comealps_datasets.dataset.store.validation import row_problems
from comealps_datasets.languages.record import language_of
from comealps_datasets.records.document import Alignment, Candidate, Document, Link, Side
from comealps_datasets.steps.mentions import cross, source_mentions
from comealps_datasets.steps.projection.bitext import Bitext, Placement
from comealps_datasets.steps.projection.collisions import merge_projections
from comealps_datasets.steps.projection.projecting import projected
from comealps_datasets.steps.projection.pronouns import attached_pronouns
from comealps_datasets.steps.projection.unlinked import with_all_pronouns, with_unlinked_apart
from comealps_datasets.text.segmentation import segment
from tests.support.parsed import parsed, with_any_parse

MALL = parsed("en", "the/DET/det+1 mall/NOUN ,/PUNCT/punct-1 it/PRON/conj-2/Prs,3")
IDA_SAT = parsed("en", "Ida/PROPN/nsubj+1 came/VERB", "She/PRON/nsubj+1/Prs,3 sat/VERB//Fin")


def prepared(source, target, links, chain):
    """`links` are Pharaoh links, with `;` between segments. A mention is its first and last word."""
    if isinstance(links, str):
        links = [[Link(*map(int, link.split("-"))) for link in line.split()] for line in links.split(";")]
    text = Bitext(source, target, [Alignment(tuple(line)) for line in links], language_of(target.lang))
    candidates = tuple(Candidate(*source.offsets(range(first, last + 1))) for first, last in chain)
    mentions, _ = source_mentions("d", source, [candidates])
    return Document(doc_id="d", source=source, target=target, source_mentions=mentions), text


def outcomes(*case, **settings):
    document, text = prepared(*case)
    document = projected(document, [text], Settings(**settings))
    found = {mention.mention_id: mention.text for mention in document.target_mentions}
    return [found.get(mention.mention_id, mention.projection) for mention in document.source_mentions]


def test_the_papers_rule_fills_gaps_and_drops_a_lone_function_word_but_no_pronoun():
    target = parsed("fr", "le/DET/det+2 grand/ADJ/amod+1 centre/NOUN ,/PUNCT/punct-1 le/PRON/conj-2/Prs,3")
    chain = [(0, 1), (3, 3)]
    assert outcomes(MALL, target, "0-0 1-2 3-4", chain, projection="paper") == ["le grand centre", "le"]
    assert outcomes(MALL, target, "0-0 3-4", chain, projection="paper") == ["function_word", "le"]


@pytest.mark.parametrize("rule", ["paper", Settings().projection])
def test_two_mentions_on_one_word_collide_and_the_surer_keeps_it(rule):
    source = parsed("en", "Ida/PROPN/nsubj+1 hurt/VERB Ida/PROPN/obj-1")
    target, links = parsed("fr", "Ida/PROPN/nsubj+1 souffre/VERB"), [[Link(0, 0, 0.9), Link(2, 0, 0.4)]]
    assert outcomes(source, target, links, [(0, 0), (2, 2)], projection=rule) == ["Ida", "collision"]


def test_one_stray_link_does_not_swallow_the_sentence():
    source = parsed("en", "the/DET/det+1 cat/NOUN/nsubj+1 saw/VERB dogs/NOUN/obj-1", "it/PRON//Prs,3")
    target = parsed("wo", "kot/NOUN/nsubj+1 videl/VERB psov/NOUN/obj-1 teh/DET/det-1", "ego/PRON//Prs,3")
    case = source, target, "0-3 1-0 2-1 3-2; 0-0", [(0, 1), (4, 4)]
    assert outcomes(*case, projection="paper") == [target.segments[0], "ego"]
    assert outcomes(*case) == ["kot", "ego"]


@pytest.mark.parametrize(
    ("lang", "verb", "expected"),
    [
        ("cs", "sedla/VERB//Fin,3", "dropped"),
        ("cs", "sedam/VERB//Fin,1", "unaligned"),  # the clause is about someone else
        ("cs", "sednout/VERB//Inf", "unaligned"),
        ("de", "sass/VERB//Fin,3", "unaligned"),  # German drops no subject
    ],
)
def test_a_missing_pronoun_never_goes_to_its_verb_and_is_a_zero_where_that_shows_it(lang, verb, expected):
    target = parsed(lang, "Ida/PROPN/nsubj+1 prisla/VERB", verb)
    assert outcomes(IDA_SAT, target, "0-0 1-1; 0-0 1-0", [(0, 0), (2, 2)]) == ["Ida", expected]


def test_a_zero_that_is_less_likely_than_not_is_not_written():
    target = parsed("cs", "Ida/PROPN/nsubj+1 prisla/VERB", "sedla/VERB//Fin,3")
    links = [[Link(0, 0)], [Link(1, 0, 0.45)]]
    assert outcomes(IDA_SAT, target, links, [(0, 0), (2, 2)]) == ["Ida", "unaligned"]


@pytest.mark.parametrize(("features", "expected"), [("Prs,3", "x"), ("Prs,1", "unaligned")])
def test_a_third_person_does_not_become_the_speaker(features, expected):
    target = parsed("de", "Ida/PROPN/nsubj+1 kam/VERB", f"x/PRON/nsubj+1/{features} sass/VERB")
    assert outcomes(IDA_SAT, target, "0-0 1-1; 0-0 1-1", [(0, 0), (2, 2)]) == ["Ida", expected]


def test_an_unlinked_pronoun_is_projected_and_stays_out_of_the_chains():
    target = parsed("fr", "Ida/PROPN/nsubj+1 vint/VERB", "Elle/PRON/nsubj+1/Prs,3,Fem,Sing dort/VERB")
    document, text = prepared(IDA_SAT, target, "0-0 1-1; 0-0 1-1", [])
    document = with_unlinked_apart(projected(with_all_pronouns(document), [text], Settings()))
    (she,) = document.unlinked_pronouns
    assert (she.text, she.target_text, she.target_gender) == ("She", "Elle", "feminine")
    assert document.source_mentions == document.target_mentions == ()


@pytest.mark.parametrize(
    ("form", "pronouns"), [("verlos", ["los"]), ("diciéndoselo", ["se", "lo"]), ("casa", [])]
)
def test_the_pronouns_at_a_verbs_end(form, pronouns):
    found = attached_pronouns(form, language_of("es").dropping.attached)
    assert [form[start:end] for start, end in found] == pronouns


def test_aligners_that_disagree_on_a_place_leave_it_out():
    sides = parsed("en", "Ida/PROPN she/PRON her/PRON"), parsed("fr", "Ida/PROPN elle/PRON la/PRON lui/PRON")
    document, _ = prepared(*sides, "", [(0, 0), (1, 1), (2, 2)])
    one, two = ([Placement(range(n, n + 1), n, 0.8) for n in words] for words in ((0, 1, 2), (0, 1, 3)))
    merged = merge_projections(document, [one, two], strategy="agreement", alpha=0.5)
    assert [place if isinstance(place, str) else place.head for place in merged] == [0, 1, "low_confidence"]


WORDS = st.lists(st.sampled_from(["it", "dámelo", "Ida", ",", ".", "(", ")"]), min_size=6, max_size=6)
INDEX = st.integers(0, 5)


@given(
    st.data(),
    st.sampled_from(["paper", Settings().projection]),
    st.sampled_from(["fr", "es", "zh", "ja", "wo"]),
    st.lists(st.builds(Link, INDEX, INDEX, st.floats(0.1, 1)), max_size=10),
    st.lists(st.tuples(INDEX, INDEX).map(sorted) | INDEX.map(lambda n: (n, n)), max_size=5),
    st.sampled_from([0, 0, 0.3, 0.9]),
)
def test_any_parses_and_links_give_a_valid_row(data, rule, lang, links, chain, floor):
    sides = (segment(Side(code, (" ".join(data.draw(WORDS)),)), tokenized=True) for code in ("en", lang))
    document, text = prepared(*(data.draw(with_any_parse(side)) for side in sides), [links], chain)
    settings = Settings(projection=rule, min_confidence=floor)
    document = with_unlinked_apart(projected(with_all_pronouns(document), [text], settings))
    assert row_problems(to_row(document)) == []
    assert all(mention.projection for mention in (*document.source_mentions, *document.unlinked_pronouns))
    spans = [mention.span for mention in (*document.target_mentions, *document.target_only_mentions)]
    assert len(set(spans)) == len(spans) and not any(cross(one, other) for one in spans for other in spans)
    assert all(floor <= mention.confidence <= 1 for mention in document.target_mentions)
    assert all(zero.confidence >= 0.5 for zero in document.target_zeros)
