"""What every parallel format is read into, and the rules that make documents of it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count, groupby, islice
from typing import NamedTuple

from comealps_datasets.records.document import Candidate, Document, SegmentFlag, Side, Span
from comealps_datasets.records.errors import InputError

MAX_SEGMENT_CHARACTERS = 50_000
MAX_DOCUMENT_CHARACTERS = 2_000_000  # on each side
MAX_DOCUMENT_SEGMENTS = 100_000

# Control characters but the tab, and whatever else a later tool might take for the end of a line.
_CONTROL = re.compile("[\0-\x08\n-\x1f\x7f\x85\u2028\u2029\ufffe\uffff]")
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uff9f]")  # Chinese and Japanese
_SURROGATE = re.compile("[\ud800-\udfff]")


class GoldSegment(NamedTuple):
    """The annotation that a source segment came with. Offsets are into that segment."""

    sentences: list[tuple[int, int]]
    words: list[tuple[int, int]]
    mentions: list[tuple[int, Candidate]]  # each with the number of its entity
    left_out: Counter[str]  # what a dataset cannot hold, by reason


@dataclass(frozen=True, slots=True)
class Pair:
    """A clean source segment and its translation."""

    source: str
    target: str
    place: str  # for messages: "talks.en, line 3"
    doc_id: str | None = None  # None where only blank pairs tell documents apart
    domain: str = ""
    original_lang: str | None = None
    flags: tuple[SegmentFlag, ...] = ()
    speaker: str | None = None
    title: str | None = None
    subset: str = ""
    gold: GoldSegment | None = None
    file: int = 0  # without ids, a document ends where this changes


Pairs = Callable[[], Iterable[Pair]]  # reads them from the start


def clean_segment(text: str, place: str, limit: int = MAX_SEGMENT_CHARACTERS) -> str:
    """`text` as the dataset stores it: composed (NFC), on one line, without space at its ends."""
    if len(text) > limit:
        raise InputError(
            f"{place}: a segment of {len(text):,} characters is past the limit of "
            f"{limit:,}; give one sentence or paragraph for each segment"
        )
    if _SURROGATE.search(text):
        raise InputError(f"{place}: the text holds half of a surrogate pair, which is not a character")
    return unicodedata.normalize("NFC", _CONTROL.sub(" ", text)).strip()


def join_texts(texts: Iterable[str]) -> str:
    """The parts of a segment with spaces between them, but for scripts that are written without."""
    parts: list[str] = []
    for text in filter(None, texts):
        is_unspaced = parts and _UNSPACED.match(parts[-1][-1]) and _UNSPACED.match(text)
        parts.append(text if is_unspaced or not parts else f" {text}")
    return "".join(parts)


def storable(text: str) -> str:
    """`text` with U+FFFD for each byte of a file's name or an argument that is not UTF-8."""
    return _SURROGATE.sub("\ufffd", text)


def group_documents(
    pairs: Iterable[Pair],
    *,
    source_lang: str,
    target_lang: str,
    max_segments: int | None,
    subset: str,
    domain: str,
    speakers_are_final: bool,
    how_to_cut: str,
) -> Iterator[Document]:
    """Each run of pairs with one id, or between blank pairs, as a document or as parts of one."""
    numbers = count(1)
    for (doc_id, is_boundary, _), run in groupby(pairs, key=_document_key):
        if is_boundary:
            continue
        for part in count(1):
            taken = _within_limits(islice(run, max_segments), how_to_cut)  # noqa: B031 (each call goes on where the last stopped)
            if not taken:
                break
            if doc_id is None:
                name = f"{subset or 'doc'}-{next(numbers)}"
            else:
                name = doc_id if part == 1 else f"{doc_id}-part{part}"
            speakers = tuple(pair.speaker for pair in taken)
            document = Document(
                doc_id=name,
                source=Side(
                    source_lang,
                    tuple(pair.source for pair in taken),
                    speakers=speakers if any(speakers) else (),
                    speakers_are_final=speakers_are_final,
                ),
                target=Side(target_lang, tuple(pair.target for pair in taken)),
                subset=subset or taken[0].subset,
                domain=domain or taken[0].domain,
                original_lang=taken[0].original_lang,
                title=taken[0].title,
                segment_flags={index: pair.flags for index, pair in enumerate(taken) if pair.flags},
            )
            yield _with_gold(document, gold) if (gold := [p.gold for p in taken if p.gold]) else document


def _document_key(pair: Pair) -> tuple[str | None, bool, int]:
    if pair.doc_id is None:
        return None, not (pair.source or pair.target), pair.file
    return pair.doc_id, False, 0


def _with_gold(document: Document, segments: list[GoldSegment]) -> Document:
    chains: dict[int, list[Candidate]] = defaultdict(list)
    for offset, segment in zip(document.source.segment_offsets, segments, strict=True):
        for entity, m in segment.mentions:
            head = m.head and (offset + m.head[0], offset + m.head[1])
            chains[entity].append(replace(m, start=offset + m.start, end=offset + m.end, head=head))
    sentences = tuple(Span(n, *span) for n, segment in enumerate(segments) for span in segment.sentences)
    return replace(
        document,
        source=replace(document.source, sentences=sentences),
        gold_words=tuple(Span(n, *span) for n, segment in enumerate(segments) for span in segment.words),
        gold_chains=tuple(map(tuple, chains.values())),
        adjustments=sum((segment.left_out for segment in segments), Counter()),
    )


def _within_limits(pairs: Iterable[Pair], how_to_cut: str) -> list[Pair]:
    taken: list[Pair] = []
    source_size = target_size = 0
    for pair in pairs:
        taken.append(pair)
        source_size += len(pair.source)
        target_size += len(pair.target)
        if max(source_size, target_size) > MAX_DOCUMENT_CHARACTERS or len(taken) > MAX_DOCUMENT_SEGMENTS:
            raise InputError(
                f"{taken[0].place}: the document that starts here is past the limit of "
                f"{MAX_DOCUMENT_CHARACTERS:,} characters or {MAX_DOCUMENT_SEGMENTS:,} segments; {how_to_cut}"
            )
    return taken
