"""An option is declared once, as a field."""

import inspect
import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Annotated

import pytest

from comealps_datasets import InputError, annotate_files, build
from comealps_datasets.api.options import parsed, taking
from comealps_datasets.cli import settings
from comealps_datasets.records.options import Listed, Options, option


class New(Options):
    helpers: int = option(1, "N", "how many help")
    inputs: Annotated[tuple[Path, ...], Listed] = option((), "FILE...", "the files", flag="file_input")


@taking(New)
def function(**options):
    """Args:
    **options
    """
    return parsed(options, New)[0]


@pytest.mark.parametrize(
    ("flags", "stored", "helpers", "inputs"),
    [
        ("--helpers 2 --file-input a b --file-input c", {}, 2, "abc"),
        ("", {"Helpers": "3", "file-input": "a"}, 3, "a"),
        ("--helpers 2", {"helpers": 3, "file_input": ["a", "b"]}, 2, "ab"),
    ],
)
def test_a_field_is_a_flag_a_key_and_an_argument(tmp_path, monkeypatch, flags, stored, helpers, inputs):
    monkeypatch.setattr(settings, "_MODELS", (New,))
    (config := tmp_path / "config.json").write_text(json.dumps(stored))
    settings.add_pipeline_options(parser := ArgumentParser())
    settings.add_options(parser, New)
    _, options = settings.read_options(parser.parse_args(["--config", str(config), *flags.split()]), New)
    assert options.pop("output") == "comealps"
    assert function(**options) == New(helpers=helpers, inputs=tuple(map(Path, inputs)))


def test_a_function_shows_its_options():
    assert inspect.signature(annotate_files).parameters["split"].default == "test"
    assert "doc_column: of document ids" in annotate_files.__doc__
    assert "engine" in inspect.signature(build).parameters


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"doc_colum": "talk"}, "did you mean 'doc_column'"),
        ({"align_sentences": True}, "unknown option"),
        ({"max_segments": "many"}, "max_segments: Input should be a valid integer"),
        ({"shard": "1 of 2"}, "shard: give it as I/N"),
    ],
)
def test_a_wrong_argument_is_named(options, message):
    with pytest.raises(InputError, match=message):
        annotate_files("talks.en", "talks.de", target_lang="de", **options)
