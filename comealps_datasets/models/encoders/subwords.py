"""Words to subwords."""

from collections.abc import Iterable, Sequence

from tokenizers import Tokenizer

from comealps_datasets.models.encoders.unigram import LargeUnigram
from comealps_datasets.models.files import ModelFiles, loading

# A URL or a run of one letter must not fill a window; its beginning says what it is.
MAX_WORD_SUBWORDS = 24
_KNOWN_WORDS = 30_000  # whose subwords are remembered

# The int8 encoder is calibrated on this text.
_CALIBRATION = (
    "When the ferry was late , Ida told her brother that they would walk . He did n't mind , because "
    "the old road runs past 3 lakes . The council said in March that it will repair the bridge . "
    "Elle a vu le port , mais il était fermé . Die Stadt hat ihn im Winter gebaut . 他们 明天 回来 。"
)


class Subwords:
    def __init__(self, files: ModelFiles) -> None:
        with loading(files.name):
            path = files.path("tokenizer.json")
            self._unigram = LargeUnigram.read(path)
            self._tokenizer = self._unigram.tokenizer if self._unigram else Tokenizer.from_file(str(path))
        self._known: dict[str, list[int]] = {}
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
        # Byte-level vocabularies mark the start of a word by the space before it.
        self._space = " " if type(self._tokenizer.pre_tokenizer).__name__ == "ByteLevel" else ""
        probe = self._tokenizer.encode("a")
        inner = [index for index, special in enumerate(probe.special_tokens_mask) if not special]
        self.opening: list[int] = probe.ids[: inner[0]]
        self.closing: list[int] = probe.ids[inner[-1] + 1 :]

    def of(self, words: Sequence[str]) -> list[list[int]]:
        """The subwords of each word. An invisible word may have none."""
        pieces = self.by_word(words)
        return [pieces[word] for word in words]

    def by_word(self, words: Iterable[str]) -> dict[str, list[int]]:
        """The subwords of each distinct word."""
        texts = {word: self._space + word[: 20 * MAX_WORD_SUBWORDS] for word in dict.fromkeys(words)}
        known = self._known = self._known if len(self._known) < _KNOWN_WORDS else {}
        new = [text for text in texts.values() if text not in known]
        known.update(zip(new, (ids[:MAX_WORD_SUBWORDS] for ids in self._encode(new)), strict=True))
        return {word: known[text] for word, text in texts.items()}

    def _encode(self, texts: Sequence[str]) -> list[list[int]]:
        if self._unigram:
            return self._unigram.encode(texts)
        return [found.ids for found in self._tokenizer.encode_batch_fast(texts, add_special_tokens=False)]

    def sequence(self, pieces: Sequence[Sequence[int]]) -> list[int]:
        """The encoder's input for these words."""
        return [*self.opening, *(piece for word in pieces for piece in word), *self.closing]

    def calibration(self) -> list[int]:
        return self.sequence(self.of(_CALIBRATION.split()))
