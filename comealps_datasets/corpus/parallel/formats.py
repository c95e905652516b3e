"""Which format a file is in: as named by the user, by its first lines or by its extension."""

import re
from contextlib import suppress
from pathlib import Path

from comealps_datasets.corpus.gold.conllu import is_conll
from comealps_datasets.corpus.lines import read_blocks
from comealps_datasets.corpus.markup.talks import holds_talks
from comealps_datasets.corpus.signatures import ARROW, PARQUET
from comealps_datasets.records.errors import InputError, unknown

# Each name that --file-format takes, and its reader. A reader tells its own dialects apart.
FILE_FORMATS = {
    **dict.fromkeys(("plain", "text", "txt"), "plain"),
    **dict.fromkeys(("iwslt", "wmt", "wmt-xml", "wmt-sgml", "xml", "sgml", "sgm"), "markup"),
    **{name: name for name in ("tsv", "csv", "jsonl", "parquet", "arrow", "tmx", "europarl")},
    **dict.fromkeys(("conllu", "conll-u", "corefud", "conll", "conll2012", "conll-2012"), "conll"),
    **dict.fromkeys(("srt", "vtt", "webvtt"), "subtitles"),
}
WITH_COLUMNS = ("tsv", "csv", "jsonl", "parquet", "arrow", "tmx")
_EXTENSIONS = {
    **dict.fromkeys((".xml", ".sgm", ".sgml"), "markup"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".tsv", ".tab"), "tsv"),
    **dict.fromkeys((".srt", ".vtt"), "subtitles"),
    **{f".{name}": name for name in ("csv", "parquet", "arrow", "tmx")},
}
_TMX = re.compile(r"(<[?!].*?>\s*)?<tmx\b", re.DOTALL)
_SUBTITLES = re.compile(r"WEBVTT\b|(\d+[ \t]*[\r\n]\s*)?\d+:[\d:.,]+\s*-->")
_EUROPARL = re.compile(r"(?<![^\r\n])<(CHAPTER|SPEAKER) ID=[^\r\n]*> *[\r\n]")
_MARKUP = re.compile(r"<(\?xml|!doctype|!--|mteval|dataset|(src|ref|tst)set|doc)\b", re.IGNORECASE)
# Text whose lines are no segments, and what to do with it.
_REFUSED = {
    re.compile(r"\[Script Info]"): "SubStation Alpha subtitles; convert them to SRT or WebVTT",
    re.compile(r"(<[?!].*?>\s*)?<xliff\b", re.DOTALL): "XLIFF; export it as TMX",
    re.compile(r"(?i)(<!doctype\s+|<)html\b"): "a web page; save its text with a paragraph on each line",
}


def format_of(path: Path, file_format: str | None, encoding: str | None) -> str:
    """The reader of a file: a value of `FILE_FORMATS`, or `talks` for IWSLT's training files."""
    if file_format is not None:
        name = file_format.strip().lower().replace("_", "-").replace(" ", "-")
        if name not in FILE_FORMATS:
            raise unknown("file format", file_format, FILE_FORMATS)
        if name == "iwslt" and holds_talks(_head(path, encoding), is_expected=True):
            return "talks"
        return FILE_FORMATS[name]
    with suppress(OSError), path.open("rb") as file:  # reading it as text says what is wrong
        if PARQUET.match(start := file.read(8)) or ARROW.match(start):
            return "parquet" if PARQUET.match(start) else "arrow"
    by_extension = _EXTENSIONS.get(Path(path.name.lower().removesuffix(".gz")).suffix)
    if holds_talks(head := _head(path, encoding), is_expected=path.name.lower().startswith("train.tags.")):
        return "talks"
    head = head[:4_000]
    if _TMX.match(head):
        return "tmx"
    if _SUBTITLES.match(head):
        return "subtitles"
    if by_extension is None and _EUROPARL.search(head):
        return "europarl"
    if by_extension is None and is_conll(path.name, head.splitlines()):
        return "conll"
    for opening, advice in _REFUSED.items():
        if opening.match(head):
            raise InputError(f"{path} is {advice} (or, if its lines are segments, set --file-format plain)")
    return by_extension or ("markup" if _MARKUP.match(head) else "plain")


def _head(path: Path, encoding: str | None) -> str:
    return next(read_blocks(path, encoding), "").lstrip()
