"""Short labelled texts, drawn from patterns with slots. docs/training.md explains the notation."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from comealps_datasets.corpus.gold.labelled import labelled_text
from comealps_datasets.corpus.lines import read_whole
from comealps_datasets.records.errors import unknown
from comealps_datasets.records.treebank import TreebankDocument
from comealps_datasets.records.validated import validated_toml

_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
_SLOT = re.compile(r"\{([A-Za-z_]+)(\d?)\}")
_BRACKET = re.compile(r"\[|\]([a-z])")
_ONE_GENDER = 0.6  # the share of texts in which gender tells nobody apart


class _Kind(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    count: int
    texts: str
    genders: Literal["random", "alternate"] = "random"


class _Templates(BaseModel):
    model_config = ConfigDict(extra="forbid")

    words: dict[str, str] = {}
    gendered: dict[str, tuple[str, str]] = {}
    phrases: dict[str, str] = {}
    kind: list[_Kind]


def read_templates(path: Path, lang: str) -> Iterator[TreebankDocument]:
    templates = validated_toml(_Templates, read_whole(path, None), str(path))
    for kind in templates.kind:
        rng, patterns = random.Random(kind.name), kind.texts.strip().splitlines()
        for number in range(kind.count):
            text = _filled(patterns[number % len(patterns)], templates, _genders(kind, rng), rng)
            yield labelled_text(f"{kind.name} {number}", *_without_brackets(text), lang)


def _genders(kind: _Kind, rng: random.Random) -> list[int]:
    """For each digit that a slot may have."""
    first = rng.randrange(2)
    if kind.genders == "alternate":
        return [(first + digit) % 2 for digit in range(10)]
    return [first] * 10 if rng.random() < _ONE_GENDER else [rng.randrange(2) for _ in range(10)]


def _filled(pattern: str, templates: _Templates, genders: list[int], rng: random.Random) -> str:
    drawn: dict[tuple[str, str], str] = {}

    def draw(name: str, digit: str) -> str:
        if name in templates.phrases:
            phrase = rng.choice(templates.phrases[name].split("|"))
            return _SLOT.sub(fill, phrase.replace("}", f"{digit}}}"))
        if name not in templates.words | templates.gendered:
            raise unknown("slot", name, [*templates.words, *templates.gendered, *templates.phrases])
        listed = templates.words.get(name) or templates.gendered[name][genders[int(digit or 0)]]
        words = [" ".join(word.split()) for word in listed.split(",")]
        return rng.choice([word for word in words if word not in drawn.values()] or words)

    def fill(slot: re.Match[str]) -> str:
        key = slot[1].lower(), slot[2]
        if key not in drawn:
            drawn[key] = draw(*key)
        return drawn[key][0].upper() + drawn[key][1:] if slot[1][0].isupper() else drawn[key]

    return _SLOT.sub(fill, _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), pattern))


def _without_brackets(marked: str) -> tuple[str, list[list[tuple[int, int]]]]:
    """The text, and the offsets of each letter's mentions."""
    chains, opened, removed = defaultdict(list), list[int](), 0
    for bracket in _BRACKET.finditer(marked):
        if bracket[1]:
            chains[bracket[1]].append((opened.pop(), bracket.start() - removed))
        else:
            opened.append(bracket.start() - removed)
        removed += len(bracket[0])
    return _BRACKET.sub("", marked), list(chains.values())
