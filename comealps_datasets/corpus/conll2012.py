"""The CoNLL-2012 format: a word on each line, and the chains as brackets in the last column."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from comealps_datasets.corpus.brackets import write_entities
from comealps_datasets.corpus.conll import NO_PARENT, ConllDocument, Row, Sentence, escape_id
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.treebank import TreebankDocument

# Files without a final newline, once concatenated, have both marks on one line.
_BEGIN = re.compile(r"(?:#\s*end document)?#\s*begin document\s*(?:\((.*)\)|([^;]*))(?:;\s*part\s+(\d+))?")
_BRACKET = re.compile(r"\(\w+\)?|\w+\)")
# A bare number marks the inside of a mention in PCC; the brackets say the same.
_CHAINS = re.compile(r"[-_*]?|(?:\(\w++\)?|\w++\)|\d++|\|)++")
_WORD_ID = re.compile(r"\d+(-\d+)?")


def is_conll2012(lines: Sequence[str]) -> bool:
    return any(_BEGIN.match(line.lstrip()) for line in lines)


def parse_conll2012(lines: Sequence[str], path: Path) -> Iterator[ConllDocument]:
    """The documents, with the comments that they need as CoNLL-U."""
    lines = [line.strip() for line in lines]
    begins = [(index, match) for index, line in enumerate(lines) if (match := _BEGIN.match(line))]
    for index in range(begins[0][0]):
        if lines[index] and not lines[index].startswith("#"):
            raise InputError(f"{path}, line {index + 1}: a word before the first `#begin document`")
    stops = [index for index, _ in begins[1:]] + [len(lines)]
    for ordinal, ((first, begin), stop) in enumerate(zip(begins, stops, strict=True), 1):
        name, part = (begin[1] or begin[2] or "").strip(), int(begin[3] or 0)
        if not name.strip("_-"):
            name = path.stem if len(begins) == 1 else f"{path.stem}-{ordinal}"
        document = ConllDocument(path, f"{name}-part{part}" if part else name, layout="GRP")
        blocks = list(_blocks(lines, range(first, stop)))
        named = _starts_with_name([cells for block in blocks for cells in block.values()])
        for number, block in enumerate(blocks, 1):
            rows = _rows(block, named, path)
            comments = [f"# newdoc id = {document.doc_id}"] if number == 1 else []
            comments += [
                f"# sent_id = {escape_id(document.doc_id)}-{number}",
                f"# text = {_text(rows)}",
            ]
            document.sentences.append(Sentence(comments, rows))
        yield document


def _blocks(lines: Sequence[str], indices: range) -> Iterator[dict[int, list[str]]]:
    """The columns of each sentence's lines, by line number."""
    block: dict[int, list[str]] = {}
    for index in indices:
        line = lines[index]
        if not line:
            if block:
                yield block
            block = {}
        elif not line.startswith("#"):
            block[index + 1] = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
    if block:
        yield block


def _starts_with_name(lines: Sequence[list[str]]) -> bool:
    """Whether lines start with the document and its part (OntoNotes, LitBank) or as in CoNLL-U (PCC)."""
    if lines and not _WORD_ID.fullmatch(lines[0][0]):
        return True
    return all(cells[0] == lines[0][0] and _has_part_and_number(cells) for cells in lines)


def _has_part_and_number(cells: Sequence[str]) -> bool:
    return len(cells) > 3 and cells[1].isdecimal() and cells[2].isdecimal()


def _rows(block: dict[int, list[str]], named: bool, path: Path) -> list[Row]:
    rows = []
    for position, (number, cells) in enumerate(block.items(), 1):
        if not (_has_part_and_number(cells) if named else len(cells) > 1 and _WORD_ID.fullmatch(cells[0])):
            raise InputError(
                f"{path}, line {number}: a CoNLL-2012 line starts with the document, part, word number "
                "and word, or with the word number and word"
            )
        chains = cells[-1] if len(cells) > (4 if named else 2) else ""
        if not _CHAINS.fullmatch(chains):
            raise InputError(f"{path}, line {number}: the last column, {chains!r}, is not like `(1|(2)|3)`")
        if named:
            row = Row(str(position), cells[3])
        elif len(cells) > 8 and (cells[6].isdecimal() or "-" in cells[0]):  # a tree, as in Democrat
            row = Row._make([*(cell or "_" for cell in cells[:8]), "_", "_", (), number])
        else:
            row = Row(cells[0], cells[1], head="_" if "-" in cells[0] else NO_PARENT)
        rows.append(row._replace(brackets=tuple(_BRACKET.findall(chains)), line=number))
    return rows


def _text(rows: Sequence[Row]) -> str:
    tokens, covered = [], 0
    for row in rows:
        last = int(row.id.rpartition("-")[2])
        if last > covered:
            tokens.append(row.form)
            covered = last
    return " ".join(tokens)


def format_conll2012(document: TreebankDocument, numbers: Iterable[int]) -> str:
    """OntoNotes' twelve columns. The entities, whose mentions have no gaps, take the `numbers` in turn."""
    brackets = write_entities(document, map(str, numbers), heads=False)
    name = escape_id(document.doc_id)
    lines = [f"#begin document ({name}); part 000"]
    for sentence in document.sentence_nodes:
        for position, node in enumerate(sentence):
            word, chains = document.nodes[node].form, "|".join(brackets.get(node, "-"))
            lines.append(
                "\t".join([name, "0", str(position), word, "-", "*", "-", "-", "-", "-", "*", chains])
            )
        lines.append("")
    return "\n".join([*lines, "#end document", ""])
