"""What a word's tag and features say of it as a mention."""

from comealps_datasets.records.document import Gender, MentionType, Number, PronounType
from comealps_datasets.records.parse import Token

NOUNS = ("NOUN", "PROPN")
FUNCTION_WORDS = ("ADP", "AUX", "CCONJ", "DET", "PART", "PUNCT", "SCONJ")

_GENDERS: dict[str, Gender] = {"Masc": "masculine", "Fem": "feminine", "Neut": "neuter", "Com": "common"}
_NUMBERS: dict[str, Number] = {"Sing": "singular", "Plur": "plural"}
_TYPES: dict[str, MentionType] = {
    "PRON": "pronoun",
    "DET": "pronoun",
    "PROPN": "name",
    "X": "name",
    "NOUN": "nominal",
    "NUM": "nominal",
    "ADJ": "nominal",
    "SYM": "nominal",
}


def mention_type(head: Token, words: int) -> MentionType | None:
    """`some of the children` is a nominal, and `we two` a pronoun. A verb has no type."""
    kind = _TYPES.get(head.upos)
    return "nominal" if kind == "pronoun" and words > 2 and head.features.pron_type != "Prs" else kind


def gender(token: Token) -> Gender | None:
    return _GENDERS.get(token.features.gender)


def number(token: Token) -> Number | None:
    return _NUMBERS.get(token.features.number)


def is_pronoun(token: Token) -> bool:
    """Possessive determiners count, and other determiners only where they stand alone."""
    if token.upos == "DET":
        features = token.features
        return bool(features.poss or features.pron_type == "Prs" or token.relation != "det")
    # Korean treebanks tag a word by its case ending.
    return token.upos == "PRON" or (token.upos in ("ADV", "NOUN") and token.features.pron_type == "Prs")


def person(token: Token) -> int | None:
    return int(token.features.person) if token.features.person else None


def pronoun_type(token: Token) -> PronounType | None:
    """None for an indefinite or interrogative one."""
    features = token.features
    if "Rel" in features.pron_type:
        return "relative"
    if features.poss:
        return "possessive"
    if features.reflex:
        return "reflexive"
    if features.pron_type == "Dem":
        return "demonstrative"
    return "personal" if features.pron_type == "Prs" or features.person else None


def agrees(pronoun: Token, antecedent: Token) -> bool | None:
    """Whether the two fit in gender and number; None if neither shows on both."""
    pairs = zip(of_referent(pronoun), of_referent(antecedent), strict=True)
    shared = [set(ours.split(",")) & set(theirs.split(",")) for ours, theirs in pairs if ours and theirs]
    return all(shared) if shared else None


def of_referent(token: Token) -> tuple[str, str]:
    """A possessive determiner's own features are those of what is owned."""
    features = token.features
    if features.poss and token.upos in ("DET", "PRON"):
        return features.possessor_gender, features.possessor_number
    return features.gender, features.number
