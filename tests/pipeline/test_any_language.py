"""Languages and scripts that have no word lists, or few."""

import pytest

from comealps_datasets.steps.mentions import cross
from comealps_datasets.text.words import grapheme_bounds
from tests.support.annotating import annotated, chains, texts

pytestmark = pytest.mark.model

LAMP = "[Anna]a bought [a lamp]b.\n[She]a put [it]b on the table.\nThen [she]a went home."


@pytest.mark.parametrize("preset", ["default", "fast"])
@pytest.mark.parametrize(
    ("lang", "target", "it"),
    [
        ("cs", "Anna koupila lampu.\nPostavila ji na stůl.\nPak šla domů.", "ji"),
        ("tr", "Anna bir lamba aldı.\nOnu masaya koydu.\nSonra eve gitti.", "Onu"),
        ("ko", "안나는 램프를 샀다.\n그것을 탁자 위에 놓았다.\n그리고 집에 갔다.", "그것을"),
    ],
)
def test_a_pronoun_lands_on_a_pronoun_or_is_dropped(lang, target, it, preset):
    result = annotated(LAMP, target, lang, preset=preset)
    assert texts(result.target_mentions)[2:] == [it]
    assert [m.projection for m in result.source_mentions[2:]] == ["dropped", "projected", "dropped"]


@pytest.mark.parametrize(
    ("lang", "target", "gender"),
    [
        ("cs", "Anna koupila lampu.\nPostavila ji na stůl.\nPak šla domů.", "feminine"),
        ("es", "Anna compró una lámpara.\nLa puso en la mesa.\nLuego se fue a casa.", "feminine"),
        ("tr", "Anna bir lamba aldı.\nOnu masaya koydu.\nSonra eve gitti.", None),
    ],
)
def test_a_noun_has_its_gender_where_the_language_has_one(lang, target, gender):
    lamp = annotated(LAMP, target, lang).target_mentions[1]
    assert (lamp.gender, lamp.number) == (gender, "singular")


@pytest.mark.parametrize(
    ("lang", "target", "expected"),
    [
        ("ar", "وصل الطبيب. هو متعب.", ["الطبيب", "هو"]),
        ("ja", "医者が来た。彼は疲れている。", ["医者", "彼"]),
        ("th", "หมอมาแล้ว เขาเหนื่อย", ["หมอ", "เขา"]),
        ("zh", "医生来了。他很累。", ["医生", "他"]),
    ],
)
def test_other_scripts(lang, target, expected):
    assert texts(annotated("[The doctor]a came. [He]a is tired.", target, lang).target_mentions) == expected


@pytest.mark.parametrize(
    ("lang", "target", "name"),
    [
        ("ar", "وصل د. أحمد.\nكان متعبا.", "أحمد"),
        ("bn", "ড. আহমেদ এসেছেন।\nতিনি ক্লান্ত ছিলেন।", "আহমেদ"),
        ("th", "ดร. อาเหม็ด มาถึงแล้ว\nเขาเหนื่อย", "อาเหม็ด"),
        ("hi", "डॉ. अहमद आए।\nवह थके हुए थे।", "अहमद"),
        ("el", "Έφτασε ο κ. Άχμεντ.\nΉταν κουρασμένος.", "Άχμεντ"),
    ],
)
def test_a_title_that_no_list_has_ends_no_sentence(lang, target, name):
    result = annotated("[Dr. Ahmed]a arrived.\n[He]a was tired.", target, lang)
    assert len(result.target.sentences) == 2 and name in result.target_mentions[0].text


def test_an_abbreviation_ends_no_sentence_but_a_short_word_does():
    source = "Ida lives on Shevchenko Street. Ben is at home. He sleeps."
    result = annotated(source, "Іда живе на вул. Шевченка. Бен вдома. Він спить.", "uk")
    assert len(result.target.sentences) == 3


def test_traditional_chinese_is_cut_as_simplified_is():
    result = annotated("[The girls]a came home.\n[They]a were tired.", "女孩們回家了。\n她們很累。", "zh_TW")
    assert texts(result.target_mentions) == ["女孩們", "她們"]


def test_a_chinese_name_leaves_out_the_word_that_was_cut_with_it():
    shaw = annotated(
        "[Shaw]a called her.\n[He]a was glad.", "肖给她打了电话。\n他很高兴。", "zh"
    ).target_mentions[0]
    assert (shaw.text, shaw.type) == ("肖", "name")


def test_a_name_in_katakana_is_one_head():
    source, target = "[Kavanaugh]a spoke.\n[He]a was angry.", "カバノーは話した。\n彼は怒っていた。"
    name = annotated(source, target, "ja").target_mentions[0]
    assert (name.text, name.head) == ("カバノー", name.span)


def test_no_span_ends_inside_a_grapheme_cluster():
    result = annotated("[@ida]a wrote to me.\n[She]a is my friend.", "@idaने मुझे लिखा।\nवह मेरी दोस्त है।", "hi")
    assert result.target_mentions[0].text == "@ida"
    assert all(
        {w.start, w.end} <= grapheme_bounds(result.target.segments[w.segment]) for w in result.target.words
    )


def test_a_name_and_its_spelling_in_brackets_do_not_cross():
    source = "[Vicente Siso]a paints. [Vicente Siso]a is old."
    mentions = annotated(
        source, "비센테 시소(Vicente Siso)는 그림을 그리며 나이가 많다.", "ko"
    ).target_mentions
    assert mentions and not any(cross(one.span, other.span) for one in mentions for other in mentions)


def test_a_pronoun_inside_an_arabic_word_is_a_mention():
    source = "Anna bought [a lamp]a. She put [it]a on the table."
    assert texts(annotated(source, "اشترت آنا مصباحا. وضعته على الطاولة.", "ar").target_mentions)[1] == "ه"


def test_a_verb_that_is_spelt_like_a_possessive_is_no_mention():
    source, target = "[I]a mean, that is true.\n[I]a know it.", "Ich meine, das stimmt.\nIch weiß es."
    assert annotated(source, target, "de").target_only_mentions == ()


def test_a_german_source_leaves_out_prepositions_and_has_the_analysers_types():
    source = "Der König wartete auf seine Frau.\nSie sprach lange mit dem König."
    result = annotated(
        source, "The king waited for his wife.\nShe talked with the king for long.", "en", "de"
    )
    found = {mention.text: mention.type for mention in result.source_mentions}
    assert found.items() >= {"seine Frau": "nominal", "dem König": "nominal", "Sie": "pronoun"}.items()


def test_a_preset_takes_a_resolver_that_knows_the_source():
    source, target = (
        "王芳买了一盏灯。\n她把它放在桌子上。",
        "Wang Fang bought a lamp.\nShe put it on the table.",
    )
    assert chains(annotated(source, target, "en", "zh", preset="fast")) == [["王芳", "她"], ["一盏灯", "它"]]


def test_a_preset_takes_an_aligner_that_knows_the_target():
    source, target = (
        "My sister bought [a new lamp]a. She loves [it]a.",
        "Udadewethu uthenge isibani esisha. Uyasithanda.",
    )
    assert annotated(source, target, "zu", preset="fast").target_mentions[0].text == "isibani esisha"
