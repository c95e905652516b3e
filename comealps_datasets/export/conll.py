"""CoNLL-U and CoNLL-2012, for which the text is split into words again."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from comealps_datasets.corpus.gold.conll2012 import format_conll2012
from comealps_datasets.corpus.gold.conllu import format_side
from comealps_datasets.dataset.schema.features import checksum
from comealps_datasets.export.base import KEY
from comealps_datasets.export.sides import AnnotatedSide
from comealps_datasets.records.document import Mention, Side, Span
from comealps_datasets.records.treebank import Entity, Node, NodeMention, TreebankDocument
from comealps_datasets.text.segmentation import segment

_VISIBLE = re.compile(r"[^\s\0]+")


def conllu(sides: Iterable[AnnotatedSide], *, tokenized: bool) -> Iterator[str]:
    for annotated in sides:
        side, entities = _over_words(annotated, tokenized)
        ids = map(entity_id, entities)
        text = format_side(
            annotated.document.doc_id, side, list(entities.values()), ids, enhanced=annotated.is_whole
        )
        # After `# text`, where tools keep a comment that they do not know.
        yield re.sub(r"(?m)^# text = .*\n", rf"\g<0># {KEY} = {annotated.base}\n", text, count=1)


def entity_id(cluster_id: str) -> str:
    """A hyphen would end the id, and brackets and bars the annotation.

    An entity id holds across a file, so a digest tells `ch_1` and `ch.1` from `ch-1`.
    """
    name = re.sub(r"\W", "_", cluster_id)
    return f"{name}_{checksum(cluster_id)}" if re.search(r"[^\w:-]|_|:.*:", cluster_id) else name


def conll2012(sides: Iterable[AnnotatedSide], *, tokenized: bool) -> Iterator[str]:
    for annotated in sides:
        side, entities = _over_words(annotated, tokenized)
        sentences = tuple(tuple(Node(side.forms[index]) for index in words) for words in side.sentence_words)
        # Numbered by the source, a chain has the same number in both languages.
        chains = dict.fromkeys(
            m.cluster_id for m in (*annotated.document.source_mentions, *annotated.mentions)
        )
        numbers = {cluster_id: number for number, cluster_id in enumerate(chains)}
        document = TreebankDocument(annotated.document.doc_id, sentences, tuple(entities.values()))
        yield format_conll2012(document, (numbers[cluster_id] for cluster_id in entities))


def _over_words(annotated: AnnotatedSide, tokenized: bool) -> tuple[Side, dict[str, Entity]]:
    """The side with words and sentences such that each mention is whole words of one sentence.

    A zero is a word without characters.
    """
    zeros = [Span(zero.segment, zero.position, zero.position) for zero in annotated.zeros]
    side = replace(annotated.side, words=tuple(sorted({*_words(annotated, zeros, tokenized), *zeros})))

    def over_words(mention: Mention) -> NodeMention:
        return NodeMention(tuple(side.words_in(mention.span)), side.words_in(mention.head)[0])

    entities = {name: tuple(map(over_words, mentions)) for name, mentions in annotated.clusters().items()}
    for zero, place in zip(annotated.zeros, zeros, strict=True):
        node = bisect_left(side.words, place)
        entities[zero.cluster_id] = (*entities.get(zero.cluster_id, ()), NodeMention((node,), node))
    inside_mention = {
        node for entity in entities.values() for mention in entity for node in mention.nodes[1:]
    }
    firsts = {words.start for words in (*side.sentence_words, *side.segment_words) if words} - inside_mention
    bounds = pairwise([*sorted(firsts), len(side.words)])
    return replace(side, sentences=tuple(side.span_of(range(*pair)) for pair in bounds)), entities


def _words(annotated: AnnotatedSide, zeros: Iterable[Span], tokenized: bool) -> tuple[Span, ...]:
    """Rows store only gold words, and the segmenter may have changed: words are cut where a span ends."""
    side = annotated.side
    gold = annotated.document.gold_words if annotated.name == "source" else ()
    spans = [*(gold or segment(side, tokenized=tokenized).words), *side.sentences, *zeros]
    spans += (span for mention in annotated.mentions for span in (mention.span, mention.head))
    cuts: list[set[int]] = [{0, len(text)} for text in side.segments]
    for span in spans:
        cuts[span.segment] |= {span.start, span.end}
    return tuple(
        Span(index, *word.span())
        for index, text in enumerate(side.segments)
        for start, end in pairwise(sorted(cuts[index]))
        for word in _VISIBLE.finditer(text, start, end)
    )
