"""A pronoun's place in the translation, for target languages whose pronouns are listed."""

import re

from comealps_datasets.records.document import SourceMention
from comealps_datasets.steps.projection.bitext import Bitext, Placement

_WEAK = 0.6  # what is left of the confidence when the link is a weak one,
_TAKEN = 0.5  # and when another source word has a better claim
_MIN_CONFIDENCE = 0.2
_DEMONSTRATIVE = re.compile("ce|cet|cette|ces|(?:dies|jen)e[mnrs]?", re.IGNORECASE)


def is_lone_pronoun(mention: SourceMention, text: Bitext) -> bool:
    return mention.type == "pronoun" and len(text.source.words_in(mention.span)) == 1


def pronoun_places(mention: SourceMention, text: Bitext) -> list[Placement]:
    """The target pronouns that are linked to it, the surest first."""
    own = text.source.words_in(mention.span)
    weak = {word: _WEAK * score for word, score in text.targets(own, weak=True).items()}
    places = []
    for word, score in (weak | text.targets(own)).items():
        if _is_pronoun(word, own[0], text) and _persons_fit(word, own[0], text):
            rival = max(
                (other for source, other in text.sources(word).items() if source not in own), default=0
            )
            confidence = score * (_TAKEN if rival > score else 1.0)
            if confidence > _MIN_CONFIDENCE:
                places.append(Placement(range(word, word + 1), word, confidence, "pronoun"))
    return sorted(places, key=lambda place: -place.confidence) or _fused_places(own[0], text)


def _fused_places(source_word: int, text: Bitext) -> list[Placement]:
    """`in it` is one word in `darin` and `y`, which the aligner tends to give to the preposition."""
    if source_word == 0 or not text.source_lists.is_adposition(text.source.forms[source_word - 1]):
        return []
    forms, lists = text.target.forms, text.target_lists
    return [
        Placement(range(word, word + 1), word, _WEAK * score, "pronoun")
        for word, score in text.targets([source_word - 1]).items()
        if lists.is_pronoun(forms[word])
        and not lists.is_function_word(forms[word])
        and lists.person(forms[word]) is None
        and len(text.sources(word)) == 1
        and _persons_fit(word, source_word, text)
    ]


def may_be_determiner(word: int, text: Bitext) -> bool:
    """`it` may have become `la lampe` or `cette idée`. Only a tagger can tell that from a pronoun."""
    form = text.target.forms[word]
    return text.target_lists.is_article(form) or bool(_DEMONSTRATIVE.fullmatch(form))


def _persons_fit(word: int, source_word: int, text: Bitext) -> bool:
    """`you` and `we` may become `on` or `man`, but `I` is no relative pronoun and `she` no `ma`."""
    ours = text.source_lists.person(text.source.forms[source_word])
    theirs = text.target_lists.person(text.target.forms[word])
    if ours in (1, 2):
        return theirs is not None or text.target.lang in ("zh", "ja")  # 自己 serves every person
    return not (text.source_lists.classes and theirs in (1, 2))


def _is_pronoun(word: int, source_word: int, text: Bitext) -> bool:
    form, lists = text.target.forms[word], text.target_lists
    if not lists.is_pronoun(form):
        return False
    # `her hand` becomes `la main` and `die Hand`: what could be a pronoun is then an article.
    return not (lists.is_article(form) and _is_possessive(source_word, word, text))


def _is_possessive(source_word: int, word: int, text: Bitext) -> bool:
    if text.source.lang != "en":
        return False
    form = text.source.forms[source_word].casefold()
    if form == "her":  # a possessive if the word after it is translated by the word after the article
        return source_word + 1 in text.sources(word + 1)
    return form in ("my", "your", "his", "its", "our", "their")
