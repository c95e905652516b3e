"""An editor's changes against the document as it is now: what each one applies to, or why it cannot."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

from comealps_datasets.amending.differences import Difference, Edit, shared
from comealps_datasets.export.base import EDITABLE, is_corrected, span_of
from comealps_datasets.records.document import Mention, Side, Span, Zero
from comealps_datasets.records.errors import InputError

M = TypeVar("M", bound=Mention)


def conflict(place: str, name: str, side: Side, span: Span) -> InputError:
    what = repr(side.text_of(span)) if span.start < span.end else "the zero"
    return InputError(
        f"{place}: {what} in {name} segment {span.segment + 1} was changed in another way since this export; "
        "undo that edit in the file, or with --overwrite make its documents just as the file has them"
    )


class Merge:
    """One side's `difference`, beside that side's mentions and zeros of today."""

    def __init__(self, difference: Difference, side: Side, current: Iterable[Mention | Zero]) -> None:
        self._difference, self._side, self._by_segment = difference, side, defaultdict(list)
        for item in current:
            self._by_segment[item.segment].append(item)
        self._known = {m.span for m in difference.base.mentions} | {m.span for m in difference.marks}

    def conflict(self, edit: Edit) -> InputError:
        return conflict(edit.place, self._difference.base.side, self._side, edit.span)

    def is_news(self, item: Mention | Zero) -> bool:
        """Whether a correction that the editor has not seen put it where it is."""
        return is_corrected(item) and span_of(item) not in self._known

    def chains(self) -> tuple[dict[str, str], dict[str, str]]:
        """Today's chain for the file's names: by the mentions that stayed in them, and by those that joined.

        The second are chains that were made since the export, as by an earlier load of this file.
        """
        joined = {edit.after[:2] for edit in self._difference.edits if edit.after and edit.is_rechained}
        exported = {mention.chain for mention in self._difference.base.mentions}
        stayed, made = [], []
        for mark in self._difference.marks:
            there = [item for item in self._by_segment[mark.span.segment] if span_of(item) == mark.span]
            if mark[:2] not in joined and len(there) == 1:
                stayed.append((mark.chain, there[0].cluster_id))
            elif there and is_corrected(there[0]) and there[0].cluster_id not in exported:
                made.append((mark.chain, there[0].cluster_id))
        return majority(stayed), majority(made)

    def subject(self, edit: Edit, at: Mapping[Span, M]) -> M | None:
        """The mention that the edit is to change. None for one to add, or one that is deleted already."""
        before, after = edit.before, edit.after
        old, new = before and at.get(before.span), after and at.get(after.span)
        if after is None:
            self.check_deletion(edit, is_there=old is not None)
            return old or None
        if (old and new and old is not new) or (not new and (edit.is_loaded or (before and not old))):
            raise self.conflict(edit)
        return old or new or None

    def check_deletion(self, edit: Edit, *, is_there: bool) -> None:
        """What is gone from its place may have been moved, and what is there may have been put back."""
        assert edit.before
        span, is_zero = edit.span, edit.span.start == edit.span.end
        was_moved = not is_there and any(
            self.is_news(item) and (item.cluster_id == edit.before.chain or shared(span_of(item), span) > 0)
            for item in self._by_segment[span.segment]
            if isinstance(item, Zero) == is_zero
        )
        if is_there if edit.is_loaded else was_moved:
            raise self.conflict(edit)

    def check_values(self, edit: Edit, now: Mention, chains: Iterable[str | None]) -> None:
        """A corrected mention must be as it was exported or as the editor wants it, in one of `chains`."""
        wanted = edit.after.values if edit.after else {}
        is_in_place = edit.before is not None and edit.before.span == now.span
        earlier = dict(zip(EDITABLE, edit.before.values, strict=False)) if edit.before and is_in_place else {}
        differs = any(
            getattr(now, key, None) not in [values[key] for values in (earlier, wanted) if key in values]
            for key in {*earlier, *wanted}
        )
        if now.amended and (differs or now.cluster_id not in chains):
            raise self.conflict(edit)


def majority(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The commonest second value for each first."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for key, value in pairs:
        counts[key][value] += 1
    return {key: values.most_common(1)[0][0] for key, values in counts.items()}
