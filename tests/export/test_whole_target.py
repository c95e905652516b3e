from dataclasses import replace
from xml.etree import ElementTree

import pyarrow as pa
import pytest
from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st
from udtools import Validator

from comealps_datasets import InputError, context_view, export_config, mention_view
from comealps_datasets.corpus.gold.treebanks import read_treebank
from comealps_datasets.dataset.schema.features import SCHEMA, from_row, to_row
from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.export.conll import conllu
from comealps_datasets.export.sides import sides_of
from comealps_datasets.export.tagged import tagged
from comealps_datasets.records.document import Document, Mention, Side, SourceMention, Span, Zero
from comealps_datasets.steps.mentions import place_fields
from comealps_datasets.text.segmentation import segment

SOURCE, TARGET = ["Tom came.", "He sat.", "He cooked."], ["汤姆来了。", "坐下了。", "他给自己做了饭。"]


@pytest.fixture(scope="module")
def rows():
    def mention(kind, side, name, *span, **fields):
        place = place_fields(side, Span(*span), side.words_in(Span(*span))[0])
        return kind(mention_id=name, cluster_id="tom", **place, **fields)

    source, target = segment(Side("en", tuple(SOURCE))), segment(Side("zh", tuple(TARGET)))
    document = Document(
        doc_id="doc-1",
        source=source,
        target=target,
        source_mentions=(
            mention(SourceMention, source, "m0", 0, 0, 3, projection="projected"),
            mention(SourceMention, source, "m1", 1, 0, 2, projection="dropped"),
            mention(SourceMention, source, "m2", 2, 0, 2, projection="projected"),
        ),
        target_mentions=(mention(Mention, target, "m0", 0, 0, 2), mention(Mention, target, "m2", 2, 0, 1)),
        target_zeros=(Zero(mention_id="m1", cluster_id="tom", segment=1, position=0, confidence=0.9),),
        target_only_mentions=(mention(Mention, target, "t0", 2, 2, 4),),
    )
    return Dataset(pa.Table.from_pylist([to_row(document)], SCHEMA))


@pytest.fixture
def export(rows, tmp_path):
    info = ConfigInfo(name="own", corpus="custom", source_lang="en", target_lang="zh")
    write_config(tmp_path / "dataset", info, {"test": [from_row(rows[0])]})
    return lambda format, **options: export_config(
        "own", format, dataset=tmp_path / "dataset", output=tmp_path, **options
    )[-1]


def test_tagged_has_zeros_and_added_mentions_only_if_asked(export):
    def elements(**options):
        segments = ElementTree.parse(export("tagged", **options)).findall("doc/seg")
        assert ["".join(segment.itertext()) for segment in segments] == TARGET
        return [(element.tag, element.text) for segment in segments for element in segment]

    assert elements() == [("mention", "汤姆"), ("mention", "他")]
    assert elements(whole_target=True) == [
        ("mention", "汤姆"),
        ("zero", None),
        ("mention", "他"),
        ("mention", "自己"),
    ]


def test_conllu_has_zeros_as_empty_nodes_and_stays_valid(export):
    assert not any(node.empty for node in read_treebank(export("conllu"))[0].nodes)
    path = export("conllu", whole_target=True)
    (document,) = read_treebank(path)
    (chain,) = document.entities
    assert [document.nodes[mention.head].form for mention in chain] == ["汤姆", "_", "他", "自己"]
    assert document.nodes[chain[1].head].empty and "\n0.1\t" in path.read_text("utf-8")
    assert Validator(lang="ud", level=2, check_coref=True).validate_files([str(path)]).passed()


def test_a_format_without_zeros_refuses_the_flag(export):
    with pytest.raises(InputError, match="conll2012 cannot hold zeros"):
        export("conll2012", whole_target=True)


@given(st.integers(0, len(TARGET[2])))
def test_a_zero_may_stand_anywhere_in_its_segment(rows, position):
    document = from_row(rows[0])
    document = replace(
        document, target_zeros=(replace(document.target_zeros[0], segment=2, position=position),)
    )
    line = "".join(tagged(sides_of([document], "target", 0, True))).splitlines()[5]
    assert "".join(ElementTree.fromstring(line.replace("<zero", "|<zero")).itertext()).index("|") == position
    lines = "".join(conllu(sides_of([document], "target", 0, True), tokenized=False)).splitlines()
    assert "".join(line.split("\t")[1] for line in lines if "\t" in line).index("_") == position + len(
        TARGET[0] + TARGET[1]
    )
    assert f"# text = {TARGET[2]}" in lines


def test_the_views_carry_them(rows):
    assert list(mention_view(rows)["target_zero_position"]) == [None, 0, None]
    last = context_view(rows, k=1)[2]
    assert (last["target_zeros"], last["target_context_zeros"]) == ([], rows[0]["target_zeros"])
    assert [mention["text"] for mention in last["target_only_mentions"]] == ["自己"]
