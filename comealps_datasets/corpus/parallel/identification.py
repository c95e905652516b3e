"""Language identification by py3langid, with allowance for the languages that it confuses."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from langcodes import Language

from comealps_datasets.languages.codes import language_code

_MIN_BYTES = 20  # of UTF-8, which weighs a Chinese character as three letters
_MIN_CONFIDENT_BYTES = 40
_CHUNK_BYTES = 300  # the probabilities are calibrated for texts of about a sentence or two
_CHUNKS, _SEGMENTS = 50, 200
_CONFIDENT_IF_SHORT, _CONFIDENT, _LIKELY, _UNLIKELY = 0.85, 0.6, 0.3, 0.05
_MAX_MISIDENTIFIED = 0.1  # of the segments may read as a language that the text is not in
_OTHER_SCRIPTS = ("sr-Latn", "zh-Hant")  # that the identifier has learnt too
_NO_LANGUAGE = re.compile(r"(?:https?://|www\.|[@#])\S+|\d+")
# Languages that the identifier takes for one another.
_CONFUSABLE = (
    "bs hr sr cnr",
    "id ms jv ace",
    "da nb nn no",
    "ar ary arz",
    "zh wuu yue",
    "es an ast ext",
    "gl pt",
    "bo dz",
    "hi mr ne sa bho mai",
    "nr ss xh zu nd",
    "nso st tn",
    "ku ckb sdh",
    "uz uzs",
    "ff fuv",
    "el grc",
    "he hbo",
    "lv ltg",
    "ht gcf gcr",
    "rn rw",
    "crh tt",
)


@dataclass(frozen=True)
class LanguageGuess:
    probabilities: Mapping[str, float]  # empty for a text too short to tell
    size: int  # in bytes
    segments: Sequence[str]

    @property
    def confident_language(self) -> str | None:
        best = max(self.probabilities, key=self.probabilities.__getitem__, default=None)
        is_confident = best not in (None, "zxx") and self.size >= _MIN_CONFIDENT_BYTES  # zxx is "no language"
        least = _CONFIDENT if self.size >= _CHUNK_BYTES else _CONFIDENT_IF_SHORT
        return best if is_confident and self._probability(str(best)) >= least else None

    def is_likely(self, lang: str) -> bool:
        return self._probability(lang) >= _LIKELY

    def rules_out(self, lang: str) -> bool:
        """Whether hardly any of it is in `lang`. A chunk of two languages reads as one, so segments count."""
        if not self.probabilities or self._probability(lang) >= _UNLIKELY:
            return False
        sample = self.segments[:: len(self.segments) // _SEGMENTS + 1]
        own = sum(LanguageGuess(_ranking(text.encode()), 0, ()).is_likely(lang) for text in sample)
        return own <= _MAX_MISIDENTIFIED * len(sample)

    def _probability(self, lang: str) -> float:
        return sum(self.probabilities.get(code, 0) for code in _confusable(lang))


def guess_language(segments: Sequence[str]) -> LanguageGuess:
    """The mean over chunks from all through `segments`, so that a foreign passage does not decide."""
    segments = [text for segment in segments if (text := _NO_LANGUAGE.sub("", segment).strip())]
    chunks = list(_chunks(segments))
    size = sum(map(len, chunks))
    probabilities: Counter[str] = Counter()
    if size >= _MIN_BYTES:
        chunks = chunks[:: len(chunks) // _CHUNKS + 1]
        total = sum(map(len, chunks))
        for chunk in chunks:
            probabilities.update({lang: p * len(chunk) / total for lang, p in _ranking(chunk).items()})
    return LanguageGuess(probabilities, size, segments)


def is_known(tag: str) -> bool:
    """Whether the identifier has learnt the language, in the script that `tag` names if it names one."""
    lang, script = language_code(tag), Language.get(tag.strip()).script
    is_usual = script in (None, Language.get(lang).maximize().script) or f"{lang}-{script}" in _OTHER_SCRIPTS
    return lang in _known() and is_usual


def are_confusable(one: str, other: str) -> bool:
    return other in _confusable(one)


def language_name(lang: str) -> str:
    return f"{Language.get(lang).display_name()} ({lang})"


def _ranking(text: bytes) -> dict[str, float]:
    return {language_code(label): p for label, p in _identifier().rank(text)}


def _confusable(lang: str) -> list[str]:
    return next((group.split() for group in _CONFUSABLE if lang in group.split()), [lang])


def _chunks(segments: Sequence[str]) -> Iterator[bytes]:
    chunk = b""
    for segment in segments:
        chunk += segment.encode() + b" "
        if len(chunk) >= _CHUNK_BYTES:
            yield chunk
            chunk = b""
    if chunk:
        yield chunk


@cache
def _known() -> set[str]:
    return {code for label in _identifier().labels for code in _confusable(language_code(label))}


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
