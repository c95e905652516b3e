"""Runs a resolver that has a length limit over a document of any length."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate

from comealps_datasets.records.document import Candidate, Chain, Side
from comealps_datasets.records.window import Window

# Models see only this much of a word, so that no single word can fill a window.
MAX_WORD_CHARACTERS = 64


def windows(text: Side, sizes: Sequence[int], limit: int) -> Iterator[Window]:
    """Stretches no larger than `limit`, up to a third of it context, cut between sentences if possible."""
    before = list(accumulate(sizes, initial=0))
    boundaries = [*(sentence.start for sentence in text.sentence_words), len(sizes)]
    first = 0
    while first < len(sizes):
        start = min(
            boundaries[bisect_left(boundaries, bisect_left(before, before[first] - limit // 3))], first
        )
        stop = max(bisect_right(before, before[start] + limit) - 1, first + 1)
        if (sentence_end := boundaries[bisect_right(boundaries, stop) - 1]) > first:
            stop = sentence_end
        yield Window(range(start, stop), range(first, stop))
        first = stop


def resolve_in_windows(
    text: Side, resolve: Callable[[range], Iterable[Chain]], *, limit: int, sizes: Sequence[int] | None = None
) -> list[Chain]:
    """The chains of `text`, from those that `resolve` finds in stretches of its words.

    Only the window that owns a mention chooses its antecedent, so two windows that disagree about a
    mention never join two chains through it. `sizes` are the words' sizes, by default 1 each.
    """
    chain_of: dict[tuple[int, int], tuple[int, Candidate]] = {}
    for window in windows(text, sizes or [1] * len(text.words), limit):
        own_start = text.offsets(window.own)[0] if window.own != window.words else 0
        for chain in resolve(window.words):
            mentions = sorted(chain, key=_order)
            context = sum(mention.start < own_start for mention in mentions)
            if context < len(mentions):
                anchor = mentions[max(context - 1, 0)]
                number, _ = chain_of.get(_order(anchor), (len(chain_of), anchor))
                for mention in (anchor, *mentions[context:]):
                    chain_of.setdefault(_order(mention), (number, mention))
    chains = defaultdict(list)
    for _, (number, mention) in sorted(chain_of.items()):
        chains[number].append(mention)
    return [tuple(chain) for chain in chains.values() if len(chain) > 1]


def _order(mention: Candidate) -> tuple[int, int]:
    return mention.start, -mention.end
