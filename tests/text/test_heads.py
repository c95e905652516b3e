import pytest
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.corpus.gold.treebanks import read_treebank
from comealps_datasets.languages.record import shipped
from comealps_datasets.records.treebank import Node
from comealps_datasets.text.heads import find_head, tree_head

PHRASES = {
    "en": [
        "the village *baker",
        "*Ida Marsh",
        "poor *Mrs. Marsh",
        "Mill *Street",
        "*Ida and Ben",
        "*Ida 's",
        "Ida 's younger *brother",
        "my *brother Ben",
        "a tall , quiet and careful *clerk",
        "the *roof of the barn",
        "the *woman who sold it",
        "a *letter signed by both",
        "the *book she lost",
        "*one of them",
        "*those who stayed",
        "“ the *Mill ”",
    ],
    "de": [
        "in der alten *Mühle",
        "*Ida Marsch",
        "*Peter Marsch",
        "auch bei *ihr",
        "die Kölner *Brücke",
        "Idas *Bruder",
        "das *Dach der Scheune",
        "die im Frühling gebaute *Mauer",
        "*einer von uns",
        "die *Frau , die es verkaufte",
    ],
    "fr": [
        "la petite *maison rouge",
        "le *toit de la grange",
        "*Ida Marais",
        "l’ *homme",
        "le *dernier de tous",
    ],
    "zh": ["那个 年轻 的 *老师", "*孩子 们"],
    "it": ["la sua piccola *casa rossa", "l’ *uomo che parte", "il *re di Spagna", "il *primo dei due"],
    "pt": ["a minha nova *casa azul", "o *pai da Ida", "*Ida Lima", "o *último de todos"],
    "es": ["la *casa roja de Ida"],
    "": ["het oude *huis van Ida", "*Jonas Marsh"],
}


@pytest.mark.parametrize(
    ("lang", "phrase"), [(lang, p) for lang, phrases in PHRASES.items() for p in phrases]
)
def test_rules_find_the_starred_word(lang, phrase):
    words = phrase.split()
    assert words[find_head([word.lstrip("*") for word in words], shipped(lang))].startswith("*")


WORDS = sorted({word.lstrip("*") for phrases in PHRASES.values() for p in phrases for word in p.split()})


@given(st.lists(st.sampled_from([*WORDS, "-", "3", "de"]) | st.text(max_size=3), min_size=1, max_size=8))
def test_any_words_have_a_head(forms):
    assert all(0 <= find_head(forms, shipped(lang)) < len(forms) for lang in PHRASES)


@pytest.mark.parametrize(
    ("parents", "mention", "head"),
    [
        ([1, None, 1], (0, 1, 2), 1),
        ([1, 2, None], (0, 2), 2),  # the first depends on the last, through a word outside
        ([2, 2, None], (0, 1), 0),
        ([1, 0, None], (0, 1), 0),  # a cycle
        ([None, None, None], (0, 1), None),
    ],
)
def test_tree_head(parents, mention, head):
    assert tree_head(mention, [Node("w", parent=parent) for parent in parents]) == head


@pytest.mark.parametrize(
    ("path", "lang", "floor"), [("ontogum/dev", "en", 0.9), ("democrat/dem1921_sg.dev.conll", "fr", 0.95)]
)
def test_rules_agree_with_real_trees(data_dir, path, lang, floor):
    agreed = [
        m.nodes[find_head([document.nodes[node].form for node in m.nodes], shipped(lang))] == m.head
        for document in read_treebank(data_dir / "coreference" / path)
        for entity in document.entities
        for m in entity
        if len(entity) > 1 and len(m.nodes) > 1
    ]
    assert sum(agreed) / len(agreed) >= floor
