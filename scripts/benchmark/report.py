"""Prints results as Markdown, each row as soon as it is known."""

from scripts.benchmark.processes import Cost


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    print("|---" * len(columns) + "|", flush=True)


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def cost_heading(title: str, *more: str) -> None:
    heading(title, "", "Seconds", "Busy cores", "Words a second", "Peak GB", "Time / first row's", *more)


def cost_row(name: str, cost: Cost, words: int, first: Cost, *more: str) -> None:
    row(
        name,
        f"{cost.seconds:.1f}",
        f"{cost.cpu_seconds / cost.seconds:.2f}",
        f"{words / cost.seconds:,.0f}",
        f"{cost.peak_bytes / 1e9:.2f}",
        f"{cost.seconds / first.seconds:.2f}",
        *more,
    )
