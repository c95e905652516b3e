import re
from pathlib import Path

import pytest

from comealps_datasets.languages.record import language_of
from comealps_datasets.text.grammars import grammar_of

LINES = Path(__file__).with_name("changed_nouns.txt").read_text("utf-8").splitlines()
CHANGED_NOUNS = [line.split(" | ") for line in LINES if not line.startswith("#")]


def reasons(evaluation):
    return [judgement.reason for system in evaluation.systems for judgement in system.judgements]


@pytest.mark.model
@pytest.mark.parametrize(("lang", "source", "reference", "changed"), CHANGED_NOUNS)
def test_a_changed_noun_needs_its_own_pronoun(score, lang, source, reference, changed):
    agreeing, copied = (re.sub(r"{(.*)/(.*)}", choice, changed) for choice in (r"\1", r"\2"))
    assert reasons(score(lang, source, reference, reference, agreeing, copied)) == [
        "matches_reference",
        "agrees_with_antecedent",
        "disagrees_with_antecedent",
    ]


LAMP = (
    "de",
    "I bought [a lamp].\n[It] was far too bright for the room.",
    "Ich kaufte eine Lampe.\nSie war viel zu hell für das Zimmer.",
)
DOCTOR = "de", "[The doctor] came. [She] was tired.", "Die Ärztin kam. Sie war müde."
IDA = "zh", "[Ida] came home. [She] was tired.", "艾达回家了。她很累。"
STAFF = "de", "[The staff] came. [They] were tired.", "Die Belegschaft kam. Sie war müde."
# The chain is wrong: "it" is the table.
MISLINKED = (
    "de",
    "[The lamp] stood on the table. [It] had three legs.",
    "Die Lampe stand auf dem Tisch. Er hatte drei Beine.",
)


@pytest.mark.model
@pytest.mark.parametrize(
    ("case", "output", "reason"),
    [
        (LAMP, "Ich kaufte eine Lampe.\nEr war viel zu hell für das Zimmer.", "disagrees_with_antecedent"),
        (LAMP, "Ich kaufte eine Lampe.\nDiese war viel zu hell für das Zimmer.", "matches_reference"),
        (LAMP, "Ich kaufte eine Lampe.\nDas war viel zu hell für das Zimmer.", "neutral_pronoun"),
        (LAMP, "Ich kaufte eine Lampe.\nViel zu hell für das Zimmer.", "no_pronoun"),
        (LAMP, "Ich kaufte eine Lampe.\nDie Lampe war viel zu hell für das Zimmer.", "repeats_antecedent"),
        (LAMP, "Ich kaufte ein Lampe.\nSie war viel zu hell für das Zimmer.", "matches_reference"),
        (LAMP, "Ich kaufte eine Lampe.\nEs war etwas, das zu hell für das Zimmer war.", "neutral_pronoun"),
        (LAMP, "Ich kaufte eine Lampe.\n", "empty_line"),
        (LAMP, "Ich kaufte eine Lampe.\nIt was far too bright for the room.", "untranslated"),
        (LAMP, "\nSie war viel zu hell für das Zimmer.", "matches_reference"),
        (LAMP, "\nEr war viel zu hell für das Zimmer.", "no_evidence"),
        (DOCTOR, "Die Ärztin kam. Er war müde.", "disagrees_with_source"),
        (DOCTOR, "Der Arzt kam. Er war müde.", "disagrees_with_source"),
        (IDA, "艾达回家了。他很累。", "disagrees_with_source"),
        (IDA, "艾达回家了。他们很累。", "no_evidence"),
        (STAFF, "Das Personal kam. Sie waren müde.", "agrees_with_source"),
        (STAFF, "Das Personal kam. Es war müde.", "agrees_with_antecedent"),
        (IDA, "艾达到家了。她累了。", "matches_reference"),
        (MISLINKED, "Die Leuchte stand auf dem Tisch. Er hatte drei Beine.", "doubtful_chain"),
        (MISLINKED, "Die Lampe stand auf dem Pult. Es hatte drei Beine.", "doubtful_chain"),
        (MISLINKED, "Die Lampe stand auf dem Tisch. Sie hatte drei Beine.", "doubtful_chain"),
        # The system's own noun speaks against the reference's pronoun.
        (DOCTOR, "Der Arzt kam. Sie war müde.", "disagrees_with_antecedent"),
        (DOCTOR, "Der Mediziner kam. Sie war müde.", "disagrees_with_antecedent"),
        (DOCTOR, "Der Gast kam. Sie war müde.", "agrees_with_source"),
        # Only the lexicon knows these genders.
        (LAMP, "Ich kaufte Kronleuchter Nummer vier.\nSie war viel zu hell.", "disagrees_with_antecedent"),
        (LAMP, "Ich kaufte eine Funzel.\nEr war viel zu hell für das Zimmer.", "disagrees_with_antecedent"),
        (LAMP, "Ich kaufte eine Lampe.\nEs handelte sich um ein zu helles Licht.", "neutral_pronoun"),
        (LAMP, "Ich kaufte eine Lampe.\nEs war viel zu hell, um zu schlafen.", "neutral_pronoun"),
        (LAMP, "Ich kaufte eine Lampe.\nEs war Gift für die Augen, viel zu hell.", "neutral_pronoun"),
        (LAMP, "Der Lampe wurde gekauft.\nEr war viel zu hell für das Zimmer.", "no_evidence"),
        (LAMP, "Ich kaufte das Modell einer Lampe.\nEs war viel zu hell für das Zimmer.", "no_evidence"),
    ],
)
def test_reasons(score, case, output, reason):
    assert reasons(score(*case, output)) == [reason]


@pytest.mark.model
@pytest.mark.parametrize(
    ("rating", "expected"),
    [(0.9, ["matches_reference", "disagrees_with_antecedent"]), (0.3, ["doubtful_chain"] * 2)],
)
def test_a_doubtful_link_decides_nothing(score, rating, expected):
    lang, source, reference = LAMP
    rated = source.replace("[It]", f"[It]{{{rating}}}")
    evaluation = score(lang, rated, reference, reference, reference.replace("Sie", "Er"))
    assert reasons(evaluation) == expected
    assert evaluation.systems[0].strict_n == (rating > 0.5)


@pytest.mark.model
def test_a_french_possessive_shows_only_its_owners_number(score):
    frame = "La ville est fière de {} ponts."
    evaluation = score(
        "fr",
        "[The town] is proud of [its] bridges.",
        frame.format("ses"),
        *map(frame.format, ["ses", "leurs"]),
    )
    assert reasons(evaluation) == ["matches_reference", "disagrees_with_antecedent"]


@pytest.mark.model
def test_another_language_gets_the_reference_match_and_is_told_so(score):
    reference = "Я купив лампу. Вона була надто яскравою."
    other_noun = "Я купив світильник. Він був надто яскравим."
    evaluation = score("uk", "I bought [a lamp]. [It] was too bright.", reference, reference, other_noun)
    assert reasons(evaluation) == ["matches_reference", "differs_from_reference"]
    assert "uk gets the reference match alone" in evaluation.notes[0]
    assert "rules:reference-" in evaluation.signature


@pytest.mark.model
def test_a_users_record_gives_another_language_agreement(score, tmp_path):
    path = tmp_path / "ca.toml"
    record = """format = 2
    [ca.agreement]
    scheme = "gender_and_number"
    tables.pronouns = {"m.sg" = "ell", "f.sg" = "ella"}
    tables.determiners = {"m.sg" = "un", "f.sg" = "una"}
    """
    path.write_text(record, "utf-8")
    reference, frame = "Tinc una casa. Visc en ella.", "Tinc un pis. Visc en {}."
    outputs = map(frame.format, ["ell", "ella"])
    evaluation = score("ca", "I have [a home]. I live in [it].", reference, *outputs, word_lists=path)
    assert reasons(evaluation) == ["agrees_with_antecedent", "disagrees_with_antecedent"]
    assert "|word_lists:" in evaluation.signature


def test_the_fitted_steps_keep_the_grammars_that_they_were_fitted_with():
    assert not any(grammar_of(language_of(lang)) for lang in ("es", "it", "pt", "ru"))
    digests = [grammar_of(language_of(lang)).digest for lang in ("de", "fr", "zh")]
    assert len(set(digests)) == 3


@pytest.mark.model
@pytest.mark.parametrize(
    ("lang", "same", "changed"),
    [
        ("de", "Petrov kam spät. Petrovs Hund bellte.", "Petrov kam spät. Petroffs Hund bellte."),
        ("zh", "彼得罗夫来晚了。彼得罗夫的狗叫了。", "彼得罗夫来晚了。佩特洛夫的狗叫了。"),
    ],
)
def test_a_name_may_be_inflected_but_not_respelled(score, lang, same, changed):
    source = "[Petrov] came late. [Petrov]'s dog barked.\n[He] left."
    last = {"de": "\nEr ging.", "zh": "\n他走了。"}[lang]
    evaluation = score(lang, source, same + last, same + last, changed + last)
    assert [system.as_dict()["names"]["score"] for system in evaluation.systems] == [100, 0]
