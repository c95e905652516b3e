"""Parsed sides that no model made, for tests of the steps after the models."""

from dataclasses import replace

from hypothesis import strategies as st

from comealps_datasets.records.document import Side
from comealps_datasets.records.parse import RELATIONS, UPOS, Features, Parse, Token
from comealps_datasets.text.segmentation import segment

_FIELDS = {
    "gender": ("Masc", "Fem", "Neut"),
    "number": ("Sing", "Plur"),
    "person": ("1", "2", "3"),
    "pron_type": ("Prs", "Dem", "Rel", "Art"),
    "verb_form": ("Fin", "Inf", "Part"),
}
_FEATURES = {value: (field, value) for field, values in _FIELDS.items() for value in values}
_FEATURES |= {"Poss": ("poss", "Yes"), "Reflex": ("reflex", "Yes"), "Clitic": ("clitic_person", "3")}


def parsed(lang, *segments):
    """A word is `form/TAG/relation+offset/features`: `she/PRON/nsubj+1/Prs,3`. A root has no relation."""
    words = [[word.split("/") for word in line.split()] for line in segments]
    side = segment(Side(lang, tuple(" ".join(word[0] for word in line) for line in words)), tokenized=True)
    return replace(side, parse=Parse(_token(*word[1:]) for line in words for word in line))


def _token(upos, attachment="", features=""):
    relation = attachment.rstrip("+-0123456789")
    features = Features(**dict(_FEATURES[name] for name in features.split(",") if name))
    is_nominal = upos in ("NOUN", "PROPN", "PRON")
    return Token(upos, int(attachment[len(relation) :] or 0), relation or "root", features, float(is_nominal))


@st.composite
def with_any_parse(draw, side):
    """Any tags and features, and any tree for each sentence."""
    tags = st.sampled_from(("PRON", "NOUN", "VERB")) | st.sampled_from(UPOS)
    relations = st.sampled_from(("nsubj", "obj", "det")) | st.sampled_from(RELATIONS)
    features = st.lists(st.sampled_from(list(_FEATURES)), max_size=4).map(",".join)
    tokens = {}
    for sentence in side.sentence_words:
        order = draw(st.permutations(sentence))
        for place, word in enumerate(order):
            attachment = f"{draw(relations)}{draw(st.sampled_from(order[:place])) - word:+}" if place else ""
            tokens[word] = _token(draw(tags), attachment, draw(features))
    return replace(side, parse=Parse(tokens[word] for word in sorted(tokens)))
