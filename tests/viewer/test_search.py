import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st


def test_hits_are_marked_counted_and_stepped_through(tab):
    def after(*keys, shift=False):
        tab.press(*keys, shift=shift)
        assert tab.sees("mark.current")
        (place,) = tab.each("mark.current", "node.closest('.pair').dataset.segment + node.closest('p').lang")
        return tab.read("#hits"), place

    tab.go()
    assert tab.search("IDA") == ["Ida"] * 4
    assert tab.read("nav") == "2 of 3 documents The lamp 4 hits key 1 hit"
    assert after() == ("1 of 5 hits", "0en")
    assert after("Enter") == ("2 of 5 hits", "0fr")
    assert after("Enter") == ("3 of 5 hits", "321en")
    assert after("Escape", "n", "n") == ("5 of 5 hits", "2en")
    assert after("n") == ("1 of 5 hits", "0en")
    assert after("/", "Enter", shift=True) == ("5 of 5 hits", "2en")
    tab.press("Escape", "Escape")
    assert (tab.texts("mark"), tab.read("#found")) == ([], "3 documents")


def test_text_is_found_as_it_is_typed(tab):
    tab.go()
    for query, found in {
        "l'ete": "L’été",
        "s’est cassee": "s'est cassée",
        unicodedata.normalize("NFD", "allumé"): "allumé",
        'fini? "mon coeur"': "fini\u202f? « Mon cœur »",
        "  lit   her l": "lit her l",  # across two mentions
        "钥匙能开旧门": "钥匙 能开 旧门",
        "有 一把.": "有一把。",
        "𠮷,很": "𠮷， 很",
        "فازت": "فَازت",
        "windrose": "",
        "fell. il": "",  # across two cells
        "(.*": "",
        "data-chain": "",
    }.items():
        assert "".join(tab.search(query)) == found
        assert tab.read("#hits") == ("1 of 1 hit" if found else "No hits")


def test_whole_words_ids_and_the_pin(tab):
    tab.go("mention=lamp1")
    assert len(tab.search("it")) > 300
    tab.click("#whole")
    assert tab.texts("mark") == ["It", "it"] and tab.read("#hits") == "1 of 4 hits"
    assert tab.texts("#pairs .lit") == ["her lamp", "sa lampe", "It", "Elle"]
    assert tab.search("joel") == []
    assert tab.read("nav") == "1 of 3 documents key found in its id or details"
    tab.press("Enter")
    assert tab.read("#heading h2") == "key"


def test_any_stretch_of_a_text_is_found_in_it_as_often_as_it_is_counted(tab):

    @given(*[st.text("aİßﬁΣςé’.*\\ \u00a0\u200b𠮷が한😀", max_size=5)] * 3)
    def check(before, query, after):
        text = before + query + after
        hits, counted = tab.value(f"""{{
            const [source, target] = [{json.dumps(text)}, ""].map((text) => ({{ segments: [text] }}));
            const doc = {{ index: 0, about: [], speakers: [], flags: {{}}, source, target }};
            const search = new Search([doc], {{ q: {json.dumps(query)} }});
            [search.hits(doc), search.total];
        }}""")
        assert len(hits) == counted and bool(hits) == bool(query.strip(" \u00a0\u200b"))
        assert all(0 <= hit["start"] < hit["end"] <= len(text) for hit in hits)

    tab.go()
    check()


@pytest.mark.parametrize("query", ["nasally", "windy", "zzz"])
def test_a_search_that_finds_nothing_leaves_the_reader_where_it_began(tab, query):
    """On the way, `nasa` is found in another document, and `wind` further down."""
    tab.go("mention=lamp3")
    tab.scroll_to(5)
    tab.press("/", *query)
    assert (tab.read("#hits"), tab.read("#heading h2")) == ("No hits", "The lamp")
    assert (tab.first_segment(), tab.texts(".chosen")) == (5, ["It", "Elle"])


@pytest.mark.parametrize("keys", [("Escape", "/"), ("Enter",)], ids=["replaced", "stepped"])
def test_a_search_begins_anew_once_it_is_replaced_or_stepped_through(tab, keys):
    tab.go()
    tab.press("/", *"nasa", *keys, *"zz")
    assert (tab.read("#hits"), tab.each(".target", "node.lang")[0]) == ("No hits", "ar")


def test_the_next_hit_is_the_one_after_what_was_clicked_or_scrolled_to(tab):
    def after(*keys):
        tab.press(*keys)
        return int(tab.read("#hits").split()[0])

    tab.go("q=rain")
    tab.click("[data-segment='6'] mark")
    assert [after(), after("n"), after("N", "N")] == [5, 6, 4]
    tab.scroll_to(12)
    assert after("n") == 11
    tab.go("q=ida")
    tab.click(".target mark")
    assert tab.texts(".chosen") == ["Ida", "Ida"] and [after(), after("n")] == [2, 3]
    tab.go("q=ida&mention=lamp1")
    assert after("n") == 2
    tab.go("q=rain&mention=lamp3")
    assert after("N") == 18
