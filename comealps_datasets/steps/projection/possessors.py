"""A possessor is not what it possesses: `Ida's` is `Ida` in `la lampe d'Ida`."""

from dataclasses import replace

from comealps_datasets.records.document import SourceMention
from comealps_datasets.steps.projection.bitext import Bitext
from comealps_datasets.text.heads import find_head

_LONGEST_POSSESSION = 6  # words, up to its head


def without_clitic(mention: SourceMention, text: Bitext) -> SourceMention:
    """`'s` has no word of its own in most languages, so its links stray to the possession and its article."""
    own = text.source.words_in(mention.span)
    if text.source.forms[own[-1]] not in text.source_lists.possessive_clitics:
        return mention
    if own[-1] in text.source.words_in(mention.head):
        return mention
    return replace(mention, end=text.source.words[own[-2]].end)


def possession(mention: SourceMention, text: Bitext) -> set[int]:
    """The target words that translate what a mention, given without its clitic, possesses."""
    side, own = text.source, text.source.words_in(mention.span)
    after = range(own.stop, side.sentence_words[side.sentence_at(side.words[own[-1]])].stop)
    if after and side.forms[after[0]] in text.source_lists.possessive_clitics:
        after = after[1:]
    elif mention.pronoun_type != "possessive":
        return set()
    if not after:
        return set()
    phrase = side.forms[own[-1] : min(after.stop, after.start + _LONGEST_POSSESSION)]
    possessed = text.targets(range(after.start, own[-1] + find_head(phrase, text.source_lists) + 1))
    linked = text.targets(own)
    return {word for word, score in possessed.items() if score > linked.get(word, 0.0)}
