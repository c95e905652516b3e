"""A parse, corrected by the word classes of its language's record."""

from dataclasses import replace

from comealps_datasets.languages.record import Language
from comealps_datasets.records.document import Side
from comealps_datasets.records.parse import Parse, Token

# A listed form may be spelt like one of these, and the tagger tells them apart well: `meine`, `that`.
_HOMOGRAPHS = ("VERB", "AUX", "ADP", "SCONJ", "CCONJ")
_OPEN = ("NOUN", "PROPN", "ADJ", "X")
_TAGS = {"articles": "DET", "adpositions": "ADP", "conjunctions": "CCONJ", "auxiliaries": "AUX"}


def with_word_classes(side: Side, language: Language) -> Side:
    listed = {form for form in side.vocabulary if language.is_closed_class(form)}
    if not listed:
        return side
    tokens = list(side.parse)
    for word, form in enumerate(side.forms):
        if form in listed:
            tokens[word] = _corrected(word, form, side.parse, language)
    return replace(side, parse=Parse(tokens))


def _corrected(word: int, form: str, parse: Parse, language: Language) -> Token:
    token = parse[word]
    is_acronym = len(form) > 1 and form.isupper()  # US, IT
    if token.upos in _HOMOGRAPHS or (token.upos in _OPEN and (is_acronym or parse.dependents(word, "det"))):
        return token
    if not language.is_pronoun(form):
        tag = next((tag for name, tag in _TAGS.items() if form in getattr(language, name)), "PART")
        return token._replace(upos=tag, nominal=0.0) if token.upos in _OPEN and form.islower() else token
    return token if token.features.pron_type == "Art" else listed_pronoun(token, form, language)


def listed_pronoun(token: Token, form: str, language: Language) -> Token:
    features = token.features
    if person := language.person(form):
        features = features._replace(person=str(person), pron_type="Prs")
    elif form in language.relatives and form not in language.also_demonstrative:
        features = features._replace(pron_type="Rel")
    elif not features.pron_type:
        features = features._replace(pron_type="Dem")
    if form in language.possessives and form not in language.also_personal:
        features = features._replace(poss="Yes")
    if form in language.reflexives:
        features = features._replace(reflex="Yes")
    return token._replace(upos="DET" if token.upos == "DET" else "PRON", features=features)
