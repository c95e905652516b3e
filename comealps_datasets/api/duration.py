"""How long a build will take, said before any model is downloaded."""

import logging
from collections.abc import Iterable

from comealps_datasets.records.document import Document
from comealps_datasets.records.settings import Settings

logger = logging.getLogger(__name__)

# Source words a second in a long build on two cores, from docs/speed.md. `paper` is a guess between CPUs.
WORDS_PER_SECOND = {"default": 440, "fast": 1_640, "accurate": 180, "paper": 70}
_LONG_SECONDS = 20 * 60


def note_duration(
    documents: Iterable[Document], name: str, settings: Settings, shards: int, *, always: bool
) -> None:
    """Log the size of a split and an estimate for one of its `shards`; unless `always`, only a long one."""
    words = sum(len(segment.split()) for document in documents for segment in document.source.segments)
    rate = WORDS_PER_SECOND.get(settings.preset, WORDS_PER_SECOND["default"])
    seconds, quickest = words / shards / rate, words / shards / WORDS_PER_SECOND["fast"]
    is_long = seconds > _LONG_SECONDS
    if is_long or always:
        logger.info(
            "%s: %s source words take %s on two CPU cores%s, without cached results%s",
            *(name, f"{words:,}", _roughly(seconds), f" for each of {shards} shards" * (shards > 1)),
            f"; with --preset fast, {_roughly(quickest)}" * (is_long and quickest < seconds),
        )


def _roughly(seconds: float) -> str:
    if seconds < 90:
        return "about a minute"
    return f"about {seconds / 60:.0f} minutes" if seconds < 90 * 60 else f"about {seconds / 3600:.1f} hours"
