from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.records.document import Side
from comealps_datasets.text.segmentation import segment


@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        ("en", "I|'m sure Ida|’s dog ca|n't|, can|not and wo|n’t|."),
        ("en", "a well|-|known co-founder|'s e-mail"),
        ("en", "Mr. J. K. Li left the U.S. at 3:30 p.m.|, o'clock or not|..."),
        ("en", "R&D|: see https://example.org/a-b?c=1|, ida@example.org or #help"),
        ("en", "the 1990|'s and the dogs|' 1,000.5 bones"),
        ("en", "😀 𠮷 saw it"),
        ("fr", "J'|ai vu l’|homme qu'|il aime aujourd'hui|."),
        ("fr", "dit|-|il|, a|-t-|elle dit|, donne|-|le|-|moi"),
        ("fr", "lui-même|, celui-ci et quelqu'un ont rendez-vous à Aix-en-Provence"),
        ("fr", "l'|arc-en-ciel et le chef-d'œuvre"),
        ("it", "dell'|uomo che l'|ha visto"),
        ("it", "Il dott. Bianchi ha un’|amica|, ecc."),
        ("pt", "A Sra. Lima viu|-|a na segunda-feira e dar|-|lhe|-|á o guarda-chuva|."),
        ("uk", "сім'я п’ять"),
        ("tr", "Ankara'da"),
        ("de", "Am 3. Mai kam z.B. die US-Regierung|."),
        ("zh", "艾达|看见|了|他|。"),
        ("zh", "我|要|他|的|吉他|，|他|用|其他|的|。"),
        ("zh", "𠮷|谢谢|你们|和|Müller"),
        ("ja", "私たち|は|彼|の|本|を"),
        ("th", "เขา|ไป|โรงเรียน"),
        ("he", "הוא ראה אותה|."),
        ("ar", "أين هي|؟"),
    ],
)
def test_words(lang, expected):
    side = segment(Side(lang, (expected.replace("|", ""),)))
    assert list(side.forms) == expected.replace("|", " ").split()


@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        ("en", "Mr. Li met Dr. J. K. Ro of the U.S. Army. |She left."),
        ("en", "She lives in the U.S. |He does not."),
        ("en", "So did I. |Ben took plan B. |It failed."),
        ("en", '"Why?" she asked. |No. |Room No. 5 is free.'),
        ("en", "1. Open the door."),
        ("de", "Er kam am 3. Oktober, d. h. Montag. |Er war 30. |Sie nicht."),
        ("de", "Er ging. |»Warum?«, fragte sie."),
        ("fr", "« Viens ! », dit M. Roux. |« Il pleut. » |Elle rit."),
        ("it", "Il Sig. Neri ha letto l'art. 5, il n. 3 ecc. |Lei no."),
        ("pt", "A Dra. Lima vende livros, mapas etc. |Ela mora na Av. Brasil."),
        ("zh", "他说：“好。”|她走了。|“为什么？”"),
        ("ja", "彼は来た。|「なぜ？」と聞いた。"),
        ("ar", "أين هي؟ |\u200fهي هنا."),
    ],
)
def test_sentences(lang, expected):
    side = segment(Side(lang, (expected.replace("|", ""),)))
    assert [side.text_of(s) for s in side.sentences] == [s.strip(" \u200f") for s in expected.split("|")]


def test_tokenized_text_keeps_its_words_and_still_has_sentences():
    side = segment(Side("en", ("Mr. Li is n't well-known . Ida \u200b left .",)), tokenized=True)
    assert side.forms == ("Mr.", "Li", "is", "n't", "well-known", ".", "Ida", "\u200b", "left", ".")
    assert side.sentence_words == (range(6), range(6, 10))


def test_unusual_spaces_separate_words():
    assert segment(Side("fr", ("Ida\u00a0part\u202f!\u200b Oui",))).forms == ("Ida", "part", "!", "Oui")


PIECES = st.sampled_from([*"aI. '’-?»“。\u0301\u200b\u00a0😀𠮷他的1", "Mr", "n't", "l'", "il", "เขา", "The "])


@given(
    st.lists(st.lists(PIECES | st.characters(codec="utf-8"), max_size=25).map("".join), max_size=3),
    st.sampled_from(["en", "fr", "de", "zh", "ja", "th"]),
    st.booleans(),
)
def test_words_cover_the_text_and_sentences_cover_the_words(segments, lang, tokenized):
    side = segment(Side(lang, tuple(segments)), tokenized=tokenized)
    assert all(form.split() == [form] for form in side.forms)
    assert all((a.segment, a.end) <= (b.segment, b.start) for a, b in pairwise(side.words))

    def visible(text):
        return [character for character in text if character.isprintable() and character != " "]

    assert visible("".join(side.forms)) == visible("".join(segments))
    assert [index for words in side.sentence_words for index in words] == list(range(len(side.words)))
    assert [side.span_of(words) for words in side.sentence_words] == list(side.sentences)


def test_english_words_agree_with_the_training_data(data_dir):
    found = expected = shared = 0
    for path in sorted((data_dir / "coreference/ontogum/train").glob("*.conllu"))[::10]:
        for block in path.read_text("utf-8").strip().split("\n\n"):
            lines = block.split("\n")
            text = next(line for line in lines if line.startswith("# text = ")).removeprefix("# text = ")
            gold, end = set(), 0
            for row in (line.split("\t") for line in lines):
                if row[0].isdigit() and (start := text.find(row[1], end)) >= 0:
                    gold.add((0, start, end := start + len(row[1])))
            words = segment(Side("en", (text,))).words
            found, expected, shared = (
                found + len(words),
                expected + len(gold),
                shared + len(gold & set(words)),
            )
    assert 2 * shared / (found + expected) > 0.99
