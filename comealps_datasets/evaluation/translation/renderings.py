"""What one translation made of an English pronoun and of its antecedent."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from comealps_datasets.evaluation.agreement import (
    NEUTER,
    NONE,
    Classes,
    Grammar,
    is_coordination,
    is_gendered,
    shows_gender,
)
from comealps_datasets.evaluation.translation.absence import (
    Absence,
    is_literal,
    is_untranslated,
    why_absent,
)
from comealps_datasets.evaluation.translation.aligned import Translation
from comealps_datasets.evaluation.translation.instances import Pronoun
from comealps_datasets.languages.word_lists import folded
from comealps_datasets.records.document import Side, SourceMention, Span
from comealps_datasets.steps.projection.bitext import Bitext, Placement
from comealps_datasets.steps.projection.clauses import Clause
from comealps_datasets.steps.projection.pronouns import pronoun_places
from comealps_datasets.text.morphology import NOUNS, is_pronoun, person


@dataclass(frozen=True)
class Word:
    text: str
    span: Span
    classes: Classes = NONE


@dataclass(frozen=True, kw_only=True)
class Rendering:
    pronoun: Word | None = None
    verb: Word | None = None  # which shows a gender that no pronoun does
    antecedent: Word | None = None
    repeated: Word | None = None  # the antecedent's noun again, in the pronoun's place
    absence: Absence | None = None
    governor: str = ""
    is_subject: bool = False
    has_other_person: bool = False  # `I` or `you` is in the pronoun's role
    may_not_refer: bool = False  # the pronoun may be an expletive, or translate another word
    distractors: Classes = NONE  # of the other nouns in the antecedent's phrase
    tags: tuple[str, ...] = ()  # in which two forms of one pronoun may differ

    @property
    def classes(self) -> Classes:
        shown = self.verb or self.pronoun
        return shown.classes if shown else NONE


def render(pronoun: Pronoun, translation: Translation, given: Side, grammar: Grammar) -> Rendering:
    """`given` is the text that was translated."""
    mention = pronoun.mention
    if not (found := translation.find(mention)):
        return Rendering(absence="empty_line")
    text, word = found
    if is_untranslated(word, text, given.segments[mention.segment]):
        return Rendering(absence="untranslated")
    noun, distractors = (
        _antecedent(pronoun.antecedent, translation, grammar) if pronoun.antecedent else (None, NONE)
    )
    clause = Clause(word, text)
    places = pronoun_places(replace(mention, segment=0), text, [noun.text] if noun else [])
    own = _ClauseAnalysis(clause, grammar, mention).rendering(places, noun)
    if noun and own.pronoun and noun.span > own.pronoun.span:
        noun = None  # a stray link, as of `the Department ... its Division` to `seine Abteilung`
    governor = "" if clause.governor is None else folded(text.target.forms[clause.governor])
    is_subject = clause.role in ("subject", "expletive")
    return replace(own, antecedent=noun, distractors=distractors, governor=governor, is_subject=is_subject)


def _word(side: Side, word: int, segment: int, classes: Classes = NONE) -> Word:
    return Word(side.forms[word], side.words[word]._replace(segment=segment), classes)


class _ClauseAnalysis:
    """Of the pronoun's own clause."""

    def __init__(self, clause: Clause, grammar: Grammar, mention: SourceMention) -> None:
        self.clause, self.grammar, self.mention = clause, grammar, mention
        self.side, self.parse = clause.text.target, clause.text.target.parse

    def rendering(self, places: list[Placement], noun: Word | None) -> Rendering:
        pronouns = [p for p in places if p.type == "pronoun" and (p.clitic or self._is_candidate(p.head))]
        if pronouns:
            # The aligner may prefer the `sich` beside it.
            return self._found(
                min(
                    pronouns,
                    key=lambda p: bool(self.parse[p.head].features.reflex) and not self._is_reflexive,
                )
            )
        for place in places:
            word = self._word(place.head)
            if noun and folded(word.text) == folded(noun.text) and word.span != noun.span:
                return Rendering(repeated=word)
        absence, head = why_absent(self.clause), self.clause.governor
        for filler in self.clause.fillers() if is_literal(self.clause) else ():
            if (
                is_pronoun(self.parse[filler])
                and person(self.parse[filler]) in (1, 2)
                and self._is_free(filler)
            ):
                return Rendering(pronoun=self._word(filler), has_other_person=True)
        is_subject = self.clause.role == "subject" and absence in ("dropped", "shared_subject")
        if is_subject and head is not None and (verb := self._verb(head)):
            may_not_refer = verb.classes <= NEUTER or self.grammar.may_be_impersonal(self.side, head)
            return Rendering(verb=verb, absence=absence, may_not_refer=may_not_refer)
        return Rendering(absence="recast" if places else absence)  # `he said` is `so der Minister`

    @property
    def _is_reflexive(self) -> bool:
        return bool(self.clause.text.source.parse[self.clause.word].features.reflex)

    def _is_candidate(self, word: int) -> bool:
        token = self.parse[word]
        kinds = token.features.pron_type  # "Dem,Rel" for German `das` and `der`
        is_relative = kinds == "Rel" or ("Rel" in kinds and self.parse[word + token.parent].relation == "acl")
        is_polite = self.side.forms[word].istitle() and word > 0 and self.side.forms[word - 1].islower()
        return is_pronoun(token) and person(token) not in (1, 2) and not is_relative and not is_polite

    def _is_free(self, word: int) -> bool:
        text = self.clause.text
        return all(
            each == self.clause.word or text.source.parse[each].nominal < 0.5 for each in text.sources(word)
        )

    def _word(self, word: int, classes: Classes = NONE) -> Word:
        return _word(self.side, word, self.mention.segment, classes)

    def _found(self, place: Placement) -> Rendering:
        grammar, word, token = self.grammar, place.head, self.parse[place.head]
        if place.clitic:
            form, span = self.side.text_of(place.clitic), place.clitic._replace(segment=self.mention.segment)
            own = Word(form, span, grammar.listed_pronoun(form) or NONE)
            return Rendering(
                pronoun=own,
                may_not_refer=form in grammar.record.expletives
                and self.grammar.may_be_impersonal(self.side, word),
            )
        own, head = self._word(word, grammar.pronoun(self.side, word)), word + token.parent
        verb = None
        if own.classes and not shows_gender(own.classes):
            if token.relation == "nsubj" and not self.parse.dependents(word, "case"):
                verb = self._verb(head)
            elif own.text in grammar.record.participle_objects and grammar.is_perfect(self.side, head):
                # `je l'ai prise`, but `je l'ai fait venir`
                verb = (
                    None
                    if self.parse.dependents(head, "xcomp")
                    else self._word(head, grammar.verb(self.side, head))
                )
        verb = replace(verb, classes=shown) if verb and (shown := verb.classes & own.classes) else None
        tags = token.relation, token.features.case, token.features.pron_type, token.features.reflex
        return Rendering(pronoun=own, verb=verb, may_not_refer=self._may_not_refer(word), tags=tags)

    def _verb(self, head: int) -> Word | None:
        if "subject" not in self.grammar.language.dropping.roles:
            return None
        words = list(self.grammar.agreeing_verbs(self.side, head))
        persons = {person(self.parse[each]) for each in (head, *self.parse.dependents(head, "aux", "cop"))}
        if not words or persons & {1, 2}:
            return None
        classes = frozenset.intersection(*(self.grammar.verb(self.side, word) for word in words))
        return self._word(words[0], classes) if classes else None

    def _may_not_refer(self, word: int) -> bool:
        token, role = self.parse[word], self.clause.role
        # `Wenn sie ihre Arbeit unterbrechen` has no word for the `it` of `if it stops their work`.
        if token.features.poss and token.relation == "det" and role in ("subject", "expletive"):
            return True
        if self.side.forms[word] not in self.grammar.record.expletives:
            return False
        # `wie ich es mir vorgestellt hatte` for `as I imagined him`
        is_loose = role == "possessive" or (is_gendered(self.mention.text) and token.relation != "nsubj")
        return is_loose or self.grammar.may_be_impersonal(self.side, word + token.parent, word)


def _antecedent(
    mention: SourceMention, translation: Translation, grammar: Grammar
) -> tuple[Word | None, Classes]:
    """With the classes of the other nouns in its phrase."""
    text, head = translation.find(mention) or (None, 0)
    if text is None or (noun := _noun(head, text)) is None:
        return None, NONE
    is_noun = text.source.parse[head].upos in NOUNS and not is_coordination(mention)
    classes = grammar.noun(text.target, noun) if is_noun else NONE
    distractors = (grammar.noun(text.target, each) for each in _neighbours(head, noun, text))
    return _word(text.target, noun, mention.segment, classes), NONE.union(*distractors)


def _noun(word: int, text: Bitext) -> int | None:
    """The head of the words that an English noun is linked to."""
    parse = text.target.parse
    for each in (*text.ranked(word), *text.ranked(word, weak=True)):
        if parse[each].upos in NOUNS:
            top = parse.climb(each, ("compound", "flat", "goeswith"))
            return top if parse[top].upos in NOUNS else each
    return None


def _neighbours(head: int, noun: int, text: Bitext) -> Iterator[int]:
    """After `the firm's site` or `the lid of the box`, a translation may go on about the firm or the box."""
    parse = text.target.parse
    for word in text.source.parse.dependents(head, "nmod", "appos"):
        if (other := _noun(word, text)) is not None and other != noun:
            yield other
    yield from (word for word in parse.dependents(noun, "nmod", "appos") if head in text.sources(word))
    if parse[noun].relation in ("nmod", "appos") and (above := noun + parse[noun].parent) != noun:
        yield above
