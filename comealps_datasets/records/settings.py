"""The settings of the pipeline. docs/commands.md explains each."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from comealps_datasets.records.errors import unknown
from comealps_datasets.records.options import Listed, Lower, Options, option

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

_Tools = Annotated[tuple[str, ...], Listed, Field(min_length=1)]
_REPEAT = "see `comealps list`; repeat it to merge several"


class Settings(Options):
    """How to annotate. It starts from a preset, which the other arguments override.

    Args:
        preset: `default`, `accurate`, `fast`, `precise` or `paper`.
        coreference: A resolver, as `NAME` or `NAME:MODEL`, or a list of them to merge.
        alignment_method: A word aligner, or several, named in the same way.
        analyser: The tagger and parser; by default the preset's.
        merge: How to merge several resolvers' chains: `overlap`, `agreement`, `union` or `paper`.
        alpha: The share of a chain that another must match to be merged with it.
        chains: `all`, or `pronominal` for those that have a pronoun.
        projection: `head`, or the rule of the `paper`.
        min_confidence: Leave less confident mentions unprojected.
        method: The last step to run: `coref`, `merge` or `align`.
        tokenized: Words are what spaces separate.
        align_sentences: Align the two sides' sentences first.
        word_lists: A TOML file that extends the languages' records.
        device: `auto`, `cpu`, `cuda` or `cuda:N`.
        precision: `auto`, `fp32`, `bf16` or `int8`.
        no_cache: Neither read nor store the models' results.

    Example:
        >>> Settings(preset="precise", device="cpu").chains
        'pronominal'
    """

    preset: Annotated[str, Lower] = option("default", "NAME", ", ".join(PRESETS))
    coreference: _Tools = option(("headword",), "NAME[:MODEL]", f"{_REPEAT} (default: headword)")
    alignment_method: _Tools = option(("embedding",), "NAME[:MODEL]", f"{_REPEAT} (default: embedding)")
    analyser: str | None = option(None, "MODEL", "the tagger and parser (default: the preset's)")
    merge: Annotated[Literal["paper", "overlap", "agreement", "union"], Lower] = option(
        "overlap", "NAME", "overlap (the default), agreement, union or paper"
    )
    alpha: float = option(
        0.5, "FRACTION", "the share of a chain that another must match (default: 0.5)", ge=0, le=1
    )
    chains: Annotated[Literal["all", "pronominal"], Lower] = option(
        "all", "WHICH", "all (the default), or pronominal: those that have a pronoun"
    )
    projection: Annotated[Literal["head", "paper"], Lower] = option(
        "head", "NAME", "head (the default) or paper"
    )
    min_confidence: float = option(0.0, "FRACTION", "leave less confident mentions unprojected", ge=0, le=1)
    method: Annotated[Literal["coref", "merge", "align"], Lower] = option(
        "align", "STEP", "the last step to run: coref, merge or align (the default)"
    )
    tokenized: bool = option(False, "", "words are what spaces separate")
    align_sentences: bool = option(False, "", "pair the sides' sentences first")
    word_lists: Path | None = option(None, "FILE", "pronouns and function words for a language without ours")
    device: Annotated[str, Lower] = option("auto", "NAME", "auto (the default), cpu, cuda or cuda:N")
    precision: Annotated[str, Lower] = option("auto", "NAME", "auto (the default), fp32, bf16 or int8")
    no_cache: bool = option(False, "", "neither read nor store the models' results")

    @model_validator(mode="wrap")
    @classmethod
    def _from_preset(cls, values: Any, validate: Any) -> Any:
        if not isinstance(values, dict):
            return validate(values)
        name = str(values.get("preset", "default")).strip().lower()
        if name not in PRESETS:
            raise unknown("preset", name, PRESETS)
        settings = validate(PRESETS[name] | values)
        settings.model_fields_set.intersection_update(values)  # only a named resolver replaces gold chains
        return settings

    def published(self) -> dict[str, Any]:
        """What a dataset records: all that shapes the annotations, and no path of the user's machine."""
        values = self.model_dump(mode="json", exclude={"preset", "device", "precision", "no_cache"})
        if not self.align_sentences:  # as in the datasets and the measurements from before the setting
            del values["align_sentences"]
        if analyser := values.pop("analyser"):
            values["analyser"] = without_folders(f":{analyser}")[1:]
        for key in ("coreference", "alignment_method"):
            values[key] = [without_folders(spec) for spec in values[key]]
        return values | {"word_lists": self.word_lists and self.word_lists.name}

    def changed(self) -> dict[str, Any]:
        """The published settings that are not its preset's, and that preset unless it is the default."""
        usual = Settings(preset=self.preset).published() | {"preset": "default"}
        values = self.published() | {"preset": self.preset}
        named = {"coreference"} & self.model_fields_set  # even the usual one takes the place of gold chains
        return {key: value for key, value in values.items() if value != usual.get(key) or key in named}


def without_folders(spec: str) -> str:
    """`file:/home/ida/chains.json` as `file:chains.json`. A Hub id stays whole."""
    name, _, argument = spec.partition(":")
    local = argument and Path(argument.partition("#")[0]).expanduser().exists()
    return f"{name}:{Path(argument).name}" if local else spec
