"""CoNLL-U with CorefUD's `Entity` annotation, in and out."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, tee
from pathlib import Path

from comealps_datasets.corpus.gold.brackets import write_entities
from comealps_datasets.corpus.gold.conll import NO_PARENT, ConllDocument, Row, Sentence, escape_id
from comealps_datasets.corpus.gold.conll2012 import is_conll2012, parse_conll2012
from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.records.document import Side
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.treebank import Entity, TreebankDocument

LAYOUT = "eid-etype-head-other"
ENDINGS = (".conllu", "conll", ".conll2012")  # OntoNotes' own files end in `.v4_gold_conll` and the like

_FIRST_LINE = re.compile(r"#\s*(begin document|newdoc|sent_id|global\.)|\d+([-.]\d+)?(\t[^\t]*){9}$")
_NEWDOC = re.compile(r"#\s*newdoc\b(?:\s+id\s*=(.*))?")
_DECLARATION = re.compile(r"#\s*global\.Entity\s*=\s*(\S+)")
_ROW_ID = re.compile(r"\d+([-.]\d+)?")
_BRACKET = re.compile(r"\([^()]+\)?|[^()]+\)?")
# Bridge and SplitAnte (once Split) name entities, so they go when the entities do.
_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=", "Split=")


def is_conll(name: str, lines: Iterable[str]) -> bool:
    """By a file's name, or else by its first lines."""
    if name.lower().removesuffix(".gz").endswith(ENDINGS):
        return True
    for line in filter(None, map(str.strip, lines)):
        if (found := _FIRST_LINE.match(line)) or not line.startswith("#"):
            return bool(found)
    return False


def read_conll(path: str | Path, encoding: str | None = None) -> list[ConllDocument]:
    """The documents of a CoNLL-U or CoNLL-2012 file. One without an id is named after the file."""
    path = Path(path)
    lines = list(read_lines(path, encoding=encoding))
    documents = list(parse_conll2012(lines, path) if is_conll2012(lines) else _parse(lines, path))
    if not any(sentence.rows for document in documents for sentence in document.sentences):
        raise InputError(f"{path} has no words; give a CoNLL-U or CoNLL-2012 file")
    return documents


def format_conllu(sentences: Iterable[Sentence]) -> str:
    """The sentences as CoNLL-U: for those that were read from it, the text that was read.

    A sentence that has only words gets the placeholder tree.
    """
    lines = []
    for sentence in sentences:
        rows = _placeholder(sentence.rows) if _has(sentence, _bare) else sentence.rows
        lines += [*sentence.comments, *("\t".join(row[:10]) for row in rows), ""]
    return "".join(f"{line}\n" for line in lines)


def _placeholder(rows: Iterable[Row]) -> Iterator[Row]:
    """UD wants a tag for each word, and one root. `X` and `dep` are its ways to say nothing."""
    for row in rows:
        yield _analysed(row, "X", NO_PARENT, "root") if row.id == "1" else _analysed(row, "X", "1", "dep")


def _bare(rows: Iterable[Row]) -> Iterator[Row]:
    return (_analysed(row, "_", NO_PARENT, "_") for row in rows)


def _analysed(row: Row, upos: str, head: str, deprel: str) -> Row:
    is_word = not (row.is_multiword or row.is_empty)
    return row._replace(lemma="_", upos=upos, head=head, deprel=deprel) if is_word else row


def _has(sentence: Sentence, analysis: Callable[[Iterable[Row]], Iterator[Row]]) -> bool:
    return all(row == analysed for row, analysed in zip(sentence.rows, analysis(sentence.rows), strict=True))


def entity_ids() -> Iterator[str]:
    """e1, e2... CorefUD wants ids to be unique in a file, so its documents share one of these."""
    return (f"e{number}" for number in count(1))


def replace_entities(
    path: str | Path,
    entities_for: Callable[[Iterator[TreebankDocument]], Iterable[Sequence[Entity]]],
    encoding: str | None = None,
) -> str:
    """A CoNLL-U or CoNLL-2012 file as CorefUD, with new entities in place of its own.

    `entities_for` gets the documents without the old ones, and may read ahead. All else in the file stays
    as it is, but for `# global.Entity`, which has to describe the new brackets.
    """
    ids = entity_ids()
    read, ahead = tee((written.sentences, written.unannotated()) for written in read_conll(path, encoding))
    found = entities_for(document for _, document in ahead)
    return "".join(
        _with_entities(sentences, replace(document, entities=tuple(entities)), ids)
        for (sentences, document), entities in zip(read, found, strict=True)
    )


def format_side(
    doc_id: str,
    side: Side,
    entities: Sequence[Entity],
    ids: Iterable[str] | None = None,
    *,
    enhanced: bool = False,
) -> str:
    """A segmented side as one CorefUD document. A mention's nodes are indices into `side.words`.

    A word without characters is an empty node. UD then wants an `enhanced` graph for all of the file.
    """
    sentences = []
    segment = None
    for number, words in enumerate(side.sentence_words, 1):
        span = side.span_of(words)
        comments = [f"# newdoc id = {' '.join(doc_id.split())}"] if number == 1 else []
        if span.segment != segment:
            segment = span.segment
            comments.append(f"# newpar id = {escape_id(doc_id)}-seg{segment + 1}")
        comments.append(f"# sent_id = {escape_id(doc_id)}-{number}")
        rows, text, position, empty = [], "", 0, 0
        for index in words:
            form = unicodedata.normalize("NFC", " ".join(side.forms[index].split()))  # as UD demands
            if not side.forms[index]:
                empty += 1
                rows.append(Row(f"{position}.{empty}", "_", upos="PRON", head="_", deps="1:dep"))
                continue
            position, empty, end = position + 1, 0, side.words[index].end
            following = (word for word in side.words[index + 1 : index + 3] if word.start < word.end)
            is_joined = any(word[:2] == (segment, end) for word in following)
            deps = ("1:dep" if position > 1 else "0:root") if enhanced else "_"
            rows.append(Row(str(position), form, deps=deps, misc="SpaceAfter=No" if is_joined else "_"))
            text += form if is_joined else f"{form} "
        comments.append(f"# text = {text.rstrip()}")
        sentences.append(Sentence(comments, rows))
    document = ConllDocument(Path(), doc_id, LAYOUT, sentences).unannotated()
    return _with_entities(sentences, replace(document, entities=tuple(entities)), ids or entity_ids())


def _with_entities(sentences: Sequence[Sentence], document: TreebankDocument, ids: Iterable[str]) -> str:
    brackets = write_entities(document, ids, heads=True)
    nodes = count()
    annotated: list[Sentence] = []
    for sentence in sentences:
        rows = [
            _with_brackets(row, [] if row.is_multiword else brackets.get(next(nodes), []))
            for row in sentence.rows
        ]
        declaration = f"# global.Entity = {LAYOUT}"
        comments = [declaration if _DECLARATION.match(line) else line for line in sentence.comments]
        if not annotated and declaration not in comments:
            after_newdoc = next((place for place, line in enumerate(comments, 1) if _NEWDOC.match(line)), 0)
            comments.insert(after_newdoc, declaration)
        annotated.append(Sentence(comments, rows))
    return format_conllu(annotated)


def _with_brackets(row: Row, brackets: Sequence[str]) -> Row:
    items = [item for item in row.misc.split("|") if item != "_" and not item.startswith(_COREFERENCE)]
    if brackets:
        place = next((place for place, item in enumerate(items) if item.lower() > "entity="), len(items))
        items.insert(place, "Entity=" + "".join(brackets))
    return row._replace(misc="|".join(items) or "_")


def _parse(lines: Sequence[str], path: Path) -> list[ConllDocument]:
    documents: list[ConllDocument] = []
    layout = LAYOUT  # a declaration holds until the next one
    for sentence in _sentences(lines, path):
        newdoc = next(filter(None, map(_NEWDOC.match, sentence.comments)), None)
        if newdoc or not documents:
            doc_id = (newdoc[1] or "").strip() if newdoc else ""
            fallback = f"{path.stem}-{len(documents) + 1}" if documents else path.stem
            documents.append(ConllDocument(path, doc_id or fallback, layout))
        if declared := next(filter(None, map(_DECLARATION.match, sentence.comments)), None):
            layout = documents[-1].layout = declared[1]
        if _has(sentence, _placeholder):  # nothing may be learnt from it
            sentence.rows = list(_bare(sentence.rows))
        documents[-1].sentences.append(sentence)
    return documents


def _sentences(lines: Sequence[str], path: Path) -> Iterator[Sentence]:
    sentence = Sentence()
    for number, line in enumerate(lines, 1):
        is_comment = line.lstrip().startswith("#")
        if sentence.rows and (is_comment or not line.strip()):
            yield sentence
            sentence = Sentence()
        if is_comment:
            sentence.comments.append(line.lstrip())
        elif line.strip():
            row = _row(line, number, path)
            if row.id == "1" and sentence.rows and sentence.rows[-1].id.isdecimal():
                raise InputError(f"{path}, line {number}: a sentence starts without a blank line before it")
            sentence.rows.append(row)
    if sentence.rows or sentence.comments:
        yield sentence


def _row(line: str, number: int, path: Path) -> Row:
    columns = line.strip().split("\t") if "\t" in line.strip() else line.split()
    if len(columns) != 10 or not _ROW_ID.fullmatch(columns[0]):
        raise InputError(
            f"{path}, line {number}: expected CoNLL-U, a word number and 9 more columns between tabs, but "
            f"found {len(columns)} column(s) starting with {columns[0][:20]!r}; "
            "CoNLL-2012 needs its `#begin document` line"
        )
    entity = next((item[7:] for item in columns[9].split("|") if item.startswith("Entity=")), "")
    return Row._make([*columns, tuple(_BRACKET.findall(entity)), number])
