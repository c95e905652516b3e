"""The rules on links that are given, so no model runs."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.languages.record import language_of
from comealps_datasets.models.reading import Reading
from comealps_datasets.records.document import Alignment, Candidate, Document, Link, Side
from comealps_datasets.steps.mentions import source_mentions
from comealps_datasets.steps.projection.bitext import Bitext, Placement
from comealps_datasets.steps.projection.paper import project_by_hull
from comealps_datasets.steps.projection.rules import default_outcomes
from comealps_datasets.steps.projection.settling import merge_projections, settle, with_target_mentions
from comealps_datasets.text.segmentation import segment


def prepared(source, target, lang, links, chain):
    """`links` are Pharaoh links or `Link`s; `chain` has the first and last word of each mention."""
    sides = segment(Side("en", (source,)), tokenized=True), segment(Side(lang, (target,)), tokenized=True)
    if isinstance(links, str):
        links = [Link(*map(int, link.split("-"))) for link in links.split()]
    text = Bitext(*sides, [Alignment(tuple(links))], language_of("en"), language_of(lang))
    candidates = tuple(Candidate(*sides[0].offsets(range(first, last + 1))) for first, last in chain)
    mentions, _ = source_mentions("d", sides[0], [candidates], language_of("en"))
    return Document(doc_id="d", source=sides[0], target=sides[1], source_mentions=mentions), text


def by_paper(document, text):
    return [project_by_hull(mention, text) for mention in document.source_mentions]


def by_default(document, text):
    return default_outcomes(document.source_mentions, text, None)


def projected(rule, *case):
    document, text = prepared(*case)
    document = with_target_mentions(document, settle(rule(document, text)), text.target_lists)
    found = {mention.mention_id: mention.text for mention in document.target_mentions}
    return [found.get(mention.mention_id, mention.projection) for mention in document.source_mentions]


def test_the_papers_rule_fills_gaps():
    case = "the mall , it", "le grand centre , il", "fr", "0-0 1-2 3-4", [(0, 1), (3, 3)]
    assert projected(by_paper, *case) == ["le grand centre", "il"]


@pytest.mark.parametrize("lang", ["fr", "wo"])
def test_a_lone_function_word_is_dropped_with_or_without_a_list_but_a_pronoun_is_not(lang):
    case = "the mall , it", "le centre , le", lang, "0-0 3-3", [(0, 1), (3, 3)]
    assert projected(by_paper, *case) == ["function_word", "le"]


@pytest.mark.parametrize("rule", [by_paper, by_default])
def test_two_mentions_on_one_word_collide_and_the_surer_keeps_it(rule):
    case = "Ida hurt herself", "Ida blessée", "fr", [Link(0, 0, 0.9), Link(2, 0, 0.4)], [(0, 0), (2, 2)]
    assert projected(rule, *case) == ["Ida", "collision"]


def test_one_stray_link_does_not_swallow_the_sentence():
    source, target = "the cat saw three big dogs and it ran", "kot uvidel tri bolshih psa i on ubezhal tot"
    case = source, target, "wo", "0-8 1-0 2-1 3-2 4-3 5-4 6-5 7-6 8-7", [(0, 1), (7, 7)]
    assert projected(by_paper, *case) == [target, "on"]
    assert projected(by_default, *case) == ["kot", "on"]


def test_a_dropped_pronoun_does_not_go_to_its_verb():
    case = "Ida came . She sat", "艾达 来 了 。 坐下", "zh", "0-0 1-1 3-4 4-4", [(0, 0), (3, 3)]
    assert projected(by_default, *case) == ["艾达", "unaligned"]


def test_a_name_takes_in_its_weakly_linked_rest():
    sides = (
        segment(Side("en", ("Kavanaugh , he",)), tokenized=True),
        segment(Side("zh", ("卡瓦 诺 ， 他",)), tokenized=True),
    )
    document, _ = prepared("Kavanaugh , he", "卡瓦 诺 ， 他", "zh", "", [(0, 0), (2, 2)])
    links = Alignment((Link(0, 0), Link(1, 2), Link(2, 3)), weak=(Link(0, 1, 0.5),))
    text = Bitext(*sides, [links], language_of("en"), language_of("zh"))
    assert by_default(document, text)[0][0].words == range(2)


@pytest.mark.parametrize(("form", "expected"), [("这样", "unaligned"), ("它", "unaligned"), ("自己", "自己")])
def test_you_is_neither_a_chinese_demonstrative_nor_the_third_person(form, expected):
    case = "you , you", f"你 ， {form}", "zh", "0-0 2-2", [(0, 0), (2, 2)]
    assert projected(by_default, *case) == ["你", expected]


def test_a_pronoun_keeps_its_person():
    case = "Mum came , she sat", "Maman vint , ma mère", "fr", "0-0 3-3", [(0, 0), (3, 3)]
    assert projected(by_default, *case) == ["Maman", "unaligned"]


@pytest.mark.parametrize(
    ("lang", "target", "links", "expected"),
    [
        ("it", "Ida , l' ho vista , alzò la mano", "0-0 3-4 4-2 6-6 7-6 8-7 9-8", ["Ida", "l'"]),
        ("pt", "Ida , eu vi - a , ergueu a mão", "0-0 3-3 4-5 6-7 7-7 8-8 9-9", ["Ida", "a"]),
    ],
)
def test_a_clitic_is_a_pronoun_but_neither_a_verb_nor_an_article_is(lang, target, links, expected):
    case = "Ida , I saw her , she raised her hand", target, lang, links, [(0, 0), (4, 4), (6, 6), (8, 8)]
    assert projected(by_default, *case) == [*expected, "unaligned", "unaligned"]


def test_a_pronoun_that_is_fused_with_its_preposition():
    case = "Art , I live in it", "Kunst , ich lebe darin", "de", "0-0 2-2 3-3 4-4", [(0, 0), (5, 5)]
    assert projected(by_default, *case) == ["Kunst", "darin"]


@pytest.mark.parametrize(
    ("lang", "target", "links", "expected"),
    [
        ("zh", "艾达 的 台灯 坏 了 ， 她", "0-0 1-2 2-2 3-3 5-6", "艾达"),
        ("es", "la lámpara de Ida cayó , ella", "0-3 1-0 1-2 2-1 3-4 5-6", "Ida"),
        (
            "tr",
            "Ida'nın lambası kırıldı , o",
            [Link(0, 0), Link(0, 1, 0.4), Link(2, 1), Link(5, 4)],
            "Ida'nın",
        ),
    ],
)
def test_a_possessor_is_not_what_it_possesses(lang, target, links, expected):
    case = "Ida 's lamp broke , she", target, lang, links, [(0, 1), (5, 5)]
    assert projected(by_default, *case)[0] == expected


@pytest.mark.parametrize(
    ("lang", "target"), [("fr", "le toit de Ben tomba , il"), ("de", "das Dach von Ben fiel , er")]
)
def test_the_span_model_cannot_give_a_possessor_its_possession(lang, target):
    def whole_phrase(side, words):
        """Whatever the anchor, it wants the first four words."""
        starts, ends = ([[-12.0] * n + [0.0] for n in distances] for distances in (range(4), (3, 2, 1, 0)))
        return {word: Reading("NOUN", 0.0, 0, starts[word], ends[word]) for word in words}

    def rule(document, text):
        return default_outcomes(document.source_mentions, text, whole_phrase)

    case = "Ben 's roof fell , he", target, lang, "0-3 1-0 1-2 2-1 3-4 5-6", [(0, 1), (5, 5)]
    assert projected(rule, *case)[0] == "Ben"


def test_a_german_noun_for_a_nominal_is_no_name():
    document, text = prepared("the doctor , she", "die Ärztin , sie", "de", "", [(0, 1), (3, 3)])
    settled = [Placement(range(2), 1, 0.9, "name"), "unaligned"]
    assert with_target_mentions(document, settled, text.target_lists).target_mentions[0].type == "nominal"


def test_an_event_may_be_an_auxiliary_in_the_translation():
    document, text = prepared("Ida wants , that", "Ida will , das", "de", "0-0 1-1 3-3", [(1, 1), (3, 3)])
    verb = replace(document.source_mentions[0], type=None)
    assert default_outcomes([verb], text, None)[0][0].words == range(1, 2)


def test_aligners_that_disagree_on_a_place_leave_it_out():
    document, _ = prepared("Ida , she , her", "Ida , elle , la , lui", "fr", "", [(0, 0), (2, 2), (4, 4)])
    one, two = ([Placement(range(n, n + 1), n, 0.8) for n in words] for words in ((0, 2, 4), (0, 2, 6)))
    merged = merge_projections(document, [one, two], strategy="agreement", alpha=0.5)
    assert [place if isinstance(place, str) else place.head for place in merged] == [0, 2, "low_confidence"]


WORDS = st.lists(
    st.sampled_from(["the", "it", "le", "de", "lamp", "Ida", ",", "(", ")"]), min_size=6, max_size=6
)
INDEX = st.integers(0, 5)


@given(
    st.sampled_from([by_paper, by_default]),
    st.sampled_from(["fr", "wo"]),
    WORDS,
    WORDS,
    st.lists(st.builds(Link, INDEX, INDEX, st.floats(0.1, 1)), max_size=10),
    st.lists(st.tuples(INDEX, INDEX).map(sorted), max_size=5),
    st.floats(0, 1),
)
def test_each_mention_is_projected_once_or_has_a_reason(rule, lang, source, target, links, chain, floor):
    document, text = prepared(" ".join(source), " ".join(target), lang, links, chain)
    document = with_target_mentions(document, settle(rule(document, text)), text.target_lists, floor)
    assert all(mention.projection for mention in document.source_mentions)
    kept = [m.mention_id for m in document.source_mentions if m.projection == "projected"]
    assert sorted(kept) == sorted(m.mention_id for m in document.target_mentions)
    assert len({m.span for m in document.target_mentions}) == len(kept)
    for m in document.target_mentions:
        assert m.text == document.target.text_of(m.span)
        assert m.start <= m.head_start < m.head_end <= m.end
        assert floor <= m.confidence <= 1
