"""Any tool's chains, read from the JSON dictionary of the COME-ALPs paper (section 3.1)."""

import hashlib
import json
import re
import unicodedata
from collections import Counter
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from reprlib import Repr
from typing import Any

from comealps_datasets.records.document import Candidate, Chain, Side
from comealps_datasets.records.errors import InputError

SPAN = re.compile(r"\s*(\d{1,12})\s*[-–]\s*(\d{1,12})\s*")
FORM = '{"DOC_ID": {"CLUSTER": {"144-156": {"text": "a local mall"}}}}'

_brief = Repr()
_brief.maxstring = 80


class FileResolver:
    """Chains from `{doc_id: {cluster: {"144-156": {"text": ...}}}}`; one document needs no `doc_id`."""

    def __init__(self, path: str | Path | None = None) -> None:
        if not path:
            raise InputError("the 'file' resolver needs a path: --coreference file:PATH")
        self.path = Path(path).expanduser()
        self._sole_doc_id: str | None = None

    def fingerprint(self) -> dict[str, str]:
        return {"sha256": hashlib.sha256(self._content).hexdigest()}

    def resolve(self, text: Side, doc_id: str) -> list[Chain]:
        joined = "\n".join(text.segments)
        place = f"{self.path}, document {doc_id!r}"
        chains = []
        for name, cluster in _object(self._clusters(doc_id), place).items():
            cluster_place = f"{place}, cluster {name!r}"
            mentions = _object(cluster, cluster_place).items()
            chain = [_mention(span, fields, joined, cluster_place) for span, fields in mentions]
            chains.append(tuple(sorted(chain, key=lambda mention: (mention.start, -mention.end))))
        return [chain for chain in chains if chain]

    def _clusters(self, doc_id: str) -> Any:
        if self._lacks_doc_ids:
            self._sole_doc_id = self._sole_doc_id or doc_id
            if doc_id != self._sole_doc_id:
                raise InputError(
                    f"{self.path} has no document ids, but the corpus has more than one document "
                    f"({self._sole_doc_id!r}, {doc_id!r}); write it as {FORM}"
                )
            return self._json
        if doc_id not in self._json:
            nearest = get_close_matches(doc_id, self._json, n=3, cutoff=0)
            raise InputError(
                f"{self.path} has no document {doc_id!r} (its nearest ids: {', '.join(map(repr, nearest))}); "
                f"use the corpus's ids, and {{}} for a document without chains"
            )
        return self._json[doc_id]

    @cached_property
    def _lacks_doc_ids(self) -> bool:
        """Whether the mentions are two levels down, as in the paper, rather than three."""
        inner = (item for outer in self._json.values() if isinstance(outer, dict) for item in outer.values())
        return not self._json or any(isinstance(_text_of(item), str) for item in inner)

    @cached_property
    def _content(self) -> bytes:
        try:
            return self.path.read_bytes()
        except OSError as error:
            raise InputError(f"cannot read {self.path}: {error.strerror}") from error

    @cached_property
    def _json(self) -> dict[str, Any]:
        if not self._content.strip():
            raise InputError(f"{self.path} is empty; expected {FORM}")
        try:
            value = json.loads(self._content, object_pairs_hook=_without_repeats)
        except UnicodeDecodeError as error:
            raise InputError(f"{self.path} is not UTF-8 at byte {error.start}; save it as UTF-8") from error
        except (ValueError, RecursionError) as error:
            raise InputError(f"{self.path} is not valid JSON: {error}") from error
        return _object(value, str(self.path))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A JSON object. By default the last of two equal keys would silently replace the first."""
    keys = [unicodedata.normalize("NFC", key) for key, _ in pairs]
    for key, count in Counter(keys).items():
        if count > 1:
            raise ValueError(f"one object has the key {key!r} {count} times")
    return {key: value for key, (_, value) in zip(keys, pairs, strict=True)}


def _object(value: Any, place: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{place}: found {_brief.repr(value)} where an object belongs; expected {FORM}")
    return value


def _mention(span: str, fields: Any, text: str, place: str) -> Candidate:
    place = f"{place}, span {_brief.repr(span)}"
    offsets = SPAN.fullmatch(span)
    claimed = _text_of(fields)
    if not offsets or not isinstance(claimed, str) or not claimed.strip():
        raise InputError(f'{place}: a mention is written "START-END": {{"text": "its words"}}')
    start, end = map(int, offsets.groups())
    if end <= len(text) and _words(text[start:end]) == _words(claimed):
        return Candidate(start, end)
    found = f"has {_brief.repr(text[start:end])} there" if end <= len(text) else f"ends at {len(text)}"
    raise InputError(
        f"{place}: the file says {_brief.repr(claimed)} but the document {found}; offsets count the "
        "characters of the document's segments joined by newlines, from 0, with the end excluded"
    )


def _text_of(mention: Any) -> Any:
    return mention.get("text") if isinstance(mention, dict) else None


def _words(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).split()
