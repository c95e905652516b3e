"""Plain text whose two sides have the same documents, but not the same lines.

A document's lines are given side by side, and the shorter side is filled up with empty ones. The pipeline
then pairs their sentences.
"""

import logging
from collections.abc import Iterator
from itertools import chain, count, groupby, islice, repeat, zip_longest

from comealps_datasets.corpus.pairs import MAX_DOCUMENT_CHARACTERS, Pair, Pairs
from comealps_datasets.corpus.parallel.boundaries import parts_per_document
from comealps_datasets.corpus.plain import Lines, fits, line_pairs, speaker_names
from comealps_datasets.corpus.spool import Spool
from comealps_datasets.records.errors import InputError

logger = logging.getLogger(__name__)

_Line = tuple[int, str, str | None]  # its number, its text and its speaker


def unaligned_pairs(
    source: Lines, target: Lines, doc_ids: Lines | None, speakers: Lines | None, *, stem: str
) -> Pairs:
    """Without `doc_ids`, the documents are numbered after `stem`."""
    source, target = (
        Lines(side.name, Spool(side.read()).__iter__, MAX_DOCUMENT_CHARACTERS) for side in (source, target)
    )
    for side in (source, target):
        if not side.counts[0]:
            raise InputError(f"{side.name} is empty")
    if doc_ids and all(fits(side, doc_ids.counts[0]) for side in (source, target)):
        return lambda: line_pairs(source, target, doc_ids, speakers)
    blocks, translated = (sum(1 for _ in _blocks(_lines(side, None))) for side in (source, target))
    found = f"blank lines cut {source.name} into {blocks:,} part(s) and {target.name} into {translated:,}"
    if doc_ids and not blocks == translated == sum(map(bool, doc_ids.segments())):
        raise InputError(
            f"{doc_ids.name} has {sum(map(bool, doc_ids.segments())):,} ids, but {found}; with "
            "--align-sentences, put a blank line between documents and give an id for each document"
        )
    sizes = [1] * blocks
    if blocks != translated:
        logger.warning(
            "%s, so they are taken for the paragraphs of one document; if they are documents, "
            "give both sides the same ones",
            found,
        )
    elif not doc_ids and len(sizes := parts_per_document(*map(_texts, (source, target)))) < blocks:
        logger.info(
            "%s, but %d blank line(s) stand at different places, and end no document without --doc-ids",
            *(found, blocks - len(sizes)),
        )

    def pairs() -> Iterator[Pair]:
        sides = _lines(source, speakers), _lines(target, None)
        documents = (
            zip(*(_joined(side, sizes) for side in sides), strict=True) if blocks == translated else [sides]
        )
        labels = filter(None, doc_ids.segments()) if doc_ids else (f"{stem}-{n}" for n in count(1))
        for label, document in zip(labels, documents, strict=False):
            domain, _, doc_id = label.rpartition("\t")
            for (number, text, speaker), (_, translation, _) in zip_longest(
                *document, fillvalue=(0, "", None)
            ):
                place = f"{source.name}, line {number:,}"
                yield Pair(text, translation, place, doc_id.strip(), domain.strip(), speaker=speaker)

    return pairs


def _lines(side: Lines, speakers: Lines | None) -> Iterator[_Line]:
    length = side.counts[0]
    names = speaker_names(speakers, length, f"{side.name} has {length:,}") if speakers else repeat(None)
    return zip(range(1, length + 1), side.segments(), names, strict=False)


def _texts(side: Lines) -> Iterator[str]:
    return ("\n".join(text for _, text, _ in block) for block in _blocks(_lines(side, None)))


def _joined(lines: Iterator[_Line], sizes: list[int]) -> Iterator[Iterator[_Line]]:
    """So many blocks at a time. A blank line stays between them, at which wrapped lines stop."""
    blocks = _blocks(lines)
    for size in sizes:
        parts = (chain([(0, "", None)] * bool(n), block) for n, block in enumerate(islice(blocks, size)))
        yield chain.from_iterable(parts)


def _blocks(lines: Iterator[_Line]) -> Iterator[Iterator[_Line]]:
    return (block for has_text, block in groupby(lines, key=lambda line: bool(line[1])) if has_text)
