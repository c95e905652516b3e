"""A document's test instances: the pronouns to judge and the names to compare."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from comealps_datasets.evaluation.agreement import NEUTER, Grammar, is_judged, required_classes
from comealps_datasets.records.document import Document, Mention, Side, SourceMention


@dataclass(frozen=True)
class Pronoun:
    mention: SourceMention
    antecedent: SourceMention | None  # the nearest earlier name or nominal, if the chain has one
    hard: bool

    @property
    def form(self) -> str:
        return self.mention.text.casefold()

    @property
    def distance(self) -> int | None:
        """In sentences, to the antecedent."""
        return self.mention.sentence - self.antecedent.sentence if self.antecedent else None


@dataclass(frozen=True)
class Instances:
    document: Document
    pronouns: tuple[Pronoun, ...]
    names: tuple[tuple[SourceMention, ...], ...]  # the mentions of one chain that have one name as head
    reverse: bool  # whether the systems were given the target, and wrote English

    @property
    def given(self) -> Side:
        return self.document.target if self.reverse else self.document.source

    @property
    def reference(self) -> Side:
        return self.document.source if self.reverse else self.document.target

    @cached_property
    def mentions(self) -> list[SourceMention]:
        """Only the sentences of these have to be analysed."""
        asked = (each for pronoun in self.pronouns for each in (pronoun.mention, pronoun.antecedent) if each)
        return [*asked, *(mention for name in self.names for mention in name)]


def instances_of(document: Document, grammar: Grammar, *, reverse: bool) -> Instances:
    """`grammar` is the target's."""
    by_id = {mention.mention_id: mention for mention in document.source_mentions}
    projections = {mention.mention_id: mention for mention in document.target_mentions}
    pronouns, names = [], defaultdict(list)
    for mention in document.source_mentions:
        head = document.source.text_of(mention.head)
        if is_judged(mention):
            antecedent = by_id.get(mention.nominal_antecedent_id or "")
            if reverse:
                hard = _is_ambiguous(mention, projections.get(mention.mention_id), grammar)
            else:
                hard = grammar.is_open(mention.text) and (antecedent or mention).sentence < mention.sentence
            pronouns.append(Pronoun(mention, antecedent, hard))
        elif mention.type == "name" and not head.islower():  # a coordination's head may be its conjunction
            names[mention.cluster_id, head].append(mention)
    repeated = tuple(tuple(mentions) for mentions in names.values() if len(mentions) > 1)
    return Instances(document, tuple(pronouns), repeated, reverse)


def _is_ambiguous(english: SourceMention, other: Mention | None, grammar: Grammar) -> bool:
    """Whether the other side drops the pronoun, or has one that another English pronoun could translate."""
    if other is None or other.type != "pronoun":
        return english.projection == "dropped"
    classes, asked = grammar.listed_pronoun(other.text), required_classes(english.text)
    if not classes:
        return True
    # The verb tells `sie` from `sie`, and the tagger has read it.
    number = {"singular": ".sg", "plural": ".pl", None: ""}[
        None if english.pronoun_type == "possessive" else other.number
    ]
    possible = {name for name in classes if name.endswith(number)}
    return not (
        possible <= asked or (classes == NEUTER and classes & asked)
    )  # a pronoun for things, one or many
