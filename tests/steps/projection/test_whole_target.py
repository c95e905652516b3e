"""Zeros, attached pronouns, added mentions and Chinese spans, with the real models and given chains."""

import re
from functools import cache

import pytest
from comealps_datasets.steps.projection.attached import with_attached_pronouns
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets import Settings
from comealps_datasets.dataset.schema.features import to_row
from comealps_datasets.dataset.store.validation import row_problems
from comealps_datasets.languages.record import language_of
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Alignment, Candidate, Document, Link, Side
from comealps_datasets.steps.mentions import source_mentions
from comealps_datasets.steps.projection.additions import with_additions
from comealps_datasets.steps.projection.bitext import Bitext
from comealps_datasets.steps.projection.pronouns import attached_pronouns
from comealps_datasets.steps.projection.rules import default_outcomes
from comealps_datasets.steps.projection.settling import settle, with_target_mentions
from comealps_datasets.steps.projection.zeros import with_zeros
from comealps_datasets.text.segmentation import segment

MODELS = Pipeline(Settings(), "en", "de").models


@cache
def pipeline(lang, **settings):
    tools = Pipeline(Settings(**settings), "en", lang)
    tools.models._loaded = MODELS._loaded  # one copy of each encoder serves all the languages
    return tools


def projected(marked, target, lang, **settings):
    """`marked` has its mentions in brackets, each followed by its chain's letter."""
    chains, plain = {}, re.compile(r"\[|\][a-z]")
    for match in re.finditer(r"\[(.*?)\]([a-z])", marked):
        start = len(plain.sub("", marked[: match.start()]))
        chains.setdefault(match[2], []).append(Candidate(start, start + len(match[1])))
    tools, sides = pipeline(lang, **settings), (Side("en", (plain.sub("", marked),)), Side(lang, (target,)))
    document = tools.segmented(Document(doc_id="d", source=sides[0], target=sides[1]))
    document = tools.project(tools.with_chains(document, list(map(tuple, chains.values()))))
    assert row_problems(to_row(document)) == []
    return document


@pytest.mark.model
@pytest.mark.parametrize(
    ("lang", "source", "target"),
    [
        ("zh", "[Ida]a came. [She]a sat.", "艾达来了。∅坐下了。"),
        ("zh", "[I]a bought a lamp, but [I]a did not use it.", "我买了一盏灯，但是∅没有用它。"),
        ("zh", "[Tom]a took off [his]a hat.", "汤姆摘下了∅帽子。"),
        ("zh", "[The film]a is good. Have you seen [it]a?", "这部电影很好。你看过∅吗？"),
        ("ja", "[Ida]a came. [She]a read a book.", "イダが来た。∅本を読んだ。"),
        ("es", "[Ana]a came. [She]a bought bread.", "Ana llegó. ∅Compró pan."),
        ("it", "[Anna]a came. [She]a bought bread.", "Anna è arrivata. ∅Ha comprato il pane."),
        ("pt", "[Ana]a came. [She]a bought bread.", "A Ana chegou. ∅Comprou pão."),
    ],
)
def test_a_dropped_pronoun_gets_its_place(lang, source, target):
    document = projected(source, target.replace("∅", ""), lang)
    (zero,), pronoun = document.target_zeros, document.source_mentions[1]
    assert (zero.position, zero.mention_id, pronoun.projection) == (
        target.index("∅"),
        pronoun.mention_id,
        "dropped",
    )


@pytest.mark.model
@pytest.mark.parametrize(
    ("lang", "source", "target", "settings"),
    [
        ("zh", "[Ida]a came. [She]a was over the moon.", "艾达来了。", {}),
        ("zh", "[You]a are kind. Thank [you]a.", "你真好。谢谢。", {}),
        ("zh", "[We]a looked. [We]a have three problems.", "我们看了看。问题有三个。", {}),
        ("zh", "[We]a met, and began [our]a search.", "我们见了面，然后开始寻找。", {}),
        ("de", "[Ida]a came, and [she]a sat down.", "Ida kam und setzte sich.", {}),
        ("es", "[Ana]a raised [her]a hand.", "Ana levantó la mano.", {}),
        ("zh", "[Ida]a came. [She]a sat.", "艾达来了。坐下了。", {"projection": "paper"}),
    ],
)
def test_no_zero_where_the_clause_is_gone_or_the_language_drops_no_such_pronoun(
    lang, source, target, settings
):
    assert projected(source, target, lang, **settings).target_zeros == ()


@pytest.mark.model
@pytest.mark.parametrize(
    ("lang", "target"), [("es", "Quiero el libro. Dámelo."), ("it", "Voglio il libro. Dammelo.")]
)
def test_a_pronoun_inside_a_verb_is_a_mention(lang, target):
    document = projected("[I]a want [the book]b. Give [it]b to [me]a.", target, lang)
    sources = {mention.mention_id: mention.text for mention in document.source_mentions}
    assert [(sources[m.mention_id], m.text) for m in document.target_mentions[-2:]] == [
        ("me", "me"),
        ("it", "lo"),
    ]
    assert [sources[zero.mention_id] for zero in document.target_zeros] == ["I"]


@pytest.mark.parametrize(
    ("form", "pronouns"), [("verlos", ["los"]), ("diciéndoselo", ["se", "lo"]), ("pelo", []), ("casa", [])]
)
def test_the_pronouns_at_a_verbs_end(form, pronouns):
    assert [form[start:end] for start, end in attached_pronouns(form, language_of("es"))] == pronouns


@pytest.mark.model
@pytest.mark.parametrize(
    ("lang", "source", "target", "added"),
    [
        (
            "fr",
            "[The lamp]a I bought broke. [It]a was old.",
            "La lampe que j'ai achetée s'est cassée. Elle était vieille.",
            ["que"],
        ),
        (
            "de",
            "[The man]a living here left. [He]a was sad.",
            "Der Mann, der hier wohnt, ging. Er war traurig.",
            ["der"],
        ),
        (
            "ru",
            "[The lamp]a I bought broke. [It]a was old.",
            "Лампа, которую я купил, сломалась. Она была старой.",
            ["которую"],
        ),
        ("fr", "[I]a know it, and [I]a said so.", "Moi, je le sais, et je l'ai dit.", ["Moi"]),
        ("zh", "[Tom]a came. [He]a cooked.", "汤姆来了。他自己做了饭。", ["自己"]),
        (
            "de",
            "[Tom]a sang while cooking. [He]a was glad.",
            "Tom sang, während er kochte. Er war froh.",
            ["er"],
        ),
        ("de", "[Ida]a saw a man cooking. [She]a left.", "Ida sah einen Mann, als er kochte. Sie ging.", []),
        ("fr", "[We]a came. [We]a left without looking.", "Ils sont venus. Nous partons sans les voir.", []),
        ("de", "[I]a know what [I]a saw.", "Ich weiß, was ich sah.", []),
        ("fr", "[Ida]a said [she]a was tired.", "Ida a dit qu'elle se sentait fatiguée.", []),
    ],
)
def test_what_the_translation_adds_joins_its_chain(lang, source, target, added):
    document = projected(source, target, lang)
    assert [mention.text for mention in document.target_only_mentions] == added
    assert {m.cluster_id for m in document.target_only_mentions} <= {document.source_mentions[0].cluster_id}


@pytest.mark.model
def test_a_chinese_phrase_has_its_determiner_classifier_and_attribute():
    source = "[That red lamp I bought]a broke. [The old teacher]b fixed [it]a, and [he]b left."
    document = projected(source, "我买的那盏红色的台灯坏了。那位老教师修好了它，然后他走了。", "zh")
    assert [m.text for m in document.target_mentions] == ["我买的那盏红色的台灯", "那位老教师", "它", "他"]


@pytest.mark.model
def test_a_noun_in_a_dropped_subjects_place_is_its_mention():
    source = "[The engine]a was old. If we start now, [it]a will break."
    document = projected(source, "发动机很旧。如果我们现在启动，明天发动机就会坏。", "zh")
    assert ([m.text for m in document.target_mentions], document.target_zeros) == (["发动机"] * 2, ())


@pytest.mark.model
def test_a_phrase_stops_before_the_verb_of_its_sentence():
    source = "We have built [a house that is warm]a, and [it]a is cheap."
    document = projected(source, "Wir haben ein Haus gebaut, das warm ist, und es ist billig.", "de")
    assert document.target_mentions[0].text == "ein Haus"


@pytest.mark.model
def test_the_span_model_reads_a_document_once(monkeypatch):
    model, calls = pipeline("de", no_cache=True).span_model, []
    monkeypatch.setattr(model, "read", lambda *given, read=model.read: calls.append(given) or read(*given))
    source, target = (
        "[The man]a living here sang while cooking. [He]a left.",
        "Der Mann, der hier wohnt, sang, als er kochte. Er ging.",
    )
    assert [m.text for m in projected(source, target, "de", no_cache=True).target_only_mentions] == [
        "der",
        "er",
    ]
    assert len(calls) == 1


@pytest.mark.model
def test_two_equal_pronouns_keep_their_places():
    source = "[Ida]a met [the twins]b, and [she]a said that [they]b were late."
    document = projected(source, "Ida traf die Zwillinge, und sie sagte, dass sie zu spät seien.", "de")
    assert [m.mention_id for m in document.target_mentions] == [
        m.mention_id for m in document.source_mentions
    ]


@given(
    st.lists(st.sampled_from(["I", "it", "his", "Ida", "sees", ",", "."]), min_size=1, max_size=9),
    st.lists(st.sampled_from(["yo", "Ida", "dámelo", "quien", "ve", ",", "."]), max_size=9),
    st.sets(st.tuples(st.integers(0, 8), st.integers(0, 8))),
)
def test_any_links_give_a_valid_row(source, target, links):
    sides = [
        segment(Side(lang, (" ".join(words),)), tokenized=True)
        for lang, words in (("en", source), ("es", target))
    ]
    inside = tuple(Link(i, j) for i, j in sorted(links) if i < len(source) and j < len(target))
    text = Bitext(*sides, [Alignment(inside)], language_of("en"), language_of("es"))
    chain = tuple(
        Candidate(word.start, word.end) for word in sides[0].words if sides[0].text_of(word).isalpha()
    )
    mentions, _ = source_mentions("d", sides[0], [chain], text.source_lists)
    document = Document(doc_id="d", source=sides[0], target=sides[1], source_mentions=mentions)
    document = with_target_mentions(
        document, settle(default_outcomes(mentions, text, None)), text.target_lists
    )
    document = with_zeros(with_attached_pronouns(document, text, 0), text, 0)
    assert row_problems(to_row(with_additions(document, text, None, None, 0))) == []
