"""The last noun before the first preposition, clause or further conjunct, as in English."""

from collections.abc import Sequence

from comealps_datasets.languages.keys import HeadList, Heads
from comealps_datasets.text.head_rules.forms import CURRENCIES, first_outside, folded, is_capitalised, is_word
from comealps_datasets.text.quotations import DOUBLE_QUOTES

_INNER_PUNCTUATION = (*DOUBLE_QUOTES, "`", "``", "''", "_", ".", "#")
_FOLLOWERS: tuple[HeadList, ...] = ("prepositions", "determiners", "pronouns", "trailers")


def head(forms: Sequence[str], lists: Heads) -> int:
    lower = folded(forms)
    start = last = first_outside(forms, lists["prepositions"], lists["conjunctions"])
    for index in range(start + 1, len(forms)):
        if lower[index] in lists["genitive_markers"]:
            continue
        if _is_past_core(forms, lower, start, last, index, lists):
            break
        if is_word(forms[index]) and lower[index] not in lists["conjunctions"]:
            start = index if lower[index - 1] in lists["genitive_markers"] else start
            last = index
    return _core_head(forms, lower, start, last, lists)


def _is_modifier(word: str, lists: Heads) -> bool:
    by_ending = len(word) > 5 and word in lists["adjective_endings"] and word not in lists["nouns"]
    return by_ending or word in lists["adjectives"]


def _is_open(word: str, lists: Heads) -> bool:
    return word[:1].isalpha() and not lists.has(word, *_FOLLOWERS, "clause_words", "conjunctions")


def _is_past_core(
    forms: Sequence[str], lower: Sequence[str], start: int, last: int, index: int, lists: Heads
) -> bool:
    """Whether `index` is past the core of the phrase, which so far runs from `start` to `last`."""
    word, before, after, has = lower[index], lower[last], lower[index + 1], lists.has
    if has(before, "pronouns") and not has(forms[last], "acronyms_before_nouns"):
        is_determiner = last == start and has(before, "determiner_pronouns")
        return not (is_determiner and _is_open(word, lists) and has(word, "plural_endings"))
    if before in CURRENCIES:
        return True
    if "-" in (lower[index - 1], word, after):
        return False
    if has(word, "prepositions"):
        return not has(before, "before_attributes") and not has(f"{before}+{word}", "fixed_pairs")
    awaits_noun = has(before, "determiners") or has(lower[index - 1], "genitive_markers")
    awaits_noun |= _is_modifier(before, lists) or (lower[last - 1] == "," and has(before, "gerunds"))
    if has(word, "conjunctions") or word == ",":
        if has(before, "determiners") or has(after, "determiners", "pronouns", "clause_words"):
            return True
        # "a crisp, clear morning": the word before the comma was an adjective after all.
        listed = last == start + 1 and has(lower[start], "determiners") and forms[last].islower()
        listed &= _is_open(after, lists) and _is_open(lower[index + 2], lists)
        listed &= not has(before, "plural_endings") and not has(after, "adverbs")
        return not (awaits_noun or (listed and (_is_modifier(after, lists) or word == ",")))
    if not is_word(word):
        return word not in _INNER_PUNCTUATION
    if has(word, "determiners", "pronouns"):
        opens = last == start and has(before, "predeterminers", "adverbs")
        graded = has(word, "indefinite_articles") and has(lower[start], "degree_words") and last == start + 1
        return not (opens or graded or has(forms[index], "acronyms"))
    if has(word, "clause_words"):
        return not awaits_noun or has(before, "demonstratives") or has(word, "relatives")
    awaits_noun &= not has(before, "pronoun_demonstratives")
    if is_capitalised(forms[index]) or has(word, "nouns") or awaits_noun:
        return False
    governs = has(after, *_FOLLOWERS) or (bool(after) and is_capitalised(forms[index + 1]))
    if has(word, "participles"):
        return governs or not after or has(before, "plurals")
    if has(word, "gerunds") and len(word) > 5:
        return (governs and not has(after, "partitives")) or has(before, "plurals")
    is_adverb = has(word, "adverbs") and _is_modifier(word, lists) and not _is_modifier(after, lists)
    return is_adverb or has(word, "trailers")


def _core_head(forms: Sequence[str], lower: Sequence[str], start: int, last: int, lists: Heads) -> int:
    has = lists.has
    # A number after a noun is its label ("chapter 3"), but a date is headed by its day.
    if last > start and lower[last][0].isdigit() and _is_open(lower[last - 1], lists):
        is_day = has(lower[last - 1], "months") and has(lower[last], "days")
        last -= not is_day and not _is_modifier(lower[last - 1], lists)
    if not is_capitalised(forms[last]):
        return last
    first = last
    while first > start and is_capitalised(forms[first - 1]) and not has(lower[first - 1], "determiners"):
        first -= 1
    name = range(first, last + 1)
    before = lower[first - 1] if first > start else ""
    if has(before, "name_particles") and is_capitalised(forms[start]):
        return _core_head(forms, lower, start, first - 2, lists) if first - 2 >= start else last
    is_compound = has(lower[last], "name_nouns")
    if _is_open(before, lists) and not (is_compound or _is_modifier(before, lists) or has(before, "gerunds")):
        return first - 1  # "my brother Tom"
    title = next((index for index in name if has(lower[index], "titles")), None)
    if title is not None and (title == first or not has(lower[start], "definite_articles")):
        return title
    is_common = has(before, "determiners") or has(lower[last], "plural_endings")
    if is_compound or (is_common and has(lower[start], "determiners")):
        return last
    return next((index for index in name if not has(lower[index], "adjectives")), last)
