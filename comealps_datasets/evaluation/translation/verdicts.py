"""Whether a system's pronoun is right. docs/evaluation.md gives these rules as a table.

Chains and links are automatic, and wrong more often than a good system is. So a noun is evidence only where
the reference bears the chain out, and a system that does as the reference does is never wrong.
"""

import unicodedata
from typing import Literal, NamedTuple

from comealps_datasets.evaluation.agreement import (
    FEMININE,
    MASCULINE,
    NEUTER,
    NONE,
    PLURAL,
    SINGULAR,
    Classes,
    Grammar,
    is_gendered,
    is_notional,
    is_unreliable,
    required_classes,
)
from comealps_datasets.evaluation.translation.instances import Pronoun
from comealps_datasets.evaluation.translation.renderings import Rendering, Word
from comealps_datasets.languages.word_lists import folded

RULES_VERSION = 3  # in the signature: raise it with any change, but to a record's tables, that moves a score
_RELIABLE = 0.8

Verdict = Literal["correct", "wrong", "undecided"]


class Reason(NamedTuple):
    verdict: Verdict
    explanation: str  # for the page
    fault: str = ""  # the page's heading for it, if it counts against a system


REASONS = {
    "matches_reference": Reason("correct", "{pronoun} does as the reference's {reference} does."),
    "agrees_with_antecedent": Reason("correct", "{pronoun} agrees with the system's own noun, {noun}."),
    "agrees_with_source": Reason("correct", "{pronoun} says what the English {english} says."),
    "repeats_antecedent": Reason("correct", "The noun is repeated in the pronoun's place."),
    "disagrees_with_antecedent": Reason(
        "wrong",
        "{pronoun} does not agree with the system's own noun, {noun}.",
        "Does not agree with its noun",
    ),
    "disagrees_with_source": Reason(
        "wrong", "{pronoun} has another gender than the English {english}.", "Changes a person's gender"
    ),
    "differs_from_reference": Reason(
        "wrong", "{pronoun} stands where the reference has {reference}.", "Differs from the reference"
    ),
    "no_pronoun": Reason("undecided", "The clause is there, and lacks a word for {english}.", "Is missing"),
    "empty_line": Reason("wrong", "The segment is empty.", "Omitted"),
    "untranslated": Reason("wrong", "The sentence was copied, left out, or is no translation.", "Omitted"),
    "recast": Reason("undecided", "The clause was recast, and needs no word for {english}."),
    "shared_subject": Reason("undecided", "The verb shares the subject of the one before it."),
    "dropped": Reason("undecided", "The language may leave {english} out here."),
    "neutral_pronoun": Reason("undecided", "{pronoun} shows no gender here."),
    "no_evidence": Reason("undecided", "Nothing shows which pronoun is right."),
    "doubtful_chain": Reason(
        "undecided", "{english} may well refer to something other than the marked noun."
    ),
}
OMISSIONS = ("empty_line", "untranslated")


def decides(pronoun: Pronoun, reference: Rendering, grammar: Grammar) -> bool:
    """Whether the reference shows a gender or a number, and would be right as a system."""
    shows = reference.classes if grammar.has_rules else reference.pronoun
    return bool(shows) and REASONS[judge(pronoun, reference, reference, grammar)].verdict == "correct"


def judge(pronoun: Pronoun, system: Rendering, reference: Rendering, grammar: Grammar) -> str:
    """The reason for the verdict, a key of `REASONS`."""
    if system.absence in OMISSIONS:
        lost_in_both = reference.absence in ("empty_line", system.absence)
        return "no_evidence" if lost_in_both else system.absence
    if system.repeated:
        return "repeats_antecedent"
    if system.absence and not system.verb:
        return _judge_absence(system, reference)
    if system.has_other_person:  # a translator may choose it, but out of a dropped pronoun it is a guess
        is_guess = grammar.language.code == "en" and _same_stem(system.governor, reference.governor)
        return "differs_from_reference" if is_guess else "recast"
    if not grammar.has_rules:
        if not reference.pronoun or reference.has_other_person:
            return "no_evidence"
        if _text(system.pronoun) == _text(reference.pronoun):
            return "matches_reference"
        return "differs_from_reference" if system.tags == reference.tags else "no_evidence"
    if not system.classes:
        return "matches_reference" if reference.pronoun and not reference.classes else "neutral_pronoun"
    rule = _judge_person if is_gendered(pronoun.form) else _judge_agreement
    reason = rule(pronoun, system, reference, grammar)
    if bool(system.pronoun) != bool(reference.pronoun):  # a pronoun is never compared with a verb
        by_noun = system.classes & _classes(system.antecedent)
        own = "agrees_with_antecedent" if by_noun else "agrees_with_source"
        reason = {"matches_reference": own, "differs_from_reference": "no_evidence"}.get(reason, reason)
    return "neutral_pronoun" if system.may_not_refer and REASONS[reason].verdict == "wrong" else reason


def _judge_absence(system: Rendering, reference: Rendering) -> str:
    """The reference must bear out that the clause has room for a pronoun.

    Any finite verb needs a subject, but only some verbs need an object, and some nouns a determiner.
    """
    is_needed = reference.pronoun and (system.is_subject or _same_stem(system.governor, reference.governor))
    return "recast" if system.absence == "no_pronoun" and not is_needed else str(system.absence)


def _judge_person(pronoun: Pronoun, system: Rendering, reference: Rendering, grammar: Grammar) -> str:
    """English "he" and "she" say what they need, whatever chain they were put in."""
    used, asked, expected = system.classes, required_classes(pronoun.form), reference.classes
    noun, their_noun = _classes(system.antecedent), _classes(reference.antecedent)
    ours, theirs = _text(system.antecedent), _text(reference.antecedent)
    # "Der Arzt" has lost the sex of the reference's "Ärztin".
    is_related = _same_stem(ours, theirs) or (asked <= FEMININE and ours in grammar.record.male_nouns)
    has_lost = ours != theirs and is_related and noun and their_noun & asked and not noun & asked
    if used & asked:
        if has_lost and noun <= SINGULAR - NEUTER and expected & asked and not is_unreliable(pronoun.mention):
            return "disagrees_with_antecedent"
        return "matches_reference" if used & expected else "agrees_with_source"
    if used & expected:
        return "matches_reference"
    # "Die Person ... sie" may be a man, but "der Mediziner ... er" is no woman.
    if used & noun and not has_lost and not (used & noun & MASCULINE or noun >= SINGULAR):
        return "agrees_with_antecedent"
    # Systems mistake a man for a woman. A plural, or a neuter with no noun against it, means something else.
    is_other = used <= PLURAL or (used <= NEUTER and not noun - NEUTER)
    if grammar.language.code == "en":
        return "no_evidence" if used <= PLURAL and noun & PLURAL else "differs_from_reference"
    return "no_evidence" if is_other or (expected and not expected & asked) else "disagrees_with_source"


def _judge_agreement(pronoun: Pronoun, system: Rendering, reference: Rendering, grammar: Grammar) -> str:
    used, expected = system.classes, reference.classes
    usual = NONE if pronoun.form in grammar.record.open else required_classes(pronoun.form)
    noun, their_noun = _classes(system.antecedent), _classes(reference.antecedent)
    same_noun = _text(system.antecedent) == _text(reference.antecedent)
    if same_noun:  # a determiner in one text may tell what the other leaves open
        noun = noun & their_noun or noun | their_noun
    if used & usual & expected and (not noun or used & noun):
        return "matches_reference"  # whatever its antecedent is
    notional = bool(pronoun.antecedent and is_notional(pronoun.form, pronoun.antecedent))
    is_refuted = bool(expected and their_noun and not expected & their_noun)
    if is_unreliable(pronoun.mention) or (is_refuted and not notional):
        return "agrees_with_source" if used & usual else "doubtful_chain"
    if used & expected and (not noun or used & noun):
        return "matches_reference"
    if grammar.language.code == "en" and not used & (NEUTER | PLURAL):
        return "differs_from_reference" if not noun or same_noun else "no_evidence"  # "he" for "it" or "they"
    if used & noun:  # of a noun that may have either gender, only the reference's pronoun tells which
        return "no_evidence" if same_noun and expected & noun else "agrees_with_antecedent"
    if used & usual and (not noun or notional):  # a translation may follow the noun or the sense
        return "agrees_with_source"
    # A system that gives the noun another article, and keeps to that gender, has the right pronoun.
    if reference.may_not_refer or used & (system.distractors | _classes(system.antecedent)):
        return "no_evidence"
    if noun:
        # The reference's own agreement confirms the chain, but less so if both have one pronoun.
        confirmed = expected & their_noun & (usual if used & usual else their_noun)
        is_usual = usual and used >= usual
        is_chance = used & expected and (is_usual or (pronoun.mention.reliability or 1) < _RELIABLE)
        return "disagrees_with_antecedent" if confirmed and not is_chance and not notional else "no_evidence"
    is_name = pronoun.antecedent is not None and pronoun.antecedent.type == "name"
    # A firm or an unknown person is `they`, and one or many in a translation.
    is_one = required_classes(pronoun.form) == PLURAL and not used & PLURAL and grammar.language.code != "en"
    if expected and same_noun and not is_name and not is_one and (system.antecedent or expected & usual):
        return "differs_from_reference"
    return "no_evidence"


def _classes(word: Word | None) -> Classes:
    return word.classes if word else NONE


def _text(word: Word | None) -> str:
    return folded(word.text) if word else ""


def _same_stem(*words: str) -> bool:
    a, b = (
        "".join(c for c in unicodedata.normalize("NFD", w) if not unicodedata.combining(c)) for w in words
    )
    length = max(4, min(len(a), len(b)) - 3)
    return bool(a) and a[:length] == b[:length]
