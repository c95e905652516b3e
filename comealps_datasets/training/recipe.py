"""The recipe file: which model to train, on what, and how. docs/training.md explains each key."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.models.config import Architecture
from comealps_datasets.records.validated import validated_toml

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
    swap_genders: bool = False
    hold_out: bool = True
    beside_recipe: bool = False
    teacher: str | None = None
    config: str | None = None
    min_reliability: float = Field(default=0.5, ge=0, le=1)


class Treebank(_Table):
    lang: str
    train: str
    passes: float = Field(default=1.0, gt=0)
    beside_recipe: bool = False


class Schedule(_Table):
    epochs: int = Field(ge=1)
    learning_rate: float = Field(default=7e-4, gt=0)
    encoder_learning_rate: float = Field(default=7e-4, gt=0)
    dropout: float = Field(default=0.2, ge=0, lt=1)
    syntax_weight: float = Field(default=0.1, ge=0)
    parser_weight: float = Field(default=1.0, gt=0)
    block_windows: int = Field(default=8, ge=1)
    batch_words: int = Field(default=500, ge=1)
    seed: int = 1
    choose_on: tuple[str, ...] = ()


class Links(_Table):
    train: str
    data: tuple[str, ...] = ()
    teacher: str | None = None
    passages: int = Field(default=4, ge=1)
    weight: float = Field(default=1.0, gt=0)


class Recipe(_Table):
    model: Architecture | None = None
    start_from: str | None = None
    forget: tuple[str, ...] = ()
    training: Schedule
    corpus: list[Corpus] = []
    treebank: list[Treebank] = []
    links: Links | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.model is None and self.start_from is None:
            raise ValueError("give a [model] table, start_from, or both")
        if not self.corpus and not self.treebank:
            raise ValueError("give a [[corpus]] or a [[treebank]] to learn from")
        if self.model and self.treebank and not self.model.parser_width:
            raise ValueError("a [[treebank]] needs a parser_width in [model]")
        if self.model and self.model.parser_width and not self.model.link_width and self.corpus:
            raise ValueError("a resolver that parses must align too; give it a link_width")
        if self.model and bool(self.model.link_width) != bool(self.links):
            raise ValueError("a [links] table and the model's link_width go together")
        if strays := set(self.training.choose_on) - {corpus.scheme for corpus in self.corpus}:
            raise ValueError(f"choose_on names {min(strays)!r}, which is no corpus's scheme")
        return self


def read_recipe(path: str | Path) -> Recipe:
    return validated_toml(Recipe, "\n".join(read_lines(path)), str(path))
