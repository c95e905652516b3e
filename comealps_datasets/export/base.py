"""An export's merge base: its mentions as exported, so that `amend` can apply only what was edited."""

import zlib
from typing import Literal, NamedTuple, Self

from pydantic import BaseModel

from comealps_datasets.dataset.schema.features import checksum
from comealps_datasets.records.document import Document, Mention, Span, Zero
from comealps_datasets.records.errors import InputError

KEY = "comealps_base"  # the attribute, comment or key that holds it
EDITABLE = ("head_start", "type", "person", "pronoun_type", "gender", "number")  # besides place and chain
_MAX_BYTES = 100_000_000


class Exported(NamedTuple):
    """A mention or, with no characters, a zero."""

    span: Span
    chain: str
    tag: str  # of its id
    values: tuple[int | str | None, ...]  # of `EDITABLE`
    is_extra: bool  # a zero or a target-only mention, which only a whole target has


class Base(BaseModel):
    version: Literal[1] = 1
    side: Literal["source", "target"]
    revision: int  # how many edits its split had
    is_whole: bool
    mentions: list[Exported]
    corrected_targets: list[Span] = []  # of a source: an editor who deletes what they stand for knew of them

    @classmethod
    def of(cls, document: Document, side: str, revision: int, *, is_whole: bool = True) -> Self:
        extras: list[Mention | Zero] = [*document.target_only_mentions, *document.target_zeros]
        if side == "source":
            corrected = [span_of(m) for m in (*document.target_mentions, *extras) if is_corrected(m)]
            own = [_exported(mention, False) for mention in document.source_mentions]
            return cls(
                side="source", revision=revision, is_whole=True, mentions=own, corrected_targets=corrected
            )
        own = [_exported(m, False) for m in document.target_mentions] + [_exported(m, True) for m in extras]
        return cls(side="target", revision=revision, is_whole=is_whole, mentions=own)

    def encoded(self) -> str:
        """In hex digits, so that replacing a word or an id throughout a file leaves it alone."""
        return zlib.compress(self.model_dump_json().encode()).hex()

    @classmethod
    def decoded(cls, text: str, place: str) -> Self:
        try:
            return cls.model_validate_json(zlib.decompressobj().decompress(bytes.fromhex(text), _MAX_BYTES))
        except (ValueError, TypeError, zlib.error):
            raise InputError(
                f"{place}: its {KEY} was changed, or is of a later release; put it back as it was exported"
            ) from None


def id_tag(mention_id: str) -> str:
    """Enough of an id to tell the few mentions of a segment apart."""
    return checksum(mention_id)[:4]


def span_of(item: Mention | Zero) -> Span:
    return Span(item.segment, item.position, item.position) if isinstance(item, Zero) else item.span


def is_corrected(item: Mention | Zero) -> bool:
    return item.confidence is None if isinstance(item, Zero) else item.amended


def _exported(item: Mention | Zero, is_extra: bool) -> Exported:
    values = tuple(getattr(item, name, None) for name in EDITABLE)
    return Exported(span_of(item), item.cluster_id, id_tag(item.mention_id), values, is_extra)
