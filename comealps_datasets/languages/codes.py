"""Language codes."""

from functools import lru_cache

from langcodes import Language

from comealps_datasets.records.errors import InputError


def language_code(tag: str) -> str:
    """The shortest ISO 639 code of a language tag: `DE`, `de_DE` and `deu` all give `de`."""
    if (code := language_code_or_none(tag)) is None:
        raise InputError(f"unknown language {tag!r}; give its ISO 639 code, such as de, fra or zh-CN")
    return code


@lru_cache(maxsize=1024)
def language_code_or_none(tag: str) -> str | None:
    try:
        # The macrolanguage, so that Mandarin (cmn) is treated as zh and Standard Arabic (arb) as ar.
        code = Language.get(tag.strip()).prefer_macrolanguage().language
    except ValueError:
        return None
    return code if code and Language.make(code).is_valid() else None
