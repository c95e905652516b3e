"""IWSLT XML, WMT SGML and WMT XML: `<seg>` elements inside `<doc>` elements.

No XML parser reads all three: published files have a bare `&` or `<` in their text, and tags that are
never closed. So the few tags that matter are scanned for, and a segment is whatever precedes `</seg>`.
No entity is ever declared or fetched.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.entities import html5
from pathlib import Path

from comealps_datasets.corpus.lines import read_whole
from comealps_datasets.corpus.markup.xml_text import SPACES
from comealps_datasets.corpus.pairs import clean_segment
from comealps_datasets.languages.codes import language_code_or_none
from comealps_datasets.records.errors import InputError

_TAG = re.compile(
    r"""<!--.*?(?:-->|\Z) | <!(?P<entity>entity)
    | <(?P<closing>/)?(?:\w+:)?(?P<name>(?:src|ref|tst)set|doc|src|ref|hyp|seg|supplemental
      |hl|h1|title|speaker|talkid)(?=[\s/>])
      (?P<attributes>(?:[^<>"']++|"[^<"]*+"|'[^<']*+')*+)>""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""\b(\w++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_SEGMENT_EDGE = re.compile(r"<(/)?(?:\w+:)?seg(?:\s[^<>]*+)?>", re.IGNORECASE)
_ESCAPE = re.compile(
    r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|(?P<entity>\w{1,32}));"
    r"|<!\[CDATA\[(?P<raw>.*?)(?:\]\]>|\Z)|(?P<comment><!--[^<>]*-->)",
    re.DOTALL,
)
_MENTION = re.compile(r"<mention\s[^<>]*\b(mention|cluster)_id\s*=")
_HEADLINES = ("hl", "h1")  # WMT's, which hold segments
_METADATA_TAGS = ("title", "speaker", "talkid")  # IWSLT's, which hold text on one line
_METADATA_TEXT = re.compile(r"((?:[^<\n]++|<(?!/))*+)</")
_ROLES = {"srcset": "src", "refset": "ref", "tstset": "hyp"}


class Metadata(dict[str, str]):
    """A talk's metadata, by the names of its tags."""

    @property
    def speaker(self) -> str | None:
        # Few talks have a <speaker>, and not in every language pair; but TED's titles all open with one.
        name, colon, _ = self.get("title", "").partition(": ")
        return self.get("speaker") or (name.strip() if colon and "talkid" in self else None)


@dataclass(frozen=True, kw_only=True)
class Version:
    """One document in one wording: its source, a reference or a system's output."""

    role: str  # src, ref or hyp
    name: str  # the translator or the system
    lang: str | None
    segment_ids: list[str] = field(default_factory=list)
    segments: list[str] = field(default_factory=list)
    headline: list[str] = field(default_factory=list)  # those of the segments that are one
    metadata: Metadata = field(default_factory=Metadata)

    @property
    def title(self) -> str | None:
        return self.metadata.get("title") or " ".join(self.headline).strip() or None


@dataclass(frozen=True, kw_only=True)
class MarkupDocument:
    domain: str
    original_lang: str | None
    versions: dict[tuple[str, str, str | None], Version] = field(default_factory=dict)  # by role, name, lang


def read_markup(path: Path, encoding: str | None) -> dict[str, MarkupDocument]:
    """The documents of a file that have segments, by id, in the file's order.

    Documents are paired by id, in any order, so the file cannot be streamed.
    """
    documents: dict[str, MarkupDocument] = {}
    document = version = None
    collection: dict[str, str] = {}  # the enclosing <srcset>, <refset> or <tstset>
    holder: dict[str, str] | None = None  # what the next segments are a version of
    doc_id, metadata, in_headline = "", Metadata(), False
    for name, attributes, text, place in _tags(path, read_whole(path, encoding)):
        if name in _ROLES:
            collection = {**attributes, "role": _ROLES[name]}
        elif name == "doc":
            if document is not None:
                raise InputError(f"{place}: document {doc_id!r} has no </doc>")
            doc_id = attributes.get("docid") or attributes.get("id", "")
            if not doc_id:
                raise InputError(f"{place}: this <doc> has no id or docid")
            domain = attributes.get("domain") or attributes.get("genre", "")
            fresh = MarkupDocument(domain=domain, original_lang=_language(attributes.get("origlang")))
            document, holder, version = (
                documents.setdefault(doc_id, fresh),
                {**collection, **attributes},
                None,
            )
            metadata, in_headline = Metadata(), False
        elif name == "/doc":
            document, metadata = None, Metadata()
        elif name in _METADATA_TAGS:
            metadata[name] = clean_segment(text, place)
        elif name.removeprefix("/") in _HEADLINES:
            in_headline = name in _HEADLINES
        elif name in ("src", "ref", "hyp"):
            holder, version = {**attributes, "role": name}, None
        elif name in ("supplemental", "/src", "/ref", "/hyp"):
            holder = None
        elif name == "seg":
            if document is None:
                raise InputError(f"{place}: this <seg> is outside any <doc>")
            if holder is not None:
                version = version or _add_version(document, holder, metadata, f"{place}: document {doc_id!r}")
                version.segment_ids.append(attributes.get("id", ""))
                version.segments.append(clean_segment(text, place))
                if in_headline:
                    version.headline.append(version.segments[-1])
    if document is not None:
        raise InputError(f"{path} ends inside document {doc_id!r}; the file is cut short")
    documents = {doc_id: document for doc_id, document in documents.items() if document.versions}
    if not documents:
        raise InputError(f"{path} has no <seg> inside a <doc>; if it is not IWSLT or WMT, set --file-format")
    return documents


def _add_version(
    document: MarkupDocument, holder: dict[str, str], metadata: Metadata, subject: str
) -> Version:
    role = holder.get("role", "src")
    names = [holder[key] for key in ("translator", "system", "refid", "sysid") if key in holder]
    lang = holder.get("lang") or holder.get("srclang" if role == "src" else "trglang")
    version = Version(role=role, name=names[0] if names else role, lang=_language(lang), metadata=metadata)
    if document.versions.setdefault((role, version.name, version.lang), version) is not version:
        raise InputError(f"{subject} occurs twice; every document needs an id of its own")
    return version


def _language(tag: str | None) -> str | None:
    """The code, where the attribute holds one: files also say "any" or "english"."""
    if tag is None or tag.lower() == "any":  # a valid code, but not meant as one
        return None
    return language_code_or_none("cs" if tag == "cz" else tag)  # early WMT sets name Czech by its country


def _tags(path: Path, text: str) -> Iterator[tuple[str, dict[str, str], str, str]]:
    """Each tag that matters: its name (`/name` if it closes), attributes, segment text and place."""
    position, counted, line = 0, 0, 1
    while tag := _TAG.search(text, position):
        line += text.count("\n", counted, tag.start())
        place, counted, position = f"{path}, line {line:,}", tag.start(), tag.end()
        if tag["entity"]:
            raise InputError(f"{place}: entity declarations are not read; write their text in their place")
        if not tag["name"]:
            continue
        name, content = (tag["closing"] or "") + tag["name"].lower(), ""
        is_empty = tag["attributes"].endswith("/")
        if name == "/seg":
            raise InputError(f"{place}: this </seg> has no well-formed <seg> before it")
        if name == "seg" and not is_empty:
            edge = _SEGMENT_EDGE.search(text, position)
            if edge is None or not edge[1]:
                raise InputError(f"{place}: this <seg> has no </seg>")
            if _MENTION.search(text, position, edge.start()):
                raise InputError(
                    f"{place}: this is a `tagged` export, whose <mention> tags would be lost; to load them "
                    "back, use `comealps amend`; to annotate its text anew, export it with `--format text`"
                )
            # Subtitles were joined with two spaces, and an editor may have wrapped the lines.
            content, position = SPACES.sub(" ", unescape(text[position : edge.start()])), edge.end()
        elif name in _METADATA_TAGS and (
            content_match := _METADATA_TEXT.match(text, position, position + 1_000)
        ):
            content = SPACES.sub(" ", unescape(content_match[1]))
        if name == "seg" or not is_empty:
            yield name, attributes_of(tag["attributes"], place), content, place


def attributes_of(text: str, place: str) -> dict[str, str]:
    return {
        key.lower(): clean_segment(unescape("".join(value)), place)
        for key, *value in _ATTRIBUTE.findall(text)
    }


def unescape(text: str) -> str:
    def meaning(match: re.Match[str]) -> str:
        if match["raw"] is not None or match["comment"]:
            return match["raw"] or ""
        # html.unescape alone would also read `&copy=1` in an address as an entity.
        return html5.get(match["entity"] + ";", match[0]) if match["entity"] else html.unescape(match[0])

    return _ESCAPE.sub(meaning, text)
