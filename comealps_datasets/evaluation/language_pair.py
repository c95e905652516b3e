"""The languages of a stored split, for the commands that judge its pronouns."""

from pathlib import Path
from typing import NamedTuple

from comealps_datasets.corpus.language_records import read_records
from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.languages.record import Language, for_evaluation, language_of
from comealps_datasets.records.errors import InputError


class LanguagePair(NamedTuple):
    source: Language
    target: Language
    tokenized: bool


def judged_pair(info: ConfigInfo, word_lists: str | Path | None) -> LanguagePair:
    own = read_records(Path(word_lists) if word_lists else None)
    source, target = language_of(info.source_lang, own), for_evaluation(language_of(info.target_lang, own))
    if not source.agreement.is_source:
        raise InputError(
            f"{info.name} has the source language {source.code!r}, but pronouns are judged for an "
            "English source only; annotate the corpus with English as its source"
        )
    return LanguagePair(source, target, bool(info.settings.get("tokenized")))
