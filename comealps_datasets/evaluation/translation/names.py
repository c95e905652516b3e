"""Whether a translation keeps to one rendering of a name."""

from collections.abc import Sequence

from comealps_datasets.evaluation.translation.aligned import Aligned
from comealps_datasets.languages.record import language_of
from comealps_datasets.records.document import SourceMention

_VOWELS = "aeiouyаеиійоуыьюя"


def renderings(mentions: Sequence[SourceMention], aligned: Aligned) -> list[str]:
    """How each mention's head was translated, leaving out those that became a pronoun or nothing."""
    target, lists = aligned.target, language_of(aligned.target.lang)
    found = []
    for mention in mentions:
        words = [
            index
            for index in aligned.links.get(aligned.word_at(mention.head), ())
            if target.forms[index][0].isalnum()
            and not (lists.is_pronoun(target.forms[index]) or lists.is_function_word(target.forms[index]))
        ]
        if words:
            near = [index for index in words if abs(index - words[0]) <= 2]
            found.append(range(min(near), max(near) + 1))
    texts = [target.text_of(target.span_of(words)) for words in found]
    # A rendering counts as found again wherever its letters stand, which forgives an ending ("Sisos"),
    # a compound ("NASA-Chef") and a Chinese name that was cut into words in another way.
    around = []
    for span in map(target.span_of, found):
        margin = max(map(len, texts))
        around.append(
            target.segments[span.segment][max(span.start - margin, 0) : span.end + margin].casefold()
        )
    for text in sorted(dict.fromkeys(texts), key=len, reverse=True):
        # Cutting off a last letter forgives "Moskvy" for "Moskva"; only a vowel can be such an ending.
        stem = text.casefold()[: -1 if len(text) > 4 and text[-1] in _VOWELS else None]
        if len(text) > 1 and all(stem in place for place in around):
            return [text] * len(texts)
    return texts
