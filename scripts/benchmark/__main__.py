"""Times COME-ALPs against the tools that it replaces, on the same text and threads.

  align     `comealps align` against awesome-align's command, on the pairs with gold links
  links     whether our `awesome` back end gives the links of that command
  pipeline  `comealps annotate` against NeuralCoref with awesome-align, on TED talks
  release   `comealps annotate` against that of another installation, named by --against
  workers   one worker against --threads of them: memory, and the parent's share of the work
  documents `comealps annotate` on those talks as one document, and as documents of two segments
  scale     `comealps annotate` on --words words and on ten times as many
  strings   `CoreferenceResolver` against NeuralCoref, on one sentence and on --texts short texts
  others    the other commands and functions, on 2,000 and on --words words of news

Each command is a process of its own, timed from start to exit. Parts that are named together share
their runs. The rivals need the `paper` extra and NeuralCoref's environment.
"""

import argparse
import os
import tempfile
from pathlib import Path

from comealps_datasets.records.settings import PRESETS
from comealps_datasets.system.locations import cache_root
from comealps_datasets.tools.resolvers.neuralcoref import NeuralCoref
from scripts.benchmark.commands import Commands
from scripts.benchmark.processes import limit_threads, machine

PARTS = ("align", "links", "pipeline", "release", "workers", "documents", "scale", "strings", "others")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=PARTS, metavar="PART")
    parser.add_argument(
        "--preset",
        action="append",
        choices=PRESETS,
        help="may repeat (default: default)",
    )
    parser.add_argument("--against", type=Path, metavar="PROGRAM", help="another installation's `comealps`")
    parser.add_argument("--repeat", type=int, default=1, help="take the best of so many runs of `annotate`")
    parser.add_argument("--pairs", type=int, help="for align and links (default: all 897)")
    parser.add_argument("--words", type=int, default=10_000, help="of the talks (default: %(default)s)")
    parser.add_argument("--texts", type=int, default=10_000, help="for strings (default: %(default)s)")
    parser.add_argument("--alone", action="store_true", help="leave the rivals out")
    data_dir = os.environ.get("COMEALPS_DATA", "../shared/data")
    parser.add_argument("--data-dir", type=Path, default=data_dir, help="as `make data` fills it")
    parser.add_argument("--threads", type=int, default=os.cpu_count(), help="default: %(default)s")
    parser.add_argument(
        "--models", type=Path, default=cache_root() / "benchmark", help="keeps the rivals' converted models"
    )
    args = parser.parse_args()
    args.preset = args.preset or ["default"]
    if {"pipeline", "strings"} & {*args.parts} and not args.alone and (step := NeuralCoref.missing()):
        parser.error(f"NeuralCoref is not installed: {step}")

    if "release" in args.parts and not args.against:
        parser.error("release needs --against")

    limit_threads(args.threads)
    print(machine(args.threads), flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["COMEALPS_CACHE"] = str(Path(scratch, "cache"))
        commands = Commands(args, Path(scratch))
        for part in args.parts:
            getattr(commands, part)()


if __name__ == "__main__":
    main()
