import pytest

from comealps_datasets.corpus.language_records import read_records
from comealps_datasets.languages.record import language_of
from comealps_datasets.records.errors import InputError


@pytest.mark.parametrize(
    ("lang", "forms"),
    [
        ("en", "I Your THEMSELVES"),
        ("fr", "J’ vos l'"),
        ("de", "uns dich Ihm"),
        ("es", "yo tú ella"),
        ("ru", "Мы тебя её"),
        ("zh", "我们 您 它"),
        ("ja", "私たち あなた 彼女"),
    ],
)
def test_person_ignores_case_and_the_kind_of_apostrophe(lang, forms):
    assert [language_of(lang).person(form) for form in forms.split()] == [1, 2, 3]


def test_a_form_can_be_in_several_classes():
    french = language_of("fra")
    assert french.is_pronoun("le") and french.is_article("le") and french.is_function_word("le")
    assert french.is_pronoun("dont") and french.person("dont") is None
    assert french.is_adposition("d’") and not french.is_article("d’")
    assert not french.is_pronoun("homme") and not french.is_function_word("homme")


def test_a_users_file_adds_to_each_language_without_changing_ours(tmp_path):
    path = tmp_path / "lists.toml"
    text = '[UK]\r\nthird_person = ["він", "її"]\r\nadpositions = "на, до"\r\n[en]\r\nthird_person = "xe"'
    path.write_text(text, "utf-8-sig")
    assert language_of("uk", read_records(path)).person("Її") == 3 and language_of(
        "uk", read_records(path)
    ).is_adposition("на")
    assert (
        language_of("en", read_records(path)).person("xe")
        == language_of("en", read_records(path)).person("she")
        == 3
    )
    assert not language_of("en").is_pronoun("xe") and not language_of("uk").is_pronoun("він")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no word lists"),
        ("він вона", "not a TOML file"),
        ('articles = "a"', "heading of its language"),
        ('[uk]\narticle = "a"', "did you mean 'articles'"),
        ("[uk]\narticles = 3", "list of strings"),
        ('[ukrainian]\narticles = "a"', "unknown language"),
        ("format = 2", "format = 1"),
    ],
)
def test_a_faulty_file_is_named(tmp_path, text, message):
    path = tmp_path / "lists.toml"
    path.write_text(text, "utf-8")
    with pytest.raises(InputError, match=f"lists.toml.*{message}"):
        language_of("uk", read_records(path))
