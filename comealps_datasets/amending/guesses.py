"""The type of a mention that an editor added. No model runs, so it follows from word lists and spelling."""

from typing import Any

from comealps_datasets.languages.record import Language
from comealps_datasets.records.document import Document, MentionType, Side, Span
from comealps_datasets.records.parse import Token
from comealps_datasets.text import morphology
from comealps_datasets.text.word_classes import listed_pronoun


def guessed_fields(
    side: Side, words: range, head: int, language: Language, *, is_source: bool
) -> dict[str, Any]:
    form = side.forms[head]
    fields: dict[str, Any] = {"gender": None, "number": None}
    if len(words) > 1 or not language.is_pronoun(form) or (len(form) > 1 and form.isupper()):
        kind = _type_by_spelling(side, head, language)
        return fields | {"type": kind} | ({"person": kind and 3, "pronoun_type": None} if is_source else {})
    token = listed_pronoun(Token("PRON", 0, "root"), form, language)
    pronoun_type, following = morphology.pronoun_type(token), side.forms[head + 1 : head + 2]
    if form in language.also_personal and any(
        f.isalnum() and not language.is_closed_class(f) for f in following
    ):
        pronoun_type = "possessive"
    own = {"person": morphology.person(token) or 3, "pronoun_type": pronoun_type}
    return fields | {"type": "pronoun"} | (own if is_source else {})


def unlinked_fields(document: Document, side: str, head: Span) -> dict[str, Any]:
    """What the analyser said of a word that is an unlinked pronoun, or the translation of one."""
    for p in document.unlinked_pronouns:
        if side == "source" and head == (p.segment, p.start, p.end):
            features = {"pronoun_type": p.pronoun_type, "gender": p.gender, "number": p.number}
            return features | {"type": "pronoun", "person": 3}
        if side == "target" and head == (p.segment, p.target_start, p.target_end):
            return {"gender": p.target_gender, "number": p.target_number}
    return {}


def _type_by_spelling(side: Side, head: int, language: Language) -> MentionType | None:
    """A capital marks a name, unless the sentence or the language wants one."""
    form = side.forms[head]
    if not language.pronouns or form.upper() == form.lower() or language.nouns_have_capitals:
        return None
    opens_sentence = side.sentence_words[side.sentence_at(side.words[head])].start == head
    is_common = form[0].islower() or (opens_sentence and form.istitle() and form.lower() in side.vocabulary)
    return "nominal" if is_common else "name"
