import gzip

import pytest

from comealps_datasets.corpus.gold.treebanks import read_treebank
from comealps_datasets.records.errors import InputError

# Ida's sister came. She sat.
ONTONOTES = """#begin document (news/one); part 000
news/one 0 0 Ida NNP * - - - - * (0|(1)
news/one 0 1 's POS * - - - - * -
news/one 0 2 sister NN * - - - - * 0)
news/one 0 3 came VBD * - - - - * -

news/one 0 0 She PRP * - - - - * (0)
news/one 0 1 sat VBD * - - - - * -

#end document
"""


def conllu(*words, layout="eid-etype-head-other"):
    """One sentence from (id, form, parent, Entity) tuples."""
    lines = ["# newdoc id = one", f"# global.Entity = {layout}"]
    for number, form, parent, entity in words:
        misc = f"Entity={entity}" if entity else "_"
        lines.append("\t".join([str(number), form, "_", "_", "_", "_", str(parent), "_", "_", misc]))
    return "\n".join(lines) + "\n\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="sample.conllu", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_treebank(tmp_path / name, **options)

    return read


def chains(document):
    def words(mention):
        return " ".join("*" * (node == mention.head) + document.nodes[node].form for node in mention.nodes)

    return [[words(mention) for mention in entity] for entity in document.entities]


@pytest.mark.parametrize(
    ("layout", "opening", "closing", "expected"),
    [
        ("eid-etype-head-other", "(e1-person-1-note:a-b", "e1)", "*the cook"),
        ("etype-head-eid", "(person-1-e1", "e1)", "*the cook"),
        ("GRP", "(7", "7)", "the *cook"),
        ("GRP-etype-infstat-minspan", "(7-person-new-1", "7)", "the *cook"),
    ],
)
def test_head_comes_from_the_files_own_layout_or_else_from_the_tree(read, layout, opening, closing, expected):
    [document] = read(conllu((1, "the", 2, opening), (2, "cook", 0, closing), layout=layout))
    assert chains(document) == [[expected]]


def test_empty_nodes_are_nodes_and_multiword_tokens_are_not(read):
    [document] = read(
        conllu(
            ("0.1", "_", "_", "(e1--1)"),
            (1, "vino", 0, ""),
            ("2-3", "al", "_", ""),
            (2, "a", 4, ""),
            (3, "el", 4, "(e2--2"),
            (4, "río", 1, "e2)"),
        )
    )
    assert [node.empty for node in document.nodes] == [True, False, False, False, False]
    assert [node.parent for node in document.nodes] == [None, None, 4, 4, 1]
    assert chains(document) == [["*_"], ["el *río"]]


def test_discontinuous_mention_counts_its_head_over_all_parts(read):
    words = [
        (1, "a", 0, "(e1[1/2]--3"),
        (2, "b", 0, "e1[1/2])"),
        (3, "c", 0, ""),
        (4, "d", 0, "(e1[2/2]--3)"),
    ]
    assert chains(read(conllu(*words))[0]) == [["a b *d"]]


def test_without_a_tree_heads_need_a_language(read):
    assert chains(read(ONTONOTES)[0]) == [["Ida 's sister", "*She"], ["*Ida"]]
    assert chains(read(ONTONOTES, lang="en")[0]) == [["Ida 's *sister", "*She"], ["*Ida"]]


def test_parts_of_a_conll2012_document_are_documents(read):
    documents = read(ONTONOTES + ONTONOTES.replace("part 000", "part 001"))
    assert [document.doc_id for document in documents] == ["news/one", "news/one-part1"]


@pytest.mark.parametrize("name", ["story", "17", "1"])
@pytest.mark.parametrize("line", ["{0} {1} {2} {3}", "{0} {1} {2} NN {3}", "{0} 0 {1} {2} {3}"])
def test_conll2012_may_leave_out_the_part(read, name, line):
    words = [("1984", "(0)"), ("made", "-"), ("its", "(1|(0)"), ("mark", "1)")]
    lines = [line.format(name, number, *word) for number, word in enumerate(words)]
    [document] = read("\n".join([f"#begin document ({name})", *lines, "#end document"]), lang="en")
    assert chains(document) == [["*1984", "*its"], ["its *mark"]]


def test_conll2012_of_four_columns_may_have_no_chains(read):
    [document] = read("#begin document (17)\n17 0 0 Ida\n17 0 1 left\n")
    assert [node.form for node in document.nodes] == ["Ida", "left"]


def test_conll2012_with_a_tree_and_a_sentence_that_is_one_number(read):
    text = """#begin document (a); part 000
    1 1921 1921 NUM _ _ 0 root _ _ (1)

    1-2 au _ _ _ _ _ _ _ _ _
    1 à à ADP _ _ 3 case _ _ _
    2 le le DET _ _ 3 det _ _ (2
    3 port port NOUN _ _ 0 root _ _ 2)
    #end document"""
    assert chains(read(text)[0]) == [["*1921"], ["le *port"]]


def test_nameless_document_with_inside_marks_is_named_after_its_file(read):
    text = "#begin document (__); __\n1\tan\t_\t(4\n2\tder\t_\t4\n3\tEcke\t_\t4)\n\n#end document"
    [document] = read(text, "report-7.conll", lang="de")
    assert (document.doc_id, chains(document)) == ("report-7", [["an der *Ecke"]])
    assert [document.doc_id for document in read(text + text, "two.conll")] == ["two-1", "two-2"]


@pytest.mark.parametrize("clean", [ONTONOTES, conllu((1, "the", 2, "(e1--2"), (2, "café", 0, "e1)"))])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", " \n"),
        lambda text: text.replace("\n", "\t\n"),
        lambda text: text.replace("\n", "\n  "),
        lambda text: text.replace("\t", "   "),
        lambda text: text.rstrip(),
        lambda text: f"\n{text}\n\n",
    ],
)
def test_how_a_file_was_saved_makes_no_difference(read, clean, save):
    assert read(save(clean)) == read(clean)


def test_other_encoding_has_to_be_named(read):
    content = conllu((1, "café", 0, "")).encode("cp1252")
    with pytest.raises(InputError, match=r"line 3.*--encoding"):
        read(content)
    assert read(content, encoding="cp1252")[0].nodes[0].form == "café"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no words"),
        ("Ida came.\n", "line 1: expected CoNLL-U"),
        (conllu((1, "a", 0, "(e1--1"), (2, "b", 0, "")), "line 3: a mention of e1 starts, but never ends"),
        (conllu((1, "a", 0, "e1)")), "line 3: a mention of e1 ends, but none has started"),
        (conllu((1, "a", 0, "e1")), "line 3: 'e1' in Entity is not a bracket"),
        (conllu((1, "a", 0, "(e1--2)")), "line 3: the head of e1 is '2'"),
        (conllu((1, "a", 0, "(e1[2/2]--1)")), "earlier part is missing"),
        (conllu((1, "a", 0, "(e1[1/2]--1)")), "never ends"),
        (conllu((1, "a", 0, "(e1--1" * 201)), "over 200 mentions are open"),
        (conllu((1, "a", 0, ""), (1, "b", 0, "")), "line 4: a sentence starts without a blank line"),
        (ONTONOTES.replace("(0|(1)", "B-PER"), "line 2: the last column, 'B-PER'"),
        (ONTONOTES.replace("0 2 sister", "2 sister"), "line 4: a CoNLL-2012 line starts with"),
        ("#begin document (a)\nIda (0)\n", "line 2: a CoNLL-2012 line starts with"),
    ],
)
def test_faulty_file_is_an_error_that_names_the_place(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_folder_is_read_in_order_without_its_other_files(tmp_path):
    with pytest.raises(InputError, match="holds no"):
        read_treebank(tmp_path)
    (tmp_path / "b.conll").write_text(ONTONOTES)
    (tmp_path / "a.conllu").write_text(conllu((1, "a", 0, "")))
    (tmp_path / "README.md").write_text("Two files.")
    (tmp_path / "._a.conllu").write_bytes(b"\0")
    assert [document.doc_id for document in read_treebank(tmp_path)] == ["one", "news/one"]


@pytest.mark.parametrize(
    ("path", "lang", "documents", "mentions"),
    [
        ("ontogum/dev", "en", 30, 3818),
        ("pcc", "de", 176, 5528),
        ("democrat/dem1921_sg.dev.conll", "fr", 46, 7032),
        ("corefud/CorefUD_Russian-RuCor", "ru", 18, 2297),
    ],
)
def test_real_corpora_are_read_whole_and_with_heads(data_dir, path, lang, documents, mentions):
    corpus = read_treebank(data_dir / "coreference" / path, lang=lang)
    found = [mention for document in corpus for entity in document.entities for mention in entity]
    assert (len({document.doc_id for document in corpus}), len(found)) == (documents, mentions)
    assert all(mention.head in mention.nodes for mention in found)
