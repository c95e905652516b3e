"""How to read a corpus. docs/formats.md explains each option."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, StrictInt

from comealps_datasets.corpus.tables.columns import ColumnSpec, TableSpec
from comealps_datasets.languages.codes import language_code
from comealps_datasets.records.document import GOLD
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.options import Listed, Options, option
from comealps_datasets.records.settings import Settings

NO_TARGET = "zxx"  # ISO 639's code for "not applicable"

_Column = str | StrictInt | None
_Files = Annotated[tuple[Path, ...], Listed, BeforeValidator(lambda value: () if value is None else value)]
_FORMATS = "plain, iwslt, wmt, europarl, tsv, csv, jsonl, parquet, arrow, tmx, srt, vtt, conllu or conll2012"


class ReadingOptions(Options):
    file_source: _Files = option(
        (),
        "FILE...",
        "the source, or both sides: files, a pattern, a folder or hf://datasets/NAMESPACE/NAME/PATH",
    )
    file_target: _Files = option((), "FILE...", "its translation: a reference or a system's output")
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
    target_lang: str = option(NO_TARGET, "LANG", "the target language, such as de or pt-BR", flag="target")
    # These have no flag here: see `with_settings`.
    align_sentences: bool = False  # a document's segments are then no pairs yet
    tokenized: bool = False
    needs_target: bool = True
    keeps_gold: bool = True
    split: str = "test"  # to take from a folder that has several

    def with_settings(self, settings: Settings, split: str = "test") -> Self:
        """With what the pipeline's settings mean for reading."""
        needs_target = settings.method == "align" or settings.align_sentences
        if self.target_lang == NO_TARGET and (needs_target or self.file_target):
            raise InputError("--target is required, unless --method coref annotates a source alone")
        return self.model_copy(
            update={
                "align_sentences": settings.align_sentences,
                "tokenized": settings.tokenized,
                "needs_target": needs_target,
                "keeps_gold": "coreference" not in settings.model_fields_set
                or settings.coreference == (GOLD,),
                "split": split,
            }
        )

    @property
    def languages(self) -> tuple[str, str]:
        return language_code(self.source_lang), language_code(self.target_lang)

    @property
    def encodings(self) -> tuple[str | None, str | None]:
        """The files of ids and of speakers share the source's."""
        return self.source_encoding or self.encoding, self.target_encoding or self.encoding

    def table_spec(self, *, needs_target: bool = True) -> TableSpec:
        source = ColumnSpec("source", self.source_lang, self.source_column)
        target = ColumnSpec("target", self.target_lang, self.target_column)
        return TableSpec(source, target, needs_target and self.target_lang != NO_TARGET, self.doc_column)

    @property
    def names_columns(self) -> bool:
        return (self.source_column, self.target_column, self.doc_column) != (None, None, None)
