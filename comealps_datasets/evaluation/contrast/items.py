"""A contrastive test set: a reference segment, and the same with one pronoun in another gender."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, NamedTuple

from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.evaluation.agreement import (
    NONE,
    PLURAL,
    SINGULAR,
    Grammar,
    is_coordination,
    is_gendered,
    is_judged,
    is_notional,
    is_unreliable,
    languages_with_rules,
    required_classes,
    shows_gender,
)
from comealps_datasets.evaluation.contrast.variants import is_in_paradigm, variants
from comealps_datasets.evaluation.filters import check_english
from comealps_datasets.languages.record import shipped
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Document, Mention, Side, SourceMention, Span
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.settings import Settings

FORMAT_VERSION = 1
_USUAL_CONTEXT = 3  # segments; more if the antecedent stands further back
_LONGEST_CONTEXT = 20
_RUN = 64  # pronouns whose sentences are parsed at once

# Why a third-person pronoun with an antecedent gives no item.
Omission = Literal[
    "no_noun", "doubtful_chain", "too_far", "not_projected", "no_gender", "disagrees", "no_variant",
    "not_hard", "not_sampled",
]  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class Item:
    document: Document
    mention: SourceMention
    antecedent: SourceMention
    place: Mention  # the pronoun in the reference
    noun: Mention  # its antecedent there
    hard: bool
    variants: tuple[str, ...] = ()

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


class Selection(NamedTuple):
    items: list[Item]  # in text order
    left_out: dict[str, int]  # the other pronouns, by reason


class ContrastiveSet:
    def __init__(
        self,
        stored: StoredDataset,
        config: str,
        split: str,
        word_lists: str | Path | None,
        *,
        hard: bool = False,
        limit: int | None = None,
        device: str = "auto",
        cache: bool = True,
    ) -> None:
        check_english(info := stored.split(config, split).info)
        if limit is not None and limit < 1:
            raise InputError(f"--limit is a number of items, at least 1, not {limit}")
        self._hard, self._limit = hard, limit
        settings = Settings(
            method="coref",
            tokenized=bool(info.settings.get("tokenized")),
            word_lists=Path(word_lists) if word_lists else None,
            device=device,
            precision="fp32",  # which machines round alike, so that scores of one fit the export of another
            no_cache=not cache,
        )
        self._pipeline = Pipeline(settings, info.target_lang, info.target_lang)
        self._grammar = Grammar(self._pipeline.target_language)
        if not self._grammar.record.paradigms:
            known = (code for code in languages_with_rules() if shipped(code).agreement.paradigms)
            raise InputError(
                f"a contrastive set needs the paradigms of the target's pronouns, which are known for "
                f"{', '.join(known)} but not {info.target_lang}; give a record with --word-lists"
            )

    def select(self, documents: Iterable[Document]) -> Selection:
        """A sample is the items whose ids have the lowest digests, so a larger one holds a smaller one."""
        answers = [answer for document in documents for answer in self._drafts(document)]
        waiting = [(n, answer) for n, answer in enumerate(answers) if isinstance(answer, Item)]
        if self._limit:
            waiting.sort(key=lambda pair: sha256(pair[1].mention.mention_id.encode()).digest())
        room, parsed = self._limit or len(waiting), dict[str, Side]()
        for first in range(0, len(waiting), _RUN):
            run = waiting[first : first + _RUN]
            if room:
                self._parse(
                    [(m, draft.document.target) for _, draft in run for m in (draft.place, draft.noun)],
                    parsed,
                )
            for number, draft in run:
                answers[number] = self._finished(draft, parsed) if room else "not_sampled"
                room -= isinstance(answers[number], Item)
        reasons = Counter(answer for answer in answers if isinstance(answer, str))
        return Selection(
            [answer for answer in answers if isinstance(answer, Item)], dict(reasons.most_common())
        )

    def _drafts(self, document: Document) -> Iterator[Item | Omission]:
        """For each third-person pronoun that has an antecedent, what can be told without a parse."""
        sources = {mention.mention_id: mention for mention in document.source_mentions}
        targets = {mention.mention_id: mention for mention in document.target_mentions}
        for mention in filter(is_judged, document.source_mentions):
            if (antecedent := sources.get(mention.nominal_antecedent_id or "")) is None:
                yield "no_noun"
                continue
            place, noun = targets.get(mention.mention_id), targets.get(antecedent.mention_id)
            hard = self._grammar.is_open(mention.text) and mention.sentence > antecedent.sentence
            if self._hard and not hard:
                yield "not_hard"
            elif is_unreliable(mention):
                yield "doubtful_chain"
            elif mention.segment - antecedent.segment > _LONGEST_CONTEXT:
                yield "too_far"
            elif not place or not noun or noun.type == "pronoun" or noun.head > place.head:
                yield "not_projected"
            elif not is_in_paradigm(form := document.target.text_of(place.head), self._grammar):
                yield "no_variant" if self._grammar.listed_pronoun(form) else "no_gender"
            else:
                yield Item(
                    document=document,
                    mention=mention,
                    antecedent=antecedent,
                    place=place,
                    noun=noun,
                    hard=hard,
                )

    def _parse(self, mentions: Iterable[tuple[Mention, Side]], parsed: dict[str, Side]) -> None:
        """Adds the mentions' sentences that `parsed` lacks, under their text."""
        pipeline, lang = self._pipeline, self._grammar.language.code
        texts = dict.fromkeys(side.text_of(side.sentences[mention.sentence]) for mention, side in mentions)
        new = [
            Document(doc_id="", source=Side(lang, (t,)), target=Side(lang, ("",)))
            for t in texts
            if t not in parsed
        ]
        for job in (
            pipeline.run_models(list(map(pipeline.steps.segmented, new)), resolve=False) if new else ()
        ):
            side = pipeline.steps.bitexts(job)[0].source
            parsed[side.segments[0]] = side

    def _finished(self, draft: Item, parsed: dict[str, Side]) -> Item | Omission:
        grammar, target, form = self._grammar, draft.document.target, draft.mention.text.casefold()
        side, word = _located(draft.place, target, parsed)
        if side.forms[word] != target.text_of(draft.place.head):
            return "not_projected"
        used, asked = grammar.pronoun(side, word), NONE if grammar.is_open(form) else required_classes(form)
        allowed = (
            NONE if is_coordination(draft.antecedent) else grammar.noun(*_located(draft.noun, target, parsed))
        )
        if draft.antecedent.type == "name" and is_gendered(form):
            allowed = asked  # a person's name has the gender of its bearer
        is_expletive = side.forms[word] in grammar.record.expletives and not is_gendered(form)
        if not allowed or (
            is_expletive and grammar.may_be_impersonal(side, word + side.parse[word].parent, word)
        ):
            return "no_gender"
        agreed = used & allowed & (asked or used)
        if not agreed or is_notional(form, draft.antecedent):
            return "disagrees"
        # A noun such as "der Arzt" or "医生" would bear either gender, but "he" does not.
        right = allowed & asked or allowed
        # A verb that agrees with the plural "sie" would give "er" away.
        number = PLURAL if agreed <= PLURAL or required_classes(form) == PLURAL else SINGULAR
        wrong = [
            other
            for other in variants(side, word, form, grammar)
            if (classes := grammar.listed_pronoun(other) or NONE) & number
            and (not classes & right or not shows_gender(classes))  # its paradigm tells the gender of "lui"
        ]
        return replace(draft, variants=tuple(wrong)) if wrong else "no_variant"


def _located(mention: Mention, side: Side, parsed: dict[str, Side]) -> tuple[Side, int]:
    """Its sentence, and its head there."""
    sentence = side.sentences[mention.sentence]
    own = parsed[side.text_of(sentence)]
    return own, own.words_in(
        Span(0, mention.head_start - sentence.start, mention.head_end - sentence.start)
    ).stop - 1
