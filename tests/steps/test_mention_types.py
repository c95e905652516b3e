"""Types from the analyser's tags, on chains that are given."""

import pytest

from tests.support.annotating import annotated

pytestmark = pytest.mark.model


def chain_of(lang, marked, **settings):
    return annotated(
        marked.replace("]", "]a"), "", "fr" if lang == "en" else "en", lang, method="coref", **settings
    ).source_mentions


@pytest.mark.parametrize(
    ("lang", "marked", "expected"),
    [
        ("en", "[Ida] lost [her] family, so we let [her] in.", "possessive personal"),
        (
            "en",
            "[Ida] read [her] “Notes”. We saw [her] again, and [her] only son.",
            "possessive personal possessive",
        ),
        ("en", "[Ben] hurt [himself]. The fault is [his].", "reflexive possessive"),
        ("en", "[The lamp] [that] fell was new. We regret [that].", "relative demonstrative"),
        ("en", "[The lamp], [which] fell, broke.", "relative"),
        ("en", "[A cook], [whose] soup we ate, says that [this] is [it].", "relative demonstrative personal"),
        (
            "de",
            "[Die Frau], mit [der] ich sprach, nahm [ihr] Rad. [Diese] kennt [sich] aus.",
            "relative possessive demonstrative reflexive",
        ),
        (
            "fr",
            "[Les gens] [qui] lisent [leur] journal [se] taisent, [ceux-là].",
            "relative possessive reflexive demonstrative",
        ),
        ("zh", "[艾达]说[她]相信[自己]。", "personal reflexive"),
    ],
)
def test_pronoun_types(lang, marked, expected):
    assert [mention.pronoun_type for mention in chain_of(lang, marked)] == [None, *expected.split()]


def test_a_language_needs_no_record_for_its_types_and_a_users_lists_come_first(tmp_path):
    marked, lists = "[Іда] взяла [свою] книгу, бо [вона] читає.", tmp_path / "own.toml"
    assert [mention.pronoun_type for mention in chain_of("uk", marked)] == [None, "possessive", "personal"]
    lists.write_text('[uk]\nsecond_person = "вона"', "utf-8")
    assert chain_of("uk", marked, word_lists=lists)[-1].person == 2


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("Die Ärztin", "nominal"),
        ("Ein junger Pilot", "nominal"),
        ("Unsere Bäckerei", "nominal"),
        ("Ida", "name"),
        ("Die Schweiz", "name"),
        ("Die SPD", "name"),
    ],
)
def test_a_capital_makes_no_german_noun_a_name(phrase, expected):
    assert chain_of("de", f"[{phrase}] kam. [Sie] blieb.")[0].type == expected


def test_an_english_name_may_have_an_article():
    assert chain_of("en", "[The Guardian] came. [It] stayed.")[0].type == "name"
