"""Each corpus's terms: what the card says of them, and whether its text may be published."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from comealps_datasets.dataset.manifest import ConfigInfo

# The Hub rejects a card whose licence is not one of its ids. These are the ones that corpora have.
_HUB_LICENSE = re.compile(
    r"cc-by(-nc)?(-sa|-nd)?-4\.0|cc-by(-nc)?(-sa)?-3\.0|cc-by-nc-nd-3\.0|cc0-1\.0"
    r"|apache-2\.0|mit|bsd-[23]-clause|odbl|odc-by"
)


@dataclass(frozen=True, kw_only=True)
class CorpusNotes:
    """An entry of cards/corpora.toml. The prose is Markdown."""

    title: str
    shareable: bool = False
    description: str
    terms: str = ""
    paper: str = ""
    citation: str


@cache
def known_corpora() -> dict[str, CorpusNotes]:
    entries = tomllib.loads(files("comealps_cards").joinpath("corpora.toml").read_text(encoding="utf-8"))
    return {name: CorpusNotes(**entry) for name, entry in entries.items()}


def may_share_text(info: ConfigInfo) -> bool:
    """A user vouches for their own corpus by giving it a licence; nobody has for a third party's."""
    if info.corpus == "custom":
        return bool(info.license and info.license.strip())
    return info.corpus in known_corpora() and known_corpora()[info.corpus].shareable


def hub_license(name: str | None) -> str:
    """`CC BY 4.0` is `cc-by-4.0` on the Hub."""
    slug = "-".join((name or "").lower().split())
    return slug if _HUB_LICENSE.fullmatch(slug) else "other" if slug else "unknown"


def license_metadata(infos: Iterable[ConfigInfo]) -> dict[str, Any]:
    """The Hub takes a list of licences, but one name for all that are `other`, of a-z, 0-9, `.` and `-`."""
    licenses, names = set(), set()
    for info in infos:
        licenses.add(license := hub_license(info.license))
        if license == "other":
            name = _slug(info.license or "")
            names.add(name if name not in ("", "other") else _slug(f"{info.corpus} terms"))
    return {"license": sorted(licenses)} | ({"license_name": "-and-".join(sorted(names))} if names else {})


def _slug(name: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+(?:\.[a-z0-9]+)*", name.lower())[:8])
