import csv
import gzip
import io
import json
import tracemalloc
import unicodedata
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.corpus import lines
from comealps_datasets.corpus.pairs import MAX_SEGMENT_CHARACTERS
from comealps_datasets.corpus.parallel import documents_from_lines, read_parallel
from comealps_datasets.records.errors import InputError

LANGUAGES = {"source_lang": "en", "target_lang": "de"}
ROWS = [
    ("a", '"Go," said Zoé.', "„Geh“, sagte Zoé."),
    ("a", "R&D won; 1 < 2.", "F&E siegte."),
    ("b", "Hi.", "Tag."),
]
DOCUMENTS = [
    ("a", ('"Go," said Zoé.', "R&D won; 1 < 2."), ("„Geh“, sagte Zoé.", "F&E siegte.")),
    ("b", ("Hi.",), ("Tag.",)),
]


def texts(documents):
    return [(document.doc_id, document.source.segments, document.target.segments) for document in documents]


def save(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return [folder / name for name in files]


@pytest.fixture
def read(tmp_path):
    """Saves the files, source first, and gives what is read from them. A third holds the document ids."""

    def read(files, view=texts, **options):
        paths = save(tmp_path, files)
        ids = paths.pop() if len(paths) == 3 else None
        return view(read_parallel(*paths, doc_ids=ids, **LANGUAGES | options))

    return read


def segs(*segments):
    return "".join(f'<seg id="{number}">{text}</seg>\n' for number, text in enumerate(segments, 1))


def mteval(tag, documents):
    body = "".join(f'<doc docid="{doc_id}">\n{segs(*segments)}</doc>\n' for doc_id, segments in documents)
    return f'<{tag} setid="test" srclang="any">\n{body}</{tag}>\n'


def table(rows, delimiter=",", header=("doc_id", "source", "target")):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def column(rows, index):
    return "".join(row[index] + "\n" for row in rows)


def jsonl(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


SOURCE_SGML = mteval("srcset", [(doc_id, source) for doc_id, source, _ in DOCUMENTS])
TARGET_SGML = mteval("refset", [(doc_id, map(escape, target)) for doc_id, _, target in DOCUMENTS[::-1]])
WMT_XML = "<dataset><collection id='empty'/>{}</dataset>".format(
    "".join(
        f"<doc id='{doc_id}' origlang='cz' domain='news'>"
        f"<src lang='en'><p>{segs(*map(escape, source))}</p></src>"
        f"<ref lang='de' translator='B'>{segs(*'B' * len(target))}</ref>"
        f"<ref lang='de' translator='A'>{segs(*map(escape, target))}</ref>"
        f"<hyp lang='de' system='Sys'>{segs(*'S' * len(target))}</hyp></doc>"
        for doc_id, source, target in DOCUMENTS
    )
)
FORMATS = {
    "plain": {"t.en": column(ROWS, 1), "t.de": column(ROWS, 2), "t.ids": column(ROWS, 0)},
    "sgml": {"en.sgm": SOURCE_SGML, "de.SGM": TARGET_SGML},
    "iwslt": {
        "source": f'<?xml version="1.0"?>\n<mteval>{SOURCE_SGML.replace(" said", "  said")}</mteval>',
        "target": f"<mteval>{TARGET_SGML.replace('</seg>', '   </seg>')}</mteval>",
    },
    "sgml and a system's lines": {"en.sgm": SOURCE_SGML, "output.txt": column(ROWS, 2)},
    "wmt xml": {"all.xml": WMT_XML},
    "csv": {"t.csv": table(ROWS)},
    "csv from a spreadsheet": {
        "t.CSV": "My talks;;\n\n" + table(ROWS, ";", ("Doc ID", "SOURCE ", "Target")) + ";;\n"
    },
    "quoted tsv": {"t.tsv": table(ROWS, "\t")},
    "raw tsv": {"t.tsv": "doc_id\tsource\ttarget\n" + "".join("\t".join(row) + "\n" for row in ROWS)},
    "table and a system's lines": {
        "t.csv": table([r[:2] for r in ROWS], header=("doc_id", "source")),
        "out": column(ROWS, 2),
    },
    "jsonl": {"t.jsonl": jsonl({"Doc_ID": i, "source": s, "target": t} for i, s, t in ROWS)},
    "json array": {"t.json": json.dumps([{"doc": i, "src_text": s, "ref": t} for i, s, t in ROWS], indent=1)},
    "columns named by language tags": {"t.csv": table(ROWS, header=("doc_id", "en-US", "deu_Latn"))},
    "jsonl of documents": {
        "t.jsonl": jsonl({"doc_id": i, "source": s, "target": t} for i, s, t in DOCUMENTS)
    },
    "jsonl from the hub": {
        "t.jsonl": jsonl({"doc_id": i, "translation": {"de": t, "en": s}} for i, s, t in ROWS)
    },
}
SAVED = {
    "clean": lambda text: text,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "no final newline": lambda text: text.rstrip("\n"),
    "trailing blank lines": lambda text: text + "\n\n \n",
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
}


@pytest.mark.parametrize("files", FORMATS.values(), ids=FORMATS)
def test_every_format_gives_the_same_documents_however_it_was_saved(read, files):
    for how, saved in SAVED.items():
        assert read({name: saved(text) for name, text in files.items()}) == DOCUMENTS, how
    assert read({f"{name}.gz": gzip.compress(text.encode()) for name, text in files.items()}) == DOCUMENTS


@given(st.lists(st.text('a",;\t<&é', min_size=1).map("x{}x".format), min_size=1, max_size=4))
def test_any_text_survives_a_csv_file(tmp_path_factory, segments):
    (path,) = save(tmp_path_factory.getbasetemp(), {"any.csv": table([("d", s, s) for s in segments])})
    assert texts(read_parallel(path, **LANGUAGES)) == [("d", tuple(segments), tuple(segments))]


@pytest.mark.parametrize("name", ["IWSLT", "wmt", "WMT_SGML"])
def test_the_format_can_be_named_in_any_case(read, name):
    assert read({"en.csv": SOURCE_SGML, "de": TARGET_SGML}, file_format=name) == DOCUMENTS


@pytest.mark.parametrize("tag", ["DE", "de-DE", "de_DE", "deu"])
def test_a_language_is_stored_by_its_shortest_code(read, tag):
    assert read({"all.xml": WMT_XML}, view=next, target_lang=tag).target.lang == "de"


@pytest.mark.parametrize("inside", ["\r", "\x85", "\u2028"])
def test_only_a_line_feed_ends_a_segment(read, inside):
    assert read({"en": f"Ida{inside}left.\nShe ran.\n", "de": "x\ny\n"})[0][1] == ("Ida left.", "She ran.")


@pytest.mark.parametrize("target", [("x", "", "z"), ("x", "y", ""), ("", "y", "z")])
def test_an_empty_translation_keeps_its_place(read, target):
    assert read({"en": "a\nb\nc\n", "de": "\n".join(target) + "\n"}) == [("doc-1", ("a", "b", "c"), target)]


def test_blank_lines_on_both_sides_end_a_document_unless_there_are_ids(read):
    files = {"en": "a\n\n\nb\n", "de": "x\n \n\ny\n"}
    assert read(files) == [("doc-1", ("a",), ("x",)), ("doc-2", ("b",), ("y",))]
    assert read(files | {"ids": "d\nd\n\nd\n"}) == [("d", ("a", "", "b"), ("x", "", "y"))]


def test_max_segments_cuts_documents_into_parts_with_ids_of_their_own(read):
    files = {"en": "a\nb\nc\n", "de": "x\ny\nz\n"}
    assert read(files, max_segments=2, subset="dev") == [
        ("dev-1", ("a", "b"), ("x", "y")),
        ("dev-2", ("c",), ("z",)),
    ]
    assert [doc_id for doc_id, *_ in read(files | {"ids": "d\nd\nd\n"}, max_segments=2)] == ["d", "d-part2"]


def test_what_the_files_say_of_a_document_is_kept(read):
    first = read({"all.xml": WMT_XML}, view=next, target_lang="de_DE", subset="dev")
    assert (first.domain, first.original_lang, first.subset, first.target.lang) == ("news", "cs", "dev", "de")
    first = read({"en": "a", "de": "x", "docs": "speech\tt.1"}, view=next)
    assert (first.doc_id, first.domain, first.original_lang) == ("t.1", "speech", None)


def test_two_columns_of_sentences_need_no_header(read):
    assert read({"t.tsv": '"Go now," she said.\tGeh.\n\n"Why?"\tWarum?\n'}) == read(
        {"en": '"Go now," she said.\n\n"Why?"\n', "de": "Geh.\n\nWarum?\n"}
    )


def test_a_quotation_over_several_rows_of_a_raw_tsv_stays_text(read):
    files = {"t.tsv": 'source\ttarget\n"Go.\tGeh.\nNow."\tJetzt.\n"Why?"\tWarum?\n'}
    assert read(files)[0][1] == ('"Go.', 'Now."', '"Why?"')


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("R&amp;D said it won.", "R&D said it won."),
        ("R&D said it won.", "R&D said it won."),
        ("&amp;amp; &#233;&#xE9;&eacute; ?a&copy=1 &own;", "&amp; ééé ?a&copy=1 &own;"),
        ("I <3 <b>it</b>", "I <3 <b>it</b>"),
        ("<![CDATA[a &amp; <b>]]>", "a &amp; <b>"),
        ("\n  wrapped\n  text ", "wrapped text"),
    ],
)
def test_the_text_of_a_segment(read, written, meant):
    assert read({"en.xml": mteval("srcset", [("d", [written])]), "de": "x"})[0][1] == (meant,)


def test_xml_declares_its_own_encoding_and_may_have_comments_and_empty_segments(read):
    source = '<?xml version="1.0" encoding="ISO-8859-1"?>' + mteval("srcset", [("d", ["Café", "b"])])
    target = '<DOC docid=d><!-- <seg id="3">old</seg> --><seg id="2"/><seg id="1">x</seg></DOC>'
    assert read({"en.xml": source.encode("latin-1"), "de.xml": target}) == [("d", ("Café", "b"), ("x", ""))]


@pytest.mark.parametrize(("reference", "last"), [(None, "Tag."), ("B", "B"), ("b", "B"), ("Sys", "S")])
def test_reference_chooses_a_translator_or_a_system(read, reference, last):
    assert read({"all.xml": WMT_XML}, reference=reference)[-1][2] == (last,)


def test_a_submission_is_read_for_its_system_output(read):
    assert read({"all.xml": WMT_XML, "submission.xml": WMT_XML})[-1][2] == ("S",)


def test_documents_without_a_reference_are_left_out_with_a_warning(read, caplog):
    suite = WMT_XML.replace("</dataset>", f"<doc id='suite'><src lang='en'>{segs('x')}</src></doc></dataset>")
    assert read({"all.xml": suite}) == read({"all.xml": suite, "out.txt": column(ROWS, 2)}) == DOCUMENTS
    assert "left out 1 of 3 documents" in caplog.text


ENTITIES = '<!DOCTYPE d [<!ENTITY e {}>]><doc id="d"><seg>&e;</seg></doc>'
FAULTS = [
    ({"t.en": "a\nb\nc\n", "t.de": "x\ny\n"}, {}, r"t.de has 2 lines but .*t.en has 3"),
    ({"t.en": "a\nb\n", "t.de": "x\ny\n", "ids": "d\n"}, {}, r"ids has 1 lines but .*t.en has 2"),
    ({"t.en": "a\nb\n", "t.de": "x\ny\n", "ids": "\nd\n"}, {}, "ids, line 1: no document id"),
    ({"t.en": "a\nb\nc", "t.de": "x\ny\nz", "ids": "d\ne\nd"}, {}, "'d' occurs in two places"),
    ({"t.en": "", "t.de": "x"}, {}, "t.en is empty"),
    ({"t.xml": "\n"}, {}, "t.xml is empty"),
    ({"t.csv": ""}, {}, "t.csv is empty"),
    ({"t.jsonl": ""}, {}, "t.jsonl is empty"),
    ({"t.csv": "source,target\na,\n"}, {}, "no target text"),
    ({"t.en": "a"}, {}, "needs --file-target"),
    ({"t.en": "a", "t.de": "x"}, {"file_format": "iwlst"}, "did you mean 'iwslt'"),
    ({"t.en": "a", "t.de": "x"}, {"file_format": "iwslt"}, "no <seg>"),
    ({"t.en": "a", "t.de": "x"}, {"max_segments": 0}, "at least 1"),
    ({"t.en": "a", "t.de": "x"}, {"reference": "B"}, "--reference"),
    ({"t.en": "a\n" + "b" * (MAX_SEGMENT_CHARACTERS + 1), "t.de": "x\ny"}, {}, "t.en, line 2: .* limit"),
    ({"t.en": ("a" * 40_000 + "\n") * 51, "t.de": "x\n" * 51}, {}, "t.en, line 1: .* limit.*--max-segments"),
    ({"all.xml": WMT_XML}, {"reference": "C"}, "unknown reference 'C'; choose from: A, B, Sys"),
    ({"all.xml": WMT_XML}, {"target_lang": "fr"}, "in de, not fr"),
    ({"all.xml": WMT_XML[: WMT_XML.rindex("</doc>")]}, {}, "cut short"),
    ({"en.sgm": SOURCE_SGML}, {}, "only one side"),
    ({"en.sgm": SOURCE_SGML, "de.sgm": TARGET_SGML.replace('"b"', '"c"')}, {}, "'b' is in .*en.sgm but not"),
    ({"en.sgm": SOURCE_SGML, "de.sgm": mteval("refset", [("a", "x"), ("b", "y")])}, {}, "'a' has 2 source"),
    ({"en.sgm": SOURCE_SGML * 2, "de.sgm": TARGET_SGML}, {}, "'a' occurs twice"),
    ({"en.sgm": SOURCE_SGML.replace("</seg>", "", 1), "de": "x"}, {}, "line 3: this <seg> has no </seg>"),
    ({"en.sgm": SOURCE_SGML, "de": "x\ny\n"}, {}, "de has 2 lines but .* has 3 segments"),
    ({"en.sgm": SOURCE_SGML, "de.jsonl": "{}\n{}\n{}\n"}, {}, "cannot be paired"),
    ({"t.xml": ENTITIES.format('SYSTEM "secret.txt"'), "de": "x"}, {}, "entity declarations are not read"),
    ({"t.xml": ENTITIES.format('"&e;&e;"'), "de": "x"}, {}, "entity declarations are not read"),
    ({"t.tsv": "English\tGerman\nHi.\tTag.\n"}, {}, "no header"),
    ({"t.tsv": "d\tHi.\tTag.\n"}, {}, "no header"),
    ({"t.tsv": "Hi.\tTag.\n" * 30 + "Hi.\n"}, {}, "line 31: 1 columns"),
    ({"t.json": '[{"source": "a", "target": "x"},\n]'}, {}, "line 2: not one JSON array"),
    ({"t.json": '[["a", "x"]]'}, {}, "item 1: not an object"),
    ({"t.csv": "source,target,Source\n"}, {}, "more than one column"),
    ({"t.csv": "source,target\nHi, Ida.,Tag.\n"}, {}, "line 2: 3 columns where the table has 2"),
    ({"t.csv": 'source,target\na,x\n"b,y\nc,z\n'}, {}, "line 3: .*close every quote"),
    ({"t.csv": "doc_id,source,target\nd,a,x\n,b,y\n"}, {}, "line 3: give every row a doc_id"),
    ({"t.jsonl": '{"source": "a", "target": "x"}\n\n[1]\n'}, {}, "line 3: not a JSON object"),
    ({"t.jsonl": '{"source": "a", "text": "x"}'}, {}, "found: source, text"),
    ({"t.jsonl": '{"source": ["a"], "target": "x"}'}, {}, "target must be one too"),
    ({"t.jsonl": '{"source": "\\ud800", "target": "x"}'}, {}, "surrogate"),
]


@pytest.mark.parametrize(("files", "options", "message"), FAULTS, ids=[message for *_, message in FAULTS])
def test_a_fault_is_named_before_the_first_document_is_given(read, files, options, message):
    with pytest.raises(InputError, match=message):
        read(files, view=lambda documents: None, **options)


def test_a_markup_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(lines, "MAX_WHOLE_CHARACTERS", 100)
    with pytest.raises(InputError, match="past the limit of 100 characters"):
        read({"all.xml": WMT_XML})


@pytest.mark.parametrize("names", [("t.en", "t.de"), ("t.tsv",)])
def test_memory_does_not_grow_with_the_corpus(tmp_path, names):
    def peak(rows):
        paths = save(tmp_path, dict.fromkeys(names, "source\ttarget\n" + ("word " * 500 + "\tWort\n") * rows))
        tracemalloc.start()
        try:
            assert sum(1 for _ in read_parallel(*paths, max_segments=10, **LANGUAGES)) >= rows / 10
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(4_000) < 1.2 * peak(400)


def test_lists_are_cleaned_as_files_are():
    ids, source, target = zip(*ROWS, strict=True)
    source = [unicodedata.normalize("NFD", f" {text}\n") for text in source]
    assert texts(documents_from_lines(source, target, doc_ids=ids, **LANGUAGES)) == DOCUMENTS
    assert texts(documents_from_lines(["a"], ["x"], doc_ids=[7], **LANGUAGES)) == [("7", ("a",), ("x",))]


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("xy", "not one string"),
        (["x", None], r"target\[1\] must be a string"),
        (["x"], "target has 1"),
        ([], "empty"),
    ],
)
def test_faulty_lists_are_refused(target, message):
    with pytest.raises(InputError, match=message):
        documents_from_lines(["a", "b"], target, **LANGUAGES)
