"""What a config records about itself: its files, its statistics and how each split was made."""

import json
import re
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from comealps_datasets.dataset.schema.features import VERSION
from comealps_datasets.dataset.schema.statistics import Statistics
from comealps_datasets.records.document import GOLD
from comealps_datasets.records.errors import InputError

if TYPE_CHECKING:
    from comealps_datasets.corpus.downloads.registry import CorpusConfig

DATA = "data"  # holds a folder for each config
MANIFEST_FILES = "manifest-????????????????.json"

# Names become paths, and `datasets` skips a folder whose name starts with a dot or two underscores.
CONFIG_NAME = r"[^\W_](?:[\w.-]{0,98}\w)?"
SPLIT_NAME = r"\w{1,50}"

# "packed" is stand-off as version 1 of the release stored it: see `standoff.pack`.
Form = Literal["text", "stand-off", "packed"]


class ConfigInfo(BaseModel):
    """Where a config's text comes from, and what annotated it."""

    model_config = ConfigDict(frozen=True)

    name: str
    corpus: str
    source_lang: str
    target_lang: str
    settings: dict[str, Any] = {}
    tools: dict[str, Any] = {}
    command: list[str] = []
    license: str | None = None
    citation: str | None = None
    description: str | None = None

    @classmethod
    def of(cls, corpus: "CorpusConfig") -> Self:
        return cls(**{name: getattr(corpus, name) for name in cls.model_fields if hasattr(corpus, name)})

    @property
    def has_gold(self) -> bool:
        return self.settings.get("coreference") == [GOLD]

    @property
    def origin(self) -> str:
        return f"{self.corpus} {self.source_lang}-{self.target_lang}"

    @property
    def is_analysed(self) -> bool:
        """Whether it was built as version 3 or later. An older split may have been rewritten as one."""
        return "analyser" in self.tools


class Split(BaseModel):
    """Splits are built at different times, so each has its own `info`."""

    info: ConfigInfo
    statistics: Statistics
    form: Form = "text"
    files: list[Annotated[str, Field(pattern=r"^\w[\w-]*\.parquet$")]]
    num_bytes: int  # in memory
    edits: list[str] = []  # a digest of each edit that `amend` has loaded, in order
    # By document and side, its marks before the first of those edits: the base of an export that has none.
    originals: dict[str, dict[str, str]] = {}

    @property
    def history(self) -> list[str]:
        """Its `edits`. Release 0.1.0 only counted them, so a digest of the rows stands for those."""
        if self.edits or not self.statistics.amendments:
            return self.edits
        return [sha256(" ".join(self.files).encode()).hexdigest()[:16]]


class Manifest(BaseModel):
    format_version: int = VERSION  # of the schema; all the splits of a config have the same
    name: Annotated[str, Field(pattern=f"^{CONFIG_NAME}$")]
    splits: Annotated[dict[str, Split], Field(min_length=1)]

    @classmethod
    def parse(cls, content: bytes, place: str) -> Self:
        try:
            if (version := json.loads(content)["format_version"]) <= VERSION:
                manifest = cls.model_validate_json(content)
                # Its name holds the digest of these bytes, which a dump with newer fields would not have.
                manifest.__dict__["content"] = content.replace(b"\r\n", b"\n")  # git may add the CRs
                return manifest
        except (ValueError, LookupError, TypeError) as error:
            raise damaged(place) from error
        raise InputError(
            f"{place} has format version {version}, and this release reads up to {VERSION}; upgrade COME-ALPs"
        )

    @cached_property
    def content(self) -> bytes:
        return json.dumps(self.model_dump(mode="json"), indent=1, sort_keys=True).encode() + b"\n"

    @property
    def digest(self) -> str:
        """Changes with any row, because the files are named after their content."""
        return sha256(self.content).hexdigest()[:16]

    @property
    def path(self) -> str:
        return f"{DATA}/{self.name}/manifest-{self.digest}.json"

    def paths(self, split: str | None = None) -> list[str]:
        """The Parquet files of one split or of all, relative to the dataset."""
        names = [split] if split else sorted(self.splits)
        return [f"{DATA}/{self.name}/{file}" for name in names for file in self.splits[name].files]


def is_our_file(path: Path) -> bool:
    """A config's folder may also hold files of the user's, which are never removed."""
    return path.match("*-?????-????????????????.parquet") or path.match(MANIFEST_FILES)


def damaged(file: object) -> InputError:
    return InputError(
        f"{file} is damaged, or was changed after it was written; restore it from a copy, "
        "or delete its folder and build or get the config again"
    )


def read_manifest(file: Path) -> Manifest:
    """A config's manifest, which must have the digest in its name."""
    if not file.is_file():
        raise InputError(f"{file} is missing; delete its folder and build or get the config again")
    manifest = Manifest.parse(file.read_bytes(), str(file))
    if Path(manifest.path).name != file.name:
        raise damaged(file)
    return manifest


def check_names(config: str, splits: list[str]) -> None:
    if not re.fullmatch(CONFIG_NAME, config):
        raise InputError(
            f"{config!r} cannot name a config; use up to 100 letters, digits, '-', '_' and '.', "
            "with a letter or digit at each end"
        )
    if not splits:
        raise InputError(f"no split was given for {config}")
    for split in splits:
        if not re.fullmatch(SPLIT_NAME, split) or split.lower() == "all":
            raise InputError(
                f"{split!r} cannot name a split; `datasets` takes letters, digits and '_', and reserves 'all'"
            )
