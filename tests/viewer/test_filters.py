def test_the_confidence_filter_acts_on_the_number_that_is_shown(tab):
    """`It` has 0.2996, and its translation 0.9. Marks without a confidence stay."""
    tab.go("mention=lamp3")
    assert tab.texts("#chosen small") == ["confidence 0.30", "confidence 0.90"]
    tab.press("Escape")
    for threshold, filtered in (
        (0.3, []),
        (0.31, ["It"]),
        (0.9, ["It"]),
        (0.91, ["Ida", "her lamp", "It", "Elle"]),
    ):
        tab.slide("confidence", threshold)
        assert tab.read("#confidence-value") == f"{threshold:.2f}"
        assert tab.texts(".filtered") == filtered
    assert tab.style(".filtered", "backgroundColor") == "rgba(0, 0, 0, 0)"


def test_a_filter_spares_the_chosen_mention_and_its_antecedent(tab):
    tab.go("show=personal&segment=15")
    tab.click("[data-segment='20'] .target .mention")
    assert (tab.drawn("source"), tab.drawn("target")) == (["her lamp", "It", "she"], ["sa lampe", "Elle"])
    assert tab.texts("#pairs .antecedent") == ["her lamp", "sa lampe"]
    assert tab.style(".antecedent", "backgroundColor") == tab.style(".chosen", "backgroundColor")
    assert tab.style(".antecedent", "outlineStyle") == "dotted"
    tab.press("a")
    assert tab.texts(".chosen:not(.filtered)") == ["her lamp", "sa lampe"]
    assert "It does not pass the filters." in tab.read("#chosen")
    tab.press("Escape")
    assert (tab.drawn("source"), tab.texts("#pairs .antecedent")) == (["It", "she"], [])


def test_the_reliability_filter_keeps_rated_links_on_both_sides(tab):
    tab.go()
    tab.slide("reliability", 0.8)
    assert (tab.drawn("source"), tab.drawn("target")) == (["her", "It", "Ida"], ["sa", "Elle", "Ida"])
    tab.slide("reliability", 0.81)
    assert (tab.drawn("source"), tab.read("#shown")) == (["her", "Ida"], "2 of 7 mentions")
    assert tab.texts("#documents small") == ["2 of 7 mentions", "1 of 8 mentions", "0 of 2 mentions"]
    tab.click("#reset")
    assert (tab.texts(".filtered"), tab.read("#shown")) == ([], "7 mentions")


def test_each_kind_is_shown_alone_and_the_keys_follow_it_through_the_documents(tab):
    tab.go()
    for kind, sides in {
        "pronoun": (["her", "It", "she"], ["sa", "Elle", "elle"]),
        "personal": (["It", "she"], ["Elle"]),
        "reflexive": ([], []),
        "doubtful": (["she"], []),
        "unprojected": (["she"], []),
        "target-only": ([], ["elle"]),
        "amended": (["her lamp"], ["sa lampe"]),
        "possessive": (["her"], ["sa"]),
    }.items():
        tab.show(kind)
        assert (tab.drawn("source"), tab.drawn("target")) == sides
    tab.press("m", "m")
    assert tab.texts(".chosen") == ["My", "我"]
    tab.press("Escape")
    tab.show("zero")
    assert tab.drawn("source") == ["I", "it"]
