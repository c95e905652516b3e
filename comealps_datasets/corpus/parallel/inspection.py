"""A look at a corpus before the models run: is it plain text, in the languages that were named?"""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from comealps_datasets.corpus.parallel.identification import (
    are_confusable,
    guess_language,
    is_known,
    language_name,
)
from comealps_datasets.languages.codes import language_code
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.settings import Settings

logger = logging.getLogger(__name__)

SAMPLE_PAIRS = 2_000
_SEGMENT_CHARACTERS = 500
_SHOWN_CHARACTERS = 100
_PHRASE = re.compile(r"[^\W\d]\W+[^\W\d]")  # a number or a single name may well be its own translation
_MIN_MARKED = 0.1  # of the segments
_MAX_COPIES = 0.9  # of the pairs of several words
# The pattern, and what it is with the remedy.
_MARKS = {
    r"\b\w+@@(?= |$)": ("BPE marks", "join the pieces first, as with `sed -E 's/@@( |$)//g'`"),
    r"(?<!\S)▁\w+": ("SentencePiece marks", "decode the pieces first, as with `spm_decode`"),
}


def inspect_corpus(
    documents: Iterable[Document], name: str, settings: Settings, tags: tuple[str, str] | None = None
) -> None:
    """Log a note with the first pair, and refuse a corpus whose first pairs show a mistake.

    `tags` are the languages as the user wrote them, perhaps with a script.
    """
    sample = list(islice(_pairs(documents), SAMPLE_PAIRS))
    if not sample:
        return
    sources, targets, (languages, *_) = zip(*sample, strict=True)
    # `repr` escapes whatever could steer a terminal.
    if any(targets):
        logger.info("%s: the first pair is %r -> %r", name, _shortened(sources[0]), _shortened(targets[0]))
    uses_target = settings.method == "align"
    if found := next(mistakes(sources, targets, tags or languages, uses_target=uses_target), None):
        raise InputError(f"{name}: {found}")


def mistakes(
    sources: Sequence[str], targets: Sequence[str], tags: tuple[str, str], *, uses_target: bool = True
) -> Iterator[str]:
    """Each is a cause and its remedy. The likeliest comes first."""
    source_lang, target_lang = map(language_code, tags)
    source, target = guess_language(sources), guess_language(targets)
    sides = [("source", sources, tags[0], source), ("target", targets, tags[1], target)][: 1 + uses_target]
    for side, segments, _, _ in sides:
        yield from _marks(side, segments)
    if not are_confusable(source_lang, target_lang):
        source_is_other = source.is_likely(target_lang) or not is_known(tags[1])
        if target.is_likely(source_lang) and source_is_other and source.rules_out(source_lang):
            yield (
                f"the sides are swapped: the target reads as {language_name(source_lang)}, and the source "
                "does not; swap --file-source and --file-target or, in a table, choose with --source-column "
                "and --target-column (such as 2 and 1)"
            )
        phrases = [(a, b) for a, b in zip(sources, targets, strict=True) if _PHRASE.search(a)]
        copies = [a for a, b in phrases if a.split() == b.split()]
        if (
            uses_target
            and len(copies) > _MAX_COPIES * len(phrases)
            and guess_language(copies).is_likely(source_lang)
        ):
            yield (
                f"the target is a copy of the source in {len(copies):,} of the first {len(sources):,} pairs; "
                "give the translation (--file-target or --target-column), or give --method coref"
            )
    for side, _, tag, guess in sides:
        lang = language_code(tag)
        if is_known(tag) and (found := guess.confident_language) and guess.rules_out(lang):
            yield (
                f"the {side} reads as {language_name(found)}, not {language_name(lang)}; check its "
                f"file or column, or give --{side} {found}; name an unusual script, as in hi-Latn"
            )


def _pairs(documents: Iterable[Document]) -> Iterator[tuple[str, str, tuple[str, str]]]:
    for document in documents:
        languages = document.source.lang, document.target.lang
        for source, target in zip(document.source.segments, document.target.segments, strict=True):
            if source or target:
                yield source[:_SEGMENT_CHARACTERS], target[:_SEGMENT_CHARACTERS], languages


def _shortened(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "..."


def _marks(side: str, segments: Sequence[str]) -> Iterator[str]:
    for pattern, (kind, advice) in _MARKS.items():
        found = [match[0] for segment in segments if (match := re.search(pattern, segment))]
        if len(found) > _MIN_MARKED * len(segments):
            examples = ", ".join(map(repr, islice(dict.fromkeys(found), 3)))
            yield (
                f"the {side} has {kind} ({examples}) in {len(found):,} of its first {len(segments):,} "
                f"segments, so words and pronouns will be missed; {advice}"
            )
