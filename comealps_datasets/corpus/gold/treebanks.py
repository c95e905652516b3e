"""Corpora with gold coreference, in CoNLL-U or CoNLL-2012, as documents whose mentions have heads."""

from dataclasses import replace
from pathlib import Path

from comealps_datasets.corpus.gold.brackets import read_entities
from comealps_datasets.corpus.gold.conll import ConllDocument
from comealps_datasets.corpus.gold.conllu import ENDINGS, read_conll
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.treebank import NodeMention, TreebankDocument
from comealps_datasets.text.heads import mention_head, tree_head


def read_treebank(
    path: str | Path, *, lang: str | None = None, encoding: str | None = None
) -> list[TreebankDocument]:
    """The documents of a file, or of the CoNLL files under a folder, in the order of their paths.

    A head comes from the annotation, else from the tree, else from the rules for `lang` if it is given.
    """
    return [
        with_entities(written, lang)
        for file in conll_files(Path(path))
        for written in read_conll(file, encoding)
    ]


def conll_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    visible = (file for file in path.rglob("[!.]*") if file.is_file())
    files = sorted(file for file in visible if file.name.lower().removesuffix(".gz").endswith(ENDINGS))
    if not files:
        raise InputError(f"{path} holds no .conllu or .conll file")
    return files


def with_entities(written: ConllDocument, lang: str | None = None) -> TreebankDocument:
    document = written.unannotated()

    def headed(mention: NodeMention) -> NodeMention:
        if mention.head is not None:
            return mention
        if lang is None:
            return NodeMention(mention.nodes, tree_head(mention.nodes, document.nodes))
        return NodeMention(mention.nodes, mention_head(mention.nodes, document.nodes, lang))

    return replace(document, entities=tuple(tuple(map(headed, entity)) for entity in read_entities(written)))
