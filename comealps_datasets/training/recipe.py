"""The recipe file: which model to train, on what, and how. docs/training.md explains each key."""

import tomllib
from fnmatch import fnmatch
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from comealps_datasets.corpus.gold.labelled import read_gap
from comealps_datasets.corpus.gold.treebanks import read_treebank
from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.models.config import Architecture
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.treebank import TreebankDocument
from comealps_datasets.records.validated import validated
from comealps_datasets.training.genders import with_genders_swapped
from comealps_datasets.training.phrases import phrase_documents
from comealps_datasets.training.templates import read_templates

Part = Literal["train", "dev", "test"]


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Corpus(_Table):
    scheme: str
    lang: str
    singletons: bool
    train: str
    dev: str | None = None
    test: str | None = None
    exclude: tuple[str, ...] = ()
    passes: float = Field(default=1.0, gt=0)
    weight: float = Field(default=1.0, gt=0)
    partial: bool = False
    phrases: bool = False
    swap_genders: bool = False
    hold_out: bool = True
    beside_recipe: bool = False

    def documents(self, part: Part, data_dir: Path) -> list[TreebankDocument]:
        """Without files of their own, dev and test are each a tenth of the training files' documents."""
        if part != "train" and not self.hold_out:
            return []
        if part != "train" and (path := getattr(self, part)):
            return self._read(data_dir / path)
        documents = self._read(data_dir / self.train)
        wanted = [d for d in documents if not any(fnmatch(d.doc_id, pattern) for pattern in self.exclude)]
        held_out = {0: "train" if self.dev else "dev", 9: "train" if self.test else "test"}
        ordered = sorted(wanted, key=lambda document: document.doc_id)
        if self.hold_out:
            ordered = [d for place, d in enumerate(ordered) if held_out.get(place % 10, "train") == part]
        return list(with_genders_swapped(ordered)) if self.swap_genders else ordered

    def _read(self, path: Path) -> list[TreebankDocument]:
        if path.suffix == ".toml":
            return list(read_templates(path, self.lang))
        if path.suffix == ".tsv":
            return list(read_gap(path, self.lang))
        documents = read_treebank(path, lang=self.lang)
        return list(phrase_documents(documents, self.lang)) if self.phrases else documents


class Schedule(_Table):
    epochs: int = Field(ge=1)
    learning_rate: float = Field(default=7e-4, gt=0)
    encoder_learning_rate: float = Field(default=7e-4, gt=0)
    dropout: float = Field(default=0.2, ge=0, lt=1)
    syntax_weight: float = Field(default=0.1, ge=0)
    block_windows: int = Field(default=8, ge=1)
    batch_words: int = Field(default=500, ge=1)
    seed: int = 1
    choose_on: tuple[str, ...] = ()


class Links(_Table):
    train: str
    passages: int = Field(default=4, ge=1)
    weight: float = Field(default=1.0, gt=0)


class Recipe(_Table):
    model: Architecture | None = None
    start_from: str | None = None
    training: Schedule
    corpus: list[Corpus] = Field(min_length=1)
    links: Links | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.model is None and self.start_from is None:
            raise ValueError("give a [model] table, start_from, or both")
        if self.model and bool(self.model.link_width) != bool(self.links):
            raise ValueError("a [links] table and the model's link_width go together")
        if strays := set(self.training.choose_on) - {corpus.scheme for corpus in self.corpus}:
            raise ValueError(f"choose_on names {min(strays)!r}, which is no corpus's scheme")
        return self


def read_recipe(path: str | Path) -> Recipe:
    try:
        return validated(Recipe, tomllib.loads("\n".join(read_lines(Path(path)))), str(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not TOML: {error}") from None
