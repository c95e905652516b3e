"""Translations, parsed and word-aligned only in the sentences that have a test instance."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from comealps_datasets.evaluation.translation.instances import Instances
from comealps_datasets.evaluation.translation.sentence_pairs import pair_sentences
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Document, Mention, Side
from comealps_datasets.steps.projection.bitext import Bitext
from comealps_datasets.system.batching import batched
from comealps_datasets.text.segmentation import segment

_MAX_STRETCH = 1.3  # an output this much longer or shorter than the reference has added or left out text
_RUN_SENTENCES = 800  # that are analysed at once
# Log-odds, beyond what flags a segment of a corpus: here a false alarm would count against a system.
_FLAG_MARGIN = 2.0


class Block(NamedTuple):
    """Sentences of one segment that translate each other, by their numbers in their documents."""

    source: range
    target: range


@dataclass(frozen=True)
class Translation:
    """Of one document. A block's bitext is a document of its own, with the whole segment as its first."""

    source: Side
    target: Side
    blocks: dict[int, tuple[Block, Bitext]] = field(default_factory=dict)  # by source sentence

    def sentences_of(self, mention: Mention) -> range:
        """The target's that its block has; none if its segment is empty."""
        found = self.blocks.get(self.source.sentence_at(mention.head))
        return found[0].target if found else range(0)

    def find(self, mention: Mention) -> tuple[Bitext, int] | None:
        """The bitext of its block, and its head there."""
        if found := self.blocks.get(self.source.sentence_at(mention.head)):
            return found[1], found[1].source.words_in(mention.head._replace(segment=0)).stop - 1
        return None


def aligned_translations(
    documents: Sequence[tuple[Instances, Sequence[Sequence[str]]]], pipeline: Pipeline
) -> list[list[Translation]]:
    """For each document, one for each of its texts."""
    tokenized, language = pipeline.settings.tokenized, pipeline.target_language
    found: list[list[Translation]] = []
    work: list[tuple[Translation, Block]] = []
    for instances, texts in documents:
        source = segment(instances.document.source, pipeline.source_language, tokenized=tokenized)
        needed = {source.sentence_at(mention.head) for mention in instances.mentions}
        sides = (segment(Side(language.code, tuple(text)), language, tokenized=tokenized) for text in texts)
        found.append([Translation(source, side) for side in sides])
        own = [(each, block) for each in found[-1] for block in _blocks(each, needed, instances.reference)]
        # The analyser reads a source once for all the translations that it gets together.
        work += sorted(own, key=lambda item: item[1].source.start)
    steps = pipeline.steps
    if steps.flag_weights:
        steps = replace(
            steps, flag_weights={**steps.flag_weights, "bias": steps.flag_weights["bias"] - _FLAG_MARGIN}
        )
    for run in batched(work, lambda item: len(item[1].source), _RUN_SENTENCES):
        parts = [
            Document(
                doc_id="",
                source=part_of(each.source, block.source),
                target=part_of(each.target, block.target),
            )
            for each, block in run
        ]
        for (translation, block), job in zip(run, pipeline.run_models(parts, resolve=False), strict=True):
            _, (text,) = steps.bitexts(job)
            translation.blocks.update(dict.fromkeys(block.source, (block, text)))
    return found


def part_of(side: Side, sentences: range) -> Side:
    """Some sentences of one segment, as a side of their own. Offsets stay as they are."""
    first, stop = side.sentence_words[sentences[0]].start, side.sentence_words[sentences[-1]].stop
    ends = side.ambiguous_stops
    return Side(
        side.lang,
        (side.segments[side.sentences[sentences[0]].segment],),
        tuple(span._replace(segment=0) for span in side.sentences[sentences.start : sentences.stop]),
        tuple(span._replace(segment=0) for span in side.words[first:stop]),
        ambiguous_stops=tuple(
            end - first for end in ends[bisect_left(ends, first) : bisect_left(ends, stop - 1)]
        ),
    )


def _blocks(translation: Translation, needed: set[int], reference: Side) -> Iterator[Block]:
    source, target = translation.source, translation.target
    target_sentences = _by_segment(target)
    for index, ours in _by_segment(source).items():
        theirs = target_sentences.get(index)
        if not theirs or needed.isdisjoint(ours):
            continue
        length, usual = len(target.segments[index]), len(reference.segments[index])
        if usual and not 1 / _MAX_STRETCH < length / usual < _MAX_STRETCH:
            length = usual
        for a, b in pair_sentences(
            [source.text_of(source.sentences[i]) for i in ours],
            [target.text_of(target.sentences[i]) for i in theirs],
            length / len(source.segments[index]),
        ):
            if not needed.isdisjoint(ours[a.start : a.stop]):
                yield Block(ours[a.start : a.stop], theirs[b.start : b.stop])


def _by_segment(side: Side) -> dict[int, range]:
    groups = groupby(range(len(side.sentences)), key=lambda sentence: side.sentences[sentence].segment)
    return {index: range(own[0], own[-1] + 1) for index, own in ((index, list(own)) for index, own in groups)}
