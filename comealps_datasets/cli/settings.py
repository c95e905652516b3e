"""The flags of the options, and `config.json`, which can hold any of them."""

import argparse
import json
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, get_origin

from pydantic import BaseModel

from comealps_datasets.api.options import CardOptions, CorpusOptions, ScaleOptions
from comealps_datasets.cli.options import DEFAULT_FOLDER
from comealps_datasets.corpus.lines import read_whole
from comealps_datasets.corpus.parallel.options import ReadingOptions
from comealps_datasets.records.errors import InputError, unknown
from comealps_datasets.records.options import Options
from comealps_datasets.records.settings import PRESETS, Settings
from comealps_datasets.records.validated import validated

M = TypeVar("M", bound=Options)

FORMAT_VERSION = 1
# One file serves every command, and each takes the keys that it has flags for.
_MODELS: tuple[type[Options], ...] = (Settings, ReadingOptions, CardOptions, CorpusOptions, ScaleOptions)


class _File(BaseModel, coerce_numbers_to_str=True):
    """The keys of `config.json` that are in none of those."""

    format_version: int = FORMAT_VERSION
    output: str = DEFAULT_FOLDER


def add_options(parser: argparse._ActionsContainer, model: type[Options], names: Iterable[str] = ()) -> None:
    """Those `names`, or all. None has a default, so `config.json` applies where a flag is not given."""
    for name in names or model.flags():
        field = model.model_fields[name]
        kind: dict[str, Any] = {"metavar": str(field.title).removesuffix("...")}
        if field.annotation is bool:
            kind = {"action": "store_true"}
        elif get_origin(field.annotation) is tuple:
            kind |= (
                {"action": "append"} if kind["metavar"] == field.title else {"action": "extend", "nargs": "+"}
            )
        flag = f"--{model.flags()[name].replace('_', '-')}"
        parser.add_argument(flag, default=None, help=field.description, **kind)


def add_runtime_options(parser: argparse.ArgumentParser) -> None:
    add_options(parser, Settings, ("device", "precision"))
    parser.set_defaults(device="auto", precision="auto")


def add_pipeline_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", metavar="FOLDER", help=f"the dataset (default: ./{DEFAULT_FOLDER})")
    group = parser.add_argument_group("how to annotate")
    group.add_argument(
        "--config", type=Path, metavar="config.json", help="a file of settings, which flags override"
    )
    add_options(group, Settings)


def given(model: type[Options], values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `values`, by flag, that are the model's, by field."""
    return {name: values[flag] for name, flag in model.flags().items() if values.get(flag) is not None}


def read_options(args: argparse.Namespace, *models: type[Options]) -> tuple[Settings, dict[str, Any]]:
    """The settings; and as keyword arguments `output`, and what a flag or the file gives of `models`."""
    flags = {key: value for key, value in vars(args).items() if value is not None}
    stored = _read_config(args.config) if args.config else {}
    preset = PRESETS.get(flags.get("preset", "").strip().lower(), {})
    values = {key: value for key, value in stored.items() if key not in preset} | flags

    def checked(model: type[M]) -> M:
        validated(model, given(model, stored), str(args.config))  # so that a fault in the file names it
        return validated(model, given(model, values), "the settings")

    options = {k: v for model in models for k, v in checked(model).model_dump(exclude_unset=True).items()}
    return checked(Settings), options | {"output": values.get("output", DEFAULT_FOLDER)}


def _by_flag(path: Path, pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        flag = key.strip().lower().lstrip("-").replace("-", "_")
        if flag in values and values[flag] != value:
            raise InputError(f"{path} has the key {key!r} twice, with different values; give it once")
        values[flag] = value
    return values


def _read_config(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(read_whole(path, None), object_pairs_hook=partial(_by_flag, path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not JSON: {error.msg}") from None
    if not isinstance(stored, dict):
        raise InputError(f'{path} must hold one object, such as {{"preset": "precise"}}')
    values = {key: v.strip() if isinstance(v, str) else v for key, v in stored.items() if v is not None}
    own = validated(_File, values, str(path))
    if own.format_version > FORMAT_VERSION:
        raise InputError(f"{path} has format version {own.format_version}; upgrade COME-ALPs")
    known = dict.fromkeys(
        [*(flag for model in _MODELS for flag in model.flags().values()), *_File.model_fields]
    )
    if unknown_keys := [key for key in values if key not in known]:
        raise InputError(f"{path}: {unknown('key', unknown_keys[0], known)}")
    return values | own.model_dump()
