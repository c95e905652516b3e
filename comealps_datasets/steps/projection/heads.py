"""Project the head, and let a model of the target language and the alignment agree on the span."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from math import exp

from comealps_datasets.records.document import SourceMention
from comealps_datasets.records.reading import Reading, mention_type
from comealps_datasets.steps.fitted import fitted
from comealps_datasets.steps.projection.bitext import Bitext, Outcome, Placement, is_punctuation
from comealps_datasets.steps.projection.possessors import possession
from comealps_datasets.steps.projection.trimmed import balanced

_MAX_ANCHORS = 12
_SEPARATORS = (",", ":", ";", "，", "：", "；", "、")
_NEAR = 3  # words
_NOUNS = ("NOUN", "PROPN")


@dataclass(frozen=True)
class Weights:
    """What each sign is worth, in the span model's log-probability."""

    mention: float  # of the log-probability that the anchor heads a mention at all
    head: float  # the anchor is linked to the source's head
    inside: float  # for each word that is linked to the mention
    outside: float  # against each word that is linked to other words only
    weak: float  # for each word that has only a weak link to it
    unlinked: float  # against each word without a link
    function: float  # the share of these four that a function word or punctuation gets
    preposition: float  # against opening with one, unless the source does
    orphan: float  # against leaving out the article before the first word
    edge: float  # for an end that is linked to the same end of the source's span
    pronoun: float  # against a pronoun as the anchor of a phrase
    doubt: float  # the most that the span model can hold against an end; it knows no clauses


WEIGHTS = Weights(**fitted("projection")["weights"])


def anchors(mention: SourceMention, text: Bitext) -> list[int]:
    """The target words that may stand for the mention: its head's translations first."""
    own, head = text.source.words_in(mention.span), text.source.words_in(mention.head)
    found = [*text.targets(head), *text.targets(head, weak=True), *text.targets(own)]
    return list(dict.fromkeys(found))[:_MAX_ANCHORS]


def surroundings(mention: SourceMention, text: Bitext) -> list[int]:
    """The target words near a phrase's links, which its span may come to hold."""
    own = text.source.words_in(mention.span)
    linked = text.targets(own) if len(own) > 1 else ()
    near = {
        other
        for word in linked
        for other in range(word - _NEAR, word + _NEAR + 1)
        if other in text.sentence_of(word)
    }
    return sorted(near)


def project_by_head(
    mention: SourceMention, text: Bitext, readings: Mapping[int, Reading], weights: Weights = WEIGHTS
) -> Outcome:
    candidates = anchors(mention, text)
    if not candidates:
        return "unaligned"
    own, head = text.source.words_in(mention.span), text.source.words_in(mention.head)
    heads = {word: score / 2 for word, score in text.targets(head, weak=True).items()} | text.targets(head)
    if mention.type == "pronoun" and len(own) == 1:
        # No target pronoun was linked to it. A translator may have written the noun out.
        usable = [word for word in text.targets(own) if readings[word].upos in _NOUNS]
    else:
        usable = [word for word in candidates if _may_anchor(word, readings[word], text)]
    possessed = possession(mention, text)
    if possessed:  # the links of a possessor's article would lead to some other phrase
        content = text.targets(w for w in own if text.source.forms[w] not in text.source_lists.function_words)
        usable = [word for word in usable if word in content and word not in possessed]
    if not usable:
        is_function = [_is_light(word, text) for word in text.targets(own)]
        return "function_word" if is_function and all(is_function) else "unaligned"

    verbs = _foreign_verbs(mention, text, readings) - set(usable)
    for noun in [word for word in text.ranked(head[0]) if word in usable][:1]:
        usable = [word for word in usable if verbs.isdisjoint(range(min(word, noun), max(word, noun)))]
    scored: dict[range, tuple[float, int]] = {}
    for anchor in usable:
        base = weights.mention * readings[anchor].mention + weights.head * heads.get(anchor, 0.0)
        if len(own) > 1 and readings[anchor].upos in ("PRON", "DET"):
            base -= weights.pronoun
        # In `die israelischen Hardliner`, the article is the possession's too.
        is_attribute = readings[anchor].upos == "ADJ" and anchor + 1 in possessed
        barred = (possessed | {anchor - 1} if is_attribute else possessed) | verbs
        for words, score in _spans(anchor, readings[anchor], own, barred, text, weights):
            scored[words] = max(scored.get(words, (base + score, anchor)), (base + score, anchor))
    ranked = sorted(scored, key=lambda words: -scored[words][0])
    odds = [exp(scored[words][0] - scored[ranked[0]][0]) for words in ranked]
    linked = text.targets(own)

    def placement(words: range, share: float) -> Placement:
        anchor = scored[words][1]
        words = range(_solid_start(range(words.start, anchor), own, text), words.stop)
        head = max(anchor - readings[anchor].head, words.start)
        support = max((score for word, score in linked.items() if word in words), default=0.2)
        missed = sum(
            score for word, score in linked.items() if word not in words and not _is_light(word, text)
        )
        confidence = share * support * 0.8**missed * (0.5 + 0.5 * exp(readings[anchor].mention))
        kind = mention_type(readings.get(head, readings[anchor]).upos, len(words))
        return Placement(balanced(words, text), head, confidence, kind)

    # A second choice is worth having only if it was a near thing.
    return [placement(words, odd / sum(odds)) for words, odd in zip(ranked, odds, strict=True) if odd > 0.1]


def _foreign_verbs(mention: SourceMention, text: Bitext, readings: Mapping[int, Reading]) -> set[int]:
    """A phrase ends at its sentence's verb, though its clause may come later: `ein Haus gebaut, das`."""
    own = text.source.words_in(mention.span)
    return {
        word
        for word in (surroundings(mention, text) if mention.type in ("name", "nominal") else ())
        if readings[word].upos in ("VERB", "AUX")
        and text.sources(word)
        and text.sources(word).keys().isdisjoint(own)
    }


def _solid_start(before: range, own: range, text: Bitext) -> int:
    """Past a comma, a conjunction or a particle such as 的, unless the source opens with one too."""
    first, lists = text.source.forms[own[0]], text.target_lists
    if is_punctuation(first) or first in text.source_lists.conjunctions:
        return before.start
    for word in before:
        form = text.target.forms[word]
        is_loose = form in lists.conjunctions and own[0] not in text.sources(word)  # not `wie` for `how`
        if not (is_loose or form in _SEPARATORS or form in lists.heads.enclitics):
            return word
    return before.stop


def _may_anchor(word: int, reading: Reading, text: Bitext) -> bool:
    return reading.upos in ("PRON", "CCONJ", *_NOUNS) or reading.mention > -1 or not _is_light(word, text)


def _is_light(word: int, text: Bitext) -> bool:
    form = text.target.forms[word]
    return is_punctuation(form) or text.target_lists.is_function_word(form)


def _spans(
    anchor: int, reading: Reading, own: range, barred: set[int], text: Bitext, weights: Weights
) -> Iterator[tuple[range, float]]:
    """The few best spans around `anchor`. Its two ends are scored apart, so the best are found apart."""

    leaning = text.targets(own, weak=True)

    @cache
    def evidence(word: int) -> float:
        sources = text.sources(word)
        inside = max((score for source, score in sources.items() if source in own), default=0.0)
        worth = weights.inside * inside or -weights.outside * max(sources.values(), default=0.0)
        worth = worth or (weights.weak if word in leaning else -weights.unlinked)
        return worth * (weights.function if _is_light(word, text) else 1.0)

    def best_ends(step: int, chances: Mapping[int, float]) -> list[tuple[float, int]]:
        total, found = 0.0, []
        for distance, chance in chances.items():
            word = anchor + step * distance
            if word in barred:
                break
            total += evidence(word) if distance else 0.0
            edge = text.sources(word).get(own[-1] if step > 0 else own[0], 0.0)
            found.append((chance + total + weights.edge * edge, word))
        return sorted(found, reverse=True)[:3]

    starts, ends = (
        {distance: max(chance, -weights.doubt) for distance, chance in enumerate(chances)}
        for chances in (reading.starts, reading.ends)
    )
    if text.source.forms[own[0]] not in text.source_lists.adpositions:
        # Some corpora put a preposition into its noun's mention; its chance goes to the word after it.
        for distance in range(len(starts) - 1, 0, -1):
            form, lists = text.target.forms[anchor - distance], text.target_lists
            if form in lists.adpositions and form not in lists.articles:
                starts[distance - 1] = max(starts[distance - 1], starts[distance])
                starts[distance] -= weights.preposition
    for distance in range(len(starts) - 1):
        if text.target.forms[anchor - distance - 1] in text.target_lists.articles:
            starts[distance] -= weights.orphan
    lasts = best_ends(1, ends)
    for left, start in best_ends(-1, starts):
        for right, end in lasts:
            yield range(start, end + 1), left + evidence(anchor) + right
