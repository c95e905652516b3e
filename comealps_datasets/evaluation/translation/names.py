"""Whether a translation keeps to one rendering of a name."""

from collections.abc import Sequence
from unicodedata import east_asian_width

from comealps_datasets.evaluation.translation.aligned import Translation
from comealps_datasets.records.document import SourceMention, Span
from comealps_datasets.steps.projection.bitext import Bitext
from comealps_datasets.text.morphology import FUNCTION_WORDS

_VOWELS = "aeiouyаеиійоуыьюя"


def renderings(mentions: Sequence[SourceMention], translation: Translation) -> list[str]:
    """How each mention's head was translated, leaving out those that became a pronoun or nothing."""
    target, spans = translation.target, []
    for mention in mentions:
        if (found := translation.find(mention)) and (span := _name(*found)):
            spans.append(span._replace(segment=mention.segment))
    texts = list(map(target.text_of, spans))
    # A rendering counts as found again wherever its letters stand, which forgives an ending ("Sisos"),
    # a compound ("NASA-Chef") and a Chinese name that was cut into words in another way.
    margin = max(map(len, texts), default=0)
    around = [target.segments[s.segment][max(s.start - margin, 0) : s.end + margin].casefold() for s in spans]
    for text in sorted(dict.fromkeys(texts), key=len, reverse=True):
        # Cutting off a last letter forgives "Moskvy" for "Moskva"; only a vowel can be such an ending.
        stem = text.casefold()[: -1 if len(text) > 4 and text[-1] in _VOWELS else None]
        if (len(text) > 1 or east_asian_width(text) == "W") and all(stem in place for place in around):
            return [text] * len(texts)
    return texts


def _name(text: Bitext, word: int) -> Span | None:
    target, others = text.target, (*FUNCTION_WORDS, "PRON")
    linked = [
        i for i in text.ranked(word) if target.forms[i][0].isalnum() and target.parse[i].upos not in others
    ]
    # The aligner gives a short name the verb beside it too, and the cutter may have made one word of them.
    words = [i for i in linked if target.parse[i].upos not in ("VERB", "ADV")] or linked[:1]
    if not words:
        return None
    near = [index for index in words if abs(index - words[0]) <= 2]
    span = target.span_of(range(min(near), max(near) + 1))
    while span.end - span.start > 1 and target.text_of(span)[-1] in text.target_language.words.beside_names:
        span = span._replace(end=span.end - 1)
    return span
