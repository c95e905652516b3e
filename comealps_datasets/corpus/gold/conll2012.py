"""The CoNLL-2012 format: a word on each line, and the chains as brackets in the last column."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from comealps_datasets.corpus.gold.brackets import write_entities
from comealps_datasets.corpus.gold.conll import NO_PARENT, ConllDocument, Row, Sentence, escape_id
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
        column = _word_column(blocks)
        for number, block in enumerate(blocks, 1):
            rows = _rows(block, column, path)
            comments = [f"# newdoc id = {document.doc_id}"] if number == 1 else []
            comments += [
                f"# sent_id = {escape_id(document.doc_id)}-{number}",
                f"# text = {_text(rows)}",
            ]
            cells = next(iter(block.values()))
            speaker = cells[9].strip("-_*").replace("_", " ") if column == 3 and len(cells) > 11 else ""
            document.sentences.append(Sentence(comments, rows, speaker))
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


def _word_column(blocks: Sequence[dict[int, list[str]]]) -> int:
    """3 after document, part and number (OntoNotes); 2 after document and number; 1 after a number (PCC)."""
    lines = [cells for block in blocks for cells in block.values()]
    firsts, has_long_sentence = {cells[0] for cells in lines}, len(lines) > len(blocks)
    # A document's name may be a number too, but one that does not count up.
    is_name = len(firsts) == 1 and (firsts != {"1"} or has_long_sentence or _leads_to_word(lines[0], 3))
    if not lines or (_WORD_ID.fullmatch(lines[0][0]) and not is_name):
        return 1
    # In four columns, the last is the chains or the word.
    if all(len(cells) == 4 and _CHAINS.fullmatch(cells[3]) and not cells[3].isdecimal() for cells in lines):
        return 2 if all(_leads_to_word(cells, 2) for cells in lines) else 1
    # By majority, so that one faulty line is reported as such.
    fits = (column for column in (3, 2) if 2 * sum(_leads_to_word(c, column) for c in lines) > len(lines))
    return next(fits, 1)


def _leads_to_word(cells: Sequence[str], column: int) -> bool:
    if len(cells) <= column:
        return False
    return bool(_WORD_ID.fullmatch(cells[0])) if column == 1 else all(map(str.isdecimal, cells[1:column]))


def _rows(block: dict[int, list[str]], column: int, path: Path) -> list[Row]:
    rows = []
    for position, (number, cells) in enumerate(block.items(), 1):
        if not _leads_to_word(cells, column):
            raise InputError(
                f"{path}, line {number}: a CoNLL-2012 line starts with the document, part, word number "
                "and word; all lines may leave out the part, or the document and the part"
            )
        chains = cells[-1] if len(cells) > column + 1 else ""
        if not _CHAINS.fullmatch(chains):
            raise InputError(f"{path}, line {number}: the last column, {chains!r}, is not like `(1|(2)|3)`")
        if column > 1:
            row = Row(str(position), cells[column])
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
