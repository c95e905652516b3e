"""Choosing mentions, with the pointer and with the keys."""

IT = "[data-segment='20'] .target .mention"


def test_a_pronoun_names_its_antecedent_and_jumps_there_and_back(tab):
    tab.go("segment=15")
    tab.click(IT)
    assert tab.read("#chosen") == (
        "Personal pronoun segment 20 English It confidence 0.30 French Elle confidence 0.90"
    )
    assert tab.read("#antecedent").startswith(
        "Antecedent 20 segments up English her lamp French sa lampe Reliability 0.80"
    )
    assert not tab.sees(".target .lit")
    tab.click("[data-action=antecedent]")
    assert tab.texts(".chosen") == ["her lamp", "sa lampe"] and tab.sees(".target .chosen")
    assert "has no antecedent" in tab.read("#details")
    assert tab.read("[data-action=back]").startswith("Back to “It” in segment 20")
    tab.click("[data-action=back]")
    assert tab.texts(":focus") == ["Elle"] and tab.sees(IT)


def test_the_antecedent_is_the_noun_that_the_rating_speaks_of(tab):
    tab.go("mention=lamp4")
    assert "English Ida French Ida Reliability 0.40" in tab.read("#antecedent")
    assert "only a function word, such as an article or a preposition, stands for it." in tab.read("#chosen")


def test_a_pinned_chain_stays_and_is_listed_wherever_the_pointer_goes(tab):
    ida, lamp = "[data-chain='1']", "[data-chain='2']"
    tab.go()
    plain = {chain: tab.style(chain, "backgroundColor") for chain in (ida, lamp)}
    tab.point(lamp)
    assert tab.texts(".pointed") == ["her lamp", "sa lampe", "It", "Elle"]
    assert tab.style(lamp, "backgroundColor") != plain[lamp]
    tab.click(f"{lamp} {ida}")
    for move, selector in ((tab.point, "h1"), (tab.point, lamp), (tab.click, "[data-segment='2'] p")):
        move(selector)
        assert tab.texts("#pairs .lit") == ["Ida", "her", "Ida", "sa", "she", "Ida", "Ida", "elle"]
        assert tab.style(ida, "backgroundColor") != plain[ida]
        assert tab.style(lamp, "backgroundColor") == plain[lamp]
    assert tab.read("#members") == "0 Ida Ida 0 her sa 20 she not projected 321 Ida Ida 321 none elle"
    tab.click(".member:nth-child(4)")
    assert tab.sees("[data-segment='321'] .chosen")
    tab.click("[data-action=unpin]")
    assert (tab.texts("#pairs .lit"), tab.read("#members")) == ([], "1 Ida 5 2 her lamp 2")
    tab.click(".chain:last-child")
    assert tab.texts(".chosen") == ["her lamp", "sa lampe"] and tab.sees(".chosen")


def test_keys_lead_through_mentions_chains_and_documents(tab):
    def after(*keys, **event):
        tab.press(*keys, **event)
        assert tab.sees(":focus")
        return tab.texts(":focus")[0]

    tab.go()
    assert [after(key) for key in "mmmM"] == ["Ida", "her lamp", "her", "her lamp"]
    assert [after(key) for key in "csabC"] == ["It", "Elle", "sa lampe", "Elle", "sa lampe"]
    assert after("C") == "sa lampe" and tab.read("#status") == "The chain has no earlier mention to show."
    assert [after(key) for key in "mccc"] == ["sa", "she", "Ida", "elle"]
    assert after("m") == "我哥哥的钥匙"
    assert after("ь", code="KeyM") == "我哥哥" and after("M", modifiers=0) == "我"  # Russian; Caps Lock
    assert "“我”: chain 3, possessive pronoun" in tab.read("#status")
    tab.press("Escape")
    assert tab.texts("#pairs .lit") == []
    tab.press("D")
    assert tab.read("#heading h2") == "The lamp"
    tab.press("d")
    assert tab.read("#heading h2") == "key"
    tab.press("l", "ArrowUp", "Enter")
    assert tab.read("#heading h2") == "The lamp"


def test_a_skip_link_comes_first_and_a_few_tabs_cross_the_page(tab):
    tab.go()
    assert not tab.sees("#skip")
    tab.press("Tab")
    assert tab.sees("#skip:focus")
    tab.press("Enter")
    assert tab.each(":focus", "node.id") == ["text"]
    tab.go("mention=lamp2")
    tab.press(*["Tab"] * 18)
    assert tab.texts("#members :focus") == ["0hersa"]
    tab.press("ArrowDown", "Enter")
    assert tab.texts(".chosen") == ["she"]


def test_the_keys_are_listed_and_can_be_turned_off(tab):
    tab.go()
    tab.press("?")
    listed = tab.read("#keys")
    assert all(row in listed for row in ("mShift m Next or previous mention", "in the chain", "document"))
    tab.click("#letters")
    tab.press("Escape", "m")
    assert (tab.read("#help"), tab.texts(".chosen")) == ("", [])
