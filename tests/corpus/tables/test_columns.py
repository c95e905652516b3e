import json

import pandas as pd
import pytest
from datasets import Dataset

from comealps_datasets.api.in_memory import read_in_memory
from comealps_datasets.corpus.parallel.options import ReadingOptions
from comealps_datasets.corpus.parallel.reading import read_parallel
from comealps_datasets.records.errors import InputError

EN, DE = "Ida left.", "Ida ging."
OTHER = "Something else."


@pytest.fixture(params=["csv", "tsv", "jsonl", "json", "parquet", "dataset"])
def table(request, tmp_path):
    """Reads rows as each kind of table, saved by pandas."""

    def table(*rows, **options):
        options = {"source_lang": "en", "target_lang": "de"} | options
        path, kind = tmp_path / f"t.{request.param}", request.param
        if kind == "dataset":
            return read_in_memory(Dataset.from_pandas(pd.DataFrame(rows)), None, ReadingOptions(**options))
        if kind in ("csv", "tsv"):
            pd.json_normalize(list(rows)).to_csv(path, sep="," if kind == "csv" else "\t", index=False)
        elif kind == "parquet":
            pd.DataFrame(rows).to_parquet(path)
        else:
            path.write_text(json.dumps(rows) if kind == "json" else "\n".join(map(json.dumps, rows)))
        return list(read_parallel(path, **options))

    return table


CHOSEN = [
    ({"translation": {"en": EN, "de": DE}, "source": "europarl"}, {}),
    ({"source": "europarl", "target": "web", "translation": {"de": DE, "en": EN}}, {}),
    ({"source": "europarl", "en": EN, "de": DE}, {}),
    ({"src": "en", "tgt": "de", "src_text": EN, "tgt_text": DE}, {}),
    ({"src": "eng_Latn", "tgt": "deu_Latn", "en": EN, "de": DE}, {}),
    ({"source": "europarl", "source_text": EN, "reference": DE}, {}),
    ({"source": "ted", "english_sentence": EN, "german_sentence": DE}, {}),
    ({"German": DE, "English (US)": EN}, {}),
    ({"Englisch": EN, "Deutsch": DE}, {}),
    ({"source": EN, "reference": OTHER, "target": DE}, {}),
    ({"source": EN, "reference": OTHER, "de": DE}, {}),
    ({"source": EN, "reference": OTHER, "translation": DE}, {}),
    ({"id": 1, "en": EN, "translation": DE}, {"target_lang": "id"}),
    ({"No.": "s-1", "en": EN, "translation": DE}, {"target_lang": "no"}),
    ({"id": "first", "source": EN, "target": DE}, {"target_lang": "id"}),
    ({"en": EN, "id": DE}, {"target_lang": "id"}),
    ({"en": EN, "pt-PT": OTHER, "pt-BR": DE}, {"target_lang": "pt_br"}),
    ({"en-GB": DE, "en-US": EN}, {"source_lang": "en-US", "target_lang": "en-GB"}),
    ({"source": OTHER, "target": OTHER, "a": EN, "B b": DE}, {"source_column": "A", "target_column": "b_b"}),
    ({"target": EN, "source": DE}, {"source_column": 1, "target_column": "2"}),
    ({"English": EN, "Übersetzung": DE}, {"target_column": 2}),
    ({"translation": {"en": EN, "de": OTHER, "gsw": DE}}, {"target_column": "gsw"}),
]
REFUSED = [
    ({"source": EN, "target": DE, "en": EN, "de": DE}, {}, r"'source' \(1\), 'en' \(3\).*--source-column"),
    ({"source": "europarl", "en": EN, "translation": DE}, {}, "could be the source: 'source' .*'en'"),
    (
        {"id": "a", "en": EN, "translation": DE},
        {"target_lang": "id"},
        "'id' .*'translation' .*--target-column",
    ),
    ({"id": 1, "en": EN, "text": DE}, {"target_lang": "id"}, "no column named target or id holds text"),
    ({"src": "en", "tgt": "de", "one": EN, "two": DE}, {}, "no column named source or en holds text"),
    ({"en": EN, "pt-PT": OTHER, "pt-BR": DE}, {"target_lang": "pt"}, "'pt-PT' .*'pt-BR' .*--target-column"),
    ({"en": EN, "de": DE}, {"target_column": 3}, "no column 3; found: 'en'"),
    ({"en": EN, "de": DE}, {"target_column": 0}, "no column 0"),
    ({"en": EN, "de": DE}, {"target_column": "en"}, "would be both sides"),
]


def test_one_order_of_precedence_chooses_in_every_kind_of_table(table):
    for row, options in CHOSEN:
        (document,) = table(row, **options)
        assert (document.source.segments, document.target.segments) == ((EN,), (DE,)), row


def test_a_doubt_names_the_candidates_and_the_flag(table):
    for row, options, message in REFUSED:
        with pytest.raises(InputError, match=message):
            table(row, **options)


def test_a_column_whose_name_says_so_names_the_documents(table):
    def ids(*cells, **options):
        rows = [{"translation": {"en": EN, "de": DE}} | row for row in (cells[0], *cells)]
        return [document.doc_id for document in table(*rows, **options)]

    for name in ("talk_id", "talk_name", "Article No.", "videoId", "chapter"):
        assert ids({name: "a"}, {name: "b"}) == ["a", "b"], name
    assert ids({"meta": {"year": 1, "imdbId": 7}}, {"meta": {"year": 1, "imdbId": 8}}) == ["7", "8"]
    assert ids({"talk_name": "a", "talk_id": 1}, {"talk_name": "a", "talk_id": 2}) == ["1", "2"]
    assert ids({"talk_id": 1, "doc": "a"}, {"talk_id": 2, "doc": "a"}) == ["a"]
    for name in ("id", "sentence_id", "speaker_id", "article"):
        assert ids({name: "a"}, {name: "b"}) == ["doc-1"], name

    rows = (
        {"book_id": 1, "chapter_id": 5, "x": {"url": "a"}},
        {"book_id": 1, "chapter_id": 6, "x": {"url": "b"}},
    )
    assert ids(*rows, doc_column="Chapter ID") == ["5", "6"]
    assert ids(*rows, doc_column="x.url") == ["a", "b"]
    assert ids(*rows, doc_column="none") == ["doc-1"]
    with pytest.raises(InputError, match=r"'book_id' .* 'chapter_id' .* --doc-column"):
        ids(*rows)
    with pytest.raises(InputError, match=r"no column 'talk'; found: .* --doc-column"):
        ids(*rows, doc_column="talk")


def test_a_number_names_the_documents_of_a_table_without_a_header(read):
    found = read({"t.tsv": "p\ta\tx\nq\tb\ty\n"}, doc_column=1, source_column=2, target_column=3)
    assert found == [("p", ("a",), ("x",)), ("q", ("b",), ("y",))]
    assert read({"t.tsv": "film\tFilm\n"}, source_column=1, target_column=2) == [
        ("doc-1", ("film",), ("Film",))
    ]


def test_the_multilingual_ted_table(read):
    rows = [
        "talk_name\ten\tde",
        "t\tI &apos;m well @-@ known .\t__NULL__",
        "t\tR &amp; D\tF &amp; E _ _ NULL _ _",
    ]
    assert read({"t.tsv": "\n".join(rows)}) == [("t", ("I 'm well-known .", "R & D"), ("", "F &amp; E"))]


def test_an_escape_in_text_that_has_quotes_too_is_text(pairs):
    assert pairs({"en": 'Write &quot; for ".', "de": "x"}) == [('Write &quot; for ".', "x")]


def test_a_missing_value_is_an_empty_segment_or_an_unknown_speaker(table):
    missing = float("nan")
    rows = {"en": EN, "de": DE, "Speaker": "Ben"}, {"en": "Nan.", "de": missing, "Speaker": missing}
    (document,) = table(*(row | {"title": "Lamps", "domain": "talk"} for row in rows))
    assert (document.target.segments, document.source.speakers) == ((DE, ""), ("Ben", None))
    assert (document.title, document.domain) == ("Lamps", "talk")


@pytest.mark.parametrize(
    ("given", "expected"), [("A", ("A", "A")), (["A", None], ("A", None)), (["A", "B", "C"], ()), ([], ())]
)
def test_the_speakers_of_a_row_that_is_a_document(read, caplog, given, expected):
    row = {"source": ["a", "b"], "target": ["x", "y"], "speakers": given}
    assert read({"t.jsonl": json.dumps(row)}, view=next).source.speakers == expected
    assert len(caplog.records) == (len(given) == 3)
