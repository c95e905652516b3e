"""The flags that say how to read a user's own files, for every command that does."""

from argparse import _ActionsContainer

_OPTIONS = {  # by the names of their keyword arguments: the metavar and the help
    "file_format": (
        "NAME",
        "plain, iwslt, wmt, europarl, tsv, csv, jsonl, parquet, tmx, srt or vtt (default: by the file)",
    ),
    "doc_ids": ("FILE", "a document id for each line (default: blank lines separate them)"),
    "speakers": ("FILE", "a speaker's name for each line"),
    "source_column": ("COLUMN", "of a table: a name, or a number from 1 (default: by the header)"),
    "target_column": ("COLUMN", "likewise"),
    "doc_column": (
        "COLUMN",
        "of document ids, such as talk_id or meta.imdbId, or none (default: by the header)",
    ),
    "reference": ("NAME", "the translation to take from WMT XML (default: the first)"),
    "encoding": ("NAME", "of the files (default: UTF-8)"),
    "source_encoding": ("NAME", "of the source, ids and speakers, where the files differ"),
    "target_encoding": ("NAME", "of --file-target, likewise"),
    "max_segments": ("N", "cut documents after this many segments"),
    "id_prefix": ("TEXT", "put this before each document's id"),
    "subset": ("NAME", "the value of the column of this name"),
}
# With `file_source` and `file_target`, what `add_corpus_options` adds. `read_parallel` takes each.
READING_OPTIONS = tuple(_OPTIONS)


def add_corpus_options(parser: _ActionsContainer) -> None:
    parser.add_argument("--file-source", metavar="FILE", help="the source text, or a file with both sides")
    parser.add_argument(
        "--file-target", metavar="FILE", help="its translation: a reference or a system's output"
    )
    for name, (metavar, explanation) in _OPTIONS.items():
        kind = int if metavar == "N" else str
        parser.add_argument(f"--{name.replace('_', '-')}", type=kind, metavar=metavar, help=explanation)
