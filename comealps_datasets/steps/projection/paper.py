"""The rule of section 3 of the COME-ALPs paper: all that lies between a mention's aligned words."""

from collections.abc import Collection
from statistics import fmean

from comealps_datasets.records.document import SourceMention
from comealps_datasets.steps.projection.bitext import Bitext, Outcome, Placement, is_punctuation


def project_by_hull(mention: SourceMention, text: Bitext) -> Outcome:
    """The target words aligned to `mention`, gaps included, unless they are one function word."""
    return hull(mention, text.targets(text.source.words_in(mention.span)), text)


def hull(mention: SourceMention, linked: Collection[int], text: Bitext) -> Outcome:
    if not linked:
        return "unaligned"
    words, own = range(min(linked), max(linked) + 1), text.source.words_in(mention.span)
    if len(words) == 1 and _is_function_word(words[0], mention, text):
        return "function_word"
    heads = {w: score for w, score in text.targets(text.source.words_in(mention.head)).items() if w in words}
    scores = text.targets(own, weak=True) | text.targets(own)
    content = [word for word in linked if not _is_function_word(word, mention, text)]
    head = max(heads.keys() & content or content or linked, key=lambda word: (scores.get(word, 0.0), word))
    # A gap that translates other words of the source is a sign of a stray link.
    foreign = sum(1 for word in words if word not in linked and text.sources(word))
    confidence = fmean(scores.get(word, 0.0) for word in linked) * (1 - foreign / len(words))
    return [Placement(words, head, confidence * (1.0 if heads else 0.5))]


def _is_function_word(word: int, mention: SourceMention, text: Bitext) -> bool:
    form, lists = text.target.forms[word], text.target_lists
    if is_punctuation(form):
        return True
    if mention.type == "pronoun" and (lists.is_pronoun(form) or not lists.has_word_classes):
        return False
    own = text.source.words_in(mention.span)
    sources = [text.source.forms[source] for source in text.sources(word) if source in own]
    from_function_words = bool(sources) and all(map(text.source_lists.is_function_word, sources))
    if lists.has_word_classes and not lists.is_pronoun(form):
        return lists.is_function_word(form)
    # Without a list, or for a form such as `la` that is both, the source words tell.
    return from_function_words and len(own) > 1
