"""Reading back what `export` wrote as `tagged`, `conllu` or `jsonl`."""

import json
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated
from unicodedata import normalize

from lxml import etree
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from comealps_datasets.amending.marks import Mark, Sheet
from comealps_datasets.corpus.gold.brackets import entities_by_id
from comealps_datasets.corpus.gold.conll import ConllDocument
from comealps_datasets.corpus.gold.conllu import read_conll
from comealps_datasets.corpus.lines import first_line, read_lines, read_whole
from comealps_datasets.corpus.markup.xml_text import parse_xml
from comealps_datasets.dataset.schema.features import SIDES
from comealps_datasets.export.base import EDITABLE, KEY, Base
from comealps_datasets.export.tagged import FORMAT_VERSION
from comealps_datasets.records.document import Gender, MentionType, Number, PronounType, Side, Span
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.validated import validated

_ONLY_MENTIONS = "amend changes mentions only, so put the text back as it was"
_BASE_COMMENT = re.compile(rf"#\s*{KEY}\s*=(.*)")
# Tools write 3 as 3.0 or "3" too, but `true` is no 1.
_Integer = Annotated[int, BeforeValidator(lambda value: str(value) if isinstance(value, bool) else value)]


def read_sheets(path: Path, encoding: str | None) -> list[Sheet]:
    """The format is told by the content."""
    if not path.exists() or path.is_file() or path.is_dir():
        sheets = list(_sheets(path, path, encoding))
    else:  # a pipe can be read only once
        with TemporaryDirectory() as folder, path.open("rb") as pipe:
            with (copy := Path(folder, path.name)).open("wb") as file:
                shutil.copyfileobj(pipe, file)
            try:
                sheets = list(_sheets(copy, path, encoding))
            except InputError as error:
                raise InputError(str(error).replace(str(copy), str(path))) from None
    if not sheets:
        raise InputError(f"{path} has no documents")
    return sheets


def _sheets(file: Path, path: Path, encoding: str | None) -> Iterator[Sheet]:
    """`path` is what the user calls the `file`."""
    side = next((part for part in reversed(path.name.lower().split(".")) if part in SIDES), None)
    opening = first_line(file, encoding)[:1]
    if opening == "{":
        yield from _of_rows(read_lines(file, encoding), path)
    elif opening == "<":
        has_more = "<!--" in (text := read_whole(file, encoding))
        yield from (sheet._replace(has_more=has_more) for sheet in _of_tagged(text, path, side))
    elif opening == "#":
        for document in read_conll(file, encoding):
            document.path, comments = path, (line for each in document.sentences for line in each.comments)
            base = next((found[1] for found in map(_BASE_COMMENT.match, comments) if found), None)
            read = partial(_of_conllu, document)
            sheet = _sheet(document.doc_id, str(path), side, _is_enhanced(document), read, base)
            words = (row for each in document.sentences for row in each.rows if not row.is_empty)
            yield sheet._replace(has_more=any({row.lemma, row.upos, row.feats} != {"_"} for row in words))
    else:
        raise InputError(f"{path} is not an export in the format tagged, conllu or jsonl")


def _sheet(
    doc_id: str,
    place: str,
    side: str | None,
    is_whole: bool,
    read: Callable[[Side], list[Mark]],
    base: str | None,
) -> Sheet:
    if base is None:
        return Sheet(doc_id, place, side, is_whole, read, None)
    decoded = Base.decoded(base, f"{place}, document {doc_id!r}")
    return Sheet(doc_id, place, decoded.side, decoded.is_whole, read, decoded)


def _checked(segments: Sequence[str], places: Sequence[str], marks: list[Mark], side: Side) -> list[Mark]:
    for number, (text, expected, place) in enumerate(zip(segments, side.segments, places, strict=False), 1):
        if normalize("NFC", text) != normalize("NFC", expected):
            raise InputError(f"{place}: segment {number} should read {expected[:60]!r}; {_ONLY_MENTIONS}")
    if len(segments) != len(side.segments):
        raise InputError(
            f"{places[-1]}: {len(segments)} segments, not {len(side.segments)}; {_ONLY_MENTIONS}"
        )
    return [mark if mark.is_zero and _fits(mark.span, side) else _trimmed(mark, side) for mark in marks]


def _recomposed(segments: Sequence[str], places: Sequence[str], marks: list[Mark], side: Side) -> list[Mark]:
    """An editor may save accents apart from their letters (NFD), which moves the tags after them."""

    def moved(mark: Mark) -> Mark:
        index, text = mark.span.segment, segments[mark.span.segment]
        if side.segments[index : index + 1] == (text,):
            return mark
        return mark._replace(span=Span(index, *(len(normalize("NFC", text[:end])) for end in mark.span[1:])))

    return _checked(segments, places, list(map(moved, marks)), side)


def _fits(span: Span, side: Side) -> bool:
    return 0 <= span.segment < len(side.segments) and 0 <= span.start <= span.end <= len(
        side.segments[span.segment]
    )


def _trimmed(mark: Mark, side: Side) -> Mark:
    if not _fits(mark.span, side) or not (text := side.text_of(mark.span)).strip():
        raise InputError(f"{mark.place}: this mention has no words, or lies outside its segment")
    start = mark.span.end - len(text.lstrip())
    return mark._replace(span=Span(mark.span.segment, start, start + len(text.strip())))


class _Item(BaseModel):
    """What is read of a mention or a zero in a row."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    cluster_id: str
    mention_id: str | None = None
    segment: _Integer
    start: _Integer | None = None
    end: _Integer | None = None
    position: _Integer | None = None
    text: str | None = None
    head_start: _Integer | None = None
    type: MentionType | None = None
    person: Annotated[_Integer, Field(ge=1, le=3)] | None = None
    pronoun_type: PronounType | None = None
    gender: Gender | None = None
    number: Number | None = None


def _of_rows(lines: Iterator[str], path: Path) -> Iterator[Sheet]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = f"{path}, line {number:,}"
        try:
            row = json.loads(line)
            for side in SIDES:
                items = (
                    row[f"{side}_mentions"]
                    + row.get(f"{side}_only_mentions", [])
                    + row.get(f"{side}_zeros", [])
                )
                segments = [normalize("NFC", text) for text in row[side]]
                marks = [_of_item(validated(_Item, item, place), side, segments, place) for item in items]
                read = partial(_checked, segments, [place] * (len(segments) + 1), marks)
                base = dict(row.get(KEY) or {}).get(side)
                yield _sheet(str(row["doc_id"]), place, side, "target_zeros" in row, read, base)
        except InputError:
            raise
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(f"{place} is not a row of the jsonl export ({error!r})") from None


def _of_item(item: _Item, side: str, segments: Sequence[str], place: str) -> Mark:
    start, end = (item.start, item.end) if item.position is None else (item.position, item.position)
    place = f"{place}, mention {item.mention_id or (item.segment, start, end)}"
    if start is None or end is None:
        raise InputError(f"{place}: a mention needs `start` and `end`, and a zero its `position`")
    text = segments[item.segment][start:end]
    if item.text is not None and normalize("NFC", item.text) != text:
        raise InputError(f"{place}: its offsets give {text!r}; make `text` agree with them, or leave it out")
    keys = EDITABLE if side == "source" else ("head_start", "type", "gender", "number")
    values = item.model_dump(include=set(keys), exclude_unset=True) if start < end else {}
    return Mark(Span(item.segment, start, end), item.cluster_id, place, item.mention_id or "", values)


def _of_tagged(text: str, path: Path, side: str | None) -> Iterator[Sheet]:
    root = parse_xml(text, path, remove_comments=True)
    if (version := root.get("format_version", FORMAT_VERSION)) != FORMAT_VERSION:
        raise InputError(f"{path} has format version {version}; upgrade COME-ALPs")
    for document in root.iter("doc"):
        marks: list[Mark] = []
        elements = list(document.iter("seg"))
        segments = [_untagged(element, number, "", marks, path) for number, element in enumerate(elements)]
        *places, place = (f"{path}, line {element.sourceline:,}" for element in (*elements, document))
        read = partial(_recomposed, segments, [*places, place], marks)
        is_whole = document.get("whole_target") == "true"
        yield _sheet(document.get("id", ""), place, side, is_whole, read, document.get(KEY))


def _untagged(element: etree._Element, segment: int, text: str, marks: list[Mark], path: Path) -> str:
    """`text` with the element's own after it. Its mentions are added to `marks`."""
    start, place = len(text), f"{path}, line {element.sourceline:,}"
    if element.tag == "char" and element.get("code", "").isdecimal():
        return text + chr(int(element.get("code", "")) % 0x110000)
    if element.tag != "seg" and not (element.tag in ("mention", "zero") and element.get("cluster_id")):
        raise InputError(f"{place}: a segment holds only <mention> and <zero>, each with a cluster_id")
    text += element.text or ""
    for child in element:
        text = _untagged(child, segment, text, marks, path) + (child.tail or "")
    if element.tag == "mention" and len(text) == start:
        raise InputError(f"{place}: this mention has no words")
    if element.tag != "seg":
        name = element.get("mention_id", "")
        earlier = (
            next((m for m in reversed(marks) if m.mention_id == name), None) if element.get("part") else None
        )
        if earlier:
            marks.remove(earlier)
        span = Span(segment, earlier.span.start if earlier else start, len(text))
        marks.append(Mark(span, element.get("cluster_id", ""), place, name))
    return text


def _is_enhanced(document: ConllDocument) -> bool:
    return any(row.deps != "_" for sentence in document.sentences for row in sentence.rows)


def _of_conllu(document: ConllDocument, side: Side) -> list[Mark]:
    rows = [row for sentence in document.sentences for row in sentence.node_rows]
    characters = [
        (n, m.start()) for n, text in enumerate(side.segments) for m in re.finditer(r"[^\s\0]", text)
    ]
    text, read, spans = "".join(side.segments[n][offset] for n, offset in characters), 0, []
    ends = {sentence.node_rows[-1].line for sentence in document.sentences if sentence.rows}
    for row in rows:
        form = "" if row.is_empty else normalize("NFC", "".join(row.form.split()))
        if not text.startswith(form, read) or not text:
            found = f"{row.form!r} stands where the text goes on {text[read : read + 20]!r}"
            raise InputError(f"{document.path}, line {row.line:,}: {found}; {_ONLY_MENTIONS}")
        is_last = not form and read and (row.line in ends or read == len(text))
        segment, start = characters[read - 1] if is_last else characters[read]
        read += len(form)
        spans.append(
            Span(segment, start + bool(is_last), characters[read - 1][1] + 1 if form or is_last else start)
        )
    if read < len(text):
        raise InputError(
            f"{document.path}: {document.doc_id!r} lacks {text[read : read + 20]!r}; {_ONLY_MENTIONS}"
        )
    marks = []
    for chain, entity in entities_by_id(document).items():
        for mention in entity:
            nodes = [node for node in mention.nodes if not rows[node].is_empty] or mention.nodes
            first, last, place = (
                spans[nodes[0]],
                spans[nodes[-1]],
                f"{document.path}, line {rows[nodes[0]].line:,}",
            )
            if first.segment != last.segment:
                raise InputError(f"{place}: this mention runs on into the next segment")
            has_head = mention.head in nodes and not rows[nodes[0]].is_empty
            head = {"head_start": spans[mention.head or 0].start} if has_head else {}
            marks.append(Mark(first._replace(end=last.end), chain, place, None, head))
    return marks
