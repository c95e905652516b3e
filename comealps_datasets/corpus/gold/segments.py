"""A file with gold coreference as the source of a parallel corpus: a sentence to a segment."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path

from comealps_datasets.corpus.gold.conll import ConllDocument, Sentence
from comealps_datasets.corpus.gold.conllu import read_conll
from comealps_datasets.corpus.gold.treebanks import with_entities
from comealps_datasets.corpus.pairs import GoldSegment, Pair, clean_segment
from comealps_datasets.corpus.plain import Lines, fits
from comealps_datasets.records.document import GOLD, Candidate
from comealps_datasets.records.treebank import NodeMention, TreebankDocument
from comealps_datasets.text.heads import tree_head

_Offsets = tuple[int, int]

_COMMENT = re.compile(r"#\s*(text|speaker|newpar id|meta::title|meta::genre)\s*=(.*)")
_OUR_SEGMENT = re.compile(r".*-seg(\d{1,6})")


def gold_pairs(path: Path, encoding: str | None, translation: Lines | None) -> Iterator[Pair]:
    """Without a target. Our own export keeps its segments, if those are what the `translation` has."""
    documents = [d for d in read_conll(path, encoding) if any(s.node_rows for s in d.sentences)]
    sentences = [[sentence for sentence in d.sentences if sentence.node_rows] for d in documents]
    groups = [[[sentence] for sentence in own] for own in sentences]
    if translation and not fits(translation, sum(map(len, groups))):
        exported = list(map(_exported_segments, sentences))
        groups = exported if all(exported) and fits(translation, sum(map(len, exported))) else groups
    for document, segments in zip(documents, groups, strict=True):
        yield from _pairs(document, segments)


def _exported_segments(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    segments: list[list[Sentence]] = []
    for sentence in sentences:
        if found := _OUR_SEGMENT.fullmatch(_comments(sentence).get("newpar id", "")):
            segments += ([] for _ in range(len(segments), int(found[1])))
        if not segments:
            return []
        segments[-1].append(sentence)
    return segments


def _comments(sentence: Sentence) -> dict[str, str]:
    return {found[1]: found[2].strip() for found in map(_COMMENT.match, sentence.comments) if found}


def _pairs(written: ConllDocument, segments: Sequence[Sequence[Sentence]]) -> Iterator[Pair]:
    document, about = with_entities(written), _comments(written.sentences[0])
    starting = defaultdict(list)
    for number, entity in enumerate(document.entities):
        for mention in entity:
            starting[mention.nodes[0] if mention.head is None else mention.head].append((number, mention))
    node, place = 0, str(written.path)
    for sentences in segments:
        text, ends, speaker = "", list[_Offsets](), None
        spans: dict[int, _Offsets] = {}  # by node; an empty one has none
        first = node
        for sentence in sentences:
            place, start = f"{written.path}, line {sentence.rows[0].line:,}", len(text) + bool(text)
            own, offsets = _text(sentence, place)
            spans |= {n: (start + a, start + b) for n, (a, b) in enumerate(offsets, node) if a < b}
            text, node = f"{text} {own}".strip(), node + len(offsets)
            ends += [(start, len(text))] * bool(own)
            speaker = clean_segment(sentence.speaker or _comments(sentence).get("speaker", ""), place)
        left_out = Counter("empty_node" for n in range(first, node) if document.nodes[n].empty)
        mentions = [
            (number, candidate)
            for n in range(first, node)
            for number, mention in starting[n]
            if (candidate := _candidate(mention, spans, document, left_out))
        ]
        yield Pair(
            text,
            "",
            place,
            written.doc_id,
            domain=about.get("meta::genre", ""),
            title=about.get("meta::title"),
            speaker=speaker or None,
            gold=GoldSegment(ends, sorted(set(spans.values())), mentions, left_out),
        )


def _text(sentence: Sentence, place: str) -> tuple[str, list[_Offsets]]:
    """The sentence as it was written, and where each node is.

    The words of a multiword token divide it if they can, as in `do|n't`. Else each is all of it, as in `du`.
    """
    tokens: list[tuple[str, str, list[int]]] = []  # its form, the space after it and its words
    rows, node, last = sentence.node_rows, 0, 0
    for row in sentence.rows:
        if not row.is_empty and (number := int(row.id.rpartition("-")[2])) > last:
            tokens.append((clean_segment(row.form, place), " " * ("SpaceAfter=No" not in row.misc), []))
            last = number
        if not (row.is_multiword or row.is_empty):
            tokens[-1][2].append(node)
        node += not row.is_multiword
    spelt = "".join(form + space for form, space, _ in tokens).strip()
    text = clean_segment(_comments(sentence).get("text", spelt), place)
    text = text if _letters(text) == _letters(spelt) else spelt
    characters, start = [found.start() for found in re.finditer(r"\S", text)], 0
    offsets = [(0, 0)] * len(rows)
    for form, _, words in tokens:
        end = start + len(_letters(form))
        cuts = list(
            accumulate((len(_letters(clean_segment(rows[n].form, place))) for n in words), initial=start)
        )
        for index, word in enumerate(words):
            a, b = cuts[index : index + 2] if cuts[-1] == end else (start, end)
            offsets[word] = (characters[a], characters[b - 1] + 1) if a < b else (0, 0)
        start = end
    return text, offsets


def _letters(text: str) -> str:
    return "".join(text.split())


def _candidate(
    mention: NodeMention, spans: dict[int, _Offsets], document: TreebankDocument, left_out: Counter[str]
) -> Candidate | None:
    """Of a mention with gaps, or across segments, the part that has its head."""
    words = [node for node in mention.nodes if node in spans]
    if not words:
        left_out["mention_without_words"] += 1
        return None
    if len(words) < sum(not document.nodes[node].empty for node in mention.nodes):
        left_out["clipped_to_segment"] += 1
    head = mention.head if mention.head in spans else tree_head(words, document.nodes)
    between = (node for node in range(words[0], words[-1] + 1) if node in spans)
    parts = [list(part) for is_inside, part in groupby(between, set(words).__contains__) if is_inside]
    if len(parts) > 1:
        left_out["discontinuous_mention"] += 1
        words = next((part for part in parts if head in part), parts[0])
    return Candidate(
        spans[words[0]][0], spans[words[-1]][1], None if head is None else spans[head], resolvers=(GOLD,)
    )
