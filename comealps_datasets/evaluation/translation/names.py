"""Whether a translation keeps to one rendering of a name."""

from collections.abc import Sequence

from comealps_datasets.evaluation.translation.questions import last_word
from comealps_datasets.records.document import SourceMention
from comealps_datasets.steps.projection.bitext import Bitext

_VOWELS = "aeiouyаеиійоуыьюя"


def renderings(mentions: Sequence[SourceMention], aligned: Bitext) -> list[str]:
    """How each mention's head was translated, leaving out those that became a pronoun or nothing."""
    target, lists = aligned.target, aligned.target_language
    found = []
    for mention in mentions:
        linked = {i: target.forms[i] for i in aligned.ranked(last_word(aligned.source, mention.head))}
        words = [i for i, form in linked.items() if form[0].isalnum() and not lists.is_closed_class(form)]
        if words:
            near = [index for index in words if abs(index - words[0]) <= 2]
            found.append(range(min(near), max(near) + 1))
    texts = [target.text_of(target.span_of(words)) for words in found]
    # A rendering counts as found again wherever its letters stand, which forgives an ending ("Sisos"),
    # a compound ("NASA-Chef") and a Chinese name that was cut into words in another way.
    margin, spans = max(map(len, texts), default=0), map(target.span_of, found)
    around = [target.segments[s.segment][max(s.start - margin, 0) : s.end + margin].casefold() for s in spans]
    for text in sorted(dict.fromkeys(texts), key=len, reverse=True):
        # Cutting off a last letter forgives "Moskvy" for "Moskva"; only a vowel can be such an ending.
        stem = text.casefold()[: -1 if len(text) > 4 and text[-1] in _VOWELS else None]
        if len(text) > 1 and all(stem in place for place in around):
            return [text] * len(texts)
    return texts
