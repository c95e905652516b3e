"""What a model is to translate, and in which words it is asked to."""

import re
from dataclasses import dataclass
from pathlib import Path

from langcodes import Language

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.languages.codes import language_code_or_none
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError, unknown

SOURCE = "{source}"
_FIELD = re.compile(r"\{(\w+)\}")
_FIELDS = ("source", "source_lang", "target_lang")


@dataclass(frozen=True)
class Task:
    source_lang: str
    target_lang: str  # with its region or script, if it has one
    prompt: str | None = None  # None for the model's default, as with `prefix`
    prefix: str | None = None
    separator: str = ""

    @classmethod
    def of(
        cls, config: str, document: Document, prompt: str | Path | None, prefix: str | None, separator: str
    ) -> "Task":
        """`prompt` is a file. Only a config's name has the region of its target: `wmt24pp-en-zh_TW`."""
        target, tag = document.target.lang, config.rpartition("-")[2]
        target = tag if language_code_or_none(tag) == target else target
        text = None if prompt is None else _read_prompt(prompt)
        return cls(document.source.lang, target, text, prefix, separator.strip())

    def filled(self, default: str) -> str:
        """The prompt with the names of its languages."""
        text = self.prompt or default
        for field, tag in (("{source_lang}", self.source_lang), ("{target_lang}", self.target_lang)):
            text = text.replace(field, Language.get(tag).display_name())
        return text


def _read_prompt(path: str | Path) -> str:
    text = "\n".join(read_lines(path)).strip()
    for field in _FIELD.findall(text):
        if field not in _FIELDS:
            raise InputError(f"{path}: {unknown('field', field, _FIELDS)}")
    if text.count(SOURCE) != 1:
        raise InputError(f"{path} must have {SOURCE} once, where the text to translate goes")
    return text
