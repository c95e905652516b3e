"""One document with an editor's changes put in. What they leave as it was keeps its id and its values."""

from collections import Counter
from dataclasses import replace
from typing import Any

from comealps_datasets.amending.differences import Difference, Edit
from comealps_datasets.amending.guesses import guessed_fields, unlinked_fields
from comealps_datasets.amending.marks import Change, Mark
from comealps_datasets.amending.merging import Merge, conflict, majority
from comealps_datasets.dataset.schema.features import Row
from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.export.base import id_tag, is_corrected, span_of
from comealps_datasets.languages.record import language_of
from comealps_datasets.records.document import Document, Mention, SourceMention, Span, UnlinkedPronoun, Zero
from comealps_datasets.records.errors import InputError
from comealps_datasets.steps.antecedents import passed_over, with_antecedents
from comealps_datasets.steps.ids import Ids
from comealps_datasets.steps.mentions import place_fields, text_order
from comealps_datasets.steps.projection.unlinked import as_unlinked, places_of
from comealps_datasets.text.heads import find_head
from comealps_datasets.text.segmentation import segment


class Editor:
    """Call `edit_source` and then `edit_target`, for the sides that the files give, and then `result`.

    Until then a moved source mention keeps its id, by which its projection or its zero names it.
    """

    def __init__(self, document: Document, info: ConfigInfo) -> None:
        self.document, self.changes = document, list[Change]()
        self._has_unlinked, tokenized = info.is_analysed, bool(info.settings.get("tokenized"))
        self._sides = {
            name: replace(segment(side, tokenized=tokenized), sentences=side.sentences)
            for name, side in (("source", document.source), ("target", document.target))
        }
        if document.gold_words:
            self._sides["source"] = replace(document.source, words=document.gold_words)
        self._ids = {name: Ids(document.doc_id, side) for name, side in self._sides.items()}
        self._sources = {mention.mention_id: mention for mention in document.source_mentions}
        self._targets = {m.span: m for m in (*document.target_mentions, *document.target_only_mentions)}
        self._zeros = {zero.mention_id: zero for zero in document.target_zeros}
        self._orphans: set[Span] = set()  # of target mentions whose source mention or chain was deleted
        self._source: Difference | None = None
        self._names: dict[str, str] = {}  # today's chain for each name that the source's file gives one
        self._heirs: dict[str, str] = {}  # for each chain, where most of its source mentions are now

    def _note(self, side: str, kind: str, span: Span) -> None:
        text = self._sides[side].text_of(span) or "a zero"
        self.changes.append(Change(self.document.doc_id, side, kind, span.segment, text))

    @property
    def _chains(self) -> dict[str, str]:
        return {mention.cluster_id: mention.cluster_id for mention in self._sources.values()}

    def _fields(self, name: str, mark: Mark, stored: Mention | None) -> dict[str, Any]:
        """Those in which the mark differs from the mention that it was. The change is noted."""
        side, span, values = self._sides[name], mark.span, dict(mark.values)
        words, lists = side.words_in(span), language_of(side.lang)
        if not words:
            raise InputError(f"{mark.place}: this mention has no words")
        starts = (values.pop("head_start", None), stored.head_start if stored else None)
        head = next((start for start in starts if start is not None and span.start <= start < span.end), None)
        if head is None:
            word = words[find_head(side.forms[words.start : words.stop], lists)]
        else:
            word = (side.words_in(Span(span.segment, head, span.end)) or words)[0]
        fields: dict[str, Any] = {}
        placed = place_fields(side, span, word)
        is_new_head = stored is None or stored.head_start not in (head, placed["head_start"])
        if stored is None or is_new_head or span != stored.span:
            fields = placed | {"confidence": None}
        if is_new_head:
            fields |= guessed_fields(side, words, word, lists, is_source=name == "source")
            fields |= unlinked_fields(self.document, name, side.words[word])
        fields |= {key: value for key, value in values.items() if value != getattr(stored, key, None)}
        if fields:
            self._note(
                name, "added" if stored is None else "changed" if span == stored.span else "moved", span
            )
        return fields and fields | {"amended": True}

    def edit_source(self, difference: Difference) -> None:
        sizes = Counter(mark.chain for mark in difference.marks)
        if lone := next((m for m in difference.marks if sizes[m.chain] == 1 or m.is_zero), None):
            raise InputError(
                f"{lone.place}: a source chain needs two mentions with words; add one, or delete this one too"
            )
        self._source, earlier = difference, dict(self._sources)
        merge = Merge(difference, self._sides["source"], earlier.values())
        stayed, made = merge.chains()
        self._names = made | stayed | self._chains
        taken = {*self._chains, *(mention.chain for mention in difference.base.mentions)}
        for mark in sorted(difference.marks, key=lambda mark: text_order(mark.span)):
            if mark.chain not in self._names:
                chain = self._ids["source"].of(mark.span, "c")
                while chain in taken:  # its first mention has left the chain that is named after it
                    chain += "b"
                taken.add(self._names.setdefault(mark.chain, chain))
        at = {mention.span: mention for mention in earlier.values()}
        for edit in difference.edits:
            count = len(self.changes)
            self._edit_source(edit, merge.subject(edit, at), merge)
            if edit.is_loaded and len(self.changes) > count:  # a later correction took it back
                raise merge.conflict(edit)
        self._follow_source(earlier, merge)
        sizes = Counter(mention.cluster_id for mention in self._sources.values())
        if single := next((m for m in self._sources.values() if sizes[m.cluster_id] == 1), None):
            raise InputError(
                f"{difference.edits[0].place}: with the changes since this export, {single.text!r} in source "
                f"segment {single.segment + 1} would be alone in its chain; export again, and edit that"
            )

    def _edit_source(self, edit: Edit, now: SourceMention | None, merge: Merge) -> None:
        mark = edit.after
        chain = self._names[mark.chain] if mark and edit.is_rechained else None
        if now:
            merge.check_values(edit, now, [chain, edit.before.chain if edit.before else None])
        if mark is None:
            if now:
                self._note("source", "deleted", self._sources.pop(now.mention_id).span)
        elif now is None:
            name, fields = self._ids["source"].of(mark.span, "m"), self._fields("source", mark, None)
            self._sources[name] = SourceMention(mention_id=name, cluster_id=self._names[mark.chain], **fields)
        else:
            self._sources[now.mention_id] = replace(now, **self._fields("source", mark, now))
            if chain and chain != now.cluster_id:
                self._rechain(now.mention_id, chain)

    def _rechain(self, name: str, chain: str) -> None:
        self._sources[name] = replace(self._sources[name], cluster_id=chain, confidence=None, amended=True)
        self._note("source", "rechained", self._sources[name].span)

    def _follow_source(self, earlier: dict[str, SourceMention], merge: Merge) -> None:
        """A chain that was joined to another takes along what the editor did not see, and its target."""
        kept = {name: old for name, old in earlier.items() if name in self._sources}
        seen = [
            (old.cluster_id, self._sources[n].cluster_id) for n, old in kept.items() if not merge.is_news(old)
        ]
        self._heirs = majority(seen) | {old: new for old, new in seen if old == new}
        for name, old in kept.items():
            if merge.is_news(old) and self._heirs.get(old.cluster_id, old.cluster_id) != old.cluster_id:
                self._rechain(name, self._heirs[old.cluster_id])
        chains = self._heirs | self._chains
        for span, target in self._targets.items():
            if source := self._sources.get(target.mention_id):
                if source.cluster_id != target.cluster_id:
                    self._targets[span] = replace(target, cluster_id=source.cluster_id, amended=True)
            elif target.mention_id in earlier or target.cluster_id not in chains:
                self._orphans.add(span)
            else:
                self._targets[span] = replace(target, cluster_id=chains[target.cluster_id])
        for name in self._zeros.keys() & self._sources.keys():
            self._zeros[name] = replace(self._zeros[name], cluster_id=self._sources[name].cluster_id)

    def edit_target(self, difference: Difference) -> None:
        merge = Merge(difference, self._sides["target"], [*self._targets.values(), *self._zeros.values()])
        (stayed, made), ours = merge.chains(), self._heirs | self._chains
        stayed = {name: ours[chain] for name, chain in stayed.items() if chain in ours}
        # A tool that numbers each file by itself gives one name to different chains.
        agree = all(
            self._names.get(name, chain) == chain for name, chain in stayed.items() if name not in ours
        )
        names = made | (self._names if agree else {}) | stayed | ours
        loose: list[tuple[Mark, Mention | None]] = []  # placed last, when every partner is free that will be
        for edit in difference.edits:
            edit_one = self._edit_zero if edit.span.start == edit.span.end else self._edit_target
            loose += edit_one(edit, names, merge)
        for mark, mention in loose:
            if names.get(mark.chain) not in self._chains:
                raise InputError(
                    f"{mark.place}: the source has no chain {mark.chain!r}; "
                    "mark it there too, and give both files"
                )
            self._place(mark, mention, names[mark.chain], difference.base.is_whole)

    def _edit_target(
        self, edit: Edit, names: dict[str, str], merge: Merge
    ) -> list[tuple[Mark, Mention | None]]:
        """Returns the mention if it has yet to find its source mention."""
        before, mark, now = edit.before, edit.after, merge.subject(edit, self._targets)
        if now is None:
            if mark is None:
                return []
            return [(mark, Mention(mention_id="", cluster_id="", **self._fields("target", mark, None)))]
        is_orphan = now.span in self._orphans
        if edit.is_loaded and not is_orphan:  # its chain may have followed the source since
            return []
        chain = names.get(mark.chain) if mark and edit.is_rechained else now.cluster_id
        was = [before.chain, names.get(before.chain), self._heirs.get(before.chain)] if before else []
        has_followed = before and now.mention_id in self._sources and id_tag(now.mention_id) == before.tag
        merge.check_values(edit, now, [now.cluster_id] if has_followed else was + [chain] * edit.is_rechained)
        del self._targets[now.span]
        self._orphans.discard(now.span)
        if mark is None:
            self._note("target", "deleted", now.span)
            return []
        mention = replace(now, **self._fields("target", mark, now))
        if chain != now.cluster_id:
            self._note("target", "rechained", mark.span)
        elif not is_orphan:
            self._targets[mark.span] = mention
            return []
        return [(mark, mention)]

    def _edit_zero(
        self, edit: Edit, names: dict[str, str], merge: Merge
    ) -> list[tuple[Mark, Mention | None]]:
        before, mark = edit.before, edit.after
        there = [zero for zero in self._zeros.values() if span_of(zero) == edit.span]
        if mark and any(zero.cluster_id == names.get(mark.chain) or edit.is_loaded for zero in there):
            return []
        old = [
            z
            for z in there
            if before and (id_tag(z.mention_id) == before.tag or z.cluster_id == before.chain)
        ]
        if mark is None:
            merge.check_deletion(edit, is_there=bool(old))
        elif edit.is_loaded or (before and not old):
            raise merge.conflict(edit)
        if old:
            del self._zeros[old[0].mention_id]
        if old or mark:
            self._note("target", "deleted" if mark is None else "rechained" if old else "added", edit.span)
        return [(mark, None)] if mark else []

    def _place(self, mark: Mark, mention: Mention | None, chain: str, is_whole: bool) -> None:
        """As the projection or the zero of an unplaced source mention, or else as a target-only mention."""
        placed = {target.mention_id for target in self._targets.values()}
        # An editor who does not see the zeros may find the words that an automatic one stands for.
        placed |= {name for name, z in self._zeros.items() if is_whole or is_corrected(z) or mention is None}
        index = mark.span.segment
        source_length, target_length = (max(len(side.segments[index]), 1) for side in self._sides.values())
        apart = {
            name: (name != mark.mention_id, abs(m.start / source_length - mark.span.start / target_length))
            for name, m in self._sources.items()
            if (m.cluster_id, m.segment) == (chain, index) and name not in placed
        }
        name = min(apart, key=apart.__getitem__, default="")
        if mention:
            self._zeros.pop(name, None)
            self._targets[mark.span] = replace(
                mention, mention_id=name, cluster_id=chain, confidence=None, amended=True
            )
        elif name:
            self._zeros[name] = Zero(
                mention_id=name, cluster_id=chain, segment=index, position=mark.span.start
            )
            self._sources[name] = replace(self._sources[name], amended=True)
        else:
            raise InputError(
                f"{mark.place}: a zero needs an unplaced source mention of its chain and segment"
            )

    def _drop_orphans(self) -> None:
        """They go with their source, unless they are corrections that its editor did not know of."""
        gone: list[Mention | Zero] = [self._targets.pop(span) for span in sorted(self._orphans)]
        gone += [self._zeros.pop(name) for name in sorted(self._zeros.keys() - self._sources.keys())]
        for item in filter(is_corrected, gone):
            if self._source and span_of(item) not in self._source.base.corrected_targets:
                raise conflict(self._source.edits[0].place, "target", self._sides["target"], span_of(item))

    def _unlinked(self, heads: set[Span]) -> tuple[UnlinkedPronoun, ...]:
        """Without the pronouns that have joined a chain, and with those that have left theirs."""
        pronouns = {Span(p.segment, p.start, p.end): p for p in self.document.unlinked_pronouns}
        places = places_of(self.document)
        for m in self.document.source_mentions if self._has_unlinked else ():
            if m.head not in heads and m.person == 3 and m.pronoun_type in ("personal", "possessive"):
                # The word alone, as `they` of `they all`.
                word: Row = m.head._asdict() | {"text": self.document.source.text_of(m.head)}
                alone = replace(m, mention_id=self._ids["source"].of(m.head, "m"), **word)
                pronouns[m.head] = as_unlinked(alone, places.get(m.mention_id))
        return tuple(pronouns[span] for span in sorted(pronouns.keys() - heads))

    def result(self) -> Document:
        self._drop_orphans()
        stored = {mention.mention_id: mention for mention in self.document.source_mentions}
        is_projected = any(m.projection for m in stored.values())
        ordered = sorted(self._sources.values(), key=lambda mention: text_order(mention.span))
        ids = {
            m.mention_id: self._ids["source"].of(m.span, "m")
            if m.span != stored.get(m.mention_id, m).span
            else m.mention_id
            for m in ordered
        }
        targets = sorted(self._targets.values(), key=lambda mention: text_order(mention.span))
        statuses: dict[str, Any] = dict.fromkeys(self._zeros, "dropped")
        statuses |= {target.mention_id: "projected" for target in targets}
        sources = []
        poor = passed_over((m.antecedent_id, m.nominal_antecedent_id) for m in stored.values())
        linked = with_antecedents(
            [replace(mention, mention_id=ids[mention.mention_id]) for mention in ordered], poor
        )
        for name, mention in zip(ids, linked, strict=True):
            why_not = mention.projection if mention.projection not in ("projected", "dropped") else None
            kind = mention.pronoun_type if mention.type == "pronoun" else None
            is_same_link = name in stored and _rated_link(stored[name]) == _rated_link(mention)
            sources.append(
                replace(
                    mention,
                    projection=statuses.get(name) or why_not or ("unaligned" if is_projected else None),
                    pronoun_type=kind,
                    reliability=mention.reliability if is_same_link else None,
                )
            )
        zeros = sorted(self._zeros.values(), key=span_of)
        return replace(
            self.document,
            source_mentions=tuple(sources),
            unlinked_pronouns=self._unlinked({mention.head for mention in sources}),
            target_mentions=tuple(
                replace(m, mention_id=ids[m.mention_id]) for m in targets if m.mention_id in ids
            ),
            target_zeros=tuple(replace(zero, mention_id=ids[zero.mention_id]) for zero in zeros),
            target_only_mentions=tuple(
                replace(m, mention_id=self._ids["target"].of(m.span, "t")) if m.amended else m
                for m in targets
                if m.mention_id not in ids
            ),
        )


def _rated_link(mention: SourceMention) -> str | None:
    return mention.nominal_antecedent_id or mention.antecedent_id
