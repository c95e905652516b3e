"""Checks of what another package's corpus hands us, so that a wrong type is one line and no traceback."""

import inspect
import re
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError

from comealps_datasets.languages.codes import language_code
from comealps_datasets.records.document import Document, Side
from comealps_datasets.records.errors import InputError

_hints: Callable[[type], dict[str, Any]] = cache(get_type_hints)
_GIVEN = ("doc_id", "source", "target", "domain", "original_lang", "title")  # of a document, by its reader


@cache
def _adapter(hint: Any) -> TypeAdapter[Any]:
    """Of a list, since pydantic lets nobody configure a bare dataclass."""
    return TypeAdapter(list[hint], config=ConfigDict(arbitrary_types_allowed=True))


def check_type(value: object, hint: Any, what: str) -> None:
    try:
        _adapter(hint).validate_python([value], strict=True)
    except ValidationError as error:
        wanted = re.sub(r"[\w.]+\.(?=\w)|<class '|'>", "", str(hint))
        raise InputError(
            f"{what} must be {wanted}, but has {reprlib.repr(error.errors()[0]['input'])}"
        ) from None


def check_fields(record: Any, what: str, names: Iterable[str] = ()) -> None:
    """Those `names`, or all."""
    for name in names or _hints(type(record)):
        check_type(getattr(record, name), _hints(type(record))[name], f"{what}: `{name}`")


def checked_documents(
    read: Callable[..., Any], paths: Sequence[Path], languages: Mapping[str, str], what: str
) -> Iterator[Document]:
    """What `read` returns, with tuples for any lists."""
    try:
        inspect.signature(read).bind(*paths, **languages)
    except TypeError as error:
        raise InputError(
            f"{what} must take {len(paths)} path(s), source_lang and target_lang: {error}"
        ) from None
    documents, seen = read(*paths, **languages), set()
    for document in documents if isinstance(documents, Iterable) else [None]:
        if not isinstance(document, Document):
            raise InputError(
                f"{what} must return or yield several of comealps_builders.Document, "
                f"not {type(document if isinstance(documents, Iterable) else documents).__name__}"
            )
        check_fields(document, place := f"{what}, document {document.doc_id!r}", _GIVEN)
        source = _side(document.source, languages["source_lang"], f"{place}, source")
        target = _side(document.target, languages["target_lang"], f"{place}, target")
        counts = {
            "target segments": len(target.segments),
            "speakers": len(source.speakers or source.segments),
        }
        for name, count in counts.items():
            if count != len(source.segments):
                raise InputError(
                    f"{place} has {len(source.segments):,} source segments, but {count:,} {name}"
                )
        if document.doc_id in seen:
            raise InputError(f"{place} occurs twice; give each document an id of its own")
        seen.add(document.doc_id)
        yield replace(document, source=source, target=target)


def _side(side: Side, lang: str, place: str) -> Side:
    check_type(side.lang, str, f"{place}: `lang`")
    check_type(side.segments, Sequence[str], f"{place}: `segments`")
    check_type(side.speakers, Sequence[str | None], f"{place}: `speakers`")
    if language_code(side.lang) != language_code(lang):
        raise InputError(f"{place} is in {side.lang}, but the config says {lang}")
    return replace(
        side, lang=language_code(lang), segments=tuple(side.segments), speakers=tuple(side.speakers)
    )
