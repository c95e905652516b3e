"""A parallel corpus in any format, as documents. docs/formats.md describes the formats."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from comealps_datasets.corpus.markup import looks_like_markup, read_markup
from comealps_datasets.corpus.markup_pairs import MarkedFile, pair_files, pair_with_lines
from comealps_datasets.corpus.pairs import Pair, group_documents
from comealps_datasets.corpus.plain import Lines, line_pairs, with_translation
from comealps_datasets.corpus.tables import Table
from comealps_datasets.languages.codes import language_code
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError, unknown

# Each name that --file-format takes, and its reader. One reader tells the XML and SGML dialects apart.
FILE_FORMATS = {
    **dict.fromkeys(("plain", "text", "txt"), "plain"),
    **dict.fromkeys(("iwslt", "wmt", "wmt-xml", "wmt-sgml", "xml", "sgml", "sgm"), "markup"),
    **{name: name for name in ("tsv", "csv", "jsonl")},
}
_EXTENSIONS = {
    **dict.fromkeys((".xml", ".sgm", ".sgml"), "markup"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".tsv", ".tab"), "tsv"),
    ".csv": "csv",
}


def read_parallel(
    source: str | Path,
    target: str | Path | None = None,
    *,
    source_lang: str,
    target_lang: str,
    file_format: str | None = None,
    doc_ids: str | Path | None = None,
    reference: str | None = None,
    encoding: str | None = None,
    max_segments: int | None = None,
    subset: str = "",
    domain: str = "",
) -> Iterator[Document]:
    """The documents of a corpus. The call itself checks the whole input; the iterator then streams it."""
    source_lang, target_lang = language_code(source_lang), language_code(target_lang)
    source = _rereadable(source)
    target = None if target is None else _rereadable(target)
    reader = _reader(source, file_format, encoding)
    if doc_ids is not None and reader != "plain":
        raise InputError(f"--doc-ids goes with plain files only; {source} names its own documents")
    if reference is not None and reader != "markup":
        raise InputError(f"--reference chooses a translation in WMT XML, which {source} is not")

    pairs: Callable[[], Iterable[Pair]]
    if reader == "markup":
        pairs = _markup_pairs(source, target, source_lang, target_lang, reference, encoding).__iter__
    elif reader == "plain":
        if target is None:
            raise InputError(
                f"{source} is read as plain text, which needs --file-target; or set --file-format"
            )
        ids = None if doc_ids is None else Lines.of_file(_rereadable(doc_ids), encoding)
        pairs = partial(line_pairs, Lines.of_file(source, encoding), Lines.of_file(target, encoding), ids)
    else:
        table = Table(
            path=source,
            file_format=reader,
            encoding=encoding,
            source_lang=source_lang,
            target_lang=target_lang,
            needs_target=target in (None, source),
        )
        pairs = table.pairs
        if target is not None and not table.needs_target:
            length, lines = sum(1 for _ in table.pairs()), _system_output(target, encoding)
            pairs = lambda: with_translation(table.pairs(), length, str(source), lines)  # noqa: E731
    return _documents(pairs, str(doc_ids or source), source_lang, target_lang, max_segments, subset, domain)


def documents_from_lines(
    source: Sequence[str],
    target: Sequence[str],
    *,
    source_lang: str,
    target_lang: str,
    doc_ids: Sequence[str] | None = None,
    max_segments: int | None = None,
    subset: str = "",
    domain: str = "",
) -> Iterator[Document]:
    """The documents of two lists of segments, cleaned and checked as the lines of two files are."""
    ids = None
    if doc_ids is not None:
        numbered = doc_ids if isinstance(doc_ids, str) else [str(i) if type(i) is int else i for i in doc_ids]
        ids = _listed("doc_ids", numbered)
    pairs = partial(line_pairs, _listed("source", source), _listed("target", target), ids)
    source_lang, target_lang = language_code(source_lang), language_code(target_lang)
    return _documents(pairs, "doc_ids", source_lang, target_lang, max_segments, subset, domain)


def _documents(
    pairs: Callable[[], Iterable[Pair]],
    name: str,
    source_lang: str,
    target_lang: str,
    max_segments: int | None,
    subset: str,
    domain: str,
) -> Iterator[Document]:
    if max_segments is not None and max_segments < 1:
        raise InputError(f"--max-segments must be at least 1, not {max_segments}")
    documents = partial(
        group_documents,
        source_lang=source_lang,
        target_lang=target_lang,
        max_segments=max_segments,
        subset=subset,
        domain=domain,
    )
    # Reading twice costs seconds. A fault found only when the models reach it would cost hours.
    seen: set[str] = set()
    has_source = has_target = False
    for document in documents(pairs()):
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
    return documents(pairs())


def _listed(name: str, segments: Sequence[str]) -> Lines:
    if isinstance(segments, str):
        raise InputError(f"{name} must be a list with a string for each segment, not one string")
    listed = list(segments)
    for index, segment in enumerate(listed):
        if not isinstance(segment, str):
            raise InputError(f"{name}[{index}] must be a string, not {type(segment).__name__}")
    return Lines(name, listed.__iter__)


def _rereadable(name: str | Path) -> Path:
    path = Path(name)
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder or a pipe; a corpus is read twice, so it must be a file")
    return path


def _reader(path: Path, file_format: str | None, encoding: str | None) -> str:
    if file_format is not None:
        name = file_format.strip().lower().replace("_", "-").replace(" ", "-")
        if name not in FILE_FORMATS:
            raise unknown("file format", file_format, FILE_FORMATS)
        return FILE_FORMATS[name]
    extension = Path(path.name.lower().removesuffix(".gz")).suffix
    return _EXTENSIONS.get(extension) or ("markup" if looks_like_markup(path, encoding) else "plain")


def _system_output(path: Path, encoding: str | None) -> Lines:
    if _reader(path, None, encoding) != "plain":
        raise InputError(
            f"{path} cannot be paired with this source; give a text file with one segment a line"
        )
    return Lines.of_file(path, encoding)


def _markup_pairs(
    source: Path,
    target: Path | None,
    source_lang: str,
    target_lang: str,
    reference: str | None,
    encoding: str | None,
) -> list[Pair]:
    first = second = MarkedFile(source, read_markup(source, encoding))
    if target is not None and target != source:
        if _reader(target, None, encoding) != "markup":
            if reference is not None:
                raise InputError(f"--reference and the plain lines of {target} both name a translation")
            return pair_with_lines(first, _system_output(target, encoding), source_lang)
        second = MarkedFile(target, read_markup(target, encoding))
    return pair_files(first, second, source_lang, target_lang, reference)
