"""Telling a multilingual tokenizer its languages: NLLB's and mBART's take all text for English."""

import re
from copy import deepcopy
from typing import Any

from langcodes import tag_distance

from comealps_datasets.languages.codes import language_code, language_code_or_none
from comealps_datasets.records.errors import InputError

_CODE = re.compile(r"(?:__|>>)?([a-z]{2,3}(?:_[A-Z]{2}|_[A-Z][a-z]{3})?)(?:__|<<)?")


def with_languages(tokenizer: Any, source: str, target: str) -> Any:
    """A copy with `src_lang` and `tgt_lang` set, if the tokenizer has those."""
    if not hasattr(tokenizer, "set_tgt_lang_special_tokens"):
        return tokenizer
    codes = list(getattr(tokenizer, "lang_code_to_id", None) or tokenizer.all_special_tokens)
    # Its own code may stand in for a language that it lacks, unless that code is only the default.
    own_source, own_target = tokenizer.src_lang, tokenizer.tgt_lang
    chosen = (
        _closest(source, codes, own_source) or (own_source if _language_of(own_source) != "en" else None),
        _closest(target, codes, own_target) or (own_target if own_target != own_source else None),
    )
    for tag, code, name in zip((source, target), chosen, ("src_lang", "tgt_lang"), strict=True):
        if code is None:
            raise InputError(f"the tokenizer has no code for {tag!r}; set its {name} to the one to use")
    tokenizer = deepcopy(tokenizer)
    tokenizer.src_lang, tokenizer.tgt_lang = chosen
    return tokenizer


def with_target_tag(prefix: str, tokenizer: Any, target: str) -> str:
    """An OPUS-MT model of several targets wants one named before the source: `>>deu<<`."""
    tag = None if ">>" in prefix else _closest(target, getattr(tokenizer, "supported_language_codes", []))
    return f"{tag} {prefix}" if tag else prefix


def _closest(tag: str, codes: list[str], preferred: str | None = None) -> str | None:
    """Chinese has a code for each script."""
    own = [code for code in codes if _language_of(code) == language_code(tag)]
    return min(own, key=lambda code: (code != preferred, tag_distance(tag, code.strip("_<>"))), default=None)


def _language_of(code: str) -> str | None:
    return language_code_or_none(match[1]) if (match := _CODE.fullmatch(code)) else None
