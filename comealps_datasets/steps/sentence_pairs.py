"""A document whose sides have different lines, cut into sentences and put together again as pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple
from unicodedata import east_asian_width

from comealps_datasets.corpus.pairs import clean_segment, join_texts
from comealps_datasets.records.document import Document, SegmentFlag, Side
from comealps_datasets.text.quotations import CLOSING_MARKS, SENTENCE_ENDS

MAX_JOINED = 3  # sentences in one segment

_WRAP_COLUMNS = range(30, 161)
_FULL = 0.75  # of the widest line: a word that did not fit is seldom longer than the rest


class Sentence(NamedTuple):
    segment: int
    text: str  # with the space that follows it, so that a segment's sentences spell it
    words: tuple[str, ...]


def unwrapped(document: Document) -> Document:
    """In text that was wrapped to a width, each paragraph as one segment. The indices stay as they are."""
    return replace(document, source=_unwrapped(document.source), target=_unwrapped(document.target))


def _unwrapped(side: Side) -> Side:
    widths = [len(text) + sum(east_asian_width(c) in "WF" for c in text) for text in side.segments]
    filled = sorted(filter(None, widths))
    if len(filled) < 3 or (width := filled[len(filled) * 9 // 10]) not in _WRAP_COLUMNS:
        return side
    speakers = side.speakers or (None,) * len(widths)
    runs_on = [
        widths[n] >= _FULL * width and widths[n + 1] > 0 and speakers[n] == speakers[n + 1]
        for n in range(len(widths) - 1)
    ]
    cut = sum(
        goes and not text.rstrip(f"{CLOSING_MARKS} ").endswith(SENTENCE_ENDS)
        for goes, text in zip(runs_on, side.segments, strict=False)
    )
    if 3 * cut < len(filled):
        return side
    starts = [0, *(n for n, goes in enumerate(runs_on, 1) if not goes), len(widths)]
    joined = {first: join_texts(side.segments[first:stop]) for first, stop in pairwise(starts)}
    return replace(side, segments=tuple(joined.get(n, "") for n in range(len(widths))))


def sentences_of(side: Side) -> list[Sentence]:
    """Of a segmented side. Text in which there is no word is a sentence too."""
    found: dict[int, list[tuple[int, tuple[str, ...]]]] = {}
    for span, words in zip(side.sentences, side.sentence_forms, strict=True):
        found.setdefault(span.segment, []).append((span.start, words))
    sentences: list[Sentence] = []
    for index, text in enumerate(side.segments):
        own = found.get(index) or [(0, ())] * bool(text)
        cuts = [0, *(start for start, _ in own[1:]), len(text)]
        sentences += (
            Sentence(index, text[a:b], words) for (a, b), (_, words) in zip(pairwise(cuts), own, strict=False)
        )
    return sentences


def with_sentence_pairs(
    document: Document, source: Sequence[Sentence], target: Sequence[Sentence], sizes: Sequence[Sequence[int]]
) -> Document:
    """A segment for each of `sizes`, which takes so many of the next sentences on each side."""
    if not sizes:
        return document
    sources, targets = (
        list(_groups(side, [size[n] for size in sizes])) for n, side in enumerate((source, target))
    )
    place, known = f"document {document.doc_id!r}", document.source.speakers
    speaker_sets = ({known[sentence.segment] for sentence in group} if known else set() for group in sources)
    speakers = tuple(names.pop() if len(names) == 1 else None for names in speaker_sets)
    flags: dict[int, tuple[SegmentFlag, ...]] = {}
    for index, group in enumerate(sources):
        if own := {flag for sentence in group for flag in document.segment_flags.get(sentence.segment, ())}:
            flags[index] = tuple(sorted(own))
    return replace(
        document,
        source=Side(
            document.source.lang,
            tuple(joined(g, place) for g in sources),
            speakers=speakers if any(speakers) else (),
            speakers_are_final=document.source.speakers_are_final,
        ),
        target=Side(document.target.lang, tuple(joined(group, place) for group in targets)),
        segment_flags=flags,
    )


def _groups(sentences: Sequence[Sentence], sizes: Sequence[int]) -> Iterator[Sequence[Sentence]]:
    first = 0
    for size in sizes:
        yield sentences[first : (first := first + size)]


def joined(group: Sequence[Sentence], place: str) -> str:
    lines = groupby(group, key=lambda sentence: sentence.segment)
    return clean_segment(join_texts("".join(s.text for s in line).strip() for _, line in lines), place)
