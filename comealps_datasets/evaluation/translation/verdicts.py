"""Whether a system's pronoun is right. docs/evaluation.md gives these rules as a table.

Chains and links are automatic, and wrong more often than a good system is. So a pronoun is called wrong
only on evidence that the reference bears out, and a system that does as the reference does is never wrong.
"""

import unicodedata
from typing import Literal

from comealps_datasets.evaluation.translation.questions import Pronoun
from comealps_datasets.evaluation.translation.renderings import Rendering, Word
from comealps_datasets.text.grammars.base import NONE, Classes, Grammar, key

RULES_VERSION = 1  # in the signature: raise it with any change, but to a record's tables, that moves a score

Verdict = Literal["correct", "wrong", "undecided"]
VERDICTS: dict[str, Verdict] = {
    "matches_reference": "correct",
    "agrees_with_antecedent": "correct",
    "agrees_with_source": "correct",
    "repeats_antecedent": "correct",
    "disagrees_with_antecedent": "wrong",
    "disagrees_with_source": "wrong",
    "differs_from_reference": "wrong",
    "empty_line": "wrong",
    "untranslated": "wrong",
    "no_pronoun": "undecided",
    "neutral_pronoun": "undecided",
    "no_evidence": "undecided",
}


def judge(pronoun: Pronoun, system: Rendering, reference: Rendering, grammar: Grammar | None) -> str:
    """The reason for the verdict, a key of `VERDICTS`."""
    if system.gap:
        lost_in_both = system.gap == reference.gap or (system.gap == "untranslated" and reference.gap)
        return "no_evidence" if lost_in_both else system.gap
    ours, theirs = system.pronoun, reference.pronoun
    if ours is None:
        return "repeats_antecedent" if system.repeated else "no_pronoun"
    if grammar is None:
        if theirs is None:
            return "no_evidence"
        return "matches_reference" if key(ours.text) == key(theirs.text) else "differs_from_reference"
    if not ours.classes:
        return "matches_reference" if theirs and not theirs.classes else "neutral_pronoun"
    asked = grammar.by_source.get(pronoun.form, NONE)
    if pronoun.is_gendered:
        return _judge_person(ours.classes, asked, system, reference)
    return _judge_agreement(ours.classes, asked, system, reference, pronoun)


def _judge_person(used: Classes, asked: Classes, system: Rendering, reference: Rendering) -> str:
    """English "he" and "she" say what they need, whatever chain they were put in."""
    expected = _classes(reference.pronoun)
    if used & asked:
        return "matches_reference" if used & expected else "agrees_with_source"
    same_noun = _same_stem(system.antecedent, reference.antecedent)
    noun = _classes(system.antecedent)
    if used & expected and (same_noun or not noun or used & noun):
        return "matches_reference"
    # "Die Person ... sie" may be a man, but "der Arzt ... er" is not the reference's "die Ärztin".
    if used & noun and (not same_noun or noun == _classes(reference.antecedent)):
        return "agrees_with_antecedent"
    # Systems mistake a person's gender, not number: such a plural translates some other word.
    return "no_evidence" if all(name.endswith("pl") for name in used) else "disagrees_with_source"


def _judge_agreement(
    used: Classes, usual: Classes, system: Rendering, reference: Rendering, pronoun: Pronoun
) -> str:
    expected, their_noun = _classes(reference.pronoun), _classes(reference.antecedent)
    noun = _classes(system.antecedent)
    same_noun = _text(system.antecedent) == _text(reference.antecedent)
    if same_noun:
        noun = noun & their_noun or noun or their_noun
        if used & expected:  # one noun has one gender, whatever its determiner seems to say
            return "matches_reference"
    if used & noun:
        return "matches_reference" if used & expected else "agrees_with_antecedent"
    if pronoun.is_notional and noun:  # a translation may follow the noun or the sense
        if used & usual:
            return "agrees_with_source"
        return "matches_reference" if used & expected else "no_evidence"
    if noun and expected & their_noun:  # the reference's own agreement confirms the chain
        return "disagrees_with_antecedent"
    if used & expected:
        return "no_evidence" if noun and not their_noun else "matches_reference"
    if used & usual and not noun:
        return "agrees_with_source"
    is_name = pronoun.antecedent is not None and pronoun.antecedent.type == "name"
    if expected and same_noun and not noun and not is_name and (system.antecedent or expected & usual):
        return "differs_from_reference"
    return "no_evidence"


def _classes(word: Word | None) -> Classes:
    return word.classes if word else NONE


def _text(word: Word | None) -> str:
    return key(word.text) if word else ""


def _same_stem(a: Word | None, b: Word | None) -> bool:
    stems = [unicodedata.normalize("NFD", _text(word)).replace("\u0308", "") for word in (a, b)]
    length = max(4, min(map(len, stems)) - 3)
    return stems[0][:length] == stems[1][:length]
