"""Gender and number, unlinked pronouns and flagged segments."""

import pytest

from comealps_datasets.records.document import UnlinkedPronoun
from tests.viewer.conftest import annotated


@pytest.fixture(autouse=True)
def rain(view):
    def unlinked(segment, **fields):
        place = {"segment": segment, "sentence": segment, "start": 0, "end": 2, "text": "It"}
        return UnlinkedPronoun(mention_id=f"it{segment}", pronoun_type="personal", **place, **fields)

    singular = {"number": "singular"}
    on_target = {"target": singular | {"gender": "feminine"}}
    il = {"target_start": 0, "target_end": 2, "target_text": "Il", "target_gender": "masculine"}
    document = annotated(
        "rain",
        "fr",
        [
            ("It rains on the lamp.", "Il pleut sur la lampe."),
            ("It rusts.", "Elle rouille."),
            ("It is late.", "Trop tard."),
            ("It seems so.", "Paraît que oui."),
        ],
        [
            ("lamp", 0, "the lamp", "la lampe", singular | on_target),
            (
                "lamp",
                1,
                "It",
                "Elle",
                singular | on_target | {"gender": "neuter", "pronoun_type": "personal"},
            ),
        ],
        unlinked_pronouns=(
            unlinked(0, projection="projected", gender="neuter", confidence=0.9, **singular, **il),
            unlinked(2, projection="unaligned"),
            unlinked(3, projection="dropped", target_start=0, target_end=0),
        ),
        segment_flags={1: ("bad_source", "poor_alignment")},
    )
    view(document, annotated("other", "fr", [("Yes.", "Oui.")], []))


def test_gender_and_number_stand_beside_a_mention_its_antecedent_and_its_chain(tab):
    tab.click("[data-segment='1'] .target .mention")
    assert "English It neuter singular French Elle feminine singular" in tab.read("#chosen")
    assert "English the lamp singular French la lampe feminine singular" in tab.read("#antecedent")
    assert tab.read("#members") == "0 the lamp SG la lampe F.SG 1 It N.SG Elle F.SG"
    assert "personal pronoun, feminine singular." in tab.each(".target .chosen", "node.title")[0]


def test_unlinked_pronouns_are_drawn_without_a_number_and_light_no_other(tab):
    assert tab.each("#pairs .unlinked", "[node.textContent, node.dataset.label]") == [
        [text, ""] for text in ("It", "Il", "It", "It", "")
    ]
    assert tab.read("#panel-head") == "1 chain" and tab.read("#members") == "1 the lamp 2 Unlinked pronouns 3"
    tab.click(".target .unlinked")
    assert tab.texts("#pairs .lit") == tab.texts(".pointed") == ["It", "Il"]
    assert "English It neuter singular French Il masculine confidence 0.90" in tab.read("#chosen")
    assert "It is in no chain" in tab.read("#details") and tab.read("#panel-head") == "3 unlinked pronouns"
    tab.press("c")
    assert "French not projected Not projected: no word" in tab.read("#chosen")
    tab.press("c")
    tab.load("Page.reload")
    assert "French ∅ The translation leaves" in tab.read("#chosen")
    tab.press("Escape")
    tab.show("unlinked")
    assert (tab.texts(".chosen"), tab.drawn("target"), tab.read("#shown")) == (
        [],
        ["Il", ""],
        "3 of 5 mentions",
    )


def test_flagged_segments_are_named_counted_and_found(tab):
    assert tab.each(".flagged", "node.dataset.segment") == ["1"]
    assert tab.texts(".flags code") == ["bad_source", "poor_alignment"]
    assert tab.texts("#documents small") == ["4 segments · 1 flagged", "1 segment"]
    tab.show("flagged")
    tab.press("m")
    assert tab.texts(".chosen") == ["It", "Elle"] and "may not be translations" in tab.read("#chosen")
    tab.search("bad_source")
    assert tab.read("#found") == "1 of 2 documents"
