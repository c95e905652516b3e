"""The rule of section 3 of the COME-ALPs paper: all that lies between a mention's aligned words."""

from statistics import fmean

from comealps_datasets.records.document import SourceMention
from comealps_datasets.steps.projection.bitext import Bitext, Outcome, Placement
from comealps_datasets.text.morphology import FUNCTION_WORDS, is_pronoun, mention_type


def project_by_hull(mention: SourceMention, text: Bitext) -> Outcome:
    """The target words aligned to `mention`, gaps included, unless they are one function word."""
    own = text.source.words_in(mention.span)
    if not (linked := text.targets(own)):
        return "unaligned"
    words = range(min(linked), max(linked) + 1)
    if len(words) == 1 and _is_function_word(words[0], text):
        return "function_word"
    heads = {w: score for w, score in text.targets(text.source.words_in(mention.head)).items() if w in words}
    scores = text.targets(own, weak=True) | linked
    content = [word for word in linked if not _is_function_word(word, text)]
    head = max(heads.keys() & content or content or linked, key=lambda word: (scores.get(word, 0.0), word))
    # A gap that translates other words of the source is a sign of a stray link.
    foreign = sum(1 for word in words if word not in linked and text.sources(word))
    confidence = fmean(scores.get(word, 0.0) for word in linked) * (1 - foreign / len(words))
    kind = mention_type(text.target.parse[head], len(words))
    return [Placement(words, head, confidence * (1.0 if heads else 0.5), kind)]


def _is_function_word(word: int, text: Bitext) -> bool:
    token = text.target.parse[word]
    return token.upos in FUNCTION_WORDS and not is_pronoun(token)
