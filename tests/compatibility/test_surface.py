"""A program written against the first release keeps working: its surface may grow, and never shrinks."""

import json
import runpy
from argparse import ArgumentParser
from pathlib import Path

import pytest

from comealps_datasets import Settings

HERE = Path(__file__).parent
SURFACE = runpy.run_path(str(HERE / "surface.py"))
breaks = SURFACE["breaks"]


def test_nothing_that_was_released_is_gone_or_changed():
    released = json.loads((HERE / "v1/surface.json").read_bytes())
    assert list(breaks(released, SURFACE["installed"]())) == []


def test_tools_models_and_schemes_keep_their_names(cli):
    resolvers = {"headword", "fastcoref", "lingmess", "maverick", "neuralcoref", "file"}
    aligners = {"embedding", "awesome", "simalign", "fast_align", "eflomal"}
    models = {"headword-en", "headword-multi"}
    schemes = {"ontonotes", "gum", "litbank", "democrat", "pcc", "ancora", "rucor"}
    assert resolvers | aligners | models | schemes <= set(cli("list").split())


def test_presets_keep_their_meaning():
    assert Settings(preset="precise").changed() == {"chains": "pronominal", "min_confidence": 0.5}
    assert Settings(preset="paper").changed() == {
        "coreference": ["neuralcoref", "fastcoref"],
        "alignment_method": ["awesome"],
        "merge": "paper",
        "projection": "paper",
    }


def described(source):
    """The surface of a module of ours that defines `it`."""
    module = {"__name__": "comealps_datasets"}
    exec(f"from dataclasses import dataclass\nfrom typing import *\n{source}", module)
    return SURFACE["describe"]("it", module["it"])


FUNCTION = "def it(a, b=1, *, c: Literal['x', 'y'] = 'x'): ..."
RETURNS = "@dataclass\nclass Result:\n n: int\n def show(self): ...\ndef it() -> list[Result]: ..."
TUPLE = "class it(NamedTuple):\n start: int\n end: int"
PROTOCOL = "class it(Protocol):\n def run(self, text): ..."
ERROR = "class it(ValueError): ..."


@pytest.mark.parametrize(
    ("source", "old", "new", "found"),
    [
        (FUNCTION, "b=1", "b=1, d=2", None),
        (FUNCTION, "a,", "a=0,", None),
        (FUNCTION, "*, ", "", None),
        (FUNCTION, "'y'", "'y', 'z'", None),
        (FUNCTION, "b=1", "d=1", "it b: is gone"),
        (FUNCTION, "b=1", "b=2", "it b: default was '1' and is '2'"),
        (FUNCTION, "b=1", "b", "it b: is now required"),
        (FUNCTION, "b=1", "d=2, b=1", "it b: position was 1 and is 2"),
        (FUNCTION, "b=1, *", "*, b=1", "it b: position was 1 and is None"),
        (FUNCTION, "a,", "a, /,", "it a: keyword was True and is None"),
        (FUNCTION, "*,", "*, d,", "it d: is now required"),
        (FUNCTION, ", 'y'", "", "it c: choices was ['x', 'y'] and is ['x']"),
        (FUNCTION, "a,", "a: Literal[1],", "it a: is now limited to [1]"),
        (RETURNS, "n: int", "m: int\n n: int", None),
        (RETURNS, "n: int", "m: int", "Result n: is gone"),
        (RETURNS, "def show", "@property\n def show", "Result show: method was True and is None"),
        (RETURNS, "list[Result]", "list[dict]", "Result: is gone"),
        (TUPLE, "end: int", "end: int\n score: int = 0", "it score: is now required"),
        (PROTOCOL, "text", "text, lang=None", "it run lang: is now required"),
        (PROTOCOL, "...", "...\n def stop(self): ...", "it stop: is now required"),
        (ERROR, "ValueError", "Exception", "it: is a was ['ValueError', 'Exception'] and is ['Exception']"),
    ],
)
def test_the_check_tells_a_break_from_an_addition(source, old, new, found):
    assert old in source
    lines = list(breaks(described(source), described(source.replace(old, new))))
    assert found in lines if found else not lines


def command(**flags):
    parser = ArgumentParser()
    released = {"config": {}, "--side": {"choices": ["a", "b"]}, "--split": {"action": "append"}}
    for name, options in (released | flags).items():
        if options is not None:
            parser.add_argument(name, **options)
    return SURFACE["describe_command"]("it", parser)


@pytest.mark.parametrize(
    ("flag", "options", "found"),
    [
        ("--new", {}, None),
        ("--side", {}, None),
        ("config", {"nargs": "?"}, None),
        ("--side", None, "it --side: is gone"),
        ("--side", {"choices": ["a"]}, "it --side: choices was ['a', 'b'] and is ['a']"),
        ("--side", {"default": "a"}, "it --side: default was 'None' and is \"'a'\""),
        ("--side", {"nargs": 2}, "it --side: nargs was None and is 2"),
        ("--split", {}, "it --split: repeats was True and is None"),
        ("--new", {"required": True}, "it --new: is now required"),
        ("file", {}, "it argument-2: is now required"),
    ],
)
def test_the_check_tells_a_broken_flag_from_a_new_one(flag, options, found):
    assert list(breaks(command(), command(**{flag: options}))) == ([found] if found else [])
