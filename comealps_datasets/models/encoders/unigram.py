"""A SentencePiece vocabulary in a third of the memory.

`tokenizers` keeps it in a trie, which takes 0.3 GB in each process for the 250,000 pieces of XLM-R. A word
can only be cut into pieces that occur in it, so a trie of those gives the same subwords.
"""

import json
from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from tokenizers import Tokenizer
from tokenizers.models import Unigram


class LargeUnigram:
    def __init__(self, settings: dict[str, Any]) -> None:
        """`settings` are those of a `tokenizer.json`."""
        model = settings["model"]
        vocabulary = model["vocab"]  # each piece, and its score
        self._ids = {piece: number for number, (piece, _) in enumerate(vocabulary)}
        self._scores = array("d", (score for _, score in vocabulary))
        self._longest, self._unknown = max(map(len, self._ids)), vocabulary[model["unk_id"]][0]
        self._rarest = vocabulary[self._scores.index(min(self._scores))][0]  # it sets the unknown's score
        empty = model | {"vocab": [[self._unknown, 0.0]], "unk_id": 0}
        # It normalises, splits and adds the special tokens.
        self.tokenizer = Tokenizer.from_str(json.dumps(settings | {"model": empty}))

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """None for another kind of tokenizer, and for one with subwords that are no parts of the text."""
        content = path.read_bytes()
        if b'"unk_id"' not in content:  # parsing every vocabulary twice would slow the start
            return None
        settings = json.loads(content)
        model = settings["model"]
        is_plain = (
            model.get("unk_id") is not None
            and not model.get("byte_fallback")
            and all(token["special"] for token in settings.get("added_tokens", ()))
            and settings.get("normalizer")
            and settings.get("pre_tokenizer")
        )
        return cls(settings) if is_plain else None

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """The subwords of each text, without special tokens."""
        normalised = map(self.tokenizer.normalizer.normalize_str, texts)
        words = [[word for word, _ in self.tokenizer.pre_tokenizer.pre_tokenize_str(t)] for t in normalised]
        parts = {
            word[start:stop]
            for text in words
            for word in text
            for start in range(len(word))
            for stop in range(start + 1, min(start + self._longest, len(word)) + 1)
        }
        pieces = [self._unknown, *(self._ids.keys() & parts | {self._rarest}) - {self._unknown}]
        ids = [self._ids[piece] for piece in pieces]
        model = Unigram([(piece, self._scores[self._ids[piece]]) for piece in pieces], unk_id=0)
        return [[ids[token.id] for word in text for token in model.tokenize(word)] for text in words]
