"""The entry point: finds the command, runs it, and turns a user's error into one line."""

import argparse
import importlib
import io
import logging
import os
import re
import sys
import threading
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, NoReturn

from comealps_datasets.pipeline.workers import reduce_garbage_collection
from comealps_datasets.records.errors import ComealpsError

# Each command is the module of its name, with `add_arguments(parser)` and `run(args)`.
# Only the one that is asked for is imported, which keeps `--help` quick.
COMMANDS = {
    "demo": "annotate a small sample and show its chains",
    "build": "build a dataset from a known corpus",
    "annotate": "build a dataset from your own files",
    "get": "fetch a corpus and join the released annotations to it",
    "gather": "join the shards of a job array into one dataset",
    "export": "write a dataset as tagged text, CoNLL, JSON or plain lines",
    "amend": "load corrections back from an edited export",
    "view": "write a page that shows the chains of a config",
    "validate": "check a dataset's offsets and ids",
    "publish": "upload a dataset to the Hugging Face Hub",
    "evaluate": "score translations on coreference",
    "contrast": "test whether a translation model prefers the right pronoun",
    "attention": "measure how much a translation model attends to antecedents",
    "list": "show the configs, resolvers and aligners",
    "cache": "show the cache of the models' results, or clear it",
    "resolve": "find the coreference chains of a CoNLL-U or text file",
    "align": "align the words of sentence pairs",
    "score": "score coreference against a key",
    "train": "train a resolver or an analyser from a recipe",
}
_INTERRUPTED = 130  # the shell's status for Ctrl-C
# Torch, Rust, the loader and the thread library each say it in their own way, and as an error of any type.
_NO_MEMORY = re.compile(
    r"(can't|cannot|failed to|unable to) allocate|out of memory|bad_alloc|can't start new thread"
    r"|failed to map segment",
    re.IGNORECASE,
)
_NOT_UTF8 = re.compile("[\udc80-\udcff]")  # how Python holds such bytes of a path


class _Once(argparse.Action):
    """A flag of one value. By itself, argparse would keep the last and drop the others in silence."""

    def __call__(
        self, parser: argparse.ArgumentParser, args: argparse.Namespace, value: Any, flag: str | None = None
    ) -> None:
        if getattr(self, "given", value) != value:
            parser.error(f"{flag} is given twice, with different values; give it once")
        self.given = value
        setattr(args, self.dest, value)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, _Once)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message}; see `{self.prog} --help`\n")


class _Stderr(logging.Handler):
    """The library's warnings and notes, one line each."""

    def emit(self, record: logging.LogRecord) -> None:
        kind = "warning:" if record.levelno >= logging.WARNING else "note:"
        print(kind, *record.getMessage().splitlines(), file=sys.stderr)


def _parser(argv: Sequence[str]) -> argparse.ArgumentParser:
    parser = _Parser(prog="comealps", description="Coreference chains on both sides of a parallel corpus.")
    parser.add_argument("--version", action="version", version=version("comealps-datasets"))
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        # An abbreviated flag would stop working as soon as a later release adds a similar one.
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if argv and argv[0] == name:
            module = importlib.import_module(f"comealps_datasets.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:  # the process is ours
        reduce_garbage_collection()
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        print("error: interrupted", file=sys.stderr)
    # The output is tidied up by now. Python would wait for a worker that is deep in a long step.
    if argv is None and sum(not thread.daemon for thread in threading.enumerate()) > 1:
        sys.stdout.flush()
        os._exit(_INTERRUPTED)
    return _INTERRUPTED


def _run(argv: Sequence[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every console can show every script
    logger = logging.getLogger("comealps_datasets")
    logger.addHandler(handler := _Stderr())
    logger.setLevel(logging.INFO)
    if argv and argv[0].startswith("--") and argv[0] not in ("--help", "--version"):
        argv = ["annotate", *argv]  # the paper's command line has only flags
    try:
        args = _parser(argv).parse_args(argv)  # which imports the command's libraries
        args.run(args)
    except BrokenPipeError:
        # The reader of stdout has left, as `head` does; Python would complain when flushing it.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        if (message := _explained(error)) is None:
            raise
        print("error:", *message.splitlines(), file=sys.stderr)
        return 1
    finally:
        logger.removeHandler(handler)
        logger.setLevel(logging.NOTSET)
    return 0


def _explained(error: Exception) -> str | None:
    """The cause and the remedy, if it is nothing that a traceback would help with."""
    cause: BaseException | None = error
    while cause:  # a model's loader may have wrapped it
        if isinstance(cause, MemoryError) or (
            not isinstance(cause, ComealpsError) and _NO_MEMORY.search(str(cause))
        ):
            detail = str(error).strip().partition("\n")[0][:200]
            return (
                f"there is too little memory{f' ({detail})' * bool(detail)}; give the job more, or use "
                "--preset fast, fewer cores with OMP_NUM_THREADS, or shorter documents with --max-segments"
            )
        if isinstance(cause, UnicodeEncodeError) and _NOT_UTF8.search(cause.object):
            return f"{cause.object[:200]!a} is not UTF-8; rename that file or folder, or use another"
        cause = cause.__cause__
    return str(error) if isinstance(error, ComealpsError | OSError) else None
