"""What fast_align and eflomal share: they learn from the very corpus that they align."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from comealps_datasets.records.document import Alignment, WordPair
from comealps_datasets.records.errors import InputError, ModelError
from comealps_datasets.tools.aligners.file import plain_links
from comealps_datasets.tools.aligners.windows import CutPair, Part
from comealps_datasets.tools.third_party import require

# eflomal skips sentences of 1,024 words or more, and both tools take time in the square of the length.
WINDOW_WORDS = 500
ONE_WAY_SCORE = 0.5


class StatisticalAligner(ABC):
    """Links are those found in both directions; those found in one are weak."""

    tool: str

    def __init__(self, model: str | None = None) -> None:
        if model:
            raise InputError(f"{self.tool} learns from the corpus and takes no model; remove ':{model}'")
        self.fit([])

    @staticmethod
    @abstractmethod
    def missing() -> str | None: ...

    @abstractmethod
    def _version(self) -> str: ...

    @abstractmethod
    def _run(self, source: list[str], target: list[str], folder: Path) -> tuple[str, str]:
        """For lines of words, each direction's links in Pharaoh format, the source index first."""

    def fit(self, pairs: Iterable[WordPair]) -> None:
        """Takes the corpus. Training waits for `align`, which a fully cached run never calls."""
        self._corpus = sorted({_lower(part) for pair in pairs for part in _cut(pair).parts})
        self._digest = hashlib.sha256(ascii(self._corpus).encode()).hexdigest()
        self._lines: dict[Part, tuple[str, str]] = {}

    def fingerprint(self) -> dict[str, str]:
        require(self.tool, self.missing())
        return {self.tool: self._version(), "corpus": self._digest}

    def align(self, pairs: Sequence[WordPair]) -> list[Alignment]:
        if self._corpus and not self._lines:
            self._train()
        return [cut.join(map(self._alignment, cut.parts)) for cut in map(_cut, pairs)]

    def _train(self) -> None:
        require(self.tool, self.missing())
        # Words go in as numbers, so none can be taken for a separator.
        vocabulary = dict.fromkeys(word for text in self._corpus for side in text for word in side)
        number = {word: str(index) for index, word in enumerate(vocabulary)}
        source, target = (
            [" ".join(map(number.__getitem__, text[side])) for text in self._corpus] for side in (0, 1)
        )
        with TemporaryDirectory() as folder:
            forward, backward = map(str.splitlines, self._run(source, target, Path(folder)))
        if not len(forward) == len(backward) == len(source):
            raise ModelError(
                f"{self.tool} wrote {len(forward)} and {len(backward)} lines for {len(source)} pairs"
            )
        self._lines = dict(zip(self._corpus, zip(forward, backward, strict=True), strict=True))

    def _alignment(self, part: Part) -> Alignment:
        if _lower(part) not in self._lines:
            raise InputError(f"{self.tool} aligns only the pairs that were given to fit()")
        forward, backward = (set(plain_links(line)) for line in self._lines[_lower(part)])
        weak = (link._replace(score=ONE_WAY_SCORE) for link in sorted(forward ^ backward))
        return Alignment(tuple(sorted(forward & backward)), tuple(weak))


def _cut(pair: WordPair) -> CutPair:
    return CutPair(pair, lambda _: 1, WINDOW_WORDS)


def _lower(part: Part) -> Part:
    return tuple(map(str.lower, part[0])), tuple(map(str.lower, part[1]))
