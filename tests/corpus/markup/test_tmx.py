import pytest

from comealps_datasets.corpus import lines
from comealps_datasets.records.errors import InputError


def unit(extra="", **segments):
    variants = (
        f'<tuv xml:lang="{t.replace("_", "-")}"><seg>{text}</seg></tuv>' for t, text in segments.items()
    )
    return f"<tu>{extra}{''.join(variants)}</tu>\n"


def tmx(*units, prolog='<!DOCTYPE tmx SYSTEM "tmx14.dtd">'):
    return f'{prolog}\n<tmx version="1.4"><header srclang="*all*"/><body>\n{"".join(units)}</body></tmx>'


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('<bpt i="1">&lt;b&gt;</bpt>Ida<ept i="1">&lt;/b&gt;</ept> left.', "Ida left."),
        ("<hi>Ida <hi>le</hi>ft</hi><ph>&lt;img alt='<sub>a door</sub>'&gt;</ph>.", "Ida left."),
        ('Ida<ph>&lt;br/&gt;</ph>left<it pos="begin">{\\i}</it><ut>x</ut>.', "Ida left."),
        ('Ida <ph type="lb"/>\n  left<!-- or went -->.', "Ida left."),
        ("R&amp;D&nbsp;<![CDATA[<won>]]>", "R&D <won>"),
        ("Ida<ph>&amp;nbsp;</ph>ran.<ph>&lt;/p&gt;</ph>She sat.", "Ida ran. She sat."),
        ("R<ph>&amp;amp;</ph>D<ph>&lt;w:tab/&gt;</ph>w<ph>&lt;pre&gt;</ph>on<ph>\\par </ph>it", "R&D won it"),
    ],
)
def test_inline_codes_go_and_their_text_stays(pairs, written, meant):
    assert pairs({"t.tmx": tmx(unit(en=written, de="x"))}) == [(meant, "x")]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Ida\vran&#11;and&#x1F;sat&nbsp;down.", "Ida ran and sat down."),
        ("R&D &eacute; &#60; &sic; <![CDATA[R&D&nbsp;]]>", "R&D é < &sic; R&D&nbsp;"),
    ],
)
def test_what_xml_forbids_is_read_wherever_a_block_ends(pairs, monkeypatch, written, meant):
    monkeypatch.setattr(lines, "_BLOCK", 7)
    assert pairs({"t.tmx": tmx(unit(en=written, de="x"), prolog="")}) == [(meant, "x")]


@pytest.mark.parametrize("encoding", ["UTF-16", "windows-1252"])
def test_a_memory_declares_its_encoding(pairs, encoding):
    content = tmx(unit(EN_US="Zoé", DE_DE="Süß"), prolog=f'<?xml version="1.0" encoding="{encoding}"?>')
    assert pairs({"t.tmx": content.encode(encoding)}) == [("Zoé", "Süß")]


def test_old_and_namespaced_memories_are_read(pairs):
    content = tmx(unit(en="a", de="x"))
    for old, new in (("xml:lang", "lang"), ("<tmx ", '<tmx xmlns="http://www.lisa.org/tmx14" ')):
        assert pairs({"t.tmx": content.replace(old, new)}) == [("a", "x")]


def test_two_languages_are_taken_from_many(pairs, caplog):
    units = (
        unit(fr="f", de="x", en_US="a"),
        unit(fr="f", it="i"),
        unit(en_GB="b", fr="f"),
        unit(deu="z", en="c"),
    )
    assert pairs({"t.tmx": tmx(*units)}) == [("a", "x"), ("b", ""), ("c", "z")]
    assert caplog.text.count("2 of 4 units have no de") == 1


def test_a_region_chooses_between_two_of_one_language(pairs):
    files = {"t.tmx": tmx(unit(en="a", pt_PT="x", pt_BR="y"), unit(en="b", pt_PT="z"))}
    assert pairs(files, target_lang="pt_BR") == [("a", "y"), ("b", "")]
    assert pairs(files, target_lang="pt", target_column="pt-PT") == [("a", "x"), ("b", "z")]
    assert pairs(files, source_lang="pt-BR", target_lang="pt-PT") == [("y", "x"), ("", "z")]
    with pytest.raises(InputError, match="choose with --target-column from: pt-br, pt-pt"):
        pairs(files, target_lang="pt")


def test_a_property_names_the_document(read):
    units = [unit(f'<prop type="x-Document">{name}</prop>', en="a", de="x") for name in "AABA"]
    documents = read({"t.tmx": tmx(*units)})
    assert [(name, len(source)) for name, source, _ in documents] == [("A", 2), ("B", 1), ("A-run2", 1)]


def test_a_flag_names_the_property_and_a_memory_that_is_too_long_names_the_flags(read, monkeypatch):
    files = {"t.tmx": tmx(*(unit(f'<prop type="x-Job">{name}</prop>', en="a", de="x") for name in "AB"))}
    monkeypatch.setattr("comealps_datasets.corpus.pairs.MAX_DOCUMENT_SEGMENTS", 1)
    assert [name for name, _, _ in read(files, doc_column="x-job")] == ["A", "B"]
    with pytest.raises(InputError, match=r"segments; name .* --doc-column, or cut it with --max-segments$"):
        read(files)
    with pytest.raises(InputError, match="no <prop> of the type 'job'"):
        read(files, doc_column="job")


def test_a_system_output_may_be_the_target(pairs):
    assert pairs({"t.tmx": tmx(unit(en="a", fr="f")), "out": "x\n"}) == [("a", "x")]


LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (tmx(), "has no <tu>"),
        (tmx(unit(en="a", fr="f")), "no text in 'de'; .* with --target-column from: en, fr"),
        (tmx(unit(en="a", de="x"))[:-9], "not well-formed XML"),
        (tmx(unit(en="a < b", de="x")), "not well-formed XML.*line 3"),
        (tmx("<tu><tuv><seg>a</seg></tuv></tu>"), "line 3: each <tuv> needs an xml:lang"),
        (tmx(unit(en="&e;", de="x"), prolog='<!DOCTYPE tmx [<!ENTITY e SYSTEM "t.tmx">]>'), "entity"),
        (tmx(unit(en="&e9;", de="x"), prolog=f"<!DOCTYPE tmx [{LAUGHS}]>"), "entity"),
    ],
    ids=range(8),
)
def test_a_fault_is_named(pairs, content, message):
    with pytest.raises(InputError, match=message):
        pairs({"t.tmx": content})
