import pytest

from comealps_datasets.corpus.language_records import read_records
from comealps_datasets.languages.record import SHIPPED, language_of, parse_records
from comealps_datasets.records.document import Side
from comealps_datasets.records.errors import InputError
from comealps_datasets.text.heads import find_head
from comealps_datasets.text.segmentation import segment


def with_own(lang, text):
    return language_of(lang, parse_records(text, "own.toml"))


@pytest.mark.parametrize("code", SHIPPED)
def test_each_of_our_files_is_the_record_of_its_language(code):
    assert [lang for lang, _ in parse_records(SHIPPED[code].read_text("utf-8"), SHIPPED[code])] == [code]


@pytest.mark.parametrize(
    ("lang", "forms"),
    [
        ("en", "I Your THEMSELVES"),
        ("fr", "J’ vos l'"),
        ("de", "uns dich Ihm"),
        ("es", "yo tú ella"),
        ("it", "Mio voi l’"),
        ("pt", "Nós você dela"),
        ("ru", "Мы тебя её"),
        ("zh", "我们 您 它"),
        ("ja", "私たち あなた 彼女"),
    ],
)
def test_person_ignores_case_and_the_kind_of_apostrophe(lang, forms):
    assert [language_of(lang).person(form) for form in forms.split()] == [1, 2, 3]


def test_a_form_can_be_in_several_classes():
    french = language_of("fra")
    assert french.is_pronoun("le") and "le" in french.articles
    assert "d’" in french.adpositions and "d’" not in french.articles
    assert not french.is_closed_class("homme")


def test_a_users_file_adds_to_each_language_without_changing_ours(tmp_path):
    path = tmp_path / "lists.toml"
    text = '[UK]\r\nthird_person = ["він", "її"]\r\nadpositions = "на, до"\r\n[en]\r\nthird_person = "xe"'
    path.write_text(text, "utf-8-sig")
    ukrainian, english = (language_of(lang, read_records(path)) for lang in ("uk", "en"))
    assert ukrainian.person("Її") == 3 and "на" in ukrainian.adpositions
    assert english.person("xe") == english.person("she") == 3
    assert not language_of("en").is_pronoun("xe") and not language_of("uk").is_pronoun("він")


def test_a_users_lists_and_patterns_extend_ours_and_a_choice_replaces_ours():
    text = """format = 2
    [en]
    words.one_word = 'well-known'
    sentences.titles = "Cmdr"
    heads.lists.trailers = "galore *wards /aplent[y]/"
    [de.heads]
    rule = "word_order"
    direction = "final"
    """
    english, side = with_own("en", text), Side("en", ("Cmdr. Ro and Mr. Li aren't well-known.",))
    assert " ".join(segment(side, english).forms) == "Cmdr. Ro and Mr. Li are n't well-known ."
    assert " ".join(segment(side).forms) == "Cmdr . Ro and Mr. Li are n't well - known ."
    assert {find_head(["cake", last], english) for last in ("galore", "homewards", "aplenty", "too")} == {0}
    assert find_head(["cake", "galore"], language_of("en")) == 1
    assert find_head(["das", "Dach", "der", "Scheune"], with_own("de", text)) == 3


@pytest.mark.parametrize(("first_line", "sentences"), [("", 1), ("format = 1", 1), ("format = 2", 2)])
def test_classes_of_format_1_do_not_change_how_text_is_cut(first_line, sentences):
    english = with_own("en", f'{first_line}\n[en]\nthird_person = "xe"')
    assert len(segment(Side("en", ("Ida left the U.S. Xe was glad.",)), english).sentences) == sentences


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no word lists"),
        ("він вона", "not a TOML file"),
        ('articles = "a"', "heading of its language"),
        ('[uk]\narticle = "a"', "did you mean 'articles'"),
        ("[uk]\narticles = 3", "list of strings"),
        ('[ukrainian]\narticles = "a"', "unknown language"),
        ("format = 4", "format = 1 to 3"),
        ("format = [2]", "format = 1 to 3"),
        ('[uk.heads]\ndirection = "final"', "'heads' needs format = 3"),
        ('format = 2\n[uk.heads]\ndirecton = "final"', "did you mean 'direction'"),
        ('format = 2\n[uk.heads]\nrule = "first"', "'last_noun'.*not 'first'"),
        ('format = 2\n[uk.heads.lists]\ntitle = "пан"', "'titles'.*not 'title'"),
        ('format = 2\n[uk]\ncode = "ru"', "unknown key 'code'"),
        ('format = 2\n[uk.words]\none_word = """(a\nb"""', "words.one_word: a regular expression"),
        ('format = 2\n[uk.words]\none_word = "(?s)a"', "words.one_word: a regular expression"),
        ('format = 2\n[uk.sentences]\ntitles = "/[a/"', "sentences.titles: a regular expression"),
    ],
)
def test_a_faulty_file_is_named(tmp_path, text, message):
    path = tmp_path / "lists.toml"
    path.write_text(text, "utf-8")
    with pytest.raises(InputError, match=f"lists.toml.*{message}") as error:
        language_of("uk", read_records(path))
    assert "\n" not in str(error.value)


def test_the_agreement_and_evaluation_of_format_2_become_one_table(caplog):
    text = """format = 2
    [ca.agreement]
    scheme = "gender_and_number"
    lists.expletives = "ho"
    tables.pronouns = {"m.sg" = "ell", "f.sg" = "ella"}
    [ca.evaluation.tables]
    pronouns = {"f.sg" = "la"}
    determiners = {"m.nom n.acc" = "un"}
    adjectives = {"m.sg" = "bon"}
    nouns.f = "nit"
    endings.f = ["ció", "tat"]
    paradigms = {nom = "ell ella", "nom pl" = "ells elles", to = "ell ella"}
    """
    with caplog.at_level("INFO"):
        record = with_own("ca", text).agreement
    assert record.pronouns["f.sg"].forms == {"ella", "la"} and "ho" in record.expletives
    assert "un" in record.determiners["m n"]
    assert [word in record.nouns["f"] for word in ("nit", "ciutat", "dia")] == [True, True, False]
    assert record.paradigms == {
        "subject": (("ell", "ella"), ("ells", "elles")),
        "governed": (("ell", "ella"),),
    }
    assert "ignored: agreement.scheme, evaluation.adjectives" in caplog.text


def test_keys_that_format_3_retired_are_dropped_and_named(caplog):
    text = """format = 2
    [cs]
    third_person = "on"
    models.span_model = "headword-multi#gum"
    """
    with caplog.at_level("INFO"):
        assert with_own("cs", text).person("on") == 3
    assert "ignored: models.span_model" in caplog.text
    with pytest.raises(InputError, match="unknown key"):
        with_own("cs", text.replace("format = 2", "format = 3"))
