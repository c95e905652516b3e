"""Whether a system's pronoun is right. docs/evaluation.md gives these rules as a table.

Chains and links are automatic, and wrong more often than a good system is. So a noun is evidence only where
the reference bears the chain out, and a system that does as the reference does is never wrong.
"""

import unicodedata
from typing import Literal, NamedTuple

from comealps_datasets.evaluation.translation.questions import Pronoun
from comealps_datasets.evaluation.translation.renderings import Rendering, Word
from comealps_datasets.text.grammars.base import NONE, Classes, Grammar, key

RULES_VERSION = 2  # in the signature: raise it with any change, but to a record's tables, that moves a score
_RELIABLE = 0.8

Verdict = Literal["correct", "wrong", "undecided"]


class Reason(NamedTuple):
    verdict: Verdict
    explanation: str  # for the page


REASONS = {
    "matches_reference": Reason("correct", "{pronoun} does as the reference's {reference} does."),
    "agrees_with_antecedent": Reason("correct", "{pronoun} agrees with the system's own noun, {noun}."),
    "agrees_with_source": Reason("correct", "{pronoun} says what the English {source} says."),
    "repeats_antecedent": Reason("correct", "The noun is repeated in the pronoun's place."),
    "disagrees_with_antecedent": Reason(
        "wrong", "{pronoun} does not agree with the system's own noun, {noun}."
    ),
    "disagrees_with_source": Reason("wrong", "{pronoun} has another gender than the English {source}."),
    "differs_from_reference": Reason("wrong", "{pronoun} stands where the reference has {reference}."),
    "empty_line": Reason("wrong", "The segment is empty."),
    "untranslated": Reason("wrong", "The sentence was copied or left out."),
    "no_pronoun": Reason("undecided", "No pronoun was found for {source}."),
    "neutral_pronoun": Reason("undecided", "{pronoun} shows no gender here."),
    "no_evidence": Reason("undecided", "Nothing shows which pronoun is right."),
    "doubtful_chain": Reason("undecided", "{source} may well refer to something other than the marked noun."),
}


def decides(pronoun: Pronoun, reference: Rendering, grammar: Grammar | None) -> bool:
    """Whether the reference has a pronoun that shows a gender or a number, and would be right as a system."""
    if reference.pronoun is None or (grammar and not reference.pronoun.classes):
        return False
    return REASONS[judge(pronoun, reference, reference, grammar)].verdict == "correct"


def judge(pronoun: Pronoun, system: Rendering, reference: Rendering, grammar: Grammar | None) -> str:
    """The reason for the verdict, a key of `REASONS`."""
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
        reason = _judge_person(ours.classes, asked, system, reference, pronoun, grammar)
    else:
        reason = _judge_agreement(ours.classes, asked, system, reference, pronoun)
    return "neutral_pronoun" if system.may_not_refer and REASONS[reason].verdict == "wrong" else reason


def _judge_person(
    used: Classes, asked: Classes, system: Rendering, reference: Rendering, pronoun: Pronoun, grammar: Grammar
) -> str:
    """English "he" and "she" say what they need, whatever chain they were put in."""
    expected, their_noun = _classes(reference.pronoun), _classes(reference.antecedent)
    noun, word = _classes(system.antecedent), _text(system.antecedent)
    is_epicene = word in grammar.lists["epicene_nouns"]
    same_stem = _same_stem(system.antecedent, reference.antecedent) and not is_epicene
    fits_noun = not noun or bool(used & noun)
    if used & expected and fits_noun:
        return "matches_reference"
    if used & asked:
        # "Der Gast ... sie" goes by the sense, but "der Arzt ... sie" has lost the reference's "Ärztin".
        is_confirmed = bool(expected & their_noun & asked) and not pronoun.is_doubtful
        tells_sex = same_stem or (grammar.tells_sex(word) and not is_epicene)
        has_lost = tells_sex and word != _text(reference.antecedent)
        is_other_sex = not fits_noun and any(name in ("m", "f", "m.sg", "f.sg") for name in noun)
        return (
            "disagrees_with_antecedent"
            if is_confirmed and has_lost and is_other_sex
            else "agrees_with_source"
        )
    # "Die Person ... sie" may be a man, but "der Arzt ... er" is not the reference's "die Ärztin".
    if used & noun and (not same_stem or noun == their_noun):
        return "agrees_with_antecedent"
    # Systems mistake a man for a woman. A plural, or a neuter with no noun against it, means something else.
    is_other = all(name.endswith("pl") for name in used) or (used == {"n"} and not noun)
    return "no_evidence" if is_other or used & expected else "disagrees_with_source"


def _judge_agreement(
    used: Classes, usual: Classes, system: Rendering, reference: Rendering, pronoun: Pronoun
) -> str:
    expected, their_noun = _classes(reference.pronoun), _classes(reference.antecedent)
    noun = _classes(system.antecedent)
    same_noun = _text(system.antecedent) == _text(reference.antecedent)
    if same_noun:  # a determiner in one text may tell what the other leaves open
        noun = noun & their_noun or noun or their_noun
    if used & usual & expected and (not noun or used & noun):
        return "matches_reference"  # whatever its antecedent is
    is_refuted = bool(expected and their_noun and not expected & their_noun)
    if pronoun.is_doubtful or (is_refuted and not pronoun.is_notional):
        return "agrees_with_source" if used & usual else "doubtful_chain"
    if used & expected and (not noun or used & noun):
        return "matches_reference"
    if used & noun:  # of a noun that may have either gender, only the reference's pronoun tells which
        return "no_evidence" if same_noun and expected & noun else "agrees_with_antecedent"
    if used & usual and (not noun or pronoun.is_notional):  # a translation may follow the noun or the sense
        return "agrees_with_source"
    # A system that gives the noun another article, and keeps to that gender, has the right pronoun.
    if reference.may_not_refer or used & (system.rivals | _classes(system.antecedent)):
        return "no_evidence"
    if noun:
        # The reference's own agreement confirms the chain, but less so if both have one pronoun.
        confirmed = expected & their_noun & (usual if used & usual else their_noun)
        is_chance = used & expected and (pronoun.mention.reliability or 1) < _RELIABLE
        return (
            "disagrees_with_antecedent"
            if confirmed and not is_chance and not pronoun.is_notional
            else "no_evidence"
        )
    is_name = pronoun.antecedent is not None and pronoun.antecedent.type == "name"
    if expected and same_noun and not is_name and (system.antecedent or expected & usual):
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
