"""What a source document asks of its translations: the pronouns to judge and the names to compare."""

from collections import defaultdict
from dataclasses import dataclass

from comealps_datasets.languages.record import Language
from comealps_datasets.records.document import Document, Side, SourceMention, Span
from comealps_datasets.text.grammars.antecedents import is_doubtful
from comealps_datasets.text.grammars.base import Grammar
from comealps_datasets.text.number import is_notional
from comealps_datasets.text.segmentation import segment


def last_word(side: Side, span: Span) -> int:
    return side.words_in(span).stop - 1


@dataclass(frozen=True)
class Pronoun:
    mention: SourceMention
    antecedent: SourceMention | None  # the nearest earlier name or nominal, if the chain has one
    distance: int | None  # in sentences, to that antecedent
    language: Language

    @property
    def form(self) -> str:
        return self.mention.text.casefold()

    @property
    def is_gendered(self) -> bool:
        return self.form in self.language.agreement["gendered_pronouns"]

    @property
    def is_notional(self) -> bool:
        return self.antecedent is not None and is_notional(self.form, self.antecedent, self.language)

    @property
    def is_doubtful(self) -> bool:
        return is_doubtful(self.mention)

    def is_hard(self, grammar: Grammar | None) -> bool:
        """Whether its own sentence does not tell its form."""
        is_open = grammar.needs_antecedent(self.form) if grammar else not self.is_gendered
        return is_open and bool(self.distance)


@dataclass(frozen=True)
class Questions:
    doc_id: str
    source: Side  # with its words
    language: Language  # the source's
    reference: tuple[str, ...]
    pronouns: tuple[Pronoun, ...]
    names: tuple[tuple[SourceMention, ...], ...]  # the mentions of one chain that have one name as head

    @property
    def sentences(self) -> set[int]:
        """The only source sentences whose translations have to be aligned."""
        mentions = [mention for name in self.names for mention in name]
        for pronoun in self.pronouns:
            mentions += filter(None, (pronoun.mention, pronoun.antecedent))
        return {self.source.sentence_at(mention.head) for mention in mentions}


def questions_of(document: Document, language: Language, *, tokenized: bool = False) -> Questions:
    source = segment(document.source, language, tokenized=tokenized)
    by_id = {mention.mention_id: mention for mention in document.source_mentions}
    pronouns = []
    names = defaultdict(list)
    for mention in document.source_mentions:
        head = source.text_of(mention.head)
        if mention.antecedent_id and language.person(mention.text) == 3:
            antecedent = by_id.get(mention.nominal_antecedent_id or "")
            distance = mention.sentence - antecedent.sentence if antecedent else None
            pronouns.append(Pronoun(mention, antecedent, distance, language))
        elif mention.type == "name" and not head.islower():  # a coordination's head may be its conjunction
            names[mention.cluster_id, head].append(mention)
    repeated = tuple(tuple(mentions) for mentions in names.values() if len(mentions) > 1)
    return Questions(document.doc_id, source, language, document.target.segments, tuple(pronouns), repeated)
