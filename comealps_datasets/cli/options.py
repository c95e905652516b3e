"""The flags of every command that reads a dataset, and calling a function with its flags."""

import inspect
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

DEFAULT_FOLDER = "comealps"


def add_dataset_options(parser: ArgumentParser, *, split: str | None = "test") -> None:
    """`split` is the default split; None stands for all of them."""
    parser.add_argument(
        "--dataset",
        default=DEFAULT_FOLDER,
        help="the dataset's folder, or its NAMESPACE/NAME on the Hub (default: ./%(default)s)",
    )
    parser.add_argument("--split", default=split, help=f"the split to read (default: {split or 'all'})")
    parser.add_argument("--subset", help="only the documents of this subset, such as tst2017")


def call(function: Callable[..., T], args: Namespace, **others: Any) -> T:
    """Each flag is the argument of its name; `others` are those that no flag is named after."""
    parameters = inspect.signature(function).parameters
    return function(**{name: value for name, value in vars(args).items() if name in parameters} | others)


def add_overwrite_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--overwrite",
        action="store_true",
        help="replace a split even if that loses its corrections or its text",
    )
