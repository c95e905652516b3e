from functools import partial
from unittest.mock import patch

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from udapi.core.document import Document as UdapiDocument
from udtools import Validator

from comealps_datasets.corpus.gold.conllu import (
    entity_ids,
    format_conllu,
    format_side,
    read_conll,
    replace_entities,
)
from comealps_datasets.corpus.gold.treebanks import read_treebank
from comealps_datasets.records.document import Side
from comealps_datasets.records.treebank import NodeMention
from comealps_datasets.text.segmentation import segment

SAMPLE = """# newdoc id = first
# global.Entity = GRP-etype
# note = kept
0.1	_	_	PRON	_	_	_	_	1:nsubj	Entity=(1-person)
1	Vino	venir	VERB	_	_	0	root	0:root	Gloss=came
2-3	al	_	_	_	_	_	_	_	_
2	a	a	ADP	_	_	4	case	4:case	_
3	el	el	DET	_	_	4	det	4:det	Bridge=1<2|Entity=(2-place|SplitAnte=1<2
4	río	río	NOUN	_	_	1	obl	1:obl	Entity=2)|SpaceAfter=No

# newdoc id = second
1	Sí	sí	INTJ	_	_	0	root	0:root	Entity=(1-abstract)

# the end

"""
LETTERS = segment(Side("en", ("a b c d e f g h",)), tokenized=True)


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    path = tmp_path_factory.mktemp("conllu") / "sample.conllu"

    def save(text):
        path.write_text(text, encoding="utf-8")
        return path

    return save


@pytest.fixture(scope="module", autouse=True)
def without_forced_collection():
    """udapi collects garbage after each file, which is slow once other tests have filled the heap."""
    with patch("gc.collect"):
        yield


def rewritten(path):
    return "".join(format_conllu(document.sentences) for document in read_conll(path))


def test_reading_then_writing_keeps_everything(save):
    assert rewritten(save(SAMPLE)) == SAMPLE


@pytest.mark.parametrize("corpus", ["Russian-RuCor", "Spanish-AnCora"])
def test_real_files_and_their_entities_survive_writing(data_dir, save, corpus):
    [path] = (data_dir / "coreference" / "corefud" / f"CorefUD_{corpus}").glob("*.conllu")
    assert rewritten(path) == path.read_text(encoding="utf-8")
    documents = read_treebank(path)
    entities = {document.doc_id: document.entities for document in documents}
    again = read_treebank(
        save(replace_entities(path, lambda documents: (entities[each.doc_id] for each in documents)))
    )
    assert [set(document.entities) for document in again] == [
        set(document.entities) for document in documents
    ]


def test_replacing_entities_changes_nothing_else(save):
    def entities_for(document):
        assert document.entities == ()
        return [(NodeMention((1, 2, 4), 4),)] if document.doc_id == "first" else [(NodeMention((0,), 0),)]

    expected = (
        SAMPLE.replace("GRP-etype", "eid-etype-head-other")
        .replace("second\n", "second\n# global.Entity = eid-etype-head-other\n")
        .replace("Entity=(1-person)", "_")
        .replace("Gloss=came", "Entity=(e1[1/2]--3|Gloss=came")
        .replace("4:case\t_", "4:case\tEntity=e1[1/2])")
        .replace("Bridge=1<2|Entity=(2-place|SplitAnte=1<2", "_")
        .replace("Entity=2)", "Entity=(e1[2/2]--3)")
        .replace("Entity=(1-abstract)", "Entity=(e2--1)")
    )
    assert replace_entities(save(SAMPLE), partial(map, entities_for)) == expected


def test_conll2012_comes_out_as_conllu(save):
    path = save("#begin document (tv/a); part 000\ntv/a 0 0 Ida NNP (3)\ntv/a 0 1 sat VBD -\n#end document\n")
    assert replace_entities(path, lambda _: [[(NodeMention((0, 1), 1),)]]).splitlines() == [
        "# newdoc id = tv/a",
        "# global.Entity = eid-etype-head-other",
        "# sent_id = tv%2Fa-1",
        "# text = Ida sat",
        "1\tIda\t_\tX\t_\t_\t0\troot\t_\tEntity=(e1--2",
        "2\tsat\t_\tX\t_\t_\t1\tdep\t_\tEntity=e1)",
        "",
    ]


def test_the_placeholder_tree_is_read_as_no_tree_and_written_again(save):
    text = format_side("one", LETTERS, [])
    assert {(n.upos, n.parent, n.deprel) for n in read_treebank(save(text))[0].nodes} == {(None, None, None)}
    assert rewritten(save(text)) == text


@pytest.fixture(scope="module")
def validator():
    return Validator(lang="ud", level=2, output=None)


PIECES = [
    "Ida",
    "e\u0301",
    ". ",
    " ",
    "  ",
    "\t",
    "\xa0",
    "\u2028",
    "\u200b",
    "#",
    "_",
    "|",
    "=",
    "(",
    "他。",
    "😀",
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), min_size=1, max_size=3))
def test_any_text_passes_level_2_of_the_ud_validator(save, validator, segments):
    path = save(format_side("a/b (c)", segment(Side("en", tuple(segments))), []))
    assert validator.validate_files([str(path)]).passed()


def test_documents_that_share_their_ids_share_no_entity(save):
    ids = entity_ids()
    text = "".join(format_side(name, LETTERS, [(NodeMention((0,), 0),)], ids) for name in ("one", "two"))
    assert [entity.eid for entity in UdapiDocument(str(save(text))).coref_entities] == ["e1", "e2"]


def test_crossing_mention_is_shortened_around_its_head_with_a_warning(save, caplog):
    text = format_side("one", LETTERS, [(NodeMention((0, 1, 2), 0), NodeMention((2, 3, 4), 3))])
    assert read_treebank(save(text))[0].entities == ((NodeMention((0, 1, 2), 0), NodeMention((3, 4), 3)),)
    assert "'one': shortened 1 mention" in caplog.text
    assert "'c d e'" in caplog.text


def test_mention_across_sentences_keeps_its_heads_sentence(save, caplog):
    side = segment(Side("en", ("a b", "c d")), tokenized=True)
    text = format_side("one", side, [(NodeMention((1, 2, 3), 2),)])
    assert read_treebank(save(text))[0].entities == ((NodeMention((2, 3), 2),),)
    assert "shortened 1 mention" in caplog.text


@st.composite
def mentions(draw):
    nodes = sorted(draw(st.sets(st.integers(0, 7), min_size=1, max_size=5)))
    nodes = nodes if draw(st.booleans()) else range(nodes[0], nodes[-1] + 1)
    return NodeMention(tuple(nodes), draw(st.sampled_from(nodes)))


@example([[NodeMention((0, 5, 7), 0), NodeMention((1, 4), 4)]])
@given(st.lists(st.lists(mentions(), min_size=1, max_size=4, unique_by=lambda m: m.head), max_size=3))
def test_any_entities_are_read_back_around_the_same_heads_by_us_and_by_udapi(save, entities):
    path = save(format_side("one", LETTERS, entities))
    theirs = {
        entity.eid: {m.head.ord - 1: tuple(sorted(w.ord - 1 for w in m.words)) for m in entity.mentions}
        for entity in UdapiDocument(str(path)).coref_entities
    }
    ours = [{m.head: m.nodes for m in entity} for entity in read_treebank(path)[0].entities]
    assert sorted(sorted(e.items()) for e in ours) == sorted(sorted(e.items()) for e in theirs.values())
    for number, entity in enumerate(entities, 1):
        found = theirs[f"e{number}"]
        assert found.keys() == {mention.head for mention in entity}
        assert all(set(found[mention.head]) <= set(mention.nodes) for mention in entity)
        assert any(found[mention.head] == mention.nodes for mention in entity)
