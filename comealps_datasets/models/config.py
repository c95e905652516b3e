"""What a trained model's `config.json` holds."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

FORMAT_VERSION = 4  # each version only adds keys, whose defaults describe the earlier models
REACH = 64  # words on either side of one, within which its parent and the ends of its mention lie


class Architecture(BaseModel):
    """The `[model]` table of a recipe; docs/training.md explains each key."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    encoder: str
    layers: int | None = Field(default=None, ge=1)
    adapted_layers: int = Field(default=4, ge=1)
    lora_rank: int = Field(default=32, ge=0)
    mentions: Literal["head", "span"] = "head"
    window: int = Field(default=448, ge=64, le=510)
    context: int = Field(default=48, ge=0, le=256)
    keep: float = Field(default=0.28, gt=0, le=1)
    antecedents: int = Field(default=32, ge=1)
    link_width: int = Field(default=0, ge=0)
    parser_width: int = Field(default=0, ge=0)
    update: Literal["aligner"] | None = None


class Scheme(BaseModel):
    """An annotation scheme that the model has learnt."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    lang: str
    singletons: bool
    link_bias: float = 0.0  # log-odds added in favour of linking, chosen on held-out documents


class ModelConfig(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format_version: int = FORMAT_VERSION
    architecture: Architecture
    encoder_revision: str | None = None
    network_width: int | None = None  # of a network that was first trained on another encoder
    schemes: dict[str, Scheme]  # in the order of the scheme embeddings; the first is the default
    # Tags and trees transfer to other languages, and genders do not.
    gender_languages: tuple[str, ...] = ()
    link_languages: tuple[str, ...] = ()  # those that it was trained to align with English
