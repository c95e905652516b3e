"""Photograph the viewer for the README. Run `comealps demo` first; needs Chromium on PATH."""

import argparse
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from comealps_datasets.viewer.page import write_page
from tests.support.chromium import chromium


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", nargs="?", default="demo-en-fr")
    parser.add_argument("--dataset", default="comealps")
    parser.add_argument("--keys", default="mmc", help="the viewer's keys to press first")
    parser.add_argument("--size", type=int, nargs=2, default=(1280, 570), metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--scheme", choices=("light", "dark"), default="light")
    parser.add_argument("--output", type=Path, default="docs/viewer.png")
    args = parser.parse_args()
    if not shutil.which("chromium"):
        parser.error("chromium is not on PATH")
    with TemporaryDirectory() as scratch, chromium() as browser:
        page = Path(scratch, "page.html")
        write_page(args.dataset, args.config, page)
        width, height = args.size
        browser.emulate(width, height, args.scheme, scale=1.5)
        browser.open(page.as_uri())
        browser.press(*args.keys)
        args.output.write_bytes(browser.screenshot())
    print(args.output)


if __name__ == "__main__":
    main()
