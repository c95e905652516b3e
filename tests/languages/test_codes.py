import pytest

from comealps_datasets.languages.codes import language_code
from comealps_datasets.records.errors import InputError


@pytest.mark.parametrize(
    ("tags", "code"),
    [("DE de-DE de_DE deu ger", "de"), ("zho-CN zh_Hant cmn", "zh"), ("arb", "ar"), ("yue", "yue")],
)
def test_spellings_of_one_language_give_one_code(tags, code):
    assert {language_code(tag) for tag in tags.split()} == {code}


@pytest.mark.parametrize("tag", ["", "German", "cn", "und", "../de"])
def test_what_is_no_language_code_is_refused(tag):
    with pytest.raises(InputError, match="ISO 639"):
        language_code(tag)
