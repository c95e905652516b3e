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
from comealps_datasets.corpus.parallel.reading import read_parallel
from comealps_datasets.languages.record import language_of
from comealps_datasets.records.errors import InputError
from comealps_datasets.text.speakers import with_labelled_speakers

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
TMX = '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4"><header/><body>\n{}</body></tmx>\n'.format(
    "".join(
        f'<tu><prop type="x-document">{doc_id}</prop><tuv xml:lang="en"><seg>{escape(source)}</seg></tuv>'
        f'<tuv xml:lang="de"><seg>{escape(target)}</seg></tuv></tu>\n'
        for doc_id, source, target in ROWS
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
    "columns named in words": {"t.csv": table(ROWS, header=("doc_id", "English", "German"))},
    "tmx": {"t.tmx": TMX},
    "tmx under another name": {"memory.xml": TMX},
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


@given(
    st.lists(st.text('a",;\t<&é', min_size=1).map("x{}x".format), min_size=1, max_size=4),
    st.sampled_from(",\t"),
)
def test_any_text_survives_a_table(tmp_path_factory, segments, delimiter):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text(table([("d", s, s) for s in segments], delimiter), "utf-8")
    (document,) = read_parallel(path, **LANGUAGES)
    assert document.source.segments == document.target.segments == tuple(segments)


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


def test_a_document_whose_only_reference_is_by_another_translator_stays(read):
    other = (
        f"<doc id='z'><src lang='en'>{segs('x')}</src><ref lang='de' translator='Z'>{segs('y')}</ref></doc>"
    )
    assert read({"all.xml": WMT_XML.replace("</dataset>", f"{other}</dataset>")}) == [
        *DOCUMENTS,
        ("z", ("x",), ("y",)),
    ]


def test_only_a_file_of_speakers_goes_before_the_labels(read, tmp_path):
    (tmp_path / "who").write_text("A\nA\n")
    files = {"t.tsv": "speaker\ten\tde\nA\tIda: I came.\tx\nA\tBen: I left.\ty\n"}
    for names, expected in ((None, ("Ida", "Ben")), (tmp_path / "who", ("A", "A"))):
        source = read(files, view=next, speakers=names).source
        assert with_labelled_speakers(source, language_of("en")).speakers == expected


def speakers(documents):
    return [document.source.speakers for document in documents]


@pytest.mark.parametrize("name", ["plain", "sgml", "csv", "jsonl of documents", "tmx"])
def test_a_file_names_the_speaker_of_each_segment(read, tmp_path, name):
    names = tmp_path / "speakers"
    names.write_text("Zoé\n Ben \n\n", "utf-8")
    assert read(FORMATS[name], view=speakers, speakers=names) == [("Zoé", "Ben"), ()]
    for content, count in (("Zoé\nBen\n", 2), ("a\nb\nc\nd\n", 4)):
        names.write_text(content, "utf-8")
        with pytest.raises(InputError, match=f"speakers has {count} lines but .* has 3"):
            read(FORMATS[name], speakers=names)


@pytest.mark.parametrize(
    ("head", "title", "speaker"),
    [
        ("<speaker>Ida</speaker><title>R&amp;D < art</title>", "R&D < art", "Ida"),
        ("<talkid>7</talkid>\n<title>Ida: Lamps: a plea</title> ", "Ida: Lamps: a plea", "Ida"),
        ("<title>Update: lamps</title>", "Update: lamps", None),
        ("<hl><seg>Lamps</seg></hl>", "Lamps", None),
        ("<H1>\n<seg>Lamps.</seg><seg>A plea</seg></H1>", "Lamps. A plea", None),
    ],
)
def test_markup_gives_titles_and_speakers(read, head, title, speaker):
    content = f"<doc id='a'>{head}<p><seg>I won.</seg></p></doc><doc id='b'><seg>No.</seg></doc>"
    first, second = read({"en.xml": content, "de.xml": content.replace("Ida", "Eva")}, view=list)
    assert (first.title, second.title, second.source.speakers) == (title, None, ())
    assert first.source.speakers == ((speaker,) if speaker else ())
    assert len(first.source.segments) == 1 + head.count("<seg>")


def test_each_side_may_have_its_own_encoding(read):
    files = {"en": "Zoé left.\n".encode(), "de": "Zoé ging weg.\n".encode("cp1252")}
    expected = [("doc-1", ("Zoé left.",), ("Zoé ging weg.",))]
    assert read(files, target_encoding="cp1252") == expected
    assert read(files, encoding="cp1252", source_encoding="utf-8") == expected
    assert read(files | {"en": "Zoé left.".encode("cp1252")}, encoding="cp1252") == expected
    assert read(files | {"en": "Zoe left."}, encoding="cp1252")[0][2] == expected[0][2]
    with pytest.raises(InputError, match=r"en is UTF-8, .* cp1252 would garble it.*--target-encoding"):
        read(files, encoding="cp1252")


def test_blank_rows_at_the_end_of_a_table_need_no_lines_of_a_system(read):
    assert read({"t.csv": "source\na\n\n\n", "out": "x\n"}) == [("doc-1", ("a",), ("x",))]


TAGGED = mteval("corpus", [("d", ['<mention mention_id="m1" cluster_id="c1">Ida</mention> left.'])])
ENTITIES = '<!DOCTYPE d [<!ENTITY e {}>]><doc id="d"><seg>&e;</seg></doc>'
FAULTS = [
    ({"t.en": "a\nb\nc\n", "t.de": "x\ny\n"}, {}, r"t.de has 2 lines but .*t.en has 3"),
    ({"t.en": "a\nb\n", "t.de": "x\ny\n", "ids": "d\n"}, {}, r"ids has 1 lines but .*t.en has 2"),
    ({"t.en": "a\nb\n", "t.de": "x\ny\n", "ids": "\nd\n"}, {}, "ids, line 1: no document id"),
    ({"t.en": "a\nb\nc", "t.de": "x\ny\nz", "ids": "d\ne\nd"}, {}, "'d' occurs in two places"),
    ({"t.en": "", "t.de": "x"}, {}, "t.en is empty"),
    ({"t.xml": "\n"}, {}, "t.xml is empty"),
    ({"t.csv": ""}, {}, "t.csv is empty"),
    ({"t.xml": TAGGED}, {}, "line 3: .*tags would be lost.*comealps amend"),
    ({"en.sgm": SOURCE_SGML, "de.xml": TAGGED}, {}, "de.xml, line 3: .*comealps amend"),
    ({"t.conllu": "# newdoc id = a\n", "de": "x"}, {}, "t.conllu has no words"),
    ({"en": "a", "t.conllu": "# newdoc id = a\n"}, {}, "t.conllu cannot be paired"),
    ({"t.arrow": "source,target"}, {}, "cannot be read as Arrow"),
    ({"t.ass": "[Script Info]\n", "de": "x"}, {}, "convert them to SRT"),
    ({"t.xlf": '<?xml version="1.0"?>\n<xliff>'}, {}, "XLIFF; export it as TMX"),
    ({"t.html": "<!DOCTYPE html>\n", "de": "x"}, {}, "a web page"),
    ({"t.parquet": "source,target"}, {}, "cannot be read as Parquet"),
    ({"t.en": "a", "t.de": "x"}, {"source_column": 1}, "choose in a table"),
    ({"t.csv": "source\na", "t.de": "x"}, {"target_column": 1}, "both name a translation"),
    ({"t.csv": "source,target\na,x"}, {"target_encoding": "gbk"}, "for a single file"),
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
    ({"t.tsv": "Original\tDeutsch\nHi.\tTag.\n"}, {}, "no header"),
    ({"t.tsv": "d\tHi.\tTag.\n"}, {}, "no header"),
    ({"t.tsv": "Hi.\tTag.\n" * 30 + "Hi.\n"}, {}, "line 31: 1 columns"),
    ({"t.json": '[{"source": "a", "target": "x"},\n]'}, {}, "line 2: not one JSON array"),
    ({"t.json": '[["a", "x"]]'}, {}, "item 1: not an object"),
    ({"t.csv": "source,target,Source\n"}, {}, "more than one column"),
    ({"t.csv": "source,target\nHi, Ida.,Tag.\n"}, {}, "line 2: 3 columns where the table has 2"),
    ({"t.csv": 'source,target\na,x\n"b,y\nc,z\n'}, {}, "line 3: .*close every quote"),
    ({"t.csv": "doc_id,source,target\nd,a,x\n,b,y\n"}, {}, "line 3: give every row a doc_id"),
    ({"t.jsonl": '{"source": "a", "target": "x"}\n\n[1]\n'}, {}, "line 3: not a JSON object"),
    ({"t.jsonl": '{"source": "a", "text": "x"}'}, {}, r"found: 'source' \(1\), 'text'"),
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


TEXT = "word " * 500
UNIT = f'<tu><tuv lang="en"><seg>{TEXT}</seg></tuv><tuv lang="de"><seg>Wort</seg></tuv></tu>'


@pytest.mark.parametrize(
    ("names", "frame", "row"),
    [
        (("t.en", "t.de"), "{}", TEXT + "\n"),
        (("t.tsv",), "source\ttarget\n{}", TEXT + "\tWort\n"),
        (("t.jsonl",), "{}", jsonl([{"source": TEXT, "target": "Wort"}])),
        (("t.tmx",), "<tmx><body>{}</body></tmx>", UNIT),
    ],
    ids=["plain", "tsv", "jsonl", "tmx"],
)
def test_memory_does_not_grow_with_the_corpus(tmp_path, monkeypatch, names, frame, row):
    monkeypatch.setattr(lines, "_BLOCK", 1 << 15)

    def read(rows):
        paths = [tmp_path / name for name in names]
        for path in paths:
            path.write_text(frame.format(row * rows))
        return lambda: sum(1 for _ in read_parallel(*paths, max_segments=10, **LANGUAGES))

    def peak(rows):
        count = read(rows)
        tracemalloc.start()
        try:
            assert count() >= rows / 10
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    read(10)()  # the languages' names load on first use
    assert peak(1_000) < 1.2 * peak(200)
