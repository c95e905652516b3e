"""Text with `<mention>` tags, as well-formed XML."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from xml.sax.saxutils import escape, quoteattr

from comealps_datasets.export.base import KEY
from comealps_datasets.export.sides import AnnotatedSide
from comealps_datasets.records.document import Mention, Zero

FORMAT_VERSION = "1"

# XML 1.0 has no way to write these, not even as character references.
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# A parser would turn a raw CR into LF, and the others would break a segment over lines.
_LINE_BREAKS = {character: f"&#{ord(character)};" for character in "\r\n\x85\u2028\u2029"}


def tagged(sides: Iterable[AnnotatedSide]) -> Iterator[str]:
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<corpus format_version="{FORMAT_VERSION}">\n'
    for annotated in sides:
        document, side = annotated.document, annotated.side
        by_segment, zeros_by_segment = defaultdict(list), defaultdict(list)
        for mention in annotated.mentions:
            by_segment[mention.segment].append(mention)
        for zero in annotated.zeros:
            zeros_by_segment[zero.segment].append(zero)
        attributes = {
            "subset": document.subset,
            "domain": document.domain,
            "whole_target": "true" * annotated.is_whole,
        }
        yield _tag("doc", id=document.doc_id, lang=side.lang, **attributes, **{KEY: annotated.base})
        for index, text in enumerate(side.segments):
            content = tag_segment(text, by_segment[index], zeros_by_segment[index])
            yield f'\n<seg id="{index + 1}">{content}</seg>'
        yield "\n</doc>\n"
    yield "</corpus>\n"


def tag_segment(text: str, mentions: Sequence[Mention], zeros: Sequence[Zero] = ()) -> str:
    """Elements cannot overlap, so a mention that crosses an earlier one's end is written in several parts."""
    starting = defaultdict(list)
    for mention in mentions:
        starting[mention.start].append(mention)
    endings = Counter(mention.end for mention in mentions)
    empty: dict[int, str] = defaultdict(str)
    for zero in zeros:
        empty[zero.position] += (
            _tag("zero", mention_id=zero.mention_id, cluster_id=zero.cluster_id)[:-1] + "/>"
        )
    pieces: list[str] = []
    stack: list[Mention] = []
    interrupted: list[Mention] = []
    parts: Counter[Mention] = Counter()
    for start, end in pairwise(sorted({0, len(text), *starting, *endings, *empty})):
        pieces.append(empty[start])
        for mention in sorted(interrupted + starting[start], key=lambda mention: -mention.end):
            parts[mention] += 1
            part = str(parts[mention]) if parts[mention] > 1 else ""
            pieces.append(
                _tag("mention", mention_id=mention.mention_id, cluster_id=mention.cluster_id, part=part)
            )
            stack.append(mention)
        pieces.append(_text(text[start:end]))
        interrupted = []
        while endings[end]:
            pieces.append("</mention>")
            mention = stack.pop()
            if mention.end == end:
                endings[end] -= 1
            else:
                interrupted.append(mention)
    return "".join(pieces) + empty[len(text)]


def _text(text: str) -> str:
    # The replacement character keeps the offsets, and the attribute keeps what stood there.
    return _FORBIDDEN.sub(
        lambda found: f'<char code="{ord(found[0])}">\ufffd</char>', escape(text, _LINE_BREAKS)
    )


def _tag(name: str, **attributes: str) -> str:
    values = {
        key: _FORBIDDEN.sub(lambda found: ascii(found[0])[1:-1], value) for key, value in attributes.items()
    }
    return f"<{name}" + "".join(f" {key}={quoteattr(value)}" for key, value in values.items() if value) + ">"
