"""What a command says of a config that it has written."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from comealps_datasets.dataset.statistics import Statistics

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
                f", {n:,} {why}" for why, n in counts.projection.most_common() if why != "projected"
            )
            print(f"  {share:.1%} projected{rest}")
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
        print(f"When all shards are done: comealps gather {built.config} --output {built.output}")
    else:
        _print_load_line(built.output, built.config)


def _print_counts(config: str, split: str, counts: Statistics) -> None:
    print(
        f"{config} {split}: {counts.documents:,} documents, {counts.segments:,} segments, "
        f"{counts.source_mentions:,} source and {counts.target_mentions:,} target mentions"
    )


def _print_load_line(output: Path, config: str) -> None:
    print(f'load_dataset({json.dumps(output.as_posix(), ensure_ascii=False)}, "{config}")')
