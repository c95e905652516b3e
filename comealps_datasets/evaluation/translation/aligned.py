"""One translation of one document, word-aligned only where a question needs it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from comealps_datasets.evaluation.translation.questions import Questions
from comealps_datasets.evaluation.translation.sentence_pairs import pair_sentences
from comealps_datasets.records.document import Alignment, Side, Span
from comealps_datasets.text.segmentation import segment
from comealps_datasets.tools.protocols import WordPair

Align = Callable[[Sequence[WordPair]], list[Alignment]]
Links = dict[int, list[int]]  # a source word -> its target words, the surest first

_MAX_STRETCH = 1.3  # an output this much longer or shorter than the reference has added or left out text


class Block(NamedTuple):
    """The words of sentences that translate each other. All indices count through the document."""

    source: range
    target: range


@dataclass(frozen=True)
class Aligned:
    source: Side
    target: Side
    blocks: tuple[Block, ...]
    links: Links
    weak: Links

    @cached_property
    def linked(self) -> frozenset[int]:
        """The target words that translate some source word."""
        return frozenset(word for words in self.links.values() for word in words)

    def word_at(self, span: Span) -> int:
        """The last source word of `span`."""
        return self.source.words_in(span).stop - 1

    def block_of(self, word: int) -> Block:
        return next((block for block in self.blocks if word in block.source), Block(range(0), range(0)))

    def targets(self, word: int) -> list[int]:
        """The words that `word` is linked to, and then those that it might be."""
        return [*self.links.get(word, ()), *self.weak.get(word, ())]

    def text_around(self, span: Span) -> str:
        """The translation of the sentence that holds the source `span`, or of its whole block."""
        words = self.block_of(self.word_at(span)).target
        return self.target.text_of(self.target.span_of(words)) if words else ""


def align_translations(
    questions: Questions, texts: Iterable[Sequence[str]], lang: str, align: Align, *, tokenized: bool
) -> Iterator[Aligned]:
    """All at once and sorted, so that the aligner encodes a source sentence once for all its translations."""
    source = questions.source
    targets = [segment(Side(lang, tuple(lines)), tokenized=tokenized) for lines in texts]
    needed = [
        {b: (_forms(source, b.source), _forms(target, b.target)) for b in _needed_blocks(questions, target)}
        for target in targets
    ]
    pairs = sorted({pair for blocks in needed for pair in blocks.values()})
    alignments = dict(zip(pairs, align(pairs), strict=True))
    for target, blocks in zip(targets, needed, strict=True):
        yield _aligned(source, target, {block: alignments[pair] for block, pair in blocks.items()})


def _aligned(source: Side, target: Side, blocks: Mapping[Block, Alignment]) -> Aligned:
    links: Links = defaultdict(list)
    weak: Links = defaultdict(list)
    for block, alignment in blocks.items():
        for table, found in ((links, alignment.links), (weak, alignment.weak)):
            for link in sorted(found, key=lambda link: -link.score):
                table[block.source[link.source]].append(block.target[link.target])
    return Aligned(source, target, tuple(blocks), dict(links), dict(weak))


def _forms(side: Side, words: range) -> tuple[str, ...]:
    return side.forms[words.start : words.stop]


def _needed_blocks(questions: Questions, target: Side) -> Iterator[Block]:
    source, needed = questions.source, questions.sentences
    source_sentences, target_sentences = _by_segment(source), _by_segment(target)
    for index, ours in source_sentences.items():
        theirs = target_sentences.get(index)
        if not theirs or needed.isdisjoint(ours):
            continue
        length, usual = len(target.segments[index]), len(questions.reference[index])
        if usual and not 1 / _MAX_STRETCH < length / usual < _MAX_STRETCH:
            length = usual
        for a, b in pair_sentences(
            [source.text_of(source.sentences[i]) for i in ours],
            [target.text_of(target.sentences[i]) for i in theirs],
            length / len(source.segments[index]),
        ):
            if not needed.isdisjoint(ours[a.start : a.stop]):
                yield Block(_words(source, ours[a.start : a.stop]), _words(target, theirs[b.start : b.stop]))


def _by_segment(side: Side) -> dict[int, list[int]]:
    runs = groupby(range(len(side.sentences)), key=lambda sentence: side.sentences[sentence].segment)
    return {index: list(sentences) for index, sentences in runs}


def _words(side: Side, sentences: Sequence[int]) -> range:
    return range(side.sentence_words[sentences[0]].start, side.sentence_words[sentences[-1]].stop)
