"""Each corpus's terms: what the card says of them, and whether its text may be published."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from comealps_datasets.dataset.schema.manifest import ConfigInfo

# The Hub rejects a card whose licence is not one of its ids. These are the ones that corpora have.
_HUB_LICENSE = re.compile(
    r"cc-by(-nc)?(-sa|-nd)?-4\.0|cc-by(-nc)?(-sa)?-3\.0|cc-by-nc-nd-3\.0|cc0-1\.0"
    r"|apache-2\.0|mit|bsd-[23]-clause|odbl|odc-by"
)
# Those that let anyone pass on an annotated copy. No-derivatives licences do not.
_OPEN_LICENSE = re.compile(
    r"cc-by(-nc)?(-sa)?(-[1-4]\.[05](-[a-z]{2})?)?|cc0(-1\.0)?|public-domain|pddl(-1\.0)?|unlicense|mit"
    r"|apache-2(\.0)?|bsd(-[23]-clause)?|(odbl|odc-by)(-1\.0)?|cdla-(permissive|sharing)-[12]\.0|etalab-2\.0"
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


def credits(infos: Iterable[ConfigInfo]) -> dict[str, str]:
    """The fields of a `datasets.DatasetInfo` that say whose text a config's splits hold."""
    found: dict[str, dict[str, None]] = {"description": {}, "citation": {}, "license": {}}
    for info in infos:
        notes = known_corpora().get(info.corpus)
        made = (
            "gold chains on the source, projected automatically"
            if info.has_gold
            else "automatic coreference chains"
        )
        description = notes.description if notes else info.description
        found["description"].update(dict.fromkeys([f"{info.name}, with {made}.", description or ""]))
        found["citation"][notes.citation if notes else info.citation or ""] = None
        found["license"][info.license or ""] = None
    return {key: "\n\n".join(filter(None, values)) for key, values in found.items()}


def may_share_text(info: ConfigInfo) -> bool:
    """A user's own corpus needs a licence that is known to allow it; nobody vouches for a third party's."""
    if info.corpus == "custom":
        return _OPEN_LICENSE.fullmatch(_license_id(info.license)) is not None
    return info.corpus in known_corpora() and known_corpora()[info.corpus].shareable


def hub_license(name: str | None) -> str:
    slug = _license_id(name)
    return slug if _HUB_LICENSE.fullmatch(slug) else "other" if slug else "unknown"


def _license_id(name: str | None) -> str:
    """`CC BY 4.0` is `cc-by-4.0`, and `MIT License` is `mit`."""
    return "-".join(re.sub(r"\blicen[cs]e\b|_", " ", (name or "").lower()).split())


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
