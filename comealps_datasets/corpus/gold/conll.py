"""A CoNLL file as it is written, in the columns of CoNLL-U: all that writing it back needs."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from comealps_datasets.records.treebank import Node, TreebankDocument

# Where there is no tree, every word hangs on the root, as in the CorefUD scorer's own files:
# its reader warns of each `_` in the HEAD column.
NO_PARENT = "0"


class Row(NamedTuple):
    """The line of a word, a multiword token or an empty node."""

    id: str
    form: str
    lemma: str = "_"
    upos: str = "_"
    xpos: str = "_"
    feats: str = "_"
    head: str = NO_PARENT
    deprel: str = "_"
    deps: str = "_"
    misc: str = "_"
    brackets: tuple[str, ...] = ()  # the mentions that start or end here: `(e1-person-2`, `(e2)`, `e3)`
    line: int = 0

    @property
    def is_multiword(self) -> bool:
        return "-" in self.id

    @property
    def is_empty(self) -> bool:
        return "." in self.id


@dataclass
class Sentence:
    comments: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    speaker: str = ""  # from CoNLL-2012's column; CoNLL-U has it in a comment

    @property
    def node_rows(self) -> list[Row]:
        return [row for row in self.rows if not row.is_multiword]


@dataclass
class ConllDocument:
    path: Path
    doc_id: str
    layout: str  # the names of an opening bracket's fields, as `# global.Entity` gives them
    sentences: list[Sentence] = field(default_factory=list)

    def unannotated(self) -> TreebankDocument:
        """The words and their trees, without entities."""
        sentences, first = [], 0
        for rows in filter(None, (sentence.node_rows for sentence in self.sentences)):
            indices = {row.id: index for index, row in enumerate(rows, first)}
            sentences.append(tuple(_node(row, indices) for row in rows))
            first += len(rows)
        return TreebankDocument(self.doc_id, tuple(sentences))


def _node(row: Row, indices: dict[str, int]) -> Node:
    head, deprel = row.head, row.deprel
    if row.is_empty:  # its parents are in the enhanced graph alone
        head, _, deprel = row.deps.split("|")[0].partition(":")
    upos = None if row.upos == "_" else row.upos
    return Node(row.form, upos, indices.get(head), None if deprel in ("", "_") else deprel, row.is_empty)


def escape_id(name: str) -> str:
    """`name` with percent escapes for what would end a column or a header, or begin a sentence's zone."""
    return re.sub(r"[\s\x00-\x1f/%();#]", lambda match: quote(match[0], safe=""), name)
