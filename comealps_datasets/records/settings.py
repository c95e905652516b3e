"""The settings of the pipeline. docs/commands.md explains each."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from comealps_datasets.records.errors import unknown

PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "accurate": {"coreference": ("headword:headword-en-large",)},
    "fast": {"coreference": ("headword:headword-fast",), "alignment_method": ("headword",)},
    "precise": {"chains": "pronominal", "min_confidence": 0.5},
    "paper": {
        "coreference": ("neuralcoref", "fastcoref"),
        "alignment_method": ("awesome",),
        "merge": "paper",
        "projection": "paper",
    },
}

_Lower = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
_Listed = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


class Settings(BaseModel):
    """How to annotate. `Settings(preset="precise")` starts from a preset; other keys override it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    preset: Annotated[str, _Lower] = "default"
    coreference: Annotated[tuple[str, ...], _Listed] = Field(default=("headword",), min_length=1)
    alignment_method: Annotated[tuple[str, ...], _Listed] = Field(default=("embedding",), min_length=1)
    merge: Annotated[Literal["paper", "overlap", "agreement", "union"], _Lower] = "overlap"
    alpha: float = Field(default=0.5, ge=0, le=1)
    chains: Annotated[Literal["all", "pronominal"], _Lower] = "all"
    projection: Annotated[Literal["head", "paper"], _Lower] = "head"
    min_confidence: float = Field(default=0.0, ge=0, le=1)
    method: Annotated[Literal["coref", "merge", "align"], _Lower] = "align"
    tokenized: bool = False
    align_sentences: bool = False
    word_lists: Path | None = None
    device: Annotated[str, _Lower] = "auto"
    precision: Annotated[str, _Lower] = "auto"
    no_cache: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_preset(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        name = str(values.get("preset", "default")).strip().lower()
        if name not in PRESETS:
            raise unknown("preset", name, PRESETS)
        return PRESETS[name] | values

    def published(self) -> dict[str, Any]:
        """What a dataset records: all that shapes the annotations, and no path of the user's machine."""
        values = self.model_dump(mode="json", exclude={"preset", "device", "precision", "no_cache"})
        if not self.align_sentences:  # as in the datasets and the measurements from before the setting
            del values["align_sentences"]
        for key in ("coreference", "alignment_method"):
            values[key] = [without_folders(spec) for spec in values[key]]
        return values | {"word_lists": self.word_lists and self.word_lists.name}

    def changed(self) -> dict[str, Any]:
        """The published settings that are not its preset's, and that preset unless it is the default."""
        usual = Settings(preset=self.preset).published() | {"preset": "default"}
        values = self.published() | {"preset": self.preset}
        return {key: value for key, value in values.items() if value != usual.get(key)}


def without_folders(spec: str) -> str:
    """`file:/home/ida/chains.json` as `file:chains.json`. A Hub id stays whole."""
    name, _, argument = spec.partition(":")
    local = argument and Path(argument.partition("#")[0]).expanduser().exists()
    return f"{name}:{Path(argument).name}" if local else spec
