"""The log-probabilities of each item's candidates: from a file, or from a model."""

import math
import re
from collections.abc import Iterator, Sequence, Sized
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, cast

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.evaluation.contrast.items import Item
from comealps_datasets.evaluation.translation.outputs import named
from comealps_datasets.records.errors import InputError

if TYPE_CHECKING:
    from comealps_datasets.evaluation.translators.base import Translator

Scores = str | Path | Sequence[float]  # a file, or its numbers

# In -1,234 the comma might group thousands, but no segment is that unlikely.
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+(e[-+]?\d+)?", re.IGNORECASE)


def named_scores(given: Scores | Sequence[Scores]) -> list[tuple[str, Scores]]:
    """A list of numbers is one system."""
    if isinstance(given, str | Path):
        given = [given]
    if all(isinstance(each, str | Path) for each in given) and len(given):
        return cast(list[tuple[str, Scores]], named(cast(Sequence[Path], given)))
    lists = (
        given
        if len(given) and all(isinstance(each, Sized) and not isinstance(each, str) for each in given)
        else [given]
    )
    return [
        (f"scores {number}" if len(lists) > 1 else "scores", cast(Scores, each))
        for number, each in enumerate(lists, 1)
    ]


def read_scores(scores: Scores, items: Sequence[Item]) -> list[list[float]]:
    place, lines = (
        (scores, list(read_lines(scores))) if isinstance(scores, str | Path) else ("scores", scores)
    )
    texts = [(number, text) for number, line in enumerate(lines, 1) if (text := str(line).strip())]
    values = [_number(text, f"{place}, line {number:,}") for number, text in texts]
    if len(values) != (needed := sum(len(item.pronouns) for item in items)):
        raise InputError(
            f"{place} has {len(values):,} numbers but the {len(items):,} items have {needed:,} candidates; "
            "score `correct` and then each `incorrect` of every line that "
            "`comealps export --format contrastive` writes for the same split, subset, --hard and --limit"
        )
    if min(values) >= 0:  # losses would turn every win into a defeat
        raise InputError(
            f"{place} has no negative number, so these are no log-probabilities; "
            "negate losses, and take the logarithm of probabilities"
        )
    rest = iter(values)
    return [list(islice(rest, len(item.pronouns))) for item in items]


def _number(text: str, place: str) -> float:
    plain = text.replace("\N{MINUS SIGN}", "-")
    try:
        value = float(plain.replace(",", ".") if _DECIMAL_COMMA.fullmatch(plain) else plain)
    except ValueError:
        value = math.nan
    if math.isnan(value):
        raise InputError(f"{place}: {text[:40]!r} is no log-probability; write one number on each line")
    return value


def model_scores(model: "Translator", items: Sequence[Item], context: int) -> Iterator[list[float]]:
    """The source's context stands before the source, and the reference's before each candidate."""
    for item in items:
        index, sides = item.mention.segment, (item.document.source, item.document.target)
        for first in range(max(index - context, 0), index + 1):  # the earliest context goes if it is too long
            source, target = (
                "".join(text + model.joint for text in side.segments[first:index]) for side in sides
            )
            pairs = [
                model.encode(source + sides[0].segments[index], target + each) for each in item.candidates
            ]
            if (length := max(map(model.length, pairs))) <= model.max_tokens:
                break
        if length > model.max_tokens and not model.reads_any_length:
            raise InputError(
                f"segment {index} of {item.document.doc_id} has {length:,} tokens, but the model "
                f"{model.name!r} reads {model.max_tokens:,}; leave its subset out, or use --scores"
            )
        yield model.log_probabilities(pairs)
