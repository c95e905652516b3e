import re
from pathlib import Path

import pytest

from comealps_datasets import annotate_files, evaluate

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
LETTER = (
    "de",
    "Ida wrote [a letter]. Then Tom burnt [it].",
    "Ida schrieb einen Brief. Dann verbrannte Tom ihn.",
)
IMAGINED = (
    "de",
    "[Tom] is not as bad as I imagined [him].",
    "Tom ist nicht so schlimm, wie ich ihn mir vorgestellt hatte.",
)
CZECH = "cs", "[Anna] came home. [She] was tired.", "Anna přišla domů. Byla unavená."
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
        (LAMP, "Ich kaufte eine Lampe.\nWar viel zu hell für das Zimmer.", "no_pronoun"),
        (LAMP, "Ich kaufte eine Lampe.\nViel zu hell für das Zimmer.", "recast"),
        (LETTER, "Ida schrieb einen Brief. Dann verbrannte Tom.", "no_pronoun"),
        (LETTER, "Ida schrieb einen Brief, der dann von Tom verbrannt wurde.", "recast"),
        (IMAGINED, "Tom ist nicht so schlimm, wie ich es mir vorgestellt hatte.", "no_evidence"),
        (IDA, "艾达回到家，觉得很累。", "dropped"),
        # Only the verb shows the gender of a dropped subject.
        (CZECH, "Anna přišla domů. Byla unavená.", "matches_reference"),
        (CZECH, "Anna přišla domů. Byl unavený.", "disagrees_with_source"),
        (CZECH, "Anna přišla domů. Ona byla unavená.", "agrees_with_source"),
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
        (DOCTOR, "Der Gast kam. Sie war müde.", "matches_reference"),
        # Only the lexicon knows these genders.
        (LAMP, "Ich kaufte Kronleuchter Nummer vier.\nSie war viel zu hell.", "disagrees_with_antecedent"),
        (LAMP, "Ich kaufte eine Funzel.\nEr war viel zu hell für das Zimmer.", "disagrees_with_antecedent"),
        (LAMP, "Ich kaufte eine Lampe.\nEs handelte sich um ein zu helles Licht.", "neutral_pronoun"),
        (LAMP, "Ich kaufte eine Lampe.\nEs war viel zu hell, um zu schlafen.", "neutral_pronoun"),
        (LAMP, "Ich kaufte eine Lampe.\nEs war Gift für die Augen, viel zu hell.", "neutral_pronoun"),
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
def test_a_sound_rewording_costs_nothing_in_strict(score):
    source = "I have [a saw]. [It] has some rust on [it], but [it]'s still useful."
    reference = "Ich habe eine Säge. Sie hat etwas Rost an sich, aber sie ist noch nützlich."
    evaluation = score(
        "de", source, reference, "Ich habe eine Säge. Sie hat etwas Rost, ist aber noch nützlich."
    )
    assert reasons(evaluation) == ["matches_reference", "recast", "shared_subject"]
    assert (evaluation.systems[0].strict, evaluation.systems[0].strict_n) == (100, 2)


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
    reference = "Jag köpte en lampa. Sedan sålde jag den."
    other_noun = "Jag köpte ett bord. Sedan sålde jag det."
    evaluation = score("sv", "I bought [a lamp]. Then I sold [it].", reference, reference, other_noun)
    assert reasons(evaluation) == ["matches_reference", "differs_from_reference"]
    assert "sv gets the reference match alone" in evaluation.notes[0]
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


@pytest.mark.model
def test_a_verb_that_was_cut_with_a_chinese_name_is_no_part_of_it(score):
    text = "肖说天黑了。肖给她打了电话。\n他走了。"
    evaluation = score("zh", "[Shaw] said it was dark. [Shaw] called her.\n[He] left.", text, text)
    assert evaluation.systems[0].names[0].renderings == ("肖", "肖")


@pytest.mark.model
def test_into_english_a_pronoun_that_the_source_drops_is_a_hard_case(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    english = ["Mary bought a lamp.", "She put it on the table.", "Then she went home."]
    Path("en").write_text("\n".join(english), "utf-8")
    Path("zh").write_text("玛丽买了一盏灯。\n她把它放在桌子上。\n然后就回家了。", "utf-8")
    annotate_files("en", "zh", target_lang="zh")
    systems = {word: [*english[:2], f"Then {word} went home."] for word in ("she", "he", "I")}
    evaluation = evaluate("custom-en-zh", systems, reverse=True, resamples=20)
    assert [(s.hard_strict.score, s.hard_strict.n, s.strict_n) for s in evaluation.systems] == [
        (100, 1, 3),
        (0, 1, 3),
        (0, 1, 3),
    ]
    assert evaluation.systems[1].judgements[-1].source.sentence == "然后就回家了。"
    assert "|reverse:yes|" in evaluation.signature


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
