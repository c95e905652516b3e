"""One document as HTML: its segment pairs side by side, with a span around each mention."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from comealps_datasets.records.document import Document, Mention, Side, SourceMention


class Mark(NamedTuple):
    start: int
    end: int
    attributes: str


def document_html(document: Document) -> str:
    chains = Counter(mention.cluster_id for mention in document.source_mentions)
    numbers = {cluster_id: number for number, cluster_id in enumerate(chains, 1)}
    sources = {mention.mention_id: mention for mention in document.source_mentions}

    def cells(side: Side, mentions: Iterable[Mention]) -> list[str]:
        marks = defaultdict(list)
        for mention in mentions:
            number = numbers.setdefault(mention.cluster_id, len(numbers) + 1)
            attributes = _attributes(mention, number, sources.get(mention.mention_id))
            marks[mention.segment].append(Mark(mention.start, mention.end, attributes))
        opening = f'<p lang="{escape(side.lang)}" dir="{_direction(side)}">'
        return [f"{opening}{marked(text, marks[index])}</p>" for index, text in enumerate(side.segments)]

    pairs = zip(
        cells(document.source, document.source_mentions),
        cells(document.target, document.target_mentions),
        strict=True,
    )
    return "".join(
        f'<div class="pair" data-index="{index}"{_flags(document.segment_flags.get(index, ()))}>'
        f"{source}\n{target}</div>\n"
        for index, (source, target) in enumerate(pairs)
    )


def marked(text: str, marks: Iterable[Mark]) -> str:
    """`text`, escaped, with nested spans. Of two marks that cross, the later is cut into pieces."""
    starting = defaultdict(list)
    ends = {len(text)}
    for mark in sorted(marks, key=lambda mark: -mark.end):
        starting[mark.start].append(mark)
        ends.add(mark.end)
    html: list[str] = []
    stack: list[Mark] = []
    done = 0
    for position in sorted(ends.union(starting)):
        html.append(escape(text[done:position], quote=False))
        done = position
        depth = next((depth for depth, mark in enumerate(stack) if mark.end == position), len(stack))
        html.append("</span>" * (len(stack) - depth))
        stack[depth:] = continued = [mark for mark in stack[depth:] if mark.end > position]
        html += [f"<span {mark.attributes}>" for mark in continued]
        html += [f'<span {mark.attributes} tabindex="0">' for mark in starting[position]]
        stack += starting[position]
    return "".join(html)


def _attributes(mention: Mention, chain: int, source: SourceMention | None) -> str:
    facts = [f"chain {chain}", mention.type]
    values = {"data-chain": str(chain)}
    if mention.confidence is not None:
        facts.append(f"confidence {mention.confidence:.2f}")
    # A projection is no surer than the mention that it comes from.
    if known := [m.confidence for m in (mention, source) if m and m.confidence is not None]:
        values["data-confidence"] = f"{min(known):.3g}"
    if isinstance(mention, SourceMention) and mention.projection not in (None, "projected"):
        values["data-reason"] = str(mention.projection).replace("_", " ")
        facts.append(f"not projected: {values['data-reason']}")
    values["title"] = ", ".join(filter(None, facts))
    return " ".join(f'{name}="{escape(value)}"' for name, value in values.items())


def _flags(flags: Sequence[str]) -> str:
    names = ", ".join(flags).replace("_", " ")
    return f' data-flags="{escape(names)}"' if names else ""


def _direction(side: Side) -> str:
    # `dir="auto"` goes by the first letter, and so turns an Arabic sentence that opens with "NASA" around.
    kinds = Counter(unicodedata.bidirectional(character) for character in "".join(side.segments)[:2000])
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"
