"""CorefUD and CoNLL-2012 as the source of a parallel corpus."""

import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from comealps_datasets.records.errors import InputError


def conllu(text):
    """A word's line is `ID FORM HEAD MISC`."""

    def row(number, form, head="_", misc="_"):
        return "\t".join([number, form, "_", "X", "_", "_", head, "dep", "_", misc])

    lines = [line.strip() for line in text.strip().splitlines()]
    return "".join((row(*line.split()) if line[:1].isdigit() else line) + "\n" for line in lines) + "\n"


GOLD = conllu("""
    # newdoc id = lamp
    # global.Entity = eid-etype-head-other
    # speaker = Ben
    # text = Ida's old lamp fell.
    1-2 Ida's
    1 Ida 4 Entity=(e2--4(e1--1)
    2 's 1
    3 old 4
    4 lamp 5 Entity=e2)
    5 fell 0 SpaceAfter=No
    6 . 5

    1 She 2 Entity=(e1)
    2 mended 0
    3 it 2 Entity=(e2)
    3.1 _ _ Entity=(e1)
    4 today 2 Entity=(e3)|SpaceAfter=No
    5 . 2

    # newdoc id = rain
    1 Rain 0
""")
LINES = "Idas alte Lampe fiel.\nSie flickte sie heute.\nRegen\n"


def chains(document):
    text = "\n".join(document.source.segments)
    return [
        [(text[m.start : m.end], m.head and text[slice(*m.head)]) for m in c] for c in document.gold_chains
    ]


def words(document):
    return [document.source.text_of(word) for word in document.gold_words]


def test_words_heads_and_chains_are_kept_and_the_rest_is_counted(read):
    lamp, rain = read({"gold.conllu": GOLD, "de": LINES}, view=list)
    assert lamp.source.segments == ("Ida's old lamp fell.", "She mended it today.")
    assert (lamp.source.speakers, rain.target.segments) == (("Ben", None), ("Regen",))
    assert words(lamp)[:6] == ["Ida", "'s", "old", "lamp", "fell", "."] and len(lamp.source.sentences) == 2
    assert sorted(chains(lamp)) == [
        [("Ida", "Ida"), ("She", "She")],
        [("Ida's old lamp", "lamp"), ("it", "it")],
        [("today", "today")],
    ]
    assert lamp.adjustments == {"empty_node": 1, "mention_without_words": 1} and rain.gold_chains == ()


@pytest.mark.parametrize(
    "files",
    [
        {"gold.txt": GOLD, "de": LINES},
        {"GOLD.CONLLU": "\ufeff" + GOLD.replace("\n", "\r\n").rstrip(), "de": LINES + "\n\n"},
        {"gold.conllu": GOLD, "de": LINES.replace("Regen", "\nRegen")},
        {"gold.conllu": GOLD.replace("# text = Ida's old lamp fell.", "# text = Another text"), "de": LINES},
    ],
)
def test_ordinary_variants_read_the_same(read, files):
    assert read(files, view=list) == read({"a.conllu": GOLD, "b": LINES}, view=list)


@pytest.mark.parametrize(("lines", "count"), [("a\nb\n", 2), ("a\nb\nc\nd\n", 4), ("a\n\nb\nc\n", 4)])
def test_another_number_of_lines_is_an_error_that_says_so(read, lines, count):
    with pytest.raises(InputError, match=f"de has {count} lines but .*gold.conllu has 3 sentences"):
        read({"gold.conllu": GOLD, "de": lines})


def test_a_contraction_is_one_word_and_a_mention_with_a_gap_keeps_the_part_with_its_head(read):
    text = conllu("""
        1 Habla 0
        2-3 del
        2 de 4
        3 el 4 Entity=(e1[1/2]--2
        4 libro 1 Entity=e1[1/2])
        5 hoy 1
        6 nuevo 4 Entity=(e1[2/2]--2)
    """)
    (document,) = read({"gold.conllu": text, "de": "x"}, view=list)
    assert words(document) == ["Habla", "del", "libro", "hoy", "nuevo"]
    assert (chains(document), document.adjustments) == (
        [[("del libro", "libro")]],
        {"discontinuous_mention": 1},
    )


def test_conll_2012_has_speakers_and_leaves_a_phrases_head_to_the_parser(read):
    rows = [("The", "(0"), ("dog", "0)"), None, ("It", "(0)"), ("barks", "-")]
    lines = (f"d 0 {n} {row[0]} - * - - - Ida_Berg * {row[1]}" if row else "" for n, row in enumerate(rows))
    text = "\n".join(["#begin document (d); part 000", *lines, "", "#end document"])
    (document,) = read({"d.v4_gold_conll": text, "de": "x\ny"}, view=list)
    assert (document.source.segments, document.source.speakers) == (
        ("The dog", "It barks"),
        ("Ida Berg",) * 2,
    )
    assert chains(document) == [[("The dog", None), ("It", "It")]]


def test_a_cut_divides_the_chains(read):
    _, second, _ = read({"gold.conllu": GOLD, "de": LINES}, view=list, max_segments=1)
    assert chains(second) == [[("She", "She")], [("it", "it")], [("today", "today")]]


def test_a_named_resolver_or_a_file_without_chains_leaves_none(read):
    lamp, _ = read({"gold.conllu": GOLD, "de": LINES}, view=list, keeps_gold=False)
    assert (lamp.gold_chains, lamp.gold_words, lamp.adjustments) == (None, (), {})
    (bare,) = read({"bare.conllu": conllu("1 Rain 0"), "de": "Regen"}, view=list)
    assert (bare.gold_chains, words(bare)) == (None, ["Rain"])


FORMS = st.text("ab'.é\u0301中😀", min_size=1, max_size=3).filter(lambda form: "\u0301" not in form[0])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(FORMS, st.booleans()), min_size=1, max_size=6))
def test_each_word_is_where_its_offsets_say(read, drawn):
    rows = (
        f"{n} {form} 0 Entity=(e1){'|SpaceAfter=No' * joined}" for n, (form, joined) in enumerate(drawn, 1)
    )
    (document,) = read({"gold.conllu": conllu("\n".join(rows)), "de": "x"}, view=list)
    forms = [unicodedata.normalize("NFC", form) for form, _ in drawn]
    assert words(document) == forms and chains(document) == [[(form, form) for form in forms]]
