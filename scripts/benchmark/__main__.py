"""Times COME-ALPs against the tools that it replaces, on the same text and threads.

  align     `comealps align` against awesome-align's command, on the pairs with gold links
  links     whether our `awesome` back end gives the links of that command
  pipeline  `comealps annotate` against NeuralCoref with awesome-align, on TED talks
  document  `comealps annotate` on those talks as one document
  scale     `comealps annotate` on --words words and on ten times as many
  cache     `comealps build` from a warm cache against a cold one
  get       `comealps get` against a cold build

Each command is a process of its own, timed once from start to exit. Parts that are named together
share their runs. It needs the `paper` extra, and `pipeline` needs NeuralCoref's environment.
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
from scripts.benchmark.texts import TALKS

PARTS = ("align", "links", "pipeline", "document", "scale", "cache", "get")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=PARTS, metavar="PART")
    parser.add_argument(
        "--preset",
        action="append",
        choices=PRESETS,
        help="repeat it for align and pipeline (default: default)",
    )
    parser.add_argument("--fcoref", action="store_true", help="add F-coref to the rivals of pipeline")
    parser.add_argument("--pairs", type=int, help="for align and links (default: all 897)")
    parser.add_argument(
        "--words", type=int, default=10_000, help="for pipeline, document and scale (default: %(default)s)"
    )
    parser.add_argument("--config", default=TALKS, help="for cache and get (default: %(default)s)")
    parser.add_argument("--subset", help="for cache and get (default: the whole test split)")
    parser.add_argument("--alone", action="store_true", help="leave the rivals out of align and pipeline")
    data_dir = os.environ.get("COMEALPS_DATA", "../shared/data")
    parser.add_argument("--data-dir", type=Path, default=data_dir, help="has alignment/ and iwslt17/")
    parser.add_argument("--threads", type=int, default=os.cpu_count(), help="default: %(default)s")
    parser.add_argument(
        "--models", type=Path, default=cache_root() / "benchmark", help="keeps the rivals' converted models"
    )
    args = parser.parse_args()
    args.preset = args.preset or ["default"]
    if "pipeline" in args.parts and not args.alone and (step := NeuralCoref.missing()):
        parser.error(f"NeuralCoref is not installed: {step}")

    limit_threads(args.threads)
    print(machine(args.threads), flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["COMEALPS_CACHE"] = str(Path(scratch, "cache"))
        commands = Commands(args, Path(scratch))
        for part in args.parts:
            getattr(commands, part)()


if __name__ == "__main__":
    main()
