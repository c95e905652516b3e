"""The paper's rule less its commonest faults, for languages in which no span model has been measured."""

from itertools import pairwise

from comealps_datasets.records.document import SourceMention
from comealps_datasets.steps.projection.bitext import Bitext, Outcome, Placement, is_punctuation
from comealps_datasets.steps.projection.paper import hull
from comealps_datasets.steps.projection.possessors import possession

_STRAY = 3  # so many words of other phrases between two links show that one of them has strayed
_PAIRED = {"(": ")", "（": "）", "“": "”", "«": "»", "《": "》", "「": "」", "『": "』", "[": "]", "„": "“"}


def is_verb(mention: SourceMention, text: Bitext) -> bool:
    """OntoNotes marks an event by its verb alone."""
    return mention.type is None and len(text.source.words_in(mention.span)) == 1


def project_trimmed(mention: SourceMention, text: Bitext) -> Outcome:
    own = text.source.words_in(mention.span)
    linked = text.targets(own) or text.targets(text.source.words_in(mention.head), weak=True)
    possessed = possession(mention, text)
    linked = {word: score for word, score in linked.items() if word not in possessed}
    if not linked:
        return "unaligned"
    heads = text.targets(text.source.words_in(mention.head))
    runs = _runs(list(linked), possessed, text)
    run = max(runs, key=lambda words: sum(linked[word] + 2 * heads.get(word, 0.0) for word in words))
    if is_verb(mention, text) and all(text.target.forms[w] in text.target_lists.auxiliaries for w in run):
        word = max(run, key=linked.__getitem__)  # `wants` is `will`: no stray function word
        return [Placement(range(word, word + 1), word, linked[word])]
    if mention.type != "pronoun":
        run = _grown(run, own, text)
    outcome = hull(mention, _without_edges(run, text) or run[:1], text)
    if isinstance(outcome, str):
        return outcome
    return [place._replace(words=balanced(place.words, text)) for place in outcome]


def _runs(linked: list[int], barred: set[int], text: Bitext) -> list[list[int]]:
    runs = [linked[:1]]
    for left, right in pairwise(linked):
        gap = range(left + 1, right)
        foreign = sum(1 for word in gap if text.sources(word))
        is_stray = foreign >= _STRAY or not barred.isdisjoint(gap)
        if is_stray or text.target_sentence(left) != text.target_sentence(right):
            runs.append([])
        runs[-1].append(right)
    return runs


def _grown(run: list[int], own: range, text: Bitext) -> list[int]:
    """With the neighbours that lean to it and to nothing else, such as the rest of a name in 卡瓦 诺."""
    content = [word for word in own if not text.source_lists.is_function_word(text.source.forms[word])]
    free = {word for word in text.targets(content, weak=True) if not text.sources(word)}
    first, last = run[0], run[-1]
    while first - 1 in free:
        first -= 1
    while last + 1 in free:
        last += 1
    return [*range(first, run[0]), *run, *range(run[-1] + 1, last + 1)]


def _without_edges(run: list[int], text: Bitext) -> list[int]:
    """No phrase opens with a preposition or ends with a particle such as 的, nor with a comma."""
    lists = text.target_lists

    def is_loose(word: int) -> bool:
        form = text.target.forms[word]
        is_determiner = form in lists.articles or lists.is_pronoun(form)
        return is_punctuation(form) or (lists.is_function_word(form) and not is_determiner)

    solid = [word for word in run if not is_loose(word)]
    return [word for word in run if solid and solid[0] <= word <= solid[-1]]


def balanced(words: range, text: Bitext) -> range:
    """With the bracket or quotation mark that closes, or opens, one that is inside."""
    forms = text.target.forms
    sentence = text.target.sentence_words[text.target_sentence(words[0])]
    inside = forms[words.start : words.stop]
    for opening, closing in _PAIRED.items():
        excess = inside.count(opening) - inside.count(closing)
        if excess > 0 and words.stop in sentence and forms[words.stop] == closing:
            words = range(words.start, words.stop + 1)
        elif excess < 0 and words.start - 1 in sentence and forms[words.start - 1] == opening:
            words = range(words.start - 1, words.stop)
    if inside.count('"') % 2:
        if inside[-1] != '"' and words.stop in sentence and forms[words.stop] == '"':
            words = range(words.start, words.stop + 1)
        elif inside[0] != '"' and words.start - 1 in sentence and forms[words.start - 1] == '"':
            words = range(words.start - 1, words.stop)
    return words
