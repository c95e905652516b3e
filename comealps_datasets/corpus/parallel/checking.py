"""Pairs as a corpus: read once, checked from end to end, and kept for the passes that follow."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from comealps_datasets.corpus.pairs import Pairs, group_documents, storable
from comealps_datasets.corpus.parallel.escapes import Escapes
from comealps_datasets.corpus.parallel.formats import WITH_COLUMNS
from comealps_datasets.corpus.parallel.options import ReadingOptions
from comealps_datasets.corpus.spool import Spool
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError

_HOW_TO_MARK = {  # the documents, by the reader
    "plain": "mark its boundaries with --doc-ids or blank lines",
    **dict.fromkeys(WITH_COLUMNS, "name the column of document ids with --doc-column"),
    "tmx": "name the type of a <prop> that holds document ids with --doc-column",
}


class Corpus(NamedTuple):
    read: Callable[[], Iterator[Document]]  # streams it, without its files
    doc_ids: set[str]
    has_gold: bool  # whether it came with any chains


def checked_corpus(
    pairs: Pairs, name: str, options: ReadingOptions, *, reader: str = "", speakers_are_final: bool = False
) -> Corpus:
    if options.max_segments is not None and options.max_segments < 1:
        raise InputError(f"--max-segments must be at least 1, not {options.max_segments}")
    if options.max_segments and options.align_sentences:
        raise InputError(
            "--max-segments would cut the two sides at different places, so it does not go with "
            "--align-sentences; put a blank line between chapters, on both sides"
        )
    source_lang, target_lang = options.languages
    how_to_cut = [_HOW_TO_MARK.get(reader), not options.align_sentences and "cut it with --max-segments"]
    documents = group_documents(
        pairs(),
        source_lang=source_lang,
        target_lang=target_lang,
        max_segments=options.max_segments,
        subset=storable(options.subset),
        domain=storable(options.domain),
        speakers_are_final=speakers_are_final,
        how_to_cut=", or ".join(way for way in how_to_cut if way) or "divide it into shorter ones",
    )
    escapes, seen, found = Escapes(tokenized=options.tokenized), set[str](), set[str]()

    def checked(document: Document) -> Document:
        if document.doc_id in seen:
            other_ids = "give another --doc-column (or none), " if reader in WITH_COLUMNS else ""
            raise InputError(
                f"{name}: document {document.doc_id!r} occurs in two places; "
                f"keep its segments together, {other_ids}or give each document an id of its own"
            )
        seen.add(document.doc_id)
        escapes.count(document)
        parts = {"source": document.source.segments, "target": document.target.segments}
        found.update(
            part for part, items in (parts | {"gold": document.gold_chains or ()}).items() if any(items)
        )
        return document

    # A fault that was found only when the models reached it would cost hours.
    kept = Spool(map(checked, with_id_prefix(documents, storable(options.id_prefix or ""))))
    for side in ("source", "target")[: 1 + options.needs_target]:
        if side not in found:
            raise InputError(f"{name} is empty: it has no {side} text")

    def read() -> Iterator[Document]:
        """A treebank without any chain keeps its words, and is left to the resolver."""
        if reader == "conll" and "gold" not in found:
            return (replace(document, gold_chains=None) for document in kept)
        return iter(kept)

    return Corpus(escapes.undone(read, name), seen, "gold" in found)


def with_id_prefix(documents: Iterable[Document], prefix: str) -> Iterator[Document]:
    return (replace(document, doc_id=prefix + document.doc_id) for document in documents)
