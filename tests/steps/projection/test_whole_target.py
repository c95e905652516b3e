"""Zeros, attached pronouns, added mentions and spans, with the real analyser and given chains."""

import pytest

from tests.support.annotating import annotated, texts

pytestmark = pytest.mark.model


@pytest.mark.parametrize(
    ("lang", "source", "target"),
    [
        ("zh", "[Ida]a came. [She]a sat.", "艾达来了。∅坐下了。"),
        ("zh", "[I]a bought a lamp, but [I]a did not use it.", "我买了一盏灯，但是∅没有用它。"),
        ("zh", "[Tom]a took off [his]a hat.", "汤姆摘下了∅帽子。"),
        ("zh", "[The film]a is good. Have you seen [it]a?", "这部电影很好。你看过∅吗？"),
        ("zh", "[The plan]a is bold. They will accept [it]a.", "这个计划很大胆。他们会接受∅。"),
        ("ja", "[Ida]a came. [She]a read a book.", "イダが来た。∅本を読んだ。"),
        ("es", "[Ana]a came. [She]a bought bread.", "Ana llegó. ∅Compró pan."),
        ("it", "[Anna]a came. [She]a bought bread.", "Anna è arrivata. ∅Ha comprato il pane."),
        ("pt", "[Ana]a came. [She]a bought bread.", "A Ana chegou. ∅Comprou pão."),
    ],
)
def test_a_dropped_pronoun_gets_its_place(lang, source, target):
    document = annotated(source, target.replace("∅", ""), lang)
    (zero,), pronoun = document.target_zeros, document.source_mentions[1]
    assert (zero.position, zero.mention_id, pronoun.projection) == (
        target.index("∅"),
        pronoun.mention_id,
        "dropped",
    )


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
    assert annotated(source, target, lang, **settings).target_zeros == ()


@pytest.mark.parametrize(
    ("lang", "target"), [("es", "Quiero el libro. Dámelo."), ("it", "Voglio il libro. Dammelo.")]
)
def test_a_pronoun_inside_a_verb_is_a_mention(lang, target):
    document = annotated("[I]a want [the book]b. Give [it]b to [me]a.", target, lang)
    sources = {mention.mention_id: mention.text for mention in document.source_mentions}
    assert [(sources[m.mention_id], m.text) for m in document.target_mentions[-2:]] == [
        ("me", "me"),
        ("it", "lo"),
    ]
    assert [sources[zero.mention_id] for zero in document.target_zeros] == ["I"]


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
    document = annotated(source, target, lang)
    assert [mention.text for mention in document.target_only_mentions] == added
    assert {m.cluster_id for m in document.target_only_mentions} <= {document.source_mentions[0].cluster_id}


def test_a_chinese_phrase_has_its_determiner_classifier_and_attribute():
    source = "[That red lamp I bought]a broke. [The old teacher]b fixed [it]a, and [he]b left."
    document = annotated(source, "我买的那盏红色的台灯坏了。那位老教师修好了它，然后他走了。", "zh")
    assert [m.text for m in document.target_mentions] == ["我买的那盏红色的台灯", "那位老教师", "它", "他"]


def test_a_noun_in_a_dropped_subjects_place_is_its_mention():
    source = "[The engine]a was old. If we start now, [it]a will break."
    document = annotated(source, "发动机很旧。如果我们现在启动，明天发动机就会坏。", "zh")
    assert ([m.text for m in document.target_mentions], document.target_zeros) == (["发动机"] * 2, ())


def test_a_phrase_stops_before_the_verb_of_its_sentence():
    source = "We have built [a house that is warm]a, and [it]a is cheap."
    document = annotated(source, "Wir haben ein Haus gebaut, das warm ist, und es ist billig.", "de")
    assert document.target_mentions[0].text == "ein Haus"


def test_two_equal_pronouns_keep_their_places():
    source = "[Ida]a met [the twins]b, and [she]a said that [they]b were late."
    document = annotated(source, "Ida traf die Zwillinge, und sie sagte, dass sie zu spät seien.", "de")
    assert [m.mention_id for m in document.target_mentions] == [
        m.mention_id for m in document.source_mentions
    ]


@pytest.mark.parametrize(
    ("lang", "target", "expected"),
    [
        ("fr", "La lampe d'Ida s'est cassée. Elle a pleuré.", "Ida"),
        ("de", "Die Lampe von Ida ging kaputt. Sie weinte.", "Ida"),
        ("zh", "艾达的台灯坏了。她哭了。", "艾达"),
        ("tr", "Ida'nın lambası kırıldı. O ağladı.", "Ida'nın"),
    ],
)
def test_a_possessor_is_not_what_it_possesses(lang, target, expected):
    assert annotated("[Ida's]a lamp broke. [She]a wept.", target, lang).target_mentions[0].text == expected


def test_a_pronoun_that_is_fused_with_its_preposition():
    result = annotated(
        "I bought [a house]a and I live in [it]a.", "Ich kaufte ein Haus und wohne darin.", "de"
    )
    assert texts(result.target_mentions) == ["ein Haus", "darin"]


def test_a_pronoun_that_became_a_noun_gets_the_phrase_and_not_its_article():
    source = "I went to [the bank]a.\n[It]a has closed many branches."
    result = annotated(source, "Ich ging zur Bank.\nDie Bank hat viele Filialen geschlossen.", "de")
    assert result.target_mentions[-1].text == "Die Bank"


@pytest.mark.parametrize("mark", "'’")
def test_french_articles_and_clitics_come_out_whole(mark):
    french = "J'ai vu l'homme. Je l'aime.".replace("'", mark)
    result = annotated("I saw [the man]a. I like [him]a.", french, "fr")
    assert texts(result.target_mentions) == [f"l{mark}homme", f"l{mark}"]


def test_a_korean_pronoun_with_a_case_ending_is_a_pronoun():
    document = annotated("[Tom]a came. I gave [him]a a book.", "톰이 왔다. 나는 그에게 책을 주었다.", "ko")
    assert [(m.text, m.type) for m in document.target_mentions[1:]] == [("그에게", "pronoun")]
