"""What the head rules can tell from a word's form."""

from collections.abc import Sequence

from comealps_datasets.languages.word_lists import Words

CURRENCIES = ("$", "£", "€")


def is_word(form: str) -> bool:
    return any(map(str.isalnum, form)) or form in ("%", *CURRENCIES)


def is_capitalised(form: str) -> bool:
    return form[:1].isupper()


def folded(forms: Sequence[str]) -> list[str]:
    """The forms as the word lists spell them, and two empty ones so that a rule can look ahead."""
    return [*(form.lower().replace("’", "'") for form in forms), "", ""]


def first_outside(forms: Sequence[str], *skipped: Words) -> int:
    """The first word that is in none of `skipped`, or else the last word."""
    words = [index for index, form in enumerate(forms) if is_word(form)]
    lower = folded(forms)
    return next((index for index in words if not any(lower[index] in each for each in skipped)), words[-1])
