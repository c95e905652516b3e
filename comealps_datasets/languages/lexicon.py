"""The genders of nouns, from dictionaries. lexicons/README.md says whose they are."""

import gzip
from collections.abc import Mapping
from functools import cache, lru_cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Protocol

FOLDER = Path(__file__).with_name("lexicons")

_LONGEST_PART = 30
# Short nouns end too many others by chance: "Ort" and "Antwort", "Art" and "Start".
_SHORTEST_PART, _SHORTEST_STEM = 4, 3
_MIN_RELATIVE_SCORE = 0.1  # of a form's likeliest analysis


class Lexicon(Protocol):
    digest: str

    def classes(self, word: str) -> frozenset[str]:
        """Of a noun in lower case, as a record names them; empty if it is not known."""
        ...


class ListedLexicon:
    def __init__(self, entries: Mapping[str, frozenset[str]], *, compounds: bool, digest: str = "") -> None:
        self._entries, self._compounds, self.digest = entries, compounds, digest

    def classes(self, word: str) -> frozenset[str]:
        starts = range(max(_SHORTEST_STEM, len(word) - _LONGEST_PART), len(word) - _SHORTEST_PART + 1)
        parts = (word[start:] for start in (0, *(starts if self._compounds else ())))
        return next((self._entries[part] for part in parts if part in self._entries), frozenset())


class OpenCorpora:
    """Russian, through pymorphy3."""

    def __init__(self) -> None:
        from pymorphy3 import MorphAnalyzer

        self._parse = lru_cache(2**16)(MorphAnalyzer().parse)
        self.digest = sha256(version("pymorphy3-dicts-ru").encode()).hexdigest()

    def classes(self, word: str) -> frozenset[str]:
        analyses = [analysis for analysis in self._parse(word) if analysis.is_known]
        likeliest = max((analysis.score for analysis in analyses), default=0)
        nouns = [r for r in analyses if r.tag.POS == "NOUN"]
        # A rare case of a common noun is no rare word, so one likely analysis admits the noun's others.
        lemmas = {r.normal_form for r in nouns if r.score >= _MIN_RELATIVE_SCORE * likeliest}
        found: set[str] = set()
        for tag in (r.tag for r in nouns if r.normal_form in lemmas):
            genders = {"m", "f"} if "ms-f" in tag else {tag.gender[0]} if tag.gender else set()
            found |= {"pl"} if tag.number == "plur" else genders
        return frozenset(found)


@cache
def lexicon_named(name: str) -> Lexicon:
    if name == "opencorpora":
        return OpenCorpora()
    content = gzip.decompress((FOLDER / f"{name}.txt.gz").read_bytes())
    kind, *lines = content.decode().splitlines()
    entries: dict[str, frozenset[str]] = {}
    for line in lines:
        classes, _, words = line.partition("\t")
        entries |= dict.fromkeys(words.split(), frozenset(classes.split()))
    return ListedLexicon(entries, compounds=kind == "compounds", digest=sha256(content).hexdigest())
