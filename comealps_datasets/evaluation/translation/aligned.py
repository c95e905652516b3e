"""One translation of one document, word-aligned only where a question needs it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from comealps_datasets.evaluation.translation.questions import Questions
from comealps_datasets.evaluation.translation.sentence_pairs import pair_sentences
from comealps_datasets.languages.record import Language
from comealps_datasets.records.document import Alignment, Side, WordPair
from comealps_datasets.steps.projection.bitext import Bitext, Block
from comealps_datasets.text.segmentation import segment

Align = Callable[[Sequence[WordPair]], list[Alignment]]

_MAX_STRETCH = 1.3  # an output this much longer or shorter than the reference has added or left out text


def align_translations(
    questions: Questions, texts: Iterable[Sequence[str]], language: Language, align: Align, *, tokenized: bool
) -> Iterator[Bitext]:
    """All at once and sorted, so that the aligner encodes a source sentence once for all its translations."""
    source = questions.source
    targets = [segment(Side(language.code, tuple(lines)), language, tokenized=tokenized) for lines in texts]
    needed = [
        {b: (_forms(source, b.source), _forms(target, b.target)) for b in _needed_blocks(questions, target)}
        for target in targets
    ]
    pairs = sorted({pair for blocks in needed for pair in blocks.values()})
    alignments = dict(zip(pairs, align(pairs), strict=True))
    for target, blocks in zip(targets, needed, strict=True):
        found = [alignments[pair] for pair in blocks.values()]
        yield Bitext(source, target, found, language, list(blocks))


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
