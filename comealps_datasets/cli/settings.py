"""The flags that say how to annotate, and `config.json`, which can hold any of them."""

import argparse
import json
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from comealps_datasets.cli.options import DEFAULT_FOLDER
from comealps_datasets.corpus.lines import read_whole
from comealps_datasets.records.errors import InputError, unknown
from comealps_datasets.records.settings import PRESETS, Settings
from comealps_datasets.records.validated import validated

FORMAT_VERSION = 1


class _Options(BaseModel):
    """The keys besides the settings. Each command takes those that it has flags for."""

    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)

    format_version: int = FORMAT_VERSION
    output: str | None = None
    engine: str | None = None
    shard: str | None = None
    data_dir: str | None = None
    file_source: str | None = None
    file_target: str | None = None
    source: str | None = None
    target: str | None = None
    name: str | None = None
    domain: str | None = None
    file_format: str | None = None
    doc_ids: str | None = None
    speakers: str | None = None
    source_column: str | None = None
    target_column: str | None = None
    doc_column: str | None = None
    reference: str | None = None
    encoding: str | None = None
    source_encoding: str | None = None
    target_encoding: str | None = None
    id_prefix: str | None = None
    license: str | None = None
    citation: str | None = None
    description: str | None = None
    split: str | list[str] | None = None
    subset: str | list[str] | None = None
    max_segments: int | None = None


def add_runtime_options(parser: argparse._ActionsContainer, default: str | None = "auto") -> None:
    parser.add_argument("--device", default=default, help="auto (the default), cpu, cuda or cuda:N")
    parser.add_argument("--precision", default=default, help="auto (the default), fp32, bf16 or int8")


def add_pipeline_options(parser: argparse.ArgumentParser) -> None:
    """No flag has a default, so that one which was not given leaves `config.json` its say."""
    parser.add_argument("--output", metavar="FOLDER", help=f"the dataset (default: ./{DEFAULT_FOLDER})")
    group = parser.add_argument_group("how to annotate")
    add = group.add_argument
    add("--config", type=Path, metavar="config.json", help="a file of settings, which flags override")
    add("--preset", metavar="NAME", help=", ".join(PRESETS))
    for flag, default in (("--coreference", "headword"), ("--alignment-method", "embedding")):
        hint = f"see `comealps list`; repeat it to merge several (default: {default})"
        add(flag, action="append", metavar="NAME[:MODEL]", help=hint)
    add("--merge", metavar="NAME", help="overlap (the default), agreement, union or paper")
    add("--alpha", metavar="FRACTION", help="the share of a chain that another must match (default: 0.5)")
    add("--chains", metavar="WHICH", help="all (the default), or pronominal: those that have a pronoun")
    add("--projection", metavar="NAME", help="head (the default) or paper")
    add("--min-confidence", metavar="FRACTION", help="leave less confident mentions unprojected")
    add("--method", metavar="STEP", help="the last step to run: coref, merge or align (the default)")
    add("--tokenized", action="store_true", default=None, help="words are what spaces separate")
    add("--align-sentences", action="store_true", default=None, help="pair the sides' sentences first")
    add("--word-lists", metavar="FILE", help="pronouns and function words for a language without ours")
    add("--no-cache", action="store_true", default=None, help="neither read nor store the models' results")
    add_runtime_options(group, None)


def add_scale_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("large corpora")
    group.add_argument("--engine", metavar="NAME", help="threads (the default) or ray")
    group.add_argument("--shard", metavar="I/N", help="do part I of N, from 0; then run `comealps gather`")


def read_options(args: argparse.Namespace) -> tuple[Settings, dict[str, Any]]:
    """The settings, and those of the command's other options that a flag or the file gives."""
    flags = {key: value for key, value in vars(args).items() if value is not None}
    stored = _read_config(args.config) if args.config else {}
    preset = PRESETS.get(flags.get("preset", "").strip().lower(), {})
    values = {key: value for key, value in stored.items() if key in vars(args)} | preset | flags
    settings = validated(Settings, _only(values, Settings.model_fields), "the settings")
    options = {"output": DEFAULT_FOLDER} | _only(values, _Options.model_fields)
    if "engine" in options:
        options["engine"] = options["engine"].strip().lower()
    return settings, options | ({"shard": _shard(options["shard"])} if "shard" in options else {})


def _only(values: dict[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    return {key: values[key] for key in keys if key in values}


def _shard(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", text)):
        raise InputError(f"--shard takes I/N, such as 0/8, not {text!r}")
    return int(match[1]), int(match[2])


def _by_flag(path: Path, pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if values.setdefault(key.strip().lower().lstrip("-").replace("-", "_"), value) != value:
            raise InputError(f"{path} has the key {key!r} twice, with different values; give it once")
    return values


def _read_config(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(read_whole(path, None), object_pairs_hook=partial(_by_flag, path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not JSON: {error.msg}") from None
    if not isinstance(stored, dict):
        raise InputError(f'{path} must hold one object, such as {{"preset": "precise"}}')
    values = {key: value for key, value in stored.items() if value is not None}
    options = validated(_Options, values, str(path))
    if options.format_version > FORMAT_VERSION:
        raise InputError(f"{path} has format version {options.format_version}; upgrade COME-ALPs")
    known = [*Settings.model_fields, *_Options.model_fields]
    if strays := [key for key in values if key not in known]:
        raise InputError(f"{path}: {unknown('key', strays[0], known)}")
    validated(Settings, _only(values, Settings.model_fields), str(path))
    return values | options.model_dump(exclude_unset=True)
