from base64 import b64decode

import lxml.html
import pytest

from comealps_datasets.cli.main import main
from comealps_datasets.dataset.features import to_row
from comealps_datasets.records.errors import InputError
from comealps_datasets.viewer import page
from comealps_datasets.viewer.page import show, write_page


@pytest.fixture
def tab(browser, folder, tmp_path):
    """The page, open in Chromium. Afterwards a screenshot lies beside it."""
    assert main(["view", "talks", "--dataset", str(folder), "--output", str(tmp_path)]) == 0
    address = (tmp_path / "talks.html").as_uri()
    browser.open(address)
    browser.point("h1")
    yield browser
    assert browser.seen("Runtime.exceptionThrown") == []
    assert {event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")} == {address}
    (tmp_path / "page.png").write_bytes(b64decode(browser.call("Page.captureScreenshot")["data"]))


def test_markup_in_the_text_stays_text(tab, documents):
    assert tab.texts("p[lang=en]") == list(documents[0].source.segments)
    assert tab.texts("p[lang=fr]") == list(documents[0].target.segments)
    assert tab.texts("bdi") == [document.doc_id for document in documents]
    assert tab.value("window.ran") is None


def test_pointing_lights_a_chain_on_both_sides_and_a_click_keeps_it(tab):
    tab.point("[lang=fr] [data-chain='2']")
    assert tab.texts(".lit") == ["her lamp", "sa lampe", "It", "Elle"]
    assert tab.style(".lit", "backgroundColor") != tab.style(".lit [data-chain]", "backgroundColor")
    tab.point("h1")
    assert tab.texts(".lit") == []
    tab.point("[data-chain] [data-chain]", click=True)
    tab.point("h1")
    assert tab.texts(".lit") == ["Ida", "her", "Ida", "sa", "she"]
    assert tab.value("location.hash") == "#doc=lamp&chain=1"


def test_the_keyboard_reaches_mentions(tab):
    tab.value("document.querySelector('[data-chain]').focus()")
    tab.press("Tab", 9)
    assert tab.texts(".lit") == ["her lamp", "sa lampe", "It", "Elle"]


def test_an_unprojected_mention_shows_its_reason(tab):
    assert "function word" in tab.style("[data-reason]", "content", "::after")
    tab.point("[data-reason]")
    assert tab.texts("footer")[0].endswith("not projected: function word")


def test_the_confidence_filter_spares_mentions_without_a_confidence(tab):
    tab.value("document.querySelector('#confidence').focus()")
    tab.press("End", 35)
    assert tab.texts("[data-chain]:not(.filtered)") == ["her", "sa"]
    for _ in range(2):
        tab.press("ArrowLeft", 37)
    assert tab.texts(".filtered") == ["It", "Elle"]


def test_search_finds_text_across_mentions_and_opens_a_right_to_left_document(tab, documents):
    def search(query):
        tab.point("#search", click=True)
        tab.value("document.querySelector('#search').select()")
        tab.call("Input.insertText", text=query)
        return tab.texts("button:not([hidden]) bdi")

    assert search("data-chain") == []
    assert search("&amp; <mention>") == ["lamp"]
    assert search("nasa SAID") == [documents[1].doc_id]
    tab.point("#documents button:not([hidden])", click=True)
    assert [tab.style(f"p[lang={lang}]", "direction") for lang in ("en", "ar")] == ["ltr", "rtl"]


def test_dark_mode_follows_the_system_and_the_button(tab):
    def background(scheme):
        tab.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        return tab.style("body", "backgroundColor")

    dark, light = background("dark"), background("light")
    assert dark != light == "rgb(255, 255, 255)"
    tab.point("#theme", click=True)
    assert background("light") == dark


def test_a_row_shows_itself_in_a_notebook(browser, documents, tmp_path):
    frame = lxml.html.fromstring(show(to_row(documents[0]))._repr_html_())
    assert (frame.tag, frame.get("sandbox")) == ("iframe", "allow-scripts")
    (tmp_path / "frame.html").write_text(frame.get("srcdoc"), encoding="utf-8")
    browser.open((tmp_path / "frame.html").as_uri())
    assert browser.texts("p[lang=fr]") == list(documents[0].target.segments)
    assert browser.style("nav", "display") == "none"


def test_show_says_what_it_takes(documents):
    with pytest.raises(InputError, match="one whole row"):
        show({"doc_id": ["a", "b"]})
    with pytest.raises(InputError, match="stand-off"):
        show(to_row(documents[1]) | {"source": [None]})


def test_a_page_is_cut_at_its_limit_and_any_document_can_be_chosen(folder, documents, tmp_path, monkeypatch):
    monkeypatch.setattr(page, "MAX_SEGMENTS", 2)
    output = tmp_path / "new/page.html"
    assert write_page(folder, "talks", output) == (1, True)
    assert "first documents only" in output.read_text(encoding="utf-8")
    assert write_page(folder, "talks", output, doc_ids=[documents[1].doc_id]) == (1, False)
    assert "NASA" in output.read_text(encoding="utf-8")
    with pytest.raises(InputError, match="no document 'nope'"):
        write_page(folder, "talks", output, doc_ids=["nope"])
