"""The first word after the determiners and the few adjectives that precede their noun, as in French."""

from collections.abc import Sequence

from comealps_datasets.languages.keys import Heads
from comealps_datasets.text.head_rules.forms import first_outside, folded, is_word


def head(forms: Sequence[str], lists: Heads) -> int:
    lower = folded(forms)
    last = first_outside(forms)
    for index in range(last, len(forms)):
        word = lower[index]
        if word in lists["closers"] and index > last and lower[last] not in lists["closers"]:
            break
        if is_word(word):
            last = index
            if word not in lists["openers"] and not word[0].isdigit():
                break
    return last
