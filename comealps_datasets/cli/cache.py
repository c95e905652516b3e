"""`comealps cache`: shows the cache, and clears its results."""

from argparse import ArgumentParser, Namespace

from rich.filesize import decimal

from comealps_datasets.pipeline.cache_folder import CacheFolder, total_size
from comealps_datasets.system.locations import cache_root


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--clear", "--clear-all", action="store_true", help="drop the results; downloads stay"
    )


def run(args: Namespace) -> None:
    folder = CacheFolder()
    if args.clear:
        folder.trim(0)
    entries = list(folder.entries())
    print(f"results: {len(entries):,}, {decimal(total_size(entries))}, in {folder.path}")
    print(f"  limit: {decimal(folder.limit)}; COMEALPS_CACHE_LIMIT sets it")
    for name in ("downloads", "unpacked"):
        if sizes := [path.stat().st_size for path in (cache_root() / name).rglob("*") if path.is_file()]:
            print(f"{name}: {decimal(sum(sizes))}, in {cache_root() / name}; never trimmed or cleared")
