import json
from collections import defaultdict
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from udapi.core.document import Document as UdapiDocument
from udtools import Validator

from comealps_datasets.cli.main import main
from comealps_datasets.corpus.gold.treebanks import read_treebank
from comealps_datasets.dataset.schema.features import from_row
from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.export import plain
from comealps_datasets.export.files import FORMATS, export_config
from comealps_datasets.export.tagged import tag_segment
from comealps_datasets.records.document import Document, Mention, Side, SourceMention
from comealps_datasets.records.errors import InputError
from comealps_datasets.text.segmentation import segment
from comealps_datasets.tools.resolvers.file import FileResolver

HOSTILE_ID = '../a "b" <c>&(d); #e'


def annotated(kind, lang, segments, spans, prefix):
    """A side as a row stores it, and its mentions, from (cluster, segment, text) triples."""
    side = segment(Side(lang, segments))
    mentions = []
    for number, (cluster, index, text) in enumerate(spans):
        start = segments[index].index(text)
        end = start + len(text)
        ids = {"mention_id": f"{prefix}-m{number}", "cluster_id": f"{prefix}-{cluster}"}
        place = {"segment": index, "start": start, "end": end, "head_end": end}
        mention = kind(**ids, **place, head_start=end - len(text.split()[-1]), text=text, sentence=0)
        mentions.append(replace(mention, sentence=side.sentence_at(mention.span)))
    return replace(side, words=()), tuple(mentions)


def document(doc_id, prefix, subset):
    source, source_mentions = annotated(
        SourceMention,
        "en",
        ("𠮷 Ida's cook saw <mention> & </script>.", "", "She\u2028thanked her. =1+1\r!"),
        [("cook", 0, "Ida's cook"), ("ida", 0, "Ida"), ("cook", 2, "She"), ("ida", 2, "her")],
        prefix,
    )
    target, target_mentions = annotated(
        Mention,
        "de",
        ("Idas Köchin sah es.", "Nun. Ja.", "Sie dankte ihr."),
        [("ida", 0, "Ida"), ("cook", 1, "Nun. Ja"), ("ida", 2, "ihr")],
        prefix,
    )
    mentions = {"source_mentions": source_mentions, "target_mentions": target_mentions}
    return Document(doc_id=doc_id, subset=subset, source=source, target=target, **mentions)


DOCUMENTS = [document(HOSTILE_ID, "a", "tst/1"), document("plain", "b", "other")]


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "dataset"
    info = ConfigInfo(name="own-en-de", corpus="custom", source_lang="en", target_lang="de")
    write_config(folder, info, {"test": DOCUMENTS})
    return folder


@pytest.fixture
def exported(dataset, tmp_path):
    return lambda format, **options: export_config(
        "own-en-de", format, dataset=dataset, output=tmp_path, **options
    )


@pytest.fixture(params=["source", "target"])
def side(request):
    return request.param


def file_of(paths, side):
    return next(path for path in paths if f".{side}." in path.name)


def chains(side, key):
    """The mentions' texts of each chain of all the documents."""
    found = defaultdict(list)
    for mention in (m for document in DOCUMENTS for m in getattr(document, f"{side}_mentions")):
        found[mention.cluster_id].append(key(mention.text))
    return found


def unspaced(text):
    return "".join(text.split())


def test_tagged_is_xml_with_the_same_text_and_mentions(exported, side):
    docs = ElementTree.parse(file_of(exported("tagged"), side)).getroot()
    for doc, document in zip(docs, DOCUMENTS, strict=True):
        assert doc.get("id") == document.doc_id
        assert tuple("".join(seg.itertext()) for seg in doc) == getattr(document, side).segments
        found = [
            (m.get("mention_id"), m.get("cluster_id"), "".join(m.itertext())) for m in doc.iter("mention")
        ]
        assert found == [(m.mention_id, m.cluster_id, m.text) for m in getattr(document, f"{side}_mentions")]


@given(
    st.text("a <&>\"']\r\n\t\x00\x0b\x85\uffff𠮷", min_size=6, max_size=6),
    st.lists(st.lists(st.integers(0, 6), min_size=2, max_size=2, unique=True).map(sorted), max_size=5),
)
def test_any_text_and_any_overlaps_come_back_from_the_tags(text, spans):
    template = replace(DOCUMENTS[0].target_mentions[0], cluster_id=text)
    mentions = [
        replace(template, mention_id=str(n), start=start, end=end) for n, (start, end) in enumerate(spans)
    ]
    seg = ElementTree.fromstring(f"<seg>{tag_segment(text, mentions)}</seg>")
    for char in seg.iter("char"):
        char.text = chr(int(char.get("code")))
    assert "".join(seg.itertext()) == text
    for mention in mentions:
        parts = seg.findall(f".//mention[@mention_id='{mention.mention_id}']")
        assert (
            "".join(piece for part in parts for piece in part.itertext()) == text[mention.start : mention.end]
        )
        assert [part.get("part", "1") for part in parts] == [str(n + 1) for n in range(len(parts))]


def test_dict_has_offsets_into_the_joined_segments(exported, side):
    result = json.loads(file_of(exported("dict"), side).read_text(encoding="utf-8"))
    found = defaultdict(list)
    for document in DOCUMENTS:
        text = "\n".join(getattr(document, side).segments)
        for cluster_id, mentions in result[document.doc_id].items():
            for span, mention in mentions.items():
                assert mention == {"text": text[slice(*map(int, span.split("-")))]}
                found[cluster_id].append(mention["text"])
    assert found == chains(side, str)


def test_file_resolver_takes_the_dict(exported):
    resolver = FileResolver(file_of(exported("dict"), "source"))
    source = segment(DOCUMENTS[0].source)
    text = "\n".join(source.segments)
    found = [[text[m.start : m.end] for m in chain] for chain in resolver.resolve(source, HOSTILE_ID)]
    assert found == [["Ida's cook", "She"], ["Ida", "her"]]


def test_udapi_reads_the_conllu(exported, side, caplog):
    read = UdapiDocument(str(file_of(exported("conllu"), side)))
    found = {e.eid: ["".join(word.form for word in m.words) for m in e.mentions] for e in read.coref_entities}
    assert found == {name.replace("-", "_"): texts for name, texts in chains(side, unspaced).items()}
    assert all(m.head is m.words[-1] for m in read.coref_mentions if m.words[0].form != "Nun")
    assert [tree.newdoc for tree in read.trees if tree.newdoc] == [HOSTILE_ID, "plain"]
    assert all(tree.compute_text() == tree.text for tree in read.trees)
    text = "".join(text for document in DOCUMENTS for text in getattr(document, side).segments)
    assert "".join(node.form for node in read.nodes) == unspaced(text)
    assert not caplog.records


def test_documents_whose_ids_differ_in_a_sign_share_no_entity(tmp_path):
    documents = [document(name, f"{name}:c", "") for name in ("ch-1", "ch_1", "ch.1", "ch:1")]
    info = ConfigInfo(name="own", corpus="custom", source_lang="en", target_lang="de")
    write_config(tmp_path / "dataset", info, {"test": documents})
    source, _ = export_config("own", "conllu", dataset=tmp_path / "dataset", output=tmp_path)
    assert [len(entity.mentions) for entity in UdapiDocument(str(source)).coref_entities] == [2] * 8


def test_the_conllu_passes_level_2_of_the_ud_validator_and_its_coreference_checks(exported, side):
    validator = Validator(lang="ud", level=2, check_coref=True)
    assert validator.validate_files([str(file_of(exported("conllu"), side))]).passed()


def test_conll2012_has_the_chains_under_the_same_numbers_on_both_sides(exported, side):
    path = file_of(exported("conll2012"), side)
    found = [
        ["".join(document.nodes[node].form for node in mention.nodes) for mention in entity]
        for document in read_treebank(path)
        for entity in document.entities
    ]
    assert found == list(chains(side, unspaced).values())
    rows = map(str.split, path.read_text(encoding="utf-8").splitlines())
    assert {row[-1] for row in rows if row[3:4] in (["her"], ["ihr"])} == {"(1)"}


def test_jsonl_has_a_row_on_each_line(exported):
    [path] = exported("jsonl")
    assert [from_row(json.loads(line)) for line in path.read_text(encoding="utf-8").splitlines()] == DOCUMENTS


def test_text_has_a_line_for_each_segment(exported):
    source, target, ids = (path.read_text(encoding="utf-8").splitlines() for path in exported("text"))
    assert source == [DOCUMENTS[0].source.segments[0], "", "She thanked her. =1+1 !"] * 2
    assert target == list(DOCUMENTS[0].target.segments) * 2
    assert ids == [HOSTILE_ID] * 3 + ["plain"] * 3


def test_subset_has_files_of_its_own(exported, tmp_path):
    [path] = exported("jsonl", subset="tst/1")
    assert path == tmp_path / "own-en-de.test.tst%2F1.jsonl"
    assert json.loads(path.read_bytes())["doc_id"] == HOSTILE_ID
    with pytest.raises(InputError, match="choose from: other"):
        exported("jsonl", subset="absent")


def test_failed_export_leaves_the_earlier_files_whole(exported, tmp_path, monkeypatch):
    def fill_the_disk(documents):
        yield "half a line"
        raise OSError("no space left")

    earlier = exported("text")
    for path in earlier:
        path.write_text("earlier")
    monkeypatch.setattr(plain, "doc_ids", fill_the_disk)
    with pytest.raises(OSError, match="no space"):
        exported("text")
    assert {path: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys(earlier, "earlier")


@pytest.mark.parametrize("format", FORMATS)
def test_command_lists_what_it_wrote(dataset, tmp_path, capsys, format):
    options = ["--format", format.upper(), "--dataset", str(dataset), "--output", str(tmp_path / "out")]
    assert main(["export", "own-en-de", *options]) == 0
    assert set(capsys.readouterr().out.splitlines()) == set(map(str, (tmp_path / "out").iterdir()))


def test_unknown_config_writes_nothing(dataset, tmp_path):
    with pytest.raises(InputError, match="did you mean 'own-en-de'"):
        export_config("own-en-fr", "text", dataset=dataset, output=tmp_path / "out")
    assert not (tmp_path / "out").exists()
