"""From a translation model's tokens back to places in the text.

Toolkits and slow tokenizers give tokens without offsets, after their own normalisation. So the tokens are
first spelled out, and that spelling is compared with the text character by character.
"""

import html
import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any, NamedTuple

from comealps_datasets.text.quotations import DOUBLE_QUOTES, QUOTES
from comealps_datasets.text.words import Offsets

_UNKNOWN = re.compile(r"<unk>|<<unk>>|\[UNK\]|▁?⁇", re.IGNORECASE)
_SPECIAL = re.compile(r"<[^<>\s]+>|\[(?:CLS|SEP|PAD|MASK)\]|__\w+__|>>\w+<<")
_BYTE = re.compile(r"<0x([0-9A-Fa-f]{2})>")  # SentencePiece's byte fallback
_MOSES = re.compile(r"&(?:amp|apos|quot|lt|gt|#91|#93|#124);| ?@[-,.]@ ?")
_PUNCTUATION = str.maketrans(
    dict.fromkeys(f"{QUOTES}ʼ`", "'") | dict.fromkeys(DOUBLE_QUOTES, '"') | dict.fromkeys("–—", "-")
)

# Byte-level BPE writes a printable Latin-1 byte as itself, and the others from U+0100 on.
_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_BYTE_OF = {chr(byte): byte for byte in _PRINTABLE} | {
    chr(0x100 + index): byte for index, byte in enumerate(sorted(set(range(0x100)) - set(_PRINTABLE)))
}


class _Character(NamedTuple):
    text: str
    tokens: tuple[int, ...]  # several where the bytes of one character, or an escape, are cut apart


class Located(NamedTuple):
    offsets: list[Offsets | None]  # None for a special token, a task prefix or a language tag
    coverage: float  # the share of the text that the tokens spell


class Tokens(NamedTuple):
    ids: list[int]
    offsets: list[Offsets | None]  # None for a special token, and for one of spaces alone

    def within(self, start: int, end: int) -> "Tokens":
        """With offsets that count from `start`, and none for the tokens outside."""
        return self._replace(
            offsets=[
                (max(span[0] - start, 0), min(span[1], end) - start)
                if span and span[0] < end and span[1] > start
                else None
                for span in self.offsets
            ]
        )


def tokenize(tokenizer: Any, text: str, *, is_target: bool = False, **options: Any) -> Tokens:
    """By a `transformers` tokenizer, fast or slow."""
    options |= {"text_target" if is_target else "text": text, "verbose": False}
    if not tokenizer.is_fast:
        ids = tokenizer(**options)["input_ids"]
        # Marian spells ids by its target's vocabulary, which need not be the source's.
        is_own = not is_target and getattr(tokenizer, "separate_vocabs", False)
        tokens = [*tokenizer.tokenize(text)[: len(ids) - 1], "</s>"] if is_own else None
        return Tokens(ids, locate(tokens or tokenizer.convert_ids_to_tokens(ids), text).offsets)
    encoded = tokenizer(**options, return_offsets_mapping=True)
    spans = ((end - len(text[start:end].lstrip()), end) for start, end in encoded["offset_mapping"])
    return Tokens(encoded["input_ids"], [span if span[0] < span[1] else None for span in spans])


def spell(tokens: Sequence[str]) -> str:
    """The text that BPE, byte-level BPE, WordPiece or SentencePiece tokens, or plain words, stand for."""
    return " ".join("".join(character.text for character in _characters(tokens)).split())


def locate(tokens: Sequence[str], text: str) -> Located:
    """Where each token is in `text`, whatever happened to its case, accents, quotes and spaces."""
    characters = _characters(tokens)
    spelled, spelled_from = _comparable([character.text for character in characters])
    wanted, wanted_from = _comparable(text)
    offsets: list[Offsets | None] = [None] * len(tokens)
    found: set[int] = set()
    for in_spelled, in_wanted, size in _matches(spelled, wanted):
        for step in range(size):
            place = wanted_from[in_wanted + step]
            found.add(place)
            for index in characters[spelled_from[in_spelled + step]].tokens:
                offsets[index] = ((offsets[index] or (place,))[0], place + 1)
    _place_the_rest(tokens, offsets, text)
    for token, span in zip(tokens, offsets, strict=True):
        if span and _UNKNOWN.fullmatch(token):
            found.update(range(*span))
    return Located(offsets, sum(place in found for place in wanted_from) / len(wanted) if wanted else 1.0)


def _matches(spelled: str, wanted: str) -> Sequence[tuple[int, int, int]]:
    # The last occurrence, because a task prefix comes first and may hold a very short text.
    if (start := spelled.rfind(wanted)) >= 0:
        return [(start, 0, len(wanted))]
    if wanted.startswith(spelled):  # the tokens were cut short
        return [(0, 0, len(spelled))]
    return SequenceMatcher(None, spelled, wanted, autojunk=False).get_matching_blocks()


def _place_the_rest(tokens: Sequence[str], offsets: list[Offsets | None], text: str) -> None:
    """Give a token that matched nothing the text between its neighbours, and a bare space its word."""
    for is_missing, group in groupby(enumerate(list(offsets)), key=lambda item: item[1] is None):
        if not is_missing:
            continue
        run = [index for index, _ in group]
        before = offsets[run[0] - 1] if run[0] else None
        after = offsets[run[-1] + 1] if run[-1] + 1 < len(offsets) else None
        start, end = before[1] if before else 0, after[0] if after else len(text)
        gap = text[start:end]
        start += len(gap) - len(gap.lstrip())
        for index in run:
            if _UNKNOWN.fullmatch(tokens[index]) or (before and after and not _is_special(tokens[index])):
                offsets[index] = (start, start + len(gap.strip()))
    for index in reversed(range(len(tokens) - 1)):
        if tokens[index] in ("▁", "Ġ"):
            offsets[index] = offsets[index + 1]


def _is_special(token: str) -> bool:
    return bool(_SPECIAL.fullmatch(token) or _UNKNOWN.fullmatch(token)) and not _BYTE.fullmatch(token)


def _comparable(characters: Sequence[str]) -> tuple[str, list[int]]:
    """The characters without what tokenizers change, and the index that each one came from."""
    kept = [
        (part, index)
        for index, character in enumerate(characters)
        for part in unicodedata.normalize("NFKD", character).casefold().translate(_PUNCTUATION)
        if part.isprintable() and not part.isspace() and not unicodedata.combining(part)
    ]
    return "".join(part for part, _ in kept), [index for _, index in kept]


def _characters(tokens: Sequence[str]) -> list[_Character]:
    pieces = _pieces(
        ["" if _is_special(token) else token.encode(errors="ignore").decode() for token in tokens]
    )
    owners = [index for index, piece in enumerate(pieces) for _ in piece]  # one for each byte
    characters, position = [], 0
    for character in b"".join(pieces).decode(errors="surrogateescape"):
        size = len(character.encode(errors="surrogateescape"))
        if not "\udc80" <= character <= "\udcff":  # a model may emit half a character
            characters.append(_Character(character, tuple(owners[position : position + size])))
        position += size
    for escape in reversed(list(_MOSES.finditer("".join(character.text for character in characters)))):
        within = slice(*escape.span())
        owning = {token for each in characters[within] if each.text != " " for token in each.tokens}
        characters[within] = [_Character(html.unescape(escape[0]).strip("@ "), tuple(owning))]
    return characters


def _pieces(tokens: Sequence[str]) -> list[bytes]:
    """What each token adds to the text, its space included."""
    if any("▁" in token for token in tokens):
        return [
            bytes.fromhex(byte[1]) if (byte := _BYTE.fullmatch(token)) else token.replace("▁", " ").encode()
            for token in tokens
        ]
    if _is_byte_level(tokens):
        return [bytes(map(_BYTE_OF.__getitem__, token)) for token in tokens]
    if any(token.endswith("</w>") for token in tokens):
        return [token.replace("</w>", " ").encode() for token in tokens]
    if any(token.endswith("@@") for token in tokens):
        return [(token[:-2] if token.endswith("@@") else f"{token} ").encode() for token in tokens]
    return [(token[2:] if token.startswith("##") and token[2:] else f" {token}").encode() for token in tokens]


def _is_byte_level(tokens: Sequence[str]) -> bool:
    joined = "".join(tokens)
    try:
        return bytes(_BYTE_OF[character] for character in joined).decode() != joined
    except (KeyError, UnicodeDecodeError):
        return False
