"""TMX, the format of translation memories: a `<tu>` holds one segment in any number of languages."""

import html
import logging
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from comealps_datasets.corpus.lines import MAX_LINE_CHARACTERS, read_blocks
from comealps_datasets.corpus.markup.documents import unescape
from comealps_datasets.corpus.markup.xml_text import SPACES
from comealps_datasets.corpus.pairs import Pair, clean_segment
from comealps_datasets.corpus.tables.columns import (
    NO_COLUMN,
    ColumnSpec,
    TableSpec,
    language_of_tag,
    same_tag,
)
from comealps_datasets.records.errors import InputError

logger = logging.getLogger(__name__)

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_CODES = ("bpt", "ept", "it", "ph", "ut")  # these hold the original's markup, and no text
# The codes that keep words apart: in HTML, in the XML of office files, and in RTF or a program's strings.
_BREAK = re.compile(
    r"""</?(?:\w+:)?(?:br|hr|tab|line-break|p|para|div|h[1-6]|li|[uod]l|d[dt]|t[dhr]|table|title|blockquote)[\s/>]
    | ^\s*(?:\\[nrt])+ | \\(?:[nrt]|line|tab|par|cell)\b | \\~""",
    re.IGNORECASE | re.VERBOSE,
)
# What tools write into a memory though XML forbids it: control characters, HTML's entities and a bare `&`.
_NOT_XML = re.compile(
    r"(?P<literal><!\[CDATA\[.*?]]>)|&(?!(?:amp|lt|gt|quot|apos);)(?:#?\w{1,32};)?", re.DOTALL
)
_CONTROL = re.compile("[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]")
# TMX has no documents, so tools name them in a property. The last is that of the EU's DGT memory.
_DOCUMENT_PROPERTY = re.compile(
    r"(x[-_])?(doc(ument)?[-_ ]?(id)?|file(name)?)|Txt::Doc\. No\.", re.IGNORECASE
)


class _Unit(NamedTuple):
    place: str
    doc_id: str | None
    segments: dict[str, str]  # by language tag, in lower case


class TranslationMemory:
    """A TMX file, which is streamed."""

    def __init__(self, path: Path, encoding: str | None, spec: TableSpec) -> None:
        self._path, self._encoding, self._spec = path, encoding, spec
        units = Counter(frozenset(unit.segments) for unit in self._units())  # by their languages
        if not units:
            raise InputError(f"{path} has no <tu>; if it is not TMX, set --file-format")
        present = sorted(frozenset().union(*units))
        self._tags = {side: self._tags_of(side, present, units) for side in spec.sides}
        if len({tag for tags in self._tags.values() for tag in tags}) < sum(map(len, self._tags.values())):
            raise InputError(
                f"{path}: one language would be both sides; choose two of {', '.join(present)} "
                "with --source-column and --target-column"
            )
        asked = str(spec.doc_column or NO_COLUMN)
        if asked.lower() != NO_COLUMN and not any(unit.doc_id for unit in self._units()):
            raise InputError(f"{path} has no <prop> of the type {asked!r} in a <tu>; check --doc-column")
        for side, tags in self._tags.items():
            if lacking := sum(count for held, count in units.items() if held.isdisjoint(tags)):
                logger.warning(
                    "%s: %d of %d units have no %s; that side of them is an empty segment",
                    *(path, lacking, units.total(), side.column or side.tag),
                )

    def pairs(self) -> Iterator[Pair]:
        runs: Counter[str] = Counter()
        for name, units in groupby(self._units(), key=lambda unit: unit.doc_id):
            doc_id = name
            if name is not None:  # a memory is in the order of translation, so a document may come back
                runs[name] += 1
                doc_id = name if runs[name] == 1 else f"{name}-run{runs[name]}"
            for unit in units:
                source, target = (self._text(unit, side) for side in (self._spec.source, self._spec.target))
                if source or target:
                    yield Pair(source, target, unit.place, doc_id)

    def _text(self, unit: _Unit, side: ColumnSpec) -> str:
        text = next((unit.segments[tag] for tag in self._tags.get(side, ()) if tag in unit.segments), "")
        return clean_segment(text, unit.place)

    def _tags_of(self, side: ColumnSpec, present: list[str], units: Collection[frozenset[str]]) -> list[str]:
        """The file's tags that stand for a side, the best first."""
        if side.column is not None:
            tags = [tag for tag in present if tag == _tag(str(side.column))]
        else:
            tags = [tag for tag in present if language_of_tag(tag) == side.lang]
            exact = [tag for tag in tags if same_tag(tag, side.tag)]
            if exact and "-" in _tag(side.tag):
                return exact
            # Merged memories have en-US in some units and en-GB in others. Both in one unit are a choice.
            if any(len(held.intersection(tags)) > 1 and held.isdisjoint(exact) for held in units):
                raise InputError(
                    f"{self._path} has units with more than one {side.lang}; "
                    f"choose with {side.flag} from: {', '.join(tags)}"
                )
            tags.sort(key=lambda tag: tag not in exact)
        if not tags:
            raise InputError(
                f"{self._path} has no text in {side.column or side.tag!r}; "
                f"check the language, or choose with {side.flag} from: {', '.join(present)}"
            )
        return tags

    def _units(self) -> Iterator[_Unit]:
        asked = self._spec.doc_column
        naming = _DOCUMENT_PROPERTY if asked is None else re.compile(re.escape(str(asked)), re.IGNORECASE)
        for unit in _elements(self._path, self._encoding):
            place, segments = f"{self._path}, line {unit.sourceline:,}", dict[str, str]()
            for variant in unit.iterchildren("{*}tuv"):
                tag = variant.get(_XML_LANG) or variant.get("lang")  # the latter before TMX 1.3
                if not tag or (segment := variant.find("{*}seg")) is None:
                    raise InputError(f"{place}: each <tuv> needs an xml:lang and a <seg>")
                segments.setdefault(_tag(tag), SPACES.sub(" ", "".join(_texts(segment))))
            names = (
                clean_segment(found.text or "", place)
                for found in unit.iterchildren("{*}prop")
                if naming.fullmatch(found.get("type", ""))
            )
            yield _Unit(place, next(filter(None, names), None), segments)


def _tag(written: str) -> str:
    return written.strip().lower().replace("_", "-")


def _texts(element: Any) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        code = child.text or ""
        if etree.QName(child).localname not in _CODES:
            yield from _texts(child)
        elif child.get("type") in ("lb", "pb", "cb") or _BREAK.search(code) or code.isspace():
            yield " "
        elif code.startswith("&") and len(character := _character(code)) == 1:
            yield character
        yield child.tail or ""


def _character(entity: str) -> str:
    return " " if entity == "&nbsp;" else _CONTROL.sub(" ", unescape(entity)) or " "


def _well_formed(blocks: Iterable[str]) -> Iterator[str]:
    """With every line where it was. A piece ends where a segment does, so that it cuts no entity."""

    def repaired(text: str) -> str:
        text = _CONTROL.sub(" ", text)
        return _NOT_XML.sub(lambda m: m["literal"] or html.escape(_character(m[0])).replace("\n", " "), text)

    rest = ""
    for block in blocks:
        text = rest + block
        cut = len(text) if len(text) > MAX_LINE_CHARACTERS else text.rfind("</seg>") + 1
        yield repaired(text[:cut])
        rest = text[cut:]
    yield repaired(rest)


def _elements(path: Path, encoding: str | None) -> Iterator[Any]:
    """Each `<tu>`, which is forgotten once it has been read. No entity is expanded and nothing is fetched."""
    parser = etree.XMLPullParser(
        events=("start", "end"),
        tag=("{*}tmx", "{*}tu"),
        encoding="utf-8",
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
    )
    is_first = True
    try:
        for block in filter(None, _well_formed(read_blocks(path, encoding))):
            parser.feed((block.lstrip() if is_first else block).encode())
            for event, element in parser.read_events():
                if event == "end" and element.getparent() is not None:
                    yield element
                    element.clear()
                    while element.getprevious() is not None:
                        del element.getparent()[0]
                elif element.getparent() is None:
                    _refuse_entities(path, element.getroottree().docinfo.internalDTD)
            is_first = False
        if is_first:
            raise InputError(f"{path} is empty")
        parser.close()
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path} is not well-formed XML: {error.msg}; mend it, or export it again") from None


def _refuse_entities(path: Path, declarations: Any) -> None:
    if declarations is not None and declarations.entities():
        raise InputError(f"{path}: entity declarations are not read; write their text in their place")
