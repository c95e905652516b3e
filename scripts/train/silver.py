"""Projects the default English chains onto news and talks: the silver data of `headword-multi.toml`."""

import argparse
from pathlib import Path

from comealps_datasets import annotate_files, build
from scripts.data.unlabelled import TALKS

_WMT22 = ("zh", "ja", "de", "cs", "ru", "uk", "hr")
_SUBSETS = {
    "iwslt17-en-zh": TALKS,
    "iwslt17-en-de": TALKS[:4],
    "wmt24-en-fr": ("newstest2012", "newstest2013"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--output", type=Path, default="runs/silver", help="(default: %(default)s)")
    args = parser.parse_args()
    for lang in _WMT22:
        pairs = args.data_dir / f"parallel/wmt22/en-{lang}.tsv.gz"
        annotate_files(pairs, target_lang=lang, name=f"wmt22-en-{lang}", output=args.output)
    for config, subsets in _SUBSETS.items():
        build(config, splits=["validation"], subsets=subsets, data_dir=args.data_dir, output=args.output)


if __name__ == "__main__":
    main()
