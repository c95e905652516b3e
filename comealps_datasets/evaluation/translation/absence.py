"""Why a translation has no word for a pronoun: it is missing, or the sentence does not need it."""

from typing import Literal

from comealps_datasets.languages.word_lists import folded
from comealps_datasets.records.parse import Parse
from comealps_datasets.steps.projection.bitext import Bitext
from comealps_datasets.steps.projection.clauses import Clause

Absence = Literal["empty_line", "untranslated", "no_pronoun", "recast", "shared_subject", "dropped"]

_MIN_LINKED = 0.2  # of a sentence's words; a translation has most of them linked
_MIN_WORDS = 5  # below this, a free translation may well have no link
_MIN_SUPPORT = 0.5  # of the link between the two governors


def is_untranslated(word: int, text: Bitext, given: str) -> bool:
    """Whether the sentence of `word` was left out, replaced by other text, or copied from `given`."""
    source, forms = text.source, text.target.forms
    sentence = source.sentence_words[source.sentence_at(source.words[word])]
    words = [
        index for index in sentence if source.forms[index].isalpha() and source.parse[index].upos != "PROPN"
    ]
    if len(words) < _MIN_WORDS:
        return False
    translated = sum(
        any(forms[j][0].isalpha() and not _stands_in(forms[j], given) for j in text.ranked(i)) for i in words
    )
    return translated < _MIN_LINKED * len(words)


def _stands_in(form: str, text: str) -> bool:
    return form in (text.split() if form.isascii() and len(form) < 4 else text)


def why_absent(clause: Clause) -> Absence:
    """`no_pronoun` only where the pronoun's governor is still there, and lacks just that."""
    text, head = clause.text, clause.governor
    parse, role = text.target.parse, "subject" if clause.role == "expletive" else clause.role
    if head is None or not is_literal(clause):
        return "recast"
    if role == "subject" and _has_shared_subject(head, parse):
        return "shared_subject"
    lacks = {"subject": _lacks_subject, "object": _lacks_object, "possessive": _lacks_possessor}.get(role)
    if not lacks or not lacks(head, clause):
        return "recast"
    return "dropped" if role in text.target_language.dropping.roles else "no_pronoun"


def is_literal(clause: Clause) -> bool:
    """Whether the pronoun's governor has a translation of its own."""
    return clause.support >= _MIN_SUPPORT


def _has_shared_subject(verb: int, parse: Parse) -> bool:
    while not _has_subject(verb, parse) and parse[verb].relation == "conj":
        if _has_subject(verb := verb + parse[verb].parent, parse):
            return True
    return False


def _has_subject(verb: int, parse: Parse) -> bool:
    """The reflexive of `ztratila se` is an expletive too, but no subject."""
    subjects = (w for each in _verbs(verb, parse) for w in parse.dependents(each, "nsubj", "csubj", "expl"))
    return any(not parse[word].features.reflex for word in subjects)


def _verbs(head: int, parse: Parse) -> list[int]:
    return [head, *parse.dependents(head, "aux", "cop")]


def _lacks_subject(head: int, clause: Clause) -> bool:
    target, language = clause.text.target, clause.text.target_language
    verbs = [word for word in _verbs(head, target.parse) if target.parse[word].upos in ("VERB", "AUX")]
    # A Slavic past is a participle, and a Chinese verb has no form.
    finite = ("Fin", "Part", "") if "subject" in language.dropping.roles else ("Fin",)
    is_finite = any(target.parse[verb].features.verb_form in finite for verb in verbs)
    return is_finite and not _has_subject(head, target.parse) and not _is_impersonal_passive(head, clause)


def _is_impersonal_passive(head: int, clause: Clause) -> bool:
    """`es wird gewartet` for `they wait` needs no `es`, but `it is sent` has a subject in any language."""
    source, target = clause.text.source.parse, clause.text.target
    listed = clause.text.target_language.agreement.impersonal_passive
    return (
        source[clause.word + source[clause.word].parent].features.verb_form != "Part"
        and target.parse[head].features.verb_form == "Part"
        and any(folded(target.forms[verb]) in listed for verb in target.parse.dependents(head, "aux"))
    )


def _lacks_object(head: int, clause: Clause) -> bool:
    """A passive has made a subject of it, so the subject must still be the source's."""
    text, source, parse = clause.text, clause.text.source.parse, clause.text.target.parse
    agents = text.targets(source.dependents(clause.word + source[clause.word].parent, "nsubj"))
    is_active = any(
        word in agents for each in parse.dependents(head, "nsubj") for word in parse.subtree(each)
    )
    complements = parse.dependents(head, "obj", "iobj", "ccomp", "xcomp", "expl")
    return parse[head].upos == "VERB" and is_active and not complements


def _lacks_possessor(head: int, clause: Clause) -> bool:
    """An article will do, and a plural or a noun after a preposition may stand bare."""
    parse = clause.text.target.parse
    token, others = parse[head], parse.dependents(head, "det", "nmod", "nummod", "case")
    return (
        token.upos == "NOUN" and token.features.number != "Plur" and token.relation != "conj" and not others
    )
