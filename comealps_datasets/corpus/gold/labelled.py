"""Untokenised text whose mentions are given by offsets, as in GAP (Webster and others, 2018)."""

import csv
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.languages.record import language_of
from comealps_datasets.records.document import Side, Span
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.treebank import Node, NodeMention, TreebankDocument
from comealps_datasets.text.heads import find_head
from comealps_datasets.text.segmentation import segment

Offsets = tuple[int, int]


def labelled_text(doc_id: str, text: str, chains: Iterable[Iterable[Offsets]], lang: str) -> TreebankDocument:
    """A mention takes every word that it touches, and gets its head by rule."""
    side, language = segment(Side(lang, (text,))), language_of(lang)

    def mention(offsets: Offsets) -> NodeMention:
        words = side.words_in(Span(0, *offsets))
        return NodeMention(tuple(words), words[find_head(side.forms[words.start : words.stop], language)])

    sentences = tuple(tuple(Node(side.forms[word]) for word in words) for words in side.sentence_words)
    return TreebankDocument(doc_id, sentences, tuple(tuple(map(mention, chain)) for chain in chains))


def read_plain(path: Path, lang: str) -> Iterator[TreebankDocument]:
    """Text without chains, for a teacher to label. A blank line ends a document."""
    runs = (tuple(lines) for has_text, lines in groupby(read_lines(path), bool) if has_text)
    for number, lines in enumerate(runs):
        sentences = segment(Side(lang, lines)).sentence_forms
        yield TreebankDocument(f"{path.stem}-{number}", tuple(tuple(map(Node, forms)) for forms in sentences))


def read_gap(path: Path, lang: str = "en") -> Iterator[TreebankDocument]:
    """The first entity opens with the pronoun. A name that is not its antecedent is an entity of its own."""
    for number, row in enumerate(csv.DictReader(read_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE), 2):
        try:
            chains = [[_offsets(row, "Pronoun")]]
            for name in "AB":
                if row[f"{name}-coref"].upper() == "TRUE":
                    chains[0].append(_offsets(row, name))
                else:
                    chains.append([_offsets(row, name)])
            yield labelled_text(row["ID"], row["Text"], chains, lang)
        except (KeyError, ValueError, TypeError, IndexError, AttributeError):
            raise InputError(f"{path}, line {number:,}: not a row in the format of GAP") from None


def _offsets(row: dict[str, str], column: str) -> Offsets:
    start = int(row[f"{column}-offset"])
    return start, start + len(row[column])
