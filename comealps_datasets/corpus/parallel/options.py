"""How to read a corpus. docs/formats.md explains each option."""

from pathlib import Path

from pydantic import StrictInt

from comealps_datasets.corpus.tables.columns import Wanted, WantedSide
from comealps_datasets.languages.codes import language_code
from comealps_datasets.records.options import Options, option

_Column = str | StrictInt | None
_FORMATS = "plain, iwslt, wmt, europarl, tsv, csv, jsonl, parquet, tmx, srt or vtt"


class ReadingOptions(Options):
    file_source: Path | None = option(None, "FILE", "the source text, or a file with both sides")
    file_target: Path | None = option(None, "FILE", "its translation: a reference or a system's output")
    doc_ids: Path | None = option(
        None, "FILE", "a document id for each line (default: blank lines separate them)"
    )
    speakers: Path | None = option(None, "FILE", "a speaker's name for each line")
    file_format: str | None = option(None, "NAME", f"{_FORMATS} (default: by the file)")
    source_column: _Column = option(
        None, "COLUMN", "of a table: a name, or a number from 1 (default: by the header)"
    )
    target_column: _Column = option(None, "COLUMN", "likewise")
    doc_column: _Column = option(
        None, "COLUMN", "of document ids, such as talk_id or meta.imdbId, or none (default: by the header)"
    )
    reference: str | None = option(None, "NAME", "the translation to take from WMT XML (default: the first)")
    encoding: str | None = option(None, "NAME", "of the files (default: UTF-8)")
    source_encoding: str | None = option(
        None, "NAME", "of the source, ids and speakers, where the files differ"
    )
    target_encoding: str | None = option(None, "NAME", "of --file-target, likewise")
    max_segments: int | None = option(None, "N", "cut documents after this many segments")
    subset: str = option("", "NAME", "the value of the column of this name")
    domain: str = option("", "NAME", "likewise")
    id_prefix: str | None = option(None, "TEXT", "put this before each document's id")
    source_lang: str = option("en", "LANG", "the source language (default: en)", flag="source")
    target_lang: str = option("", "LANG", "the target language, such as de or pt-BR", flag="target")
    align_sentences: bool = False  # from the settings: a document's segments are then no pairs yet

    @property
    def languages(self) -> tuple[str, str]:
        return language_code(self.source_lang), language_code(self.target_lang)

    @property
    def encodings(self) -> tuple[str | None, str | None]:
        """The files of ids and of speakers share the source's."""
        return self.source_encoding or self.encoding, self.target_encoding or self.encoding

    def wanted(self, *, needs_target: bool = True) -> Wanted:
        source = WantedSide("source", self.source_lang, self.source_column)
        target = WantedSide("target", self.target_lang, self.target_column)
        return Wanted(source, target, needs_target, self.doc_column)

    @property
    def names_columns(self) -> bool:
        return (self.source_column, self.target_column, self.doc_column) != (None, None, None)
