"""The first noun, told by its capital, that is not inside an attribute of a later one, as in German."""

from collections.abc import Sequence

from comealps_datasets.languages.keys import HeadList, Heads
from comealps_datasets.text.head_rules.forms import first_outside, folded, is_word

_CLOSED: tuple[HeadList, ...] = ("prepositions", "determiners", "particles")
_LONGEST_ATTRIBUTE = 12  # words


def head(forms: Sequence[str], lists: Heads) -> int:
    lower = folded(forms)
    # Some corpora start a mention at its preposition.
    index = start = last = first_outside(forms, lists["prepositions"], lists["particles"])
    if lower[start] in lists["pronouns"]:
        return start
    while index < len(forms):
        word, before, after = lower[index], lower[last], lower[index + 1]
        opens_clause = lists.has(after, "prepositions", "determiners")
        if word == "," and (before in lists["determiners"] or opens_clause):
            break
        if index > start and word in lists["prepositions"]:
            # It opens an attribute ("die im Winter vereiste Brücke") or follows the head ("einer von uns").
            adjective = _attribute_end(forms, lower, index, lists)
            if adjective is None:
                break
            index = adjective
        elif index > start and word in lists["genitive_markers"] and before not in lists["predeterminers"]:
            break
        elif _is_noun(forms, lower, index, start, lists):
            return index
        last = index if is_word(word) else last
        index += 1
    return last


def _is_adjective(form: str, lists: Heads) -> bool:
    return form.islower() and form in lists["inflected"] and not lists.has(form, *_CLOSED)


def _attribute_end(forms: Sequence[str], lower: Sequence[str], preposition: int, lists: Heads) -> int | None:
    """The adjective that governs a preposition: the first after the preposition's own noun."""
    for index in range(preposition + 2, min(preposition + _LONGEST_ATTRIBUTE, len(forms) - 1)):
        if lower[index - 1] == ",":
            break
        is_no_noun = lists.has(lower[index - 1], *_CLOSED) or _is_adjective(forms[index - 1], lists)
        if _is_adjective(forms[index], lists) and not is_no_noun:
            return index
    return None


def _is_noun(forms: Sequence[str], lower: Sequence[str], index: int, start: int, lists: Heads) -> bool:
    word, after = lower[index], lower[index + 1]
    if forms[index] == forms[index].lower() or word in lists["determiners"] or word.endswith("-"):
        return False
    if not after[:1].isalpha() or lists.has(after, *_CLOSED) or word.split("-")[-1] in lists["first_names"]:
        return True
    if word in lists["name_adjectives"]:
        return False
    if word in lists["place_adjectives"]:
        return word in lists["nouns"] or (forms[index + 1].islower() and not _is_adjective(after, lists))
    is_genitive = index == start and word in lists["genitives"]
    opens_sentence = index == 0 and word in lists["inflected"] and after in lists["inflected"]
    return not is_genitive and not opens_sentence
