"""A parallel corpus in any format, as documents. docs/formats.md describes the formats."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from comealps_datasets.corpus.markup.documents import read_markup
from comealps_datasets.corpus.markup.europarl import chapter_pairs
from comealps_datasets.corpus.markup.pairing import MarkedFile, pair_files, pair_with_lines
from comealps_datasets.corpus.markup.talks import talk_pairs
from comealps_datasets.corpus.markup.tmx import Memory
from comealps_datasets.corpus.pairs import Pairs, group_documents, storable
from comealps_datasets.corpus.parallel.escapes import Escapes
from comealps_datasets.corpus.parallel.formats import format_of
from comealps_datasets.corpus.parallel.options import ReadingOptions
from comealps_datasets.corpus.parallel.unaligned import unaligned_pairs
from comealps_datasets.corpus.plain import Lines, line_pairs, with_speakers, with_translation
from comealps_datasets.corpus.subtitles.pairing import pair_subtitles
from comealps_datasets.corpus.tables.columns import refuse_mentions
from comealps_datasets.corpus.tables.delimited import DelimitedTable
from comealps_datasets.corpus.tables.keyed import KeyedTable, json_records, parquet_records
from comealps_datasets.corpus.tables.rows import row_pairs
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.validated import validated

_WITH_COLUMNS = ("tsv", "csv", "jsonl", "parquet", "tmx")
_HOW_TO_MARK = {  # the documents, by the reader
    "plain": "mark its boundaries with --doc-ids or blank lines",
    **dict.fromkeys(_WITH_COLUMNS, "name the column of document ids with --doc-column"),
    "tmx": "name the type of a <prop> that holds document ids with --doc-column",
}


class Corpus(NamedTuple):
    """A corpus that has been checked from end to end."""

    read: Callable[[], Iterator[Document]]  # streams it again
    doc_ids: set[str]


def read_parallel(source: str | Path, target: str | Path | None = None, **options: Any) -> Iterator[Document]:
    """The documents of a corpus, by `ReadingOptions`. The call itself checks the whole input."""
    given = {"file_source": source, "file_target": target, **options}
    return open_corpus(validated(ReadingOptions, given, "the options")).read()


def open_corpus(options: ReadingOptions) -> Corpus:
    assert options.file_source
    source, target = (
        _rereadable(options.file_source),
        options.file_target and _rereadable(options.file_target),
    )
    reader = format_of(source, options.file_format, options.encodings[0])
    pairs = _pairs(reader, source, target, options)
    name, has_speakers = str(options.doc_ids or source), options.speakers is not None
    return checked_corpus(pairs, name, options, reader=reader, speakers_are_final=has_speakers)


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
    escapes = Escapes()

    def read() -> Iterator[Document]:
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
        return with_id_prefix(documents, storable(options.id_prefix or ""))

    # Reading twice costs seconds. A fault found only when the models reach it would cost hours.
    seen: set[str] = set()
    has_source = has_target = False
    for document in read():
        if document.doc_id in seen:
            other_ids = "give another --doc-column (or none), " if reader in _WITH_COLUMNS else ""
            raise InputError(
                f"{name}: document {document.doc_id!r} occurs in two places; "
                f"keep its segments together, {other_ids}or give each document an id of its own"
            )
        seen.add(document.doc_id)
        escapes.count(document)
        has_source = has_source or any(document.source.segments)
        has_target = has_target or any(document.target.segments)
    if not (has_source and has_target):
        raise InputError(f"{name} is empty: it has no {'target' if has_source else 'source'} text")
    return Corpus(escapes.undone(read, name), seen)


def with_id_prefix(documents: Iterable[Document], prefix: str) -> Iterator[Document]:
    return (replace(document, doc_id=prefix + document.doc_id) for document in documents)


def _rereadable(path: Path) -> Path:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder or a pipe; a corpus is read twice, so it must be a file")
    return path


def _pairs(reader: str, source: Path, target: Path | None, options: ReadingOptions) -> Pairs:
    encoding = options.encodings[0]
    _check_flags(reader, source, target, options)
    doc_ids, speakers = (
        None if name is None else Lines.of_file(_rereadable(name), encoding)
        for name in (options.doc_ids, options.speakers)
    )
    if reader in ("plain", "subtitles"):
        if target is None:
            kind = "plain text" if reader == "plain" else reader
            raise InputError(f"{source} is read as {kind}, which needs --file-target; or set --file-format")
        other = format_of(target, options.file_format, options.encodings[1])
        if other != reader and {reader, other} & {"subtitles", "tmx", "europarl"}:
            raise InputError(
                f"{target} cannot be paired with {source}, which is read as {reader}; "
                "give both in one format, or set --file-format"
            )
        if reader == "plain":
            sides = Lines.of_file(source, encoding), Lines.of_file(target, options.encodings[1])
            return plain_pairs(*sides, doc_ids, speakers, options)
        return pair_subtitles(
            (source, target), options.encodings, options.languages, is_aligned=not options.align_sentences
        ).__iter__
    read = _tagged_pairs if reader in ("talks", "europarl") else _table_pairs
    target = None if target == source else target
    pairs = (
        _markup_pairs(source, target, options)
        if reader == "markup"
        else read(reader, source, target, options)
    )
    return with_speakers(pairs, str(source), speakers) if speakers else pairs


def plain_pairs(
    source: Lines, target: Lines, doc_ids: Lines | None, speakers: Lines | None, options: ReadingOptions
) -> Pairs:
    if options.align_sentences:
        return unaligned_pairs(source, target, doc_ids, speakers, stem=storable(options.subset) or "doc")
    return partial(line_pairs, source, target, doc_ids, speakers)


def _check_flags(reader: str, source: Path, target: Path | None, options: ReadingOptions) -> None:
    if options.doc_ids is not None and reader != "plain":
        raise InputError(f"--doc-ids goes with plain files only; {source} names its own documents")
    if options.reference is not None and reader != "markup":
        raise InputError(f"--reference chooses a translation in WMT XML, which {source} is not")
    if options.speakers is not None and reader == "subtitles":
        raise InputError(
            "--speakers does not go with subtitles, whose cues are joined; use WebVTT's <v NAME>"
        )
    if options.names_columns and reader not in _WITH_COLUMNS:
        raise InputError(
            "--doc-column, --source-column and --target-column choose in a table or a TMX file, which "
            f"{source} is not read as; if it is one, set --file-format"
        )
    if options.target_column is not None and target not in (None, source):
        raise InputError(f"--target-column and {target} both name a translation; leave out one")
    if options.target_encoding is not None and target is None:
        raise InputError("--target-encoding is that of --file-target; for a single file, give --encoding")


def _system_output(path: Path, options: ReadingOptions) -> Lines:
    if format_of(path, None, options.encodings[1]) != "plain":
        raise InputError(
            f"{path} cannot be paired with this source; give a text file with one segment a line"
        )
    return Lines.of_file(path, options.encodings[1])


def _table_pairs(reader: str, source: Path, target: Path | None, options: ReadingOptions) -> Pairs:
    wanted, encoding = options.wanted(needs_target=target is None), options.encodings[0]
    pairs: Pairs
    if reader == "tmx":
        pairs = Memory(source, encoding, wanted).pairs
    elif reader in ("tsv", "csv"):
        pairs = partial(row_pairs, DelimitedTable(source, encoding, wanted, is_tsv=reader == "tsv").rows)
    else:
        records = (
            partial(json_records, source, encoding) if reader == "jsonl" else partial(parquet_records, source)
        )
        table = KeyedTable(str(source), records, wanted)
        refuse_mentions(table.names, wanted, str(source))
        pairs = partial(row_pairs, table.rows)
    return pairs if target is None else with_translation(pairs, str(source), _system_output(target, options))


def _markup_pairs(source: Path, target: Path | None, options: ReadingOptions) -> Pairs:
    (source_lang, target_lang), (source_encoding, target_encoding) = options.languages, options.encodings
    first = second = MarkedFile(source, read_markup(source, source_encoding))
    if target is not None:
        if format_of(target, None, target_encoding) != "markup":
            if options.reference is not None:
                raise InputError(f"--reference and the plain lines of {target} both name a translation")
            return pair_with_lines(first, _system_output(target, options), source_lang)
        second = MarkedFile(target, read_markup(target, target_encoding))
    is_aligned = not options.align_sentences
    return pair_files(
        first, second, source_lang, target_lang, options.reference, is_aligned=is_aligned
    ).__iter__


def _tagged_pairs(reader: str, source: Path, target: Path | None, options: ReadingOptions) -> Pairs:
    """Lines of text between lines of tags."""
    if target is None:
        raise InputError(f"{source} holds only one side; give the other with --file-target")
    pairs, named = (talk_pairs, "iwslt") if reader == "talks" else (chapter_pairs, None)
    read = partial(pairs, source, encodings=options.encodings, is_aligned=not options.align_sentences)
    if format_of(target, named, options.encodings[1]) == reader:
        return partial(read, target)
    return with_translation(partial(read, None), str(source), _system_output(target, options))
