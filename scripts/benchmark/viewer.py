"""How long a page of `comealps view` takes to open and to answer, in Chromium, until it is drawn.

`busy` is the processor time of the page's own process, which other work on the machine does not lengthen.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from tests.support.chromium import Browser, chromium


def timed(browser: Browser, step: Callable[[], object]) -> tuple[float, float]:
    def busy() -> float:
        return next(
            m["value"]
            for m in browser.call("Performance.getMetrics")["metrics"]
            if m["name"] == "ProcessTime"
        )

    before, start = busy(), time.perf_counter()
    step()
    browser.draw()
    return time.perf_counter() - start, busy() - before


def search(browser: Browser, query: str) -> None:
    browser.value("document.querySelector('#search').select()")
    browser.call("Input.insertText", text=query)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("queries", nargs="*", default=["Prasident", "e", "the european union"])
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    times = defaultdict(list)
    with chromium() as browser:
        steps: dict[str, Callable[[], object]] = {
            "open": partial(browser.load, "Page.reload"),
            **{f"search {query!r}": partial(search, browser, query) for query in args.queries},
            "next document": partial(browser.press, "Escape", "d"),
            "next mention": partial(browser.press, "m"),
            "clear the search": partial(search, browser, " "),
            "filter": partial(browser.press, "Escape", "f", "ArrowDown"),
        }
        browser.emulate(1366, 768)
        browser.open(args.page.resolve().as_uri())
        browser.call("Performance.enable")
        for _ in range(args.runs):
            browser.value("history.replaceState(null, '', '#')")
            for name, step in steps.items():
                browser.value(
                    "document.querySelector('#search').focus()" * name.startswith(("search", "clear"))
                )
                times[name].append(timed(browser, step))
    print(f"{args.page.stat().st_size / 1e6:.1f} MB; the median of {args.runs} runs, in milliseconds")
    for name, runs in times.items():
        wall, busy = (1000 * median(values) for values in zip(*runs, strict=True))
        print(f"{name:32}{wall:6.0f}   busy {busy:5.0f}")


if __name__ == "__main__":
    main()
