"""By the order of a language's noun phrases alone, for languages without lists."""

from collections.abc import Sequence

from comealps_datasets.languages.keys import Heads
from comealps_datasets.text.head_rules.forms import first_outside, is_capitalised, is_word


def head(forms: Sequence[str], rules: Heads) -> int:
    if rules.direction != "final":
        # Function words are short in most languages: pass the articles, and stop at a preposition.
        found = None
        for index, form in enumerate(forms):
            if not is_word(form) or not (len(form) > 3 or (index > 0 and is_capitalised(form))):
                if found is not None:
                    break
            elif found is None:
                found = index
            elif rules.direction == "initial" or (is_capitalised(form) and is_capitalised(forms[found])):
                break
            else:
                found = index
        if found is not None:
            return found
    return len(forms) - 1 - first_outside(forms[::-1], rules.enclitics)
