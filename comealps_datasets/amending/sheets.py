"""Reading back what `export` wrote as `tagged`, `conllu` or `jsonl`."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from lxml import etree

from comealps_datasets.amending.marks import Mark, Sheet
from comealps_datasets.corpus.brackets import named_entities
from comealps_datasets.corpus.conll import ConllDocument
from comealps_datasets.corpus.conllu import read_conll
from comealps_datasets.corpus.lines import first_line, read_lines, read_whole
from comealps_datasets.corpus.xml_text import parse_xml
from comealps_datasets.export.tagged import FORMAT_VERSION
from comealps_datasets.records.document import Side, Span
from comealps_datasets.records.errors import InputError

_EDITABLE = ("type", "person", "pronoun_type")
_ONLY_MENTIONS = "amend changes mentions only, so put the text back as it was"


def read_sheets(path: Path, encoding: str | None) -> Iterator[Sheet]:
    """The format is told by the content. A side is told by the file's name, or else by its text."""
    side = next((side for side in ("source", "target") if side in path.name.lower().split(".")), None)
    opening = first_line(path, encoding)[:1]
    if opening == "{":
        return _of_rows(path, encoding)
    if opening == "<":
        return _of_tagged(path, side, encoding)
    if opening != "#":
        raise InputError(f"{path} is not an export in the format tagged, conllu or jsonl")
    return (
        Sheet(d.doc_id, str(path), side, _is_enhanced(d), partial(_of_conllu, d))
        for d in read_conll(path, encoding)
    )


def _checked(segments: Sequence[Any], places: Sequence[str], marks: list[Mark], side: Side) -> list[Mark]:
    for number, (text, expected, place) in enumerate(zip(segments, side.segments, places, strict=False), 1):
        if text != expected:
            raise InputError(f"{place}: segment {number} should read {expected[:60]!r}; {_ONLY_MENTIONS}")
    if len(segments) != len(side.segments):
        raise InputError(
            f"{places[-1]}: {len(segments)} segments, not {len(side.segments)}; {_ONLY_MENTIONS}"
        )
    return [mark if mark.is_zero and _fits(mark.span, side) else _trimmed(mark, side) for mark in marks]


def _fits(span: Span, side: Side) -> bool:
    return 0 <= span.segment < len(side.segments) and 0 <= span.start <= span.end <= len(
        side.segments[span.segment]
    )


def _trimmed(mark: Mark, side: Side) -> Mark:
    if not _fits(mark.span, side) or not (text := side.text_of(mark.span)).strip():
        raise InputError(f"{mark.place}: this mention has no words, or lies outside its segment")
    start = mark.span.end - len(text.lstrip())
    return mark._replace(span=Span(mark.span.segment, start, start + len(text.strip())))


def _of_rows(path: Path, encoding: str | None) -> Iterator[Sheet]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        place = f"{path}, line {number:,}"
        try:
            row = json.loads(line)
            for side in ("source", "target"):
                items = (
                    row[f"{side}_mentions"]
                    + row.get(f"{side}_only_mentions", [])
                    + row.get(f"{side}_zeros", [])
                )
                marks = [_of_item(item, row[side], place) for item in items]
                read = partial(_checked, row[side], [place] * (len(row[side]) + 1), marks)
                yield Sheet(str(row["doc_id"]), place, side, "target_zeros" in row, read)
        except InputError:
            raise
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(f"{place} is not a row of the jsonl export ({error!r})") from None


def _of_item(item: dict[str, Any], segments: Sequence[str], place: str) -> Mark:
    segment = int(item["segment"])
    span = Span(
        segment, *(int(item[key]) for key in (["position"] * 2 if "position" in item else ["start", "end"]))
    )
    place = f"{place}, mention {item.get('mention_id') or span}"
    if item.get("text") not in (None, text := segments[segment][span.start : span.end]):
        raise InputError(f"{place}: its offsets give {text!r}; make `text` agree with them, or leave it out")
    head = Span(segment, int(item["head_start"]), int(item["head_end"])) if "head_start" in item else None
    values = {key: item[key] for key in _EDITABLE if key in item}
    return Mark(span, str(item["cluster_id"]), place, item.get("mention_id") or "", head, values)


def _of_tagged(path: Path, side: str | None, encoding: str | None) -> Iterator[Sheet]:
    root = parse_xml(read_whole(path, encoding), path, remove_comments=True)
    if (version := root.get("format_version", FORMAT_VERSION)) != FORMAT_VERSION:
        raise InputError(f"{path} has format version {version}; upgrade COME-ALPs")
    for document in root.iter("doc"):
        marks: list[Mark] = []
        elements = list(document.iter("seg"))
        segments = [_untagged(element, number, "", marks, path) for number, element in enumerate(elements)]
        *places, place = (f"{path}, line {element.sourceline:,}" for element in (*elements, document))
        read = partial(_checked, segments, [*places, place], marks)
        yield Sheet(document.get("id", ""), place, side, document.get("whole_target") == "true", read)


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
        form = "" if row.is_empty else "".join(row.form.split())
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
    for chain, entity in named_entities(document).items():
        for mention in entity:
            nodes = [node for node in mention.nodes if not rows[node].is_empty] or mention.nodes
            first, last, place = (
                spans[nodes[0]],
                spans[nodes[-1]],
                f"{document.path}, line {rows[nodes[0]].line:,}",
            )
            if first.segment != last.segment:
                raise InputError(f"{place}: this mention runs on into the next segment")
            head = spans[mention.head] if mention.head is not None and mention.head in nodes else None
            marks.append(Mark(first._replace(end=last.end), chain, place, None, head))
    return marks
