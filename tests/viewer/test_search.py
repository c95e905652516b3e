import json
import unicodedata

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
            const doc = {{ index: 0, about: [], source, target }};
            const search = new Search([doc], {{ q: {json.dumps(query)} }});
            [search.hits(doc), search.total];
        }}""")
        assert len(hits) == counted and bool(hits) == bool(query.strip(" \u00a0\u200b"))
        assert all(0 <= hit["start"] < hit["end"] <= len(text) for hit in hits)

    tab.go()
    check()
