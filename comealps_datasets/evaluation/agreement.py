"""The genders and numbers that a word may have, by its tags and by its language's record."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product

from comealps_datasets.languages.lexicon import lexicon_named
from comealps_datasets.languages.record import SHIPPED, Language, shipped
from comealps_datasets.languages.word_lists import Words, folded
from comealps_datasets.records.document import Mention, Side, SourceMention
from comealps_datasets.records.parse import Token
from comealps_datasets.text.morphology import NOUNS, of_referent, person

# Such as {"m.sg", "n.sg"} for German "ihm". A word that shows neither gender nor number has none: "ça".
Classes = frozenset[str]
NONE: Classes = frozenset()

_GENDERS = {"Masc": "m", "Fem": "f", "Neut": "n", "Com": "mf"}
_NUMBERS = {"Sing": "sg", "Plur": "pl", "Dual": "pl"}
_DOUBTFUL = 0.5  # a link that is rated lower is more often wrong than right


@cache
def classes_named(names: str) -> Classes:
    """Of a record's key, such as `m n pl`."""
    found: set[str] = set()
    for name in set(names.split()) - {"none"}:
        gender, _, number = name.partition(".")
        found |= (
            {f"{each}.{name}" for each in "mfn"} if name in ("sg", "pl") else {f"{gender}.{number or 'sg'}"}
        )
    return frozenset(found)


SINGULAR, PLURAL = classes_named("sg"), classes_named("pl")
MASCULINE, FEMININE, NEUTER = (classes_named(f"{gender} {gender}.pl") for gender in "mfn")
_ALIKE = classes_named("m n")  # in the oblique cases, where the tagger has to guess


def names_of(classes: Classes) -> tuple[str, ...]:
    """As short as a record would have them."""
    whole = [name for name in ("sg", "pl") if classes >= classes_named(name)]
    return (*sorted(name.removesuffix(".sg") for name in classes - classes_named(" ".join(whole))), *whole)


@cache
def _tagged(gender: str, number: str) -> Classes:
    genders = "".join(_GENDERS.get(each, "") for each in gender.split(",")) or "mfn"
    numbers = [_NUMBERS[each] for each in number.split(",") if each] or ["sg", "pl"]
    return frozenset(map(".".join, product(genders, numbers))) if gender or number else NONE


def tagged(token: Token) -> Classes:
    return _tagged(token.features.gender, token.features.number)


def shows_gender(classes: Classes) -> bool:
    return any(
        bool(classes & number & MASCULINE) != bool(classes & number & FEMININE)
        for number in (SINGULAR, PLURAL)
    ) or bool(classes and classes <= NEUTER)


def required_classes(english: str) -> Classes:
    """What an English pronoun says of its referent."""
    return _listed(folded(english), shipped("en").agreement.pronouns) or NONE


def is_gendered(english: str) -> bool:
    return required_classes(english) in (classes_named("m"), classes_named("f"))


def is_judged(mention: SourceMention) -> bool:
    return bool(mention.antecedent_id and required_classes(mention.text))


def is_unreliable(pronoun: SourceMention) -> bool:
    return pronoun.reliability is not None and pronoun.reliability < _DOUBTFUL


def is_coordination(mention: Mention) -> bool:
    """An English one, which does not agree as its first noun does."""
    return "and" in mention.text[mention.head_start - mention.start :].split()[:4]


def is_notional(pronoun: str, noun: Mention) -> bool:
    """Whether an English pronoun differs in number from its noun: `the staff ... they`."""
    # Older datasets have no number.
    has_plural = noun.number == "plural" if noun.number else noun.text[noun.head_end - noun.start - 1] == "s"
    is_plural = required_classes(pronoun) == PLURAL
    return is_plural != has_plural and (is_plural or noun.type != "name") and not is_coordination(noun)


def languages_with_rules() -> list[str]:
    return [code for code in SHIPPED if code != "en" and shipped(code).agreement.pronouns]


def _listed(word: str, table: Mapping[str, Words]) -> Classes | None:
    """A word that is spelt out is not looked up by its ending."""
    names = [name for name, words in table.items() if word in words.forms]
    names = names or [name for name, words in table.items() if word in words]
    return None if not names else NONE if "none" in names else classes_named(" ".join(names))


class Grammar:
    """Of one language. Words go by their numbers in a parsed side."""

    def __init__(self, language: Language) -> None:
        self.language, self.record = language, language.agreement
        self.has_rules = bool(self.record.pronouns)
        self.lexicon = lexicon_named(self.record.lexicon) if self.record.lexicon else None

    def is_open(self, english: str) -> bool:
        """Whether the gender of the pronoun's translation depends on its noun."""
        return english in self.record.open if self.record.open else not is_gendered(english)

    def listed_pronoun(self, form: str) -> Classes | None:
        return _listed(folded(form), self.record.pronouns)

    def pronoun(self, side: Side, word: int) -> Classes:
        token, parse = side.parse[word], side.parse
        if (classes := self.listed_pronoun(side.forms[word])) is None:
            is_personal = (
                person(token) == 3 and token.features.pron_type == "Prs" and not token.features.reflex
            )
            return _tagged(*of_referent(token)) if is_personal and self.has_rules else NONE
        if classes == SINGULAR and parse.dependents(word, "case") and not token.features.poss:
            return classes & tagged(token) or classes  # `avec lui`, though the clitic serves both genders
        return classes

    def noun(self, side: Side, word: int) -> Classes:
        """What may agree with it."""
        token, parse, form = side.parse[word], side.parse, folded(side.forms[word])
        determiners = [tagged(parse[child]) for child in parse.dependents(word, "det", "amod")]
        # A bare name takes the gender of whatever noun one thinks of: `Apple und seine Kunden`, `sie haben`.
        is_name = token.upos == "PROPN" and not parse.dependents(word, "det")
        if token.upos not in NOUNS or is_name or parse.dependents(word, "conj"):
            return NONE
        if listed := _listed(form, self.record.nouns):
            return listed
        found = tagged(token)
        if self.lexicon and (known := classes_named(" ".join(self.lexicon.classes(form)))):
            found = found & known or known
        elif found and found < _ALIKE and token.features.case not in ("", "Nom", "Acc"):
            found = _ALIKE
        for child in parse.dependents(word, "det"):  # for a language whose genders the tagger has not learnt
            if own := _listed(folded(side.forms[child]), self.record.determiners):
                found = found & own or own
        # Where the noun and its determiner disagree, either may be the slip.
        found = found.union(*(classes for classes in determiners if found and not classes & found))
        more = (
            classes_named(to) for name, to in self.record.also_takes.items() if found & classes_named(name)
        )
        return found.union(*more)

    def may_be_impersonal(self, side: Side, head: int, pronoun: int | None = None) -> bool:
        """Whether it may have an expletive: `es gibt`, `es ist ein Fehler`, `es ist schwer, zu gehen`."""
        parse, token = side.parse, side.parse[head]
        words = (head, *parse.dependents(head, "aux", "cop", "xcomp"))
        is_nominal = token.upos in (*NOUNS, "PRON", "DET", "NUM") and not parse.dependents(head, "case")
        clauses = parse.dependents(head, "csubj")
        if token.upos == "ADJ":
            infinitives = (w for w in parse.dependents(head, "advcl") if parse[w].features.verb_form == "Inf")
            clauses = [*clauses, *parse.dependents(head, "ccomp", "xcomp"), *infinitives]
        has_other = (
            pronoun is not None
            and parse[pronoun].relation != "obj"
            and set(parse.dependents(head, "nsubj")) - {pronoun}
        )
        is_listed = any(folded(side.forms[each]) in self.record.impersonal for each in words)
        return bool(is_nominal or clauses or has_other or is_listed)

    def verb(self, side: Side, word: int) -> Classes:
        """What the subject of a verb or of a predicate adjective may be, if that shows a gender."""
        token = side.parse[word]
        if token.upos not in ("VERB", "AUX", "ADJ") or not token.features.gender:
            return NONE
        return _listed(folded(side.forms[word]), self.record.verbs) or tagged(token)

    def is_perfect(self, side: Side, verb: int) -> bool:
        """Such a participle does not agree with its subject: `elle a mangé`, but `elle a été vue`."""
        parse, listed = side.parse, self.record.perfect_auxiliaries
        perfect = {word for word in parse.children[verb] if folded(side.forms[word]) in listed}
        return bool(perfect) and perfect >= set(parse.dependents(verb, "aux", "cop"))

    def agreeing_verbs(self, side: Side, predicate: int) -> Iterator[int]:
        """The words of a predicate that show its subject's gender."""
        words = [] if self.is_perfect(side, predicate) else [predicate]
        yield from (
            word
            for word in (*side.parse.dependents(predicate, "aux", "cop"), *words)
            if self.verb(side, word)
        )
