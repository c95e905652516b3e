"""The options of `build` and `annotate`, besides the settings and those of reading."""

import inspect
import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator

from comealps_datasets.records.errors import unknown
from comealps_datasets.records.options import Listed, Lower, Options, option
from comealps_datasets.records.validated import validated

F = TypeVar("F", bound=Callable[..., Any])


def _shard(value: object) -> object:
    if not isinstance(value, str):
        return value
    if not (match := re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", value)):
        raise ValueError("give it as I/N, such as 0/8")
    return match.groups()


class ScaleOptions(Options):
    engine: Annotated[str, Lower] = option(
        "processes", "NAME", "processes (the default), threads for one process, or ray"
    )
    workers: int | None = option(None, "N", "processes (default: one for each core that memory allows)", ge=1)
    shard: Annotated[tuple[int, int] | None, BeforeValidator(_shard)] = option(
        None, "I/N", "do part I of N, from 0; then run `comealps gather`"
    )


class CardOptions(Options):
    name: str | None = option(
        None, "NAME", "the config's whole name (default: custom-SOURCE-TARGET, such as custom-en-pt_BR)"
    )
    split: str = option("test", "NAME", "default: test")
    license: str | None = option(
        None, "ID", "of the text, such as cc-by-4.0; `publish` uploads text only under an open one"
    )
    citation: str | None = option(None, "BIBTEX", "for the card")
    description: str | None = option(None, "TEXT", "likewise")


class CorpusOptions(Options):
    data_dir: str | None = option(None, "FOLDER", "read the corpus there instead of downloading it")
    splits: Annotated[tuple[str, ...], Listed] = option(
        (), "NAME", "test (the default), validation or train; may repeat", flag="split"
    )
    subsets: Annotated[tuple[str, ...], Listed] = option(
        (), "NAME", "only this part, such as tst2017; may repeat", flag="subset"
    )


def parsed(values: Mapping[str, Any], *models: type[Options]) -> list[Any]:
    """Each model, made of those keyword arguments that are its own."""
    known = [name for model in models for name in model.flags()]
    if unknown_keys := [name for name in values if name not in known]:
        raise unknown("option", unknown_keys[0], known)
    return [
        validated(m, {name: values[name] for name in m.flags() if name in values}, "the options")
        for m in models
    ]


def taking(*models: type[Options]) -> Callable[[F], F]:
    """Spells out a function's `**options` in its signature and its docstring, for `help` and notebooks."""

    def spell_out(function: Any) -> Any:
        signature, kind = inspect.signature(function), inspect.Parameter.KEYWORD_ONLY
        *own, _ = signature.parameters.values()
        fields = {n: m.model_fields[n] for m in models for n in m.flags() if n not in signature.parameters}
        added = (
            inspect.Parameter(n, kind, default=f.default, annotation=f.annotation) for n, f in fields.items()
        )
        function.__signature__ = signature.replace(parameters=[*own, *added])
        lines = [f"{name}: {field.description}" for name, field in fields.items()]
        function.__doc__ = re.sub(
            r"(?m)^( *)\*\*options$", lambda m: m[1] + f"\n{m[1]}".join(lines), function.__doc__ or ""
        )
        return function

    return spell_out
