"""The language of a text, as py3langid tells it, with allowance for what it cannot tell apart."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from langcodes import Language

from comealps_datasets.languages.codes import language_code

_MIN_BYTES = 20  # of UTF-8, which weighs a Chinese character as three letters
_MIN_SURE_BYTES = 40
_CHUNK_BYTES = 300  # the probabilities are calibrated for texts of about a sentence or two
_CHUNKS = 50
_SURE, _LEANING, _UNLIKELY = 0.6, 0.3, 0.05
# Languages that the identifier takes for one another.
_ALIKE = (
    "bs hr sr cnr",
    "id ms jv ace",
    "da nb nn no",
    "ar ary arz",
    "zh wuu yue",
    "es an ast ext",
    "gl pt",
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
class Guess:
    probabilities: Mapping[str, float]  # empty for a text too short to tell
    size: int  # in bytes

    @property
    def sure_of(self) -> str | None:
        best = max(self.probabilities, key=self.probabilities.__getitem__, default=None)
        is_sure = best not in (None, "zxx") and self.size >= _MIN_SURE_BYTES  # zxx is "no language"
        return best if is_sure and self._probability(str(best)) >= _SURE else None

    def leans_to(self, lang: str) -> bool:
        return self._probability(lang) >= _LEANING

    def rules_out(self, lang: str) -> bool:
        return bool(self.probabilities) and self._probability(lang) < _UNLIKELY

    def _probability(self, lang: str) -> float:
        return sum(self.probabilities.get(code, 0) for code in _kin(lang))


def guess_language(segments: Sequence[str]) -> Guess:
    """The mean over chunks from all through `segments`, so that a foreign passage does not decide."""
    chunks = list(_chunks(segments))
    size = sum(map(len, chunks))
    probabilities: Counter[str] = Counter()
    if size >= _MIN_BYTES:
        chunks = chunks[:: len(chunks) // _CHUNKS + 1]
        total = sum(map(len, chunks))
        for chunk in chunks:
            ranking = _identifier().rank(chunk)
            probabilities.update({language_code(label): p * len(chunk) / total for label, p in ranking})
    return Guess(probabilities, size)


def is_known(lang: str) -> bool:
    return lang in _known()


def are_alike(one: str, other: str) -> bool:
    return other in _kin(one)


def language_name(lang: str) -> str:
    return f"{Language.get(lang).display_name()} ({lang})"


def _kin(lang: str) -> list[str]:
    return next((group.split() for group in _ALIKE if lang in group.split()), [lang])


def _chunks(segments: Sequence[str]) -> Iterator[bytes]:
    chunk = b""
    for segment in filter(None, segments):
        chunk += segment.encode() + b" "
        if len(chunk) >= _CHUNK_BYTES:
            yield chunk
            chunk = b""
    if chunk:
        yield chunk


@cache
def _known() -> set[str]:
    return {kin for label in _identifier().labels for kin in _kin(language_code(label))}


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
