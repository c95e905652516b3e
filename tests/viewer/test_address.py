from urllib.parse import parse_qsl


def shown(tab):
    return {
        "chosen": tab.texts(".chosen"),
        "lit": tab.texts("#pairs .lit"),
        "drawn": tab.drawn("source"),
        "controls": tab.each("#search, #filters :is(input, select)", "node.value"),
        "panel": tab.read("#panel"),
    }


def test_the_address_holds_the_place_the_chain_and_the_filters_through_back_and_reload(tab):
    tab.go()
    tab.search("wind")
    tab.show("personal")
    tab.slide("reliability", 0.5)
    tab.click("[data-segment='20'] .target .mention")
    expected, address, top = shown(tab), tab.value("location.href"), tab.box(".chosen")["top"]
    assert expected["chosen"] == ["It", "Elle"] and expected["drawn"] == ["her lamp", "It"]
    assert dict(parse_qsl(address.partition("#")[2])) == {
        **{"doc": "lamp", "mention": "lamp3", "chain": "2", "side": "target"},
        **{"q": "wind", "show": "personal", "reliability": "0.5"},
    }
    for leave_and_return in (
        lambda: tab.load("Page.reload"),
        lambda: (tab.press("a"), tab.back()),
    ):
        leave_and_return()
        assert shown(tab) == expected and abs(tab.box(".chosen")["top"] - top) <= 1
    tab.open(address)
    assert shown(tab) == expected and tab.sees(".target .chosen")


def test_back_returns_from_another_document_and_from_a_search(tab):
    tab.go("segment=250")
    assert tab.sees("[data-segment='250'] p")
    tab.value("document.querySelector('#text').scrollTop += 1000")
    top = tab.box("[data-segment='280']")["top"]
    for leave in (lambda: tab.press("d"), lambda: (tab.search("钥匙"), tab.search("nasa"))):
        leave()
        assert tab.read("#heading h2") != "The lamp"
        tab.back()
        assert abs(tab.box("[data-segment='280']")["top"] - top) <= 1
        assert tab.read("#found") == "3 documents"
    assert 260 < int(tab.value("location.hash").removeprefix("#doc=lamp&segment=")) < 280


def test_a_key_that_is_held_down_leaves_the_last_place_in_the_address(tab):
    tab.go("q=wind")
    tab.value(
        "for (let n = 0; n < 250; n++) dispatchEvent(new KeyboardEvent('keydown', {key: 'n', repeat: true}))"
    )
    assert tab.until("location.hash === '#doc=lamp&hit=250&q=wind'")


def test_an_address_of_the_first_release_still_pins_its_chain(tab):
    tab.go("doc=key&chain=3")
    assert tab.texts("#pairs .lit") == ["My", "我", "I", ""]
    assert tab.read("#notice") == ""


def test_what_the_page_lacks_is_said(tab):
    tab.go("doc=nope&mention=lamp1")
    assert tab.read("#notice").startswith("This page has no document “nope”.")
    assert tab.texts(".pair, [aria-current]") == []
    tab.press(*"cabsd")
    assert (tab.read("#notice"), tab.read("#heading h2")) == ("", "The lamp")
    for place, notice in {
        "doc=key&mention=lamp1": "This document has no mention “lamp1”.",
        "chain=9": "This document has no chain 9.",
        "segment=999": "This document has no segment 999.",
        "reliability=80": "“reliability=80” in the address was not understood.",
        "show=constructor": "“show=constructor” in the address was not understood.",
        "hit=-1": "“hit=-1” in the address was not understood.",
    }.items():
        tab.value(f"new Promise((done) => {{ onhashchange = () => done(); location.hash = {place!r} }})")
        assert tab.read("#notice") == notice and tab.drawn("source")
