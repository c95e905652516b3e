"""What a program can rely on in the installed package, as facts under names such as `comealps get --from`.

Run by a release's own Python, it prints that release's `surface.json`.
"""

import argparse
import dataclasses
import inspect
import json
import re
import sys
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Literal, get_args, get_origin
from unittest.mock import patch

from pydantic import BaseModel

MODULES = (
    "comealps_datasets",
    "comealps_builders",
    "comealps_datasets.protocols",
    "comealps_datasets.document",
    "comealps_datasets.corpus.mmax2",
)
WIDER_NARGS = {None: "?", "+": "*"}


def breaks(old, new):
    """Why a program that was written against `old` could fail on `new`, a line for each reason."""
    for name, facts in old.items():
        if name not in new:
            yield f"{name}: is gone"
            continue
        for fact, value in facts.items():
            if not _is_kept(fact, value, new[name].get(fact)):
                yield f"{name}: {fact} was {value!r} and is {new[name].get(fact)!r}"
    for name, facts in new.items():
        if name.rpartition(" ")[0] in old:
            if facts.get("required") and not old.get(name, {}).get("required"):
                yield f"{name}: is now required"
            if "choices" in facts and "choices" not in old.get(name, facts):
                yield f"{name}: is now limited to {facts['choices']}"


def _is_kept(fact, old, new):
    if fact == "required" or (fact == "choices" and new is None):
        return True
    if isinstance(old, list):
        return set(old) <= set(new or ())
    return new == old or (fact == "nargs" and new == WIDER_NARGS.get(old, old))


def installed():
    found = {}
    for module in map(import_module, MODULES):
        for name in _public_names(module):
            found |= describe(f"{module.__name__}.{name}", getattr(module, name))
    commands = _commands("list")
    for name in commands:
        found |= describe_command(f"comealps {name}", _commands(name)[name])
    return found


def _public_names(module):
    """Without `__all__`, the names that the module itself defines."""
    if hasattr(module, "__all__"):
        return module.__all__
    source = inspect.getsource(module)
    return re.findall(r"^(?:def |class |(?=\w+(?::.*)? = ))([A-Za-z]\w*)", source, re.MULTILINE)


def describe(name, value):
    """A public object, and the classes of ours that it takes or returns."""
    found, seen = {name: _choices(value)}, set()
    if inspect.isclass(value):
        found[name] = {"class": value.__name__}
        found |= _class(value, seen, is_made=True)
    elif inspect.isfunction(value):
        found |= _function(name, value, seen)
    return found


def _function(name, function, seen):
    signature, found = inspect.signature(function), _parameters(name, function)
    for parameter in signature.parameters.values():
        found |= _classes_in(parameter.annotation, function, seen, is_made=True)
    return found | _classes_in(signature.return_annotation, function, seen, is_made=False)


def _parameters(name, function, *, is_fixed=False):
    """`is_fixed` is for what a plugin implements, where even an optional parameter is one too many."""
    found = {}
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, parameter in enumerate(parameters):
        kind, default = parameter.kind, parameter.default
        if kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            found[f"{name} {'*' if kind == parameter.VAR_POSITIONAL else '**'}"] = {}
            continue
        facts = found[f"{name} {parameter.name}"] = _choices(parameter.annotation)
        if kind != parameter.KEYWORD_ONLY:
            facts["position"] = position
        if kind != parameter.POSITIONAL_ONLY:
            facts["keyword"] = True
        facts |= {"required": True} if default is parameter.empty or is_fixed else _default(default)
    return found


def _class(cls, seen, *, is_made):
    """Classes go by their bare names, since they may move. Only one that a program makes has `()`."""
    if (cls, is_made) in seen:
        return {}
    seen.add((cls, is_made))
    name, fields, is_protocol = cls.__name__, _fields(cls), getattr(cls, "_is_protocol", False)
    kinds = [base.__name__ for base in cls.__mro__[1:] if issubclass(base, Exception | tuple)]
    found = {name: {"is a": kinds} if kinds else {}}
    if is_made and not is_protocol and not issubclass(cls, Exception):
        found |= {f"{name}()": {}} | _function(f"{name}()", cls, seen)
    for field, annotation in fields.items():
        # A tuple with one more field can no longer be unpacked.
        found[f"{name} {field}"] = (
            {"position": cls._fields.index(field), "required": True} if issubclass(cls, tuple) else {}
        )
        found |= _classes_in(annotation, cls, seen, is_made=is_made)
    for base in filter(_is_ours, reversed(cls.__mro__)):
        for key, member in vars(base).items():
            if (key.startswith("_") and key != "_repr_html_") or key in fields:
                continue
            if inspect.isroutine(getattr(base, key)) and not isinstance(member, cached_property):
                found[f"{name} {key}"] = {"method": True} | ({"required": True} if is_protocol else {})
                found |= _parameters(f"{name} {key}", getattr(base, key), is_fixed=is_protocol)
            elif isinstance(member, property | cached_property):
                found[f"{name} {key}"] = {}
    if configs := getattr(cls, "CORPUS_CONFIGS", None):
        found[f"{name} CORPUS_CONFIGS"] = {"names": [config.name for config in configs]}
    return found


def _fields(cls):
    if dataclasses.is_dataclass(cls):
        fields = {field.name: field.type for field in dataclasses.fields(cls)}
    elif issubclass(cls, BaseModel):
        fields = {name: field.annotation for name, field in cls.model_fields.items()}
    else:
        fields = inspect.get_annotations(cls)
    return {name: annotation for name, annotation in fields.items() if not name.startswith("_")}


def _classes_in(annotation, owner, seen, *, is_made):
    if isinstance(annotation, str):
        names = vars(sys.modules[owner.__module__])
        parts = [names.get(word) for word in re.findall(r"\w+", annotation)]
    elif inspect.isclass(annotation) and _is_ours(annotation):
        return _class(annotation, seen, is_made=is_made)
    else:
        parts = () if get_origin(annotation) is Literal else get_args(annotation)
    return {k: v for part in parts for k, v in _classes_in(part, owner, seen, is_made=is_made).items()}


def _is_ours(cls):
    return cls.__module__.startswith("comealps_")


def _choices(annotation):
    if get_origin(annotation) is Literal:
        return {"choices": list(get_args(annotation))}
    return {key: value for part in get_args(annotation) for key, value in _choices(part).items()}


def _default(value):
    if inspect.isfunction(value):
        return {"default": value.__name__}
    return {"default": repr(str(value) if isinstance(value, Path) else value)}


def _commands(name):
    """The parsers of the commands, as the program has them when it is asked for `name`."""
    from comealps_datasets.cli.main import main

    stop = patch.object(argparse.ArgumentParser, "parse_known_args", autospec=True, side_effect=SystemExit)
    with stop as parse, suppress(SystemExit):
        main([name])
    (commands,) = (a for a in parse.call_args.args[0]._actions if isinstance(a, argparse._SubParsersAction))
    return commands.choices


def describe_command(name, parser):
    found = {name: {}}
    positionals = [action for action in parser._actions if not action.option_strings]
    for action in parser._actions:
        if isinstance(action, argparse._HelpAction):
            continue
        is_required = action.required and action.nargs != "*"
        facts = {"nargs": action.nargs} | ({"required": True} if is_required else _default(action.default))
        if action.choices:
            facts["choices"] = list(action.choices)
        if isinstance(action, argparse._AppendAction):
            facts["repeats"] = True
        for flag in action.option_strings or [f"argument-{positionals.index(action) + 1}"]:
            found[f"{name} {flag}"] = facts
    return found


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(facts)}" for name, facts in sorted(installed().items()))
    sys.stdout.write("{\n" + ",\n".join(lines) + "\n}\n")
