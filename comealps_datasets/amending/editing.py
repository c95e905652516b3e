"""One document with its marks put in. What they leave as it was keeps its id and its values."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, get_args

from comealps_datasets.amending.marks import Change, Mark, paired
from comealps_datasets.export.conll import entity_id
from comealps_datasets.languages.record import language_of
from comealps_datasets.records.document import (
    Candidate,
    Document,
    Mention,
    MentionType,
    ProjectionStatus,
    SourceMention,
    Span,
    Zero,
)
from comealps_datasets.records.errors import InputError
from comealps_datasets.steps.ids import Ids
from comealps_datasets.steps.mention_types import person, pronoun_type, source_type
from comealps_datasets.steps.mentions import place_fields, text_order, with_antecedents
from comealps_datasets.text.heads import find_head
from comealps_datasets.text.segmentation import segment


class Editor:
    """Call `mark_source` and then `mark_target`, for the sides that a file gives, and then `result`."""

    def __init__(self, document: Document, *, tokenized: bool) -> None:
        self.document, self.changes = document, list[Change]()
        self.sides = {
            name: replace(segment(side, tokenized=tokenized), sentences=side.sentences)
            for name, side in (("source", document.source), ("target", document.target))
        }
        # All by the id that the source mention had, or by its new one if it was added.
        self.sources = {mention.mention_id: mention for mention in document.source_mentions}
        self.targets = {mention.mention_id: mention for mention in document.target_mentions}
        self.zeros = {zero.mention_id: zero for zero in document.target_zeros}
        self.added = {mention.span: mention for mention in document.target_only_mentions}
        self.stored_chains = {
            name: m.cluster_id
            for m in self.sources.values()
            for name in (m.cluster_id, entity_id(m.cluster_id))
        }
        self.chains = dict(self.stored_chains)  # today's id for each name that a file may give a chain

    def _note(self, side: str, kind: str, span: Span) -> None:
        text = self.sides[side].text_of(span) or "a zero"
        self.changes.append(Change(self.document.doc_id, side, kind, span.segment, text))

    def _fields(self, name: str, mark: Mark, stored: Mention | None) -> dict[str, Any]:
        """Those in which the mark differs from the mention that it was. The change is noted."""
        side, span, head = self.sides[name], mark.span, mark.head
        words, lists = side.words_in(span), language_of(side.lang)
        if not words:
            raise InputError(f"{mark.place}: this mention has no words")
        if mark.values.get("type") not in (None, *get_args(MentionType)) or mark.values.get("person") not in (
            None,
            1,
            2,
            3,
        ):
            raise InputError(
                f"{mark.place}: `type` is pronoun, name, nominal or null, and `person` 1, 2, 3 or null"
            )
        heads = (
            h
            for h in (head, stored and stored.head)
            if h and h[0] == span[0] and span.start <= h.start < span.end
        )
        head = next(heads, None)
        fields: dict[str, Any] = {}
        if stored is None or span != stored.span or (head and head.start != stored.head_start):
            inside = (
                side.words_in(head)
                if head
                else words[find_head(side.forms[words.start : words.stop], lists) :]
            )
            word = (inside or words)[0]
            fields = place_fields(side, span, word) | {"confidence": None}
            if stored is None or fields["head_start"] != stored.head_start:
                fields["type"] = source_type(Candidate(0, 0), side, span, word, lists)
                if name == "source":
                    fields["person"] = person(fields["type"], side.forms[word], lists)
        keys = ("type", "person", "pronoun_type") if name == "source" else ("type",)
        fields |= {
            k: mark.values[k] for k in keys if k in mark.values and mark.values[k] != getattr(stored, k, None)
        }
        if fields:
            self._note(
                name, "added" if stored is None else "changed" if span == stored.span else "moved", span
            )
        return fields and fields | {"amended": True}

    def mark_source(self, marks: Sequence[Mark]) -> None:
        pairs, names = (
            list(paired(marks, self.document.source_mentions)),
            Ids(self.document.doc_id, self.sides["source"]),
        )
        sizes = Counter(mark.chain for mark in marks)
        if lone := next((mark for mark in marks if sizes[mark.chain] == 1 or mark.is_zero), None):
            raise InputError(
                f"{lone.place}: a source chain needs two mentions with words; add one, or delete this one too"
            )
        chains, earlier, self.sources = self._source_chains(pairs, names), self.sources, {}
        for mark, stored in pairs:
            fields = self._fields("source", mark, stored)
            if stored is None or mark.span != stored.span:
                fields["mention_id"] = names.of(mark.span, "m")
            if stored and stored.cluster_id != chains[mark.chain]:
                fields |= {"confidence": None, "amended": True}
                self._note("source", "rechained", mark.span)
            fields["cluster_id"] = chains[mark.chain]
            mention = replace(stored, **fields) if stored else SourceMention(**fields)
            self.sources[(stored or mention).mention_id] = mention
        for name in earlier.keys() - self.sources.keys():
            self._note("source", "deleted", earlier[name].span)
        heirs = _majority(
            (earlier[name].cluster_id, m.cluster_id) for name, m in self.sources.items() if name in earlier
        )
        self.chains = {
            name: heirs[chain] for name, chain in self.stored_chains.items() if chain in heirs
        } | chains

    def _source_chains(
        self, pairs: Sequence[tuple[Mark, SourceMention | None]], names: Ids
    ) -> dict[str, str]:
        """A chain that a tool has renamed gets the id that most of its mentions had."""
        chains = {
            mark.chain: self.stored_chains[mark.chain]
            for mark, _ in pairs
            if mark.chain in self.stored_chains
        }
        taken = set(chains.values())
        for (name, chain), _ in Counter((mark.chain, m.cluster_id) for mark, m in pairs if m).most_common():
            if name not in chains and chain not in taken:
                taken.add(chains.setdefault(name, chain))
        for mark, _ in sorted(pairs, key=lambda pair: text_order(pair[0].span)):
            if mark.chain not in chains:
                chains[mark.chain] = names.of(mark.span, "c")
                while (
                    chains[mark.chain] in taken
                ):  # its first mention has left the chain that is named after it
                    chains[mark.chain] += "b"
                taken.add(chains[mark.chain])
        return chains

    def mark_target(self, marks: Sequence[Mark], *, is_whole: bool) -> None:
        document, spans = self.document, {mark.span for mark in marks}
        only = [m for m in document.target_only_mentions if is_whole or m.span in spans]
        stored_mentions = [*document.target_mentions, *only]
        pairs = list(paired([mark for mark in marks if not mark.is_zero], stored_mentions))
        was = _majority((mark.chain, m.cluster_id) for mark, m in pairs if m) | self.stored_chains
        kept = {stored.span for _, stored in pairs if stored}
        for mention in stored_mentions:
            self.targets.pop(mention.mention_id, None)
            self.added.pop(mention.span, None)
            if mention.span not in kept:
                self._note("target", "deleted", mention.span)
        loose = []
        for mark, stored in pairs:
            fields = self._fields("target", mark, stored)
            mention = replace(stored, **fields) if stored else Mention(mention_id="", cluster_id="", **fields)
            source = self.sources.get(mention.mention_id)
            stays = stored is not None and was.get(mark.chain) == stored.cluster_id
            follows = stays or (source is not None and self.chains.get(mark.chain) == source.cluster_id)
            if follows and stored in only:
                self.added[mention.span] = mention
            elif follows and (source is None or source.segment == mention.segment):
                self.targets[mention.mention_id] = mention
            else:
                loose.append((mark, mention))
                if stored and not stays:
                    self._note("target", "rechained", mark.span)
        self._mark_zeros([mark for mark in marks if mark.is_zero], was, is_whole)
        for mark, mention in loose:
            chain = self._chain(mark, was)
            mention = replace(mention, cluster_id=chain, confidence=None, amended=True)
            if name := self._partner(mark, chain, self.targets):
                self.targets[name] = mention
                self.zeros.pop(name, None)
            else:
                self.added[mention.span] = mention

    def _mark_zeros(self, marks: Sequence[Mark], was: dict[str, str], is_whole: bool) -> None:
        stored = {(zero.segment, zero.position, zero.cluster_id): zero for zero in self.zeros.values()}
        same = [stored.pop((*mark.span[:2], was.get(mark.chain, "")), None) for mark in marks]
        for zero in stored.values() if is_whole or marks else ():
            del self.zeros[zero.mention_id]
            self._note("target", "deleted", Span(zero.segment, zero.position, zero.position))
        for mark in (mark for mark, zero in zip(marks, same, strict=True) if zero is None):
            chain = self._chain(mark, was)
            if (name := self._partner(mark, chain, {**self.targets, **self.zeros})) is None:
                raise InputError(
                    f"{mark.place}: a zero needs an unplaced source mention of its chain and segment"
                )
            self.zeros[name] = Zero(
                mention_id=name, cluster_id=chain, segment=mark.span.segment, position=mark.span.start
            )
            self.sources[name] = replace(self.sources[name], amended=True)
            self._note("target", "added", mark.span)

    def _chain(self, mark: Mark, was: dict[str, str]) -> str:
        if chain := self.chains.get(mark.chain) or self.chains.get(was.get(mark.chain, "")):
            return chain
        raise InputError(
            f"{mark.place}: the source has no chain {mark.chain!r}; mark it there too, and give both files"
        )

    def _partner(self, mark: Mark, chain: str, placed: Iterable[str]) -> str | None:
        """The unplaced source mention that the mark names, or else the one at the most similar point."""
        segment, lengths = (
            mark.span.segment,
            [len(s.segments[mark.span.segment]) for s in self.sides.values()],
        )
        free = {
            n: m
            for n, m in self.sources.items()
            if (m.cluster_id, m.segment) == (chain, segment) and n not in placed
        }
        apart = {n: abs(m.start / lengths[0] - mark.span.start / max(lengths[1], 1)) for n, m in free.items()}
        return mark.mention_id if mark.mention_id in free else min(apart, key=apart.__getitem__, default=None)

    def result(self) -> Document:
        """A projection and a zero follow their source mention, and go with it."""
        names, lists = (
            Ids(self.document.doc_id, self.sides["target"]),
            language_of(self.document.source.lang),
        )
        stored = {mention.mention_id: mention for mention in self.document.source_mentions}
        is_projected = any(mention.projection for mention in stored.values())
        sources, targets, zeros = [], [], []
        ordered = dict(sorted(self.sources.items(), key=lambda item: text_order(item[1].span)))
        for name, (mention, previous) in zip(ordered, with_antecedents(ordered.values()), strict=True):
            ids: dict[str, Any] = {"mention_id": mention.mention_id, "cluster_id": mention.cluster_id}
            status: ProjectionStatus | None = (
                mention.projection if mention.projection not in (None, "projected", "dropped") else None
            )
            if (target := self.targets.get(name)) and target.segment == mention.segment:
                targets.append(
                    replace(target, **ids, amended=target.amended or target.cluster_id != mention.cluster_id)
                )
                status = "projected"
            elif (zero := self.zeros.get(name)) and zero.segment == mention.segment:
                zeros.append(replace(zero, **ids))
                status = "dropped"
            kind = mention.pronoun_type if mention.type == "pronoun" else None
            if kind is None and mention.amended:
                kind = pronoun_type(mention, previous, self.sides["source"], lists)
            is_same_link = name in stored and _rated_link(stored[name]) == _rated_link(mention)
            sources.append(
                replace(
                    mention,
                    projection=status or ("unaligned" if is_projected else None),
                    pronoun_type=kind,
                    reliability=mention.reliability if is_same_link else None,
                )
            )
        chains = {mention.cluster_id for mention in sources}
        added = [
            replace(m, mention_id=names.of(m.span, "t") if m.amended else m.mention_id, cluster_id=chain)
            for m in self.added.values()
            if (chain := m.cluster_id if m.cluster_id in chains else self.chains.get(m.cluster_id))
        ]
        return replace(
            self.document,
            source_mentions=tuple(sources),
            target_mentions=tuple(sorted(targets, key=lambda mention: text_order(mention.span))),
            target_zeros=tuple(sorted(zeros, key=lambda zero: (zero.segment, zero.position))),
            target_only_mentions=tuple(sorted(added, key=lambda mention: text_order(mention.span))),
        )


def _rated_link(mention: SourceMention) -> str | None:
    return mention.nominal_antecedent_id or mention.antecedent_id


def _majority(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The commonest second value for each first."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for key, value in pairs:
        counts[key][value] += 1
    return {key: values.most_common(1)[0][0] for key, values in counts.items()}
