"""A parallel corpus in any format, as documents. docs/formats.md describes the formats."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

from comealps_datasets.corpus.gold.segments import gold_pairs
from comealps_datasets.corpus.hub import hub_address
from comealps_datasets.corpus.markup.documents import read_markup
from comealps_datasets.corpus.markup.europarl import chapter_pairs
from comealps_datasets.corpus.markup.pairing import MarkupFile, pair_files, pair_with_lines, source_pairs
from comealps_datasets.corpus.markup.talks import talk_pairs
from comealps_datasets.corpus.markup.tmx import TranslationMemory
from comealps_datasets.corpus.pairs import Pair, Pairs, storable
from comealps_datasets.corpus.parallel.checking import Corpus, checked_corpus
from comealps_datasets.corpus.parallel.files import File, data_files, is_shard
from comealps_datasets.corpus.parallel.formats import WITH_COLUMNS, format_of
from comealps_datasets.corpus.parallel.options import NO_TARGET, ReadingOptions
from comealps_datasets.corpus.parallel.unaligned import unaligned_pairs
from comealps_datasets.corpus.plain import Lines, line_pairs, with_speakers, with_translation
from comealps_datasets.corpus.subtitles.pairing import pair_subtitles
from comealps_datasets.corpus.tables.columns import refuse_mentions
from comealps_datasets.corpus.tables.delimited import DelimitedTable
from comealps_datasets.corpus.tables.keyed import KeyedTable, binary_records, json_records
from comealps_datasets.corpus.tables.rows import row_pairs
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.validated import validated


def read_parallel(source: str | Path, target: str | Path | None = None, **options: Any) -> Iterator[Document]:
    """The documents of a corpus, by `ReadingOptions`. The call itself checks the whole input."""
    given = {"file_source": source, "file_target": target, **options}
    return open_corpus(validated(ReadingOptions, given, "the options")).read()


def open_corpus(options: ReadingOptions) -> Corpus:
    """No file is read through more than twice, however often the corpus is."""
    if not options.file_source:
        raise InputError("--file-source is required, as a flag or in --config")
    encoding, first = options.encodings[0], options.file_source[0]
    sources, targets = data_files(options.file_source, options), data_files(options.file_target, options)
    reader, name = format_of(sources[0](), options.file_format, encoding), hub_address(first) or str(first)
    _check_flags(reader, name, options)
    doc_ids, speakers = (
        _lines(data_files([path], options), encoding) if path else None
        for path in (options.doc_ids, options.speakers)
    )
    is_paired = len(targets) in (0, len(sources))
    pairs: Pairs
    if reader == "plain" and (doc_ids or len(sources) == 1 or not is_paired):
        pairs = _plain_pairs(sources, targets, doc_ids, speakers, options)
    else:
        # Files that are not as many as the source's hold one translation of them all.
        own = (
            options
            if is_paired
            else options.model_copy(update={"needs_target": False, "target_lang": NO_TARGET})
        )
        pairs = partial(_each_file, reader, sources, targets if is_paired else [], own)
        if not is_paired:
            lines = Lines.joined([_system_output(target(), options) for target in targets])
            pairs = with_translation(pairs, name, lines, "sentence" if reader == "conll" else "segment")
        pairs = with_speakers(pairs, name, speakers) if speakers else pairs
    name = str(options.doc_ids or name)
    return checked_corpus(pairs, name, options, reader=reader, speakers_are_final=speakers is not None)


def _lines(files: Sequence[File], encoding: str | None) -> Lines:
    return Lines.joined([Lines.of_file(file(), encoding) for file in files])


def _each_file(
    reader: str, sources: Sequence[File], targets: Sequence[File], options: ReadingOptions
) -> Iterator[Pair]:
    """A document goes on in the next file if it has an id there, or if the files are shards."""
    for number, (file, translation) in enumerate(zip_longest(sources, targets)):
        source, target = file(), translation and translation()
        if number and format_of(source, options.file_format, options.encodings[0]) != reader:
            raise InputError(f"{source} is not in the format of {sources[0]()}; give files of one format")
        pairs = iter(_pairs(reader, source, None if target == source else target, options)())
        if reader == "europarl" and len(sources) > 1:  # each file numbers its chapters from 1
            pairs = (replace(pair, doc_id=f"{storable(source.stem)}-{pair.doc_id}") for pair in pairs)
        yield from (
            (replace(pair, file=number) for pair in pairs) if number and not is_shard(source) else pairs
        )


def _pairs(reader: str, source: Path, target: Path | None, options: ReadingOptions) -> Pairs:
    if reader == "plain":
        return _plain_pairs([lambda: source], [lambda: target] if target else [], None, None, options)
    if reader in ("talks", "europarl"):
        return _tagged_pairs(reader, source, target, options)
    if reader in WITH_COLUMNS:
        return _table_pairs(reader, source, target, options)
    read = {"markup": _markup_pairs, "subtitles": _subtitle_pairs, "conll": _gold_pairs}[reader]
    return read(source, target, options)


def _check_target(kind: str, source: Path, target: Path | None, options: ReadingOptions) -> None:
    """Of a format that holds one side, and whose translation is in the same format."""
    if target is None and options.needs_target:
        raise InputError(
            f"{source} is read as {kind.replace('plain', 'plain text')}, which needs --file-target or "
            "--method coref; or set --file-format"
        )
    other = format_of(target, options.file_format, options.encodings[1]) if target else kind
    if other != kind and {kind, other} & {"subtitles", "tmx", "europarl", "conll"}:
        raise InputError(
            f"{target} cannot be paired with {source}, which is read as {kind}; "
            "give both in one format, or set --file-format"
        )


def _plain_pairs(
    sources: Sequence[File],
    targets: Sequence[File],
    doc_ids: Lines | None,
    speakers: Lines | None,
    options: ReadingOptions,
) -> Pairs:
    _check_target("plain", sources[0](), targets[0]() if targets else None, options)
    target = _lines(targets, options.encodings[1]) if targets else None
    return plain_pairs(_lines(sources, options.encodings[0]), target, doc_ids, speakers, options)


def _subtitle_pairs(source: Path, target: Path | None, options: ReadingOptions) -> Pairs:
    _check_target("subtitles", source, target, options)
    encodings = options.encodings if target else (options.encodings[0],) * 2
    pairs = pair_subtitles(
        (source, target or source), encodings, options.languages, is_aligned=not options.align_sentences
    )
    return lambda: pairs if target else (replace(pair, target="") for pair in pairs)


def _gold_pairs(source: Path, target: Path | None, options: ReadingOptions) -> Pairs:
    if target is None and options.needs_target:
        raise InputError(
            f"{source} holds only one side; give its translation with --file-target, a sentence to a line "
            "(to load an edited export back, use `comealps amend`)"
        )
    lines = _system_output(target, options) if target else None

    def pairs() -> Iterator[Pair]:
        found = gold_pairs(source, options.encodings[0], lines)
        return found if options.keeps_gold else (replace(pair, gold=None) for pair in found)

    return with_translation(pairs, str(source), lines, "sentence") if lines else pairs


def plain_pairs(
    source: Lines,
    target: Lines | None,
    doc_ids: Lines | None,
    speakers: Lines | None,
    options: ReadingOptions,
) -> Pairs:
    if target and options.align_sentences:
        return unaligned_pairs(source, target, doc_ids, speakers, stem=storable(options.subset) or "doc")
    return partial(line_pairs, source, target, doc_ids, speakers)


def _check_flags(reader: str, source: str, options: ReadingOptions) -> None:
    if options.doc_ids is not None and reader != "plain":
        raise InputError(f"--doc-ids goes with plain files only; {source} names its own documents")
    if options.reference is not None and reader != "markup":
        raise InputError(f"--reference chooses a translation in WMT XML, which {source} is not")
    if options.speakers is not None and reader == "subtitles":
        raise InputError(
            "--speakers does not go with subtitles, whose cues are joined; use WebVTT's <v NAME>"
        )
    if options.names_columns and reader not in WITH_COLUMNS:
        raise InputError(
            "--doc-column, --source-column and --target-column choose in a table or a TMX file, which "
            f"{source} is not read as; if it is one, set --file-format"
        )
    if options.align_sentences and reader == "conll":
        raise InputError(f"--align-sentences would cut {source} anew; give a line for each of its sentences")
    if options.target_column is not None and options.file_target not in ((), options.file_source):
        raise InputError(
            f"--target-column and {options.file_target[0]} both name a translation; leave out one"
        )
    if options.target_encoding is not None and not options.file_target:
        raise InputError("--target-encoding is that of --file-target; for a single file, give --encoding")


def _system_output(path: Path, options: ReadingOptions) -> Lines:
    if format_of(path, None, options.encodings[1]) != "plain":
        raise InputError(
            f"{path} cannot be paired with this source; give a text file with one segment a line"
        )
    return Lines.of_file(path, options.encodings[1])


def _table_pairs(reader: str, source: Path, target: Path | None, options: ReadingOptions) -> Pairs:
    spec, encoding = options.table_spec(needs_target=target is None), options.encodings[0]
    pairs: Pairs
    if reader == "tmx":
        pairs = TranslationMemory(source, encoding, spec).pairs
    elif reader in ("tsv", "csv"):
        pairs = partial(row_pairs, DelimitedTable(source, encoding, spec, is_tsv=reader == "tsv").rows)
    else:
        records = (
            partial(json_records, source, encoding)
            if reader == "jsonl"
            else partial(binary_records, source, is_parquet=reader == "parquet")
        )
        table = KeyedTable(str(source), records, spec)
        refuse_mentions(table.names, spec, str(source))
        pairs = partial(row_pairs, table.rows)
    return pairs if target is None else with_translation(pairs, str(source), _system_output(target, options))


def _markup_pairs(source: Path, target: Path | None, options: ReadingOptions) -> Pairs:
    (source_lang, target_lang), (source_encoding, target_encoding) = options.languages, options.encodings
    first = second = MarkupFile(source, read_markup(source, source_encoding))
    if not (target or options.needs_target or (target_lang != NO_TARGET and first.has_both_sides)):
        return source_pairs(first, source_lang).__iter__
    if target is not None:
        if format_of(target, None, target_encoding) != "markup":
            if options.reference is not None:
                raise InputError(f"--reference and the plain lines of {target} both name a translation")
            return pair_with_lines(first, _system_output(target, options), source_lang)
        second = MarkupFile(target, read_markup(target, target_encoding))
    is_aligned = not options.align_sentences
    return pair_files(
        first, second, source_lang, target_lang, options.reference, is_aligned=is_aligned
    ).__iter__


def _tagged_pairs(reader: str, source: Path, target: Path | None, options: ReadingOptions) -> Pairs:
    """Lines of text between lines of tags."""
    if target is None and options.needs_target:
        raise InputError(f"{source} holds only one side; give the other with --file-target")
    pairs, named = (talk_pairs, "iwslt") if reader == "talks" else (chapter_pairs, None)
    read = partial(pairs, source, encodings=options.encodings, is_aligned=not options.align_sentences)
    if target is None or format_of(target, named, options.encodings[1]) == reader:
        return partial(read, target)
    return with_translation(partial(read, None), str(source), _system_output(target, options))
