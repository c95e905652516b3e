"""What to tell a person about a corpus before the models run: its first pair, and what seems wrong."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from comealps_datasets.corpus.identification import are_alike, guess_language, is_known, language_name
from comealps_datasets.records.document import Document

logger = logging.getLogger(__name__)

SAMPLE_PAIRS = 2_000
_SEGMENT_CHARACTERS = 500
_SHOWN_CHARACTERS = 100
_PHRASE = re.compile(r"[^\W\d]\W+[^\W\d]")  # a number or a single name may well be its own translation
_MIN_MARKED = 0.02  # of the segments; clean text from the web has a stray escape now and then
# The pattern, and what it is with the way out.
_MARKS = {
    r"&(apos|quot|#91|#93|#124);|(?<= )@-@(?= )": (
        "Moses or HTML escapes",
        "give the text as it was before, or undo them, as with `sacremoses detokenize`",
    ),
    r"\b\w+@@(?= |$)": ("BPE marks", "join the pieces first, as with `sed -E 's/@@( |$)//g'`"),
    r"(?<!\S)▁\w+": ("SentencePiece marks", "decode the pieces first, as with `spm_decode`"),
}


def inspect_corpus(documents: Iterable[Document], name: str) -> None:
    """Log a note with the first pair, and a warning for each sign of a mistake in the first pairs."""
    sample = list(islice(_pairs(documents), SAMPLE_PAIRS))
    if not sample:
        return
    sources, targets, (languages, *_) = zip(*sample, strict=True)
    # `repr` escapes whatever could steer a terminal.
    logger.info("%s: the first pair is %r -> %r", name, _shortened(sources[0]), _shortened(targets[0]))
    for suspicion in suspicions(sources, targets, *languages):
        logger.warning("%s: %s", name, suspicion)


def suspicions(
    sources: Sequence[str], targets: Sequence[str], source_lang: str, target_lang: str
) -> Iterator[str]:
    """Each is a cause and its way out."""
    for side, segments in (("source", sources), ("target", targets)):
        yield from _marks(side, segments)
    phrases = [(a.split(), b.split()) for a, b in zip(sources, targets, strict=True) if _PHRASE.search(a)]
    copies = sum(source == target for source, target in phrases)
    if source_lang != target_lang and copies > len(phrases) / 2:
        yield (
            f"the target is a copy of the source in {copies:,} of the first {len(sources):,} pairs; "
            "give the translation as the target (--file-target or --target-column)"
        )
    else:
        yield from _languages(sources, targets, source_lang, target_lang)


def _pairs(documents: Iterable[Document]) -> Iterator[tuple[str, str, tuple[str, str]]]:
    for document in documents:
        languages = document.source.lang, document.target.lang
        for source, target in zip(document.source.segments, document.target.segments, strict=True):
            if source or target:
                yield source[:_SEGMENT_CHARACTERS], target[:_SEGMENT_CHARACTERS], languages


def _shortened(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "..."


def _marks(side: str, segments: Sequence[str]) -> Iterator[str]:
    for pattern, (kind, way_out) in _MARKS.items():
        found = [match[0] for segment in segments if (match := re.search(pattern, segment))]
        if len(found) > _MIN_MARKED * len(segments):
            examples = ", ".join(map(repr, islice(dict.fromkeys(found), 3)))
            yield (
                f"the {side} has {kind} ({examples}) in {len(found):,} of its first {len(segments):,} "
                f"segments, so words and pronouns will be missed; {way_out}"
            )


def _languages(
    sources: Sequence[str], targets: Sequence[str], source_lang: str, target_lang: str
) -> Iterator[str]:
    source, target = guess_language(sources), guess_language(targets)
    source_is_other = source.leans_to(target_lang) or not is_known(target_lang)
    if (
        target.leans_to(source_lang)
        and source_is_other
        and source.rules_out(source_lang)
        and not are_alike(source_lang, target_lang)
    ):
        yield (
            f"the two sides seem swapped: the target reads as {language_name(source_lang)}, and the source "
            "does not; swap --file-source and --file-target or, in a table, choose with --source-column "
            "and --target-column (such as 2 and 1)"
        )
        return
    for side, lang, guess in (("source", source_lang, source), ("target", target_lang, target)):
        if is_known(lang) and guess.sure_of and guess.rules_out(lang):
            yield (
                f"the {side} reads as {language_name(guess.sure_of)}, not {language_name(lang)}; "
                f"check its file or column, or give --{side} {guess.sure_of}"
            )
