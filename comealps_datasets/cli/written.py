"""The summary that a command prints for a config that it has written."""

import glob
import json
import shlex
from collections.abc import Mapping
from functools import partial
from importlib.metadata import distribution
from pathlib import Path
from typing import TYPE_CHECKING

from comealps_datasets.dataset.schema.manifest import DATA
from comealps_datasets.dataset.schema.statistics import Statistics
from comealps_datasets.dataset.store.replacing import stored_splits

if TYPE_CHECKING:
    from comealps_datasets.api.building import Built


def print_written(output: Path, config: str, statistics: Mapping[str, Statistics]) -> None:
    for split, counts in statistics.items():
        _print_counts(config, split, counts)
    _print_load_line(output, config)


def print_built(built: "Built", *, is_shard: bool) -> None:
    for split, counts in built.splits.items():
        _print_counts(built.config, split, counts)
        if counts.projection:
            share = counts.projection["projected"] / counts.source_mentions
            rest = "".join(
                f", {n:,} {reason}" for reason, n in counts.projection.most_common() if reason != "projected"
            )
            print(f"  {share:.1%} projected{rest}")
        if counts.adjustments:
            print(
                "  left out or clipped:",
                ", ".join(f"{n:,} {reason}" for reason, n in counts.adjustments.most_common()),
            )
        for flag, places in counts.first_flagged.items():
            named = ", ".join(f"{doc_id} #{segment}" for doc_id, segment in places)
            more = ", ... (see the column segment_flags)" if counts.flags[flag] > len(places) else ""
            print(f"  {counts.flags[flag]:,} flagged {flag} (segments count from 0): {named}{more}")
    words = sum(counts.source_words for counts in built.splits.values())
    steps = ", ".join(
        f"{step} {words / seconds:,.0f}" for step, seconds in built.step_seconds.items() if seconds
    )
    print(
        f"  {built.seconds:.1f} s, {words / built.seconds:,.0f} source words/s; by step and worker: {steps}"
    )
    if is_shard:
        folder = shlex.quote(str(built.output))
        print(f"When all shards are done: comealps gather {built.config} --output {folder}")
    else:
        _print_load_line(built.output, built.config)


def _print_counts(config: str, split: str, counts: Statistics) -> None:
    print(
        f"{config} {split}: {counts.documents:,} documents, {counts.segments:,} segments, "
        f"{counts.source_mentions:,} source and {counts.target_mentions:,} target mentions"
    )


def _print_load_line(output: Path, config: str) -> None:
    folder, quoted = output.resolve().as_posix(), partial(json.dumps, ensure_ascii=False)
    if (escaped := glob.escape(folder)) != folder:  # `datasets` would take the folder's path for a pattern
        splits = stored_splits(output, config)
        files = {name: f"{escaped}/{DATA}/{config}/{name}-*.parquet" for name in sorted(splits)}
        print(f'load_dataset("parquet", data_files={quoted(files)})')
    else:
        # It takes a name such as `json` or `text` for a file format, even where a folder has it.
        formats = Path(str(distribution("datasets").locate_file("datasets/packaged_modules")))
        path = output.as_posix()
        is_format = path.isalnum() and (formats / path).is_dir()
        print(f'load_dataset({quoted("./" * is_format + path)}, "{config}")')
