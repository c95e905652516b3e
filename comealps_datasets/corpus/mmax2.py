"""ParCorFull, a parallel corpus with gold coreference on both sides, from its MMAX2 files."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from lxml import etree

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.corpus.markup.xml_text import parse_xml
from comealps_datasets.records.document import Candidate, Chain, Document, Side
from comealps_datasets.records.errors import InputError, unknown

TARGET_LANGUAGES = {"news": "de", "DiscoMT": "de", "TED": "fr"}
# The documents whose target side is annotated only so many sentences far.
_UNFINISHED = {("TED", "002_792"): 37}
# One published file has git's conflict markers; its first side is kept.
_CONFLICT = re.compile(r"^<{7} [^\n]*\n(.*?)^={7}\n.*?^>{7} [^\n]*\n", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class GoldDocument:
    """Chains have offsets into a side's segments joined by newlines, and may have a single mention."""

    document: Document  # each segment is a sentence's tokens joined by spaces
    source_chains: tuple[Chain, ...]
    target_chains: tuple[Chain, ...]
    scored_segments: int  # how many segments, from the first, the target's annotation covers


def read_parcorfull(folder: str | Path, subcorpus: str) -> list[GoldDocument]:
    """Read a part of ParCorFull 2.0. A discontinuous mention is taken with its gaps.

    Args:
        folder: The folder that holds the parts.
        subcorpus: `news`, `DiscoMT` or `TED`.

    Returns:
        Its documents, each with the gold chains of both sides.

    Example:
        >>> first, *_ = read_parcorfull("parcorfull", "news")
        >>> first.document.doc_id, len(first.target_chains)
    """
    if subcorpus not in TARGET_LANGUAGES:
        raise unknown("part of ParCorFull", subcorpus, TARGET_LANGUAGES)
    root = Path(folder, subcorpus)
    names = sorted(file.name.removesuffix("_words.xml") for file in root.glob("EN/Basedata/[!.]*_words.xml"))
    if not names:
        raise InputError(f"no *_words.xml in {root}/EN/Basedata; name the folder that holds {subcorpus}/")
    documents = []
    for name in names:
        source, source_chains = _read_side(root, "en", name)
        target, target_chains = _read_side(root, TARGET_LANGUAGES[subcorpus], name)
        length = len(source.segments)
        if len(target.segments) != length:
            raise InputError(
                f"{root}, document {name}: {length} sentences in en but {len(target.segments)} in "
                f"{target.lang}; the sides must be sentence-aligned"
            )
        document = Document(doc_id=f"{subcorpus}-{name}", source=source, target=target, subset=subcorpus)
        scored = _UNFINISHED.get((subcorpus, name), length)
        documents.append(GoldDocument(document, source_chains, target_chains, scored))
    return documents


def _read_side(root: Path, lang: str, name: str) -> tuple[Side, tuple[Chain, ...]]:
    folder = root / lang.upper()
    words = _elements(folder / "Basedata" / f"{name}_words.xml", "word")
    forms = [(word.text or "").strip() for word in words]
    indices = {word.get("id", ""): index for index, word in enumerate(words)}

    path = folder / "Markables" / f"{name}_sentence_level.xml"
    sentences = sorted((_hull(m, indices, path) for m in _elements(path, "markable")), key=lambda s: s.start)
    if [index for sentence in sentences for index in sentence] != list(range(len(words))):
        raise InputError(f"{path}: the sentences must cover each word once")
    segments = tuple(" ".join(forms[sentence.start : sentence.stop]) for sentence in sentences)

    # Every word is followed by one character: a space, or the newline between segments.
    starts = list(accumulate((len(form) + 1 for form in forms), initial=0))
    path = folder / "Markables" / f"{name}_coref_level.xml"
    classes = defaultdict(set)
    for markable in _elements(path, "markable"):
        if (coref_class := markable.get("coref_class", "empty")) != "empty":
            hull = _hull(markable, indices, path)
            classes[coref_class].add((starts[hull.start], starts[hull.stop] - 1))
    chains = sorted(sorted(spans) for spans in classes.values())
    return Side(lang, segments), tuple(tuple(Candidate(*span) for span in chain) for chain in chains)


def _elements(path: Path, tag: str) -> list[etree._Element]:
    text = _CONFLICT.sub(r"\1", "".join(f"{line}\n" for line in read_lines(path)))
    return list(parse_xml(text, path).iter(f"{{*}}{tag}"))


def _hull(markable: etree._Element, indices: Mapping[str, int], path: Path) -> range:
    """From the first to the last word of a span such as `word_3..word_5,word_9`."""
    ends = [end.strip() for end in re.split(r"\.\.|,", markable.get("span", ""))]
    if missing := [end for end in ends if end not in indices]:
        raise InputError(f"{path}: {markable.get('id')} refers to {missing[0]!r}, which is not a word's id")
    return range(min(indices[end] for end in ends), max(indices[end] for end in ends) + 1)
