"""A parallel corpus in any format, as documents. docs/formats.md describes the formats."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from comealps_datasets.corpus.columns import Wanted, WantedSide
from comealps_datasets.corpus.delimited import DelimitedTable
from comealps_datasets.corpus.formats import format_of
from comealps_datasets.corpus.keyed import KeyedTable, json_records, parquet_records
from comealps_datasets.corpus.markup import read_markup
from comealps_datasets.corpus.markup_pairs import MarkedFile, pair_files, pair_with_lines
from comealps_datasets.corpus.pairs import Pairs, group_documents
from comealps_datasets.corpus.plain import Lines, line_pairs, with_speakers, with_translation
from comealps_datasets.corpus.rows import row_pairs
from comealps_datasets.corpus.subtitle_pairs import pair_subtitles
from comealps_datasets.corpus.talks import talk_pairs
from comealps_datasets.corpus.tmx import Memory
from comealps_datasets.corpus.unaligned import unaligned_pairs
from comealps_datasets.languages.codes import language_code
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError

_WITH_COLUMNS = ("tsv", "csv", "jsonl", "parquet", "tmx")


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    """How to read a corpus: the flags of `comealps annotate` of the same names."""

    source_lang: str
    target_lang: str
    file_format: str | None = None
    doc_ids: str | Path | None = None
    speakers: str | Path | None = None
    reference: str | None = None
    source_column: str | int | None = None
    target_column: str | int | None = None
    encoding: str | None = None
    source_encoding: str | None = None
    target_encoding: str | None = None
    max_segments: int | None = None
    id_prefix: str | None = None
    subset: str = ""
    domain: str = ""
    align_sentences: bool = False  # a document's segments are then no pairs yet; the pipeline makes them so

    @property
    def languages(self) -> tuple[str, str]:
        return language_code(self.source_lang), language_code(self.target_lang)

    @property
    def encodings(self) -> tuple[str | None, str | None]:
        """The files of ids and of speakers share the source's."""
        return self.source_encoding or self.encoding, self.target_encoding or self.encoding

    def wanted(self, *, needs_target: bool = True) -> Wanted:
        source = WantedSide("source", self.source_lang, self.source_column)
        return Wanted(source, WantedSide("target", self.target_lang, self.target_column), needs_target)


class Corpus(NamedTuple):
    """A corpus that has been checked from end to end."""

    read: Callable[[], Iterator[Document]]  # streams it again
    doc_ids: set[str]


def read_parallel(source: str | Path, target: str | Path | None = None, **options: Any) -> Iterator[Document]:
    """The documents of a corpus, by `ReadingOptions`. The call itself checks the whole input."""
    return open_corpus(source, target, ReadingOptions(**options)).read()


def open_corpus(source: str | Path, target: str | Path | None, options: ReadingOptions) -> Corpus:
    pairs = _pairs(_rereadable(source), None if target is None else _rereadable(target), options)
    return checked_corpus(pairs, str(options.doc_ids or source), options)


def checked_corpus(pairs: Pairs, name: str, options: ReadingOptions) -> Corpus:
    if options.max_segments is not None and options.max_segments < 1:
        raise InputError(f"--max-segments must be at least 1, not {options.max_segments}")
    if options.max_segments and options.align_sentences:
        raise InputError(
            "--max-segments would cut the two sides at different places, so it does not go with "
            "--align-sentences; put a blank line between chapters, on both sides"
        )
    source_lang, target_lang = options.languages

    def read() -> Iterator[Document]:
        documents = group_documents(
            pairs(),
            source_lang=source_lang,
            target_lang=target_lang,
            max_segments=options.max_segments,
            subset=options.subset,
            domain=options.domain,
        )
        return with_id_prefix(documents, options.id_prefix or "")

    # Reading twice costs seconds. A fault found only when the models reach it would cost hours.
    seen: set[str] = set()
    has_source = has_target = False
    for document in read():
        if document.doc_id in seen:
            raise InputError(
                f"{name}: document {document.doc_id!r} occurs in two places; "
                "keep its segments together, or give each document an id of its own"
            )
        seen.add(document.doc_id)
        has_source = has_source or any(document.source.segments)
        has_target = has_target or any(document.target.segments)
    if not (has_source and has_target):
        raise InputError(f"{name} is empty: it has no {'target' if has_source else 'source'} text")
    return Corpus(read, seen)


def with_id_prefix(documents: Iterable[Document], prefix: str) -> Iterator[Document]:
    return (replace(document, doc_id=prefix + document.doc_id) for document in documents)


def _rereadable(name: str | Path) -> Path:
    path = Path(name)
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder or a pipe; a corpus is read twice, so it must be a file")
    return path


def _pairs(source: Path, target: Path | None, options: ReadingOptions) -> Pairs:
    encoding = options.encodings[0]
    reader = format_of(source, options.file_format, encoding)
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
        if other != reader and {reader, other} & {"subtitles", "tmx"}:
            raise InputError(
                f"{target} cannot be paired with {source}, which is read as {reader}; "
                "give both in one format, or set --file-format"
            )
        if reader == "plain":
            sides = Lines.of_file(source, encoding), Lines.of_file(target, options.encodings[1])
            return plain_pairs(*sides, doc_ids, speakers, options)
        return pair_subtitles((source, target), options.encodings, options.languages).__iter__
    read = {"markup": _markup_pairs, "talks": _talk_pairs}.get(reader) or partial(_table_pairs, reader)
    pairs = read(source, None if target == source else target, options)
    return with_speakers(pairs, str(source), speakers) if speakers else pairs


def plain_pairs(
    source: Lines, target: Lines, doc_ids: Lines | None, speakers: Lines | None, options: ReadingOptions
) -> Pairs:
    if options.align_sentences:
        return unaligned_pairs(source, target, doc_ids, speakers, stem=options.subset or "doc")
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
    if (options.source_column, options.target_column) != (None, None) and reader not in _WITH_COLUMNS:
        raise InputError(
            f"--source-column and --target-column choose in a table or a TMX file, which {source} "
            "is not read as; if it is one, set --file-format"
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
        pairs = partial(row_pairs, KeyedTable(str(source), records, wanted).rows)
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


def _talk_pairs(source: Path, target: Path | None, options: ReadingOptions) -> Pairs:
    if target is None:
        raise InputError(f"{source} holds only one side; give the other with --file-target")
    read = partial(talk_pairs, source, encodings=options.encodings, is_aligned=not options.align_sentences)
    if format_of(target, "iwslt", options.encodings[1]) == "talks":
        return partial(read, target)
    return with_translation(partial(read, None), str(source), _system_output(target, options))
