"""What an editor changed: a file's marks against the mentions that it was exported with."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from comealps_datasets.amending.marks import Mark
from comealps_datasets.export.base import EDITABLE, Base, Exported, id_tag
from comealps_datasets.export.conll import entity_id
from comealps_datasets.records.document import Side, Span
from comealps_datasets.records.errors import InputError

_Pair = tuple[Exported | None, Mark]


class Edit(NamedTuple):
    """An addition has no `before`, and a deletion no `after`."""

    before: Exported | None
    after: Mark | None  # with only those of its values that were changed
    is_rechained: bool  # true of an addition too
    place: str
    is_loaded: bool = False  # the split has had this very edit before

    @property
    def span(self) -> Span:
        return next(item.span for item in (self.after, self.before) if item)


class Difference(NamedTuple):
    base: Base
    marks: list[Mark]  # a chain that has one of our ids, in any spelling, is called by that id
    edits: list[Edit]


def difference(
    base: Base, marks: Sequence[Mark], side: Side, chains: Iterable[str], place: str
) -> Difference:
    """`chains` are the ids of the document's chains today, which a file may use besides those it had."""
    exported = [mention for mention in base.mentions if base.is_whole or not mention.is_extra]
    ours = {*chains, *(mention.chain for mention in exported)}
    ids = {name: chain for chain in ours for name in (re.sub(r"\W", "_", chain), entity_id(chain), chain)}
    marks = [
        mark._replace(chain=ids.get(unicodedata.normalize("NFC", mark.chain), mark.chain)) for mark in marks
    ]
    pairs = list(_paired([m for m in marks if not m.is_zero], [m for m in exported if m.span[1] < m.span[2]]))
    zeros = _zeros_at([mark for mark in marks if mark.is_zero], exported, side)
    votes = [(mark.chain, was.chain) for was, mark in pairs if was]
    votes += [(mark.chain, was.chain) for mark, there in zeros for was in there]
    was_called = _renamed(votes, ours, base.side)
    pairs += _paired_zeros(zeros, was_called)

    edits = []
    for before, mark in pairs:
        earlier = dict(zip(EDITABLE, before.values if before else (), strict=False))
        values = {key: value for key, value in mark.values.items() if value != earlier.get(key)}
        is_rechained = before is None or was_called.get(mark.chain) != before.chain
        if before is None or is_rechained or values or mark.span != before.span:
            edits.append(Edit(before, mark._replace(values=values), is_rechained, mark.place))
    kept = {before for before, _ in pairs}
    deleted = [Edit(before, None, False, place) for before in exported if before not in kept]
    return Difference(base, [mark for _, mark in pairs], deleted + edits)


def _renamed(votes: Sequence[tuple[str, str]], ours: set[str], side: str) -> dict[str, str]:
    """The chain that each name stood for. One that a tool gave stands for what most of its mentions were.

    A target has no chains of its own, so there a new name means the source's, unless a tool numbered them.
    """
    chains = {name: name for name, _ in votes if name in ours}
    numbered = sum(name not in ours and name[-1:].isdigit() for name, _ in votes)
    if side == "source" or 2 * numbered > len(votes):
        counts, taken = Counter(votes), set(chains)
        choices = Counter(name for name, _ in counts)
        for name, chain in sorted(counts, key=lambda vote: (-counts[vote], choices[vote[0]])):
            if name not in chains and chain not in taken:
                taken.add(chains.setdefault(name, chain))
    return chains


def _paired(marks: Sequence[Mark], exported: Sequence[Exported]) -> Iterator[_Pair]:
    """Each mark with the mention that it was: by its place, or else by its id, or else by overlap."""
    by_span, seen = {mention.span: mention for mention in exported}, set()
    for mark in marks:
        if mark.span in seen:
            raise InputError(f"{mark.place}: these words are marked twice; a mention is in one chain")
        seen.add(mark.span)
    free = defaultdict(list)
    for mention in exported:
        if mention.span not in seen:
            free[mention.span.segment].append(mention)
    for mark in marks:
        if (found := by_span.get(mark.span)) is None:
            near = free[mark.span.segment]
            if mark.mention_id is None:
                overlapping = (m for m in near if shared(m.span, mark.span) > 0)
                found = max(overlapping, key=lambda m: shared(m.span, mark.span), default=None)
            elif mark.mention_id:
                tag = id_tag(unicodedata.normalize("NFC", mark.mention_id))
                found = next((m for m in near if m.tag == tag), None)
            if found:
                near.remove(found)
            if found and mark.mention_id is None and _was_shortened(mark, found, exported):
                mark = mark._replace(span=found.span)
        yield found, mark


def shared(one: Span, other: Span) -> int:
    """How many characters two spans of a segment have in common; not positive if none."""
    return min(one.end, other.end) - max(one.start, other.start)


def _was_shortened(mark: Mark, mention: Exported, exported: Sequence[Exported]) -> bool:
    """Brackets cannot hold two crossing mentions of one chain, so the export cut the later one."""
    if shared(mark.span, mention.span) < mark.span.end - mark.span.start:
        return False
    segment, start, end = mention.span
    chain = (m.span for m in exported if (m.chain, m.span.segment) == (mention.chain, segment))
    return any(other.start < start < other.end < end for other in chain)


def _zeros_at(
    marks: Sequence[Mark], exported: Sequence[Exported], side: Side
) -> list[tuple[Mark, list[Exported]]]:
    """Each zero with those that were exported at its place. CoNLL-U cannot say on which side of a space."""

    def place(span: Span) -> tuple[int, int]:
        return span.segment, len(side.segments[span.segment][: span.start].rstrip())

    there = defaultdict(list)
    for zero in exported:
        if zero.span.start == zero.span.end and zero.span.segment < len(side.segments):
            there[place(zero.span)].append(zero)
    return [(mark, there[place(mark.span)]) for mark in marks]


def _paired_zeros(
    zeros: Sequence[tuple[Mark, list[Exported]]], was_called: dict[str, str]
) -> Iterator[_Pair]:
    """Several may stand at one place, so those that kept their chain choose first."""

    def same(mark: Mark, there: list[Exported]) -> list[Exported]:
        return [zero for zero in there if zero.chain == was_called.get(mark.chain)]

    for mark, there in sorted(zeros, key=lambda zero: not same(*zero)):
        if found := next(iter(same(mark, there) or there), None):
            there.remove(found)
        yield found, mark._replace(span=found.span) if found else mark
