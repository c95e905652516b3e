"""The pronouns of other genders that leave a sentence grammatical."""

from collections.abc import Iterator

from comealps_datasets.evaluation.agreement import Grammar
from comealps_datasets.languages.word_lists import folded
from comealps_datasets.records.document import Side
from comealps_datasets.records.parse import Token
from comealps_datasets.text.morphology import NOUNS

_HARMLESS = ("case", "punct", "advmod", "cc", "mark", "discourse")  # below a pronoun, these show no gender
_ENGLISH = dict.fromkeys(("he", "she", "they"), "subject") | dict.fromkeys(("him", "her", "them"), "object")
_RELATIONS = dict.fromkeys(("nsubj", "expl"), "subject") | dict.fromkeys(("obj", "iobj", "obl"), "object")


def is_in_paradigm(form: str, grammar: Grammar) -> bool:
    return any(folded(form) in row for rows in grammar.record.paradigms.values() for row in rows)


def variants(side: Side, word: int, english: str, grammar: Grammar) -> list[str]:
    form, record = side.forms[word], grammar.record
    functions = _functions(side, word, english)
    if word and side.forms[word - 1] in record.fixed_after:
        return []
    if any(side.parse[other].features.gender for other in _may_agree(side, word, functions, grammar)):
        return []
    names = {*functions, side.parse[word].features.case.lower(), "any"}
    rows = [
        row for name, own in record.paradigms.items() if name in names for row in own if folded(form) in row
    ]
    # Where the word's function is open, only a form that serves for each will do: "es" for "sie".
    others = [other for other in (rows[0] if rows else ()) if all(other in row for row in rows)]
    return [_cased_like(other, form) for other in others if other != folded(form)]


def _functions(side: Side, word: int, english: str) -> list[str]:
    token = side.parse[word]
    if token.features.poss and token.relation in ("det", "nmod"):
        return ["possessive"]
    if side.parse.dependents(word, "case"):
        return ["governed"]
    if (function := _RELATIONS.get(token.relation)) is None:
        return []
    case_fits = not token.features.case or (token.features.case == "Nom") == (function == "subject")
    return [function] if case_fits and _ENGLISH.get(english, function) == function else ["subject", "object"]


def _may_agree(side: Side, word: int, functions: list[str], grammar: Grammar) -> Iterator[int]:
    parse, head = side.parse, word + side.parse[word].parent
    for child in parse.children[word]:
        if parse[child].relation not in _HARMLESS:
            yield from parse.subtree(child)
    if "object" in functions:
        # `je l'ai prise`, `je la trouve belle`
        yield from [head] * bool(grammar.record.participle_objects and grammar.is_perfect(side, head))
        others = parse.dependents(head, "xcomp", "advcl")
        yield from (other for other in others if not parse.dependents(other, "nsubj", "mark"))
    predicates = [head] * ("subject" in functions)
    for predicate in predicates:
        is_noun = parse[predicate].upos in NOUNS
        if not grammar.is_perfect(side, predicate) and not (is_noun and parse.dependents(predicate, "case")):
            yield predicate
        for child in parse.children[predicate]:
            token = parse[child]
            if token.relation in ("conj", "xcomp", "advcl") and not parse.dependents(child, "nsubj", "expl"):
                predicates.append(child)
            elif token.relation in ("aux", "cop", "dislocated") or _floats(token):
                yield child


def _floats(token: Token) -> bool:
    """`Cassée, elle bourdonne`, `ils viennent tous`."""
    return (token.upos == "ADJ" and token.relation != "amod") or token.features.pron_type in ("Tot", "Emp")


def _cased_like(word: str, model: str) -> str:
    if len(model) > 1 and model.isupper():
        return word.upper()
    return word.capitalize() if model[0].isupper() else word
