"""Quotation marks and brackets, and the direct speech that they set off in tokenised text."""

from collections.abc import Iterator, Sequence

# Each opening mark with those that close it. A mark's role differs between languages, so some have both.
_DOUBLE = {"“": "”", "„": "“”", "«": "»", "»": "«", "「": "」", "『": "』", '"': '"'}
_SINGLE = {"‘": "’", "‚": "‘’", "‹": "›", "›": "‹", "'": "'"}
_BRACKETS = {"(": ")", "[": "]", "（": "）", "《": "》", "【": "】"}
PAIRED_MARKS = _DOUBLE | _BRACKETS  # a single mark may be an apostrophe, and then has no partner
DOUBLE_QUOTES = "".join(sorted({*_DOUBLE, *"".join(_DOUBLE.values())}))
QUOTES = DOUBLE_QUOTES + "".join(sorted({*_SINGLE, *"".join(_SINGLE.values())}))
SPACED_CLOSERS = frozenset("»›”)]")  # those that may stand after a space
SENTENCE_ENDS = tuple(".!?…。！？؟।")
QUESTION_MARKS = ("?", "？", "؟")
CLOSING_MARKS = QUOTES + "".join(_BRACKETS.values())

_OPENING, _CLOSING, _STRAIGHT = ("“", "``", "«", "„", "「"), ("”", "''", "»", "」"), '"'
_ENDS = (".", ",", "!", "?", "...", "…", ";", "--", "—")
_MAX_WORDS = 250  # a mark that stays open for longer has lost its partner


def quotations(sentences: Sequence[Sequence[str]]) -> Iterator[range]:
    """The words of each quotation with its marks, counted through the sentences. Inner ones are not cut out.

    A speech of several paragraphs opens each of them and closes only the last; each is a quotation.
    """
    opened: int | None = None
    is_single, mark, word = False, "", 0
    for sentence in sentences:
        for place, form in enumerate(sentence):
            if opened is not None and word - opened > _MAX_WORDS:
                opened = None
            before = sentence[place - 1] if place else None
            if opened is None:
                is_last = not any(map(str.isalnum, "".join(sentence[place + 1 : place + 4])))
                is_single = form == "‘" or (form == "'" and before in (None, ",", ":"))
                if (is_single or form in (*_OPENING, _STRAIGHT)) and not is_last:
                    opened, mark = word, form
            elif is_single:
                if form in ("’", "'") and before in _ENDS:  # anywhere else it may be an apostrophe
                    yield range(opened, word + 1)
                    opened = None
                elif form == "’" and word - opened < 6:
                    opened = None
            elif form == "“" and mark == "„":
                yield range(opened, word + 1)
                opened = None
            elif form in _OPENING or (form == _STRAIGHT and before is None and len(sentence) > 1):
                yield range(opened, word)
                opened = word
            elif form in (*_CLOSING, _STRAIGHT):
                yield range(opened, word + 1)
                opened = None
            word += 1
