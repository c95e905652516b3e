"""A pronoun's place in the translation, for target languages whose pronouns are listed."""

from comealps_datasets.records.document import SourceMention
from comealps_datasets.steps.projection.bitext import Bitext, Placement, is_punctuation

_WEAK = 0.6  # what is left of the confidence when the link is a weak one,
_TAKEN = 0.5  # and when another source word has a better claim
_MIN_CONFIDENCE = 0.2


def is_lone_pronoun(mention: SourceMention, text: Bitext) -> bool:
    return mention.type == "pronoun" and len(text.source.words_in(mention.span)) == 1


def role_of(mention: SourceMention, text: Bitext) -> str:
    """`subject`, `object` or `possessive`; or `either`, where the neighbours of `you` or `it` do not tell."""
    side, lists = text.source, text.source_lists
    if mention.pronoun_type == "possessive":
        return "possessive"
    if mention.text not in lists.subject_pronouns or mention.text not in lists.object_pronouns:
        return "subject" if mention.text in lists.subject_pronouns else "object"
    word, sentence = side.words_in(mention.span).start, side.sentence_words[mention.sentence]
    before, after = (side.forms[near] if near in sentence else "" for near in (word - 1, word + 1))
    if is_punctuation(before) or before in lists.conjunctions or after in lists.auxiliaries:
        return "subject"
    if before in lists.auxiliaries and not is_punctuation(after):
        return "subject"
    if before in lists.auxiliaries and after == "?":  # `Where is it?`, `Who did it?`
        return "either"
    return (
        "object"
        if before in lists.adpositions or is_punctuation(after) or lists.is_closed_class(after)
        else "either"
    )


def pronoun_places(mention: SourceMention, text: Bitext) -> list[Placement]:
    """The target pronouns that are linked to it, the surest first."""
    own = text.source.words_in(mention.span)
    weak = {word: _WEAK * score for word, score in text.targets(own, weak=True).items()}
    places = []
    for word, score in (weak | text.targets(own)).items():
        if _is_pronoun(word, own[0], text) and _persons_fit(word, own[0], text):
            rival = max((other for i, other in text.sources(word).items() if i not in own), default=0)
            confidence = score * (_TAKEN if rival > score else 1.0)
            if confidence > _MIN_CONFIDENCE:
                places.append(Placement(range(word, word + 1), word, confidence, "pronoun"))
    return sorted(places, key=lambda place: -place.confidence) or _fused_places(own[0], text)


def _fused_places(source_word: int, text: Bitext) -> list[Placement]:
    """`in it` is one word in `darin` and `y`, which the aligner tends to give to the preposition."""
    if source_word == 0 or text.source.forms[source_word - 1] not in text.source_lists.adpositions:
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
    form, lists = text.target.forms[word], text.target_lists
    return form in lists.articles or form in lists.demonstrative_determiners


def _persons_fit(word: int, source_word: int, text: Bitext) -> bool:
    """`you` and `we` may become `on` or `man`, but `I` is no relative pronoun and `she` no `ma`."""
    form, source, lists = text.target.forms[word], text.source.forms[source_word], text.target_lists
    ours, theirs = text.source_lists.person(source), lists.person(form)
    is_gendered = source.casefold() in text.source_lists.agreement["gendered_pronouns"]
    if lists.pronouns_for_any_person and lists.also_personal and (ours in (1, 2) or is_gendered):
        # Where 自己 and 大家 stand for any person, the third person and the demonstratives do not.
        if theirs is None:
            return form in lists.reflexives or form in lists.also_personal
        return (ours == 3) == (theirs == 3)
    if ours in (1, 2):
        return theirs is not None or lists.pronouns_for_any_person
    if form in lists.bound_reflexives and source not in text.source_lists.reflexives:
        return text.source.forms[source_word - 1] in text.source_lists.adpositions  # `with him`, `bei sich`
    return not (text.source_lists.has_word_classes and theirs in (1, 2))


def _is_pronoun(word: int, source_word: int, text: Bitext) -> bool:
    form, source, lists = text.target.forms[word], text.source.forms[source_word], text.source_lists
    # `her hand` becomes `la main` and `die Hand`: what could be a pronoun is then an article.
    is_possessive = source in lists.possessives
    if is_possessive and source in lists.also_personal:  # the words after the two must be linked
        is_possessive = source_word + 1 in text.sources(word + 1)
    return form in text.target_lists.pronouns and not (is_possessive and form in text.target_lists.articles)
