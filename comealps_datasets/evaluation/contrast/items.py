"""A contrastive test set: a reference segment, and the same with one pronoun in another gender."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.evaluation.language_pair import judged_pair
from comealps_datasets.languages.record import shipped
from comealps_datasets.records.document import Document, Mention, Side, SourceMention
from comealps_datasets.records.errors import InputError
from comealps_datasets.steps.projection.bitext import Bitext
from comealps_datasets.text.grammars import grammar_of, languages_with_rules
from comealps_datasets.text.grammars.antecedents import antecedent_classes, is_doubtful
from comealps_datasets.text.grammars.base import NONE, Classes, Grammar
from comealps_datasets.text.number import is_notional
from comealps_datasets.text.segmentation import segment

FORMAT_VERSION = 1
_USUAL_CONTEXT = 3  # segments; more if the antecedent stands further back
_LONGEST_CONTEXT = 20

# Why a third-person pronoun with an antecedent gives no item.
Omission = Literal[
    "no_noun", "doubtful_chain", "too_far", "not_projected", "no_gender", "disagrees", "no_variant"
]


@dataclass(frozen=True, kw_only=True)
class Item:
    document: Document
    mention: SourceMention
    antecedent: SourceMention
    place: Mention  # the pronoun in the reference
    noun: Mention  # its antecedent there
    variants: tuple[str, ...]
    hard: bool

    @property
    def distance(self) -> int:
        """In sentences of the source."""
        return self.mention.sentence - self.antecedent.sentence

    @property
    def pronouns(self) -> tuple[str, ...]:
        """The correct one first."""
        return self.document.target.text_of(self.place.head), *self.variants

    @property
    def candidates(self) -> list[str]:
        text, head = self.document.target.segments[self.place.segment], self.place.head
        return [text[: head.start] + pronoun + text[head.end :] for pronoun in self.pronouns]

    def as_dict(self) -> dict[str, Any]:
        source, target, index = self.document.source, self.document.target, self.mention.segment
        first = max(min(index - _USUAL_CONTEXT, self.antecedent.segment), 0)
        correct, *incorrect = self.candidates
        return {
            "doc_id": self.document.doc_id,
            "segment": index,
            "mention_id": self.mention.mention_id,
            "distance": self.distance,
            "source_context": source.segments[first:index],
            "source": source.segments[index],
            "target_context": target.segments[first:index],
            "correct": correct,
            "incorrect": incorrect,
            "source_pronoun": self.mention.text,
            "source_antecedent": self.antecedent.text,
            "target_pronouns": self.pronouns,
            "target_antecedent": self.noun.text,
            "hard": self.hard,
            "reliability": self.mention.reliability,
            "format_version": FORMAT_VERSION,
        }


class ContrastiveSet:
    def __init__(self, stored: StoredDataset, config: str, split: str, word_lists: str | Path | None) -> None:
        self.source, self.target, self._tokenized = judged_pair(stored.split(config, split).info, word_lists)
        if not (grammar := grammar_of(self.target)):
            raise InputError(
                f"a contrastive set needs the genders of the target's pronouns, which are known for "
                f"{', '.join(languages_with_rules())} but not {self.target.code}; "
                "give a record with --word-lists"
            )
        self.grammar: Grammar = grammar

    def items(self, document: Document) -> Iterator[Item | Omission]:
        """An answer for each third-person pronoun that has an antecedent, in text order."""
        source = segment(document.source, self.source, tokenized=self._tokenized)
        target = segment(document.target, self.target, tokenized=self._tokenized)
        text = Bitext(source, target, [], self.target, blocks=[])
        sources = {mention.mention_id: mention for mention in document.source_mentions}
        targets = {mention.mention_id: mention for mention in document.target_mentions}
        for mention in document.source_mentions:
            if not mention.antecedent_id or self.source.person(mention.text) != 3:
                continue
            antecedent = sources.get(mention.nominal_antecedent_id or "")
            if antecedent is None:
                yield "no_noun"
            elif is_doubtful(mention):
                yield "doubtful_chain"
            elif mention.segment - antecedent.segment > _LONGEST_CONTEXT:
                yield "too_far"
            elif mention.mention_id not in targets or antecedent.mention_id not in targets:
                yield "not_projected"
            else:
                place, noun = targets[mention.mention_id], targets[antecedent.mention_id]
                found = _variants(mention, antecedent, place, noun, text, self.grammar)
                is_open = self.grammar.needs_antecedent(mention.text.casefold())
                yield (
                    found
                    if isinstance(found, str)
                    else Item(
                        document=document,
                        mention=mention,
                        antecedent=antecedent,
                        place=place,
                        noun=noun,
                        variants=found,
                        hard=is_open and mention.sentence > antecedent.sentence,
                    )
                )


def _variants(
    mention: SourceMention,
    antecedent: SourceMention,
    place: Mention,
    noun: Mention,
    text: Bitext,
    grammar: Grammar,
) -> tuple[str, ...] | Omission:
    form = mention.text.casefold()
    forms, index = _sentence(place, text.target)
    if forms[index] != text.target.text_of(place.head) or noun.type == "pronoun" or noun.head > place.head:
        return "not_projected"
    used = grammar.pronoun(forms, index, form)
    allowed = antecedent_classes(
        antecedent, text.source, shipped("en"), grammar, *_sentence(noun, text.target)
    )
    asked = grammar.by_source.get(form, NONE)
    if antecedent.type == "name" and form in shipped("en").agreement["gendered_pronouns"]:
        allowed = allowed or asked  # a person's name has the gender of its bearer
    if not used or not allowed or grammar.may_not_refer(forms, index):
        return "no_gender"
    agreed = used & allowed & (asked or used)
    if not agreed or is_notional(form, antecedent, shipped("en")):
        return "disagrees"
    # A noun such as "der Arzt" or "医生" would bear either gender, but "he" does not.
    right = allowed & asked or allowed
    variants = []
    for variant in grammar.variants(forms, index, _role(mention, text)):
        variant = _cased_like(variant, forms[index])
        classes = grammar.pronoun([*forms[:index], variant, *forms[index + 1 :]], index, form)
        if classes and not classes & right and _same_number(classes, agreed, grammar):
            variants.append(variant)
    return tuple(variants) or "no_variant"


def _sentence(mention: Mention, side: Side) -> tuple[Sequence[str], int]:
    return side.sentence_around(side.words_in(mention.head).stop - 1)


def _role(mention: SourceMention, text: Bitext) -> str:
    """The first release stored no `pronoun_type`, so there the next word tells which "her" it is."""
    lists, word = shipped("en"), text.source.words_in(mention.span).stop
    if mention.pronoun_type is None and mention.text in lists.possessives:
        after = "".join(text.source.forms[word : word + 1])
        if mention.text not in lists.also_personal or (after.isalpha() and not lists.is_closed_class(after)):
            return "possessive"
    if mention.pronoun_type == "possessive":
        return "possessive"
    before, after = text.source.forms[word - 2], "".join(text.source.forms[word : word + 1])
    if mention.text.casefold() != "it":
        return "subject" if mention.text.casefold() in ("he", "she", "they") else "object"
    if not before.isalpha() or before in lists.conjunctions or after in lists.auxiliaries:
        return "subject"
    return "object" if not after.isalpha() or lists.is_closed_class(after) else "either"


def _same_number(variant: Classes, original: Classes, grammar: Grammar) -> bool:
    """A verb that agrees with the plural "sie" would give "er" away."""
    return not grammar.verbs_agree or any(
        a.endswith("pl") == b.endswith("pl") for a in variant for b in original
    )


def _cased_like(word: str, model: str) -> str:
    return (
        word.upper()
        if len(model) > 1 and model.isupper()
        else word.capitalize()
        if model[0].isupper()
        else word
    )
