"""Our commands against the paper's tools, and against themselves."""

from argparse import Namespace
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from comealps_datasets.records.document import Alignment
from comealps_datasets.tools.aligners.file import plain_links
from scripts.benchmark import others, report, rivals, strings
from scripts.benchmark.processes import Cost, apart, installed, run
from scripts.benchmark.texts import (
    GOLD_SETS,
    TALKS,
    TARGET_LANG,
    GoldPair,
    Talks,
    gold_pairs,
    read_lines,
    write_lines,
    write_talks,
)

SCALE = 10
_SMALL_WORDS = 2_000


class Commands:
    """A public method is a part of the benchmark. Parts share the runs that they have in common."""

    def __init__(self, args: Namespace, scratch: Path) -> None:
        self._args, self._scratch = args, scratch
        self._texts: dict[Path, Talks] = {}
        self._costs: dict[object, Cost] = {}

    def align(self) -> None:
        pairs = self._gold
        words = sum(len(pair.line.split()) - 1 for pair in pairs)
        report.cost_heading(
            f"Aligning {len(pairs)} pairs, {words:,} words on both sides",
            *(f"AER {name}" for name in GOLD_SETS),
        )
        runs = self._aligned(self._gold_file)
        if not self._args.alone:
            runs["`awesome-align`"] = self._awesome_on_gold
        first, _ = next(iter(runs.values()))
        for name, (cost, links) in runs.items():
            report.cost_row(name, cost, words, first, *apart(_error_rates, pairs, links))

    def links(self) -> None:
        flags = ("--alignment-method", "awesome", "--no-cache")
        self._comealps("align", self._gold_file, *flags, output="back-end.txt")
        ours, theirs = _read_links(self._scratch / "back-end.txt"), _read_links(self._awesome_on_gold[1])
        pairs = [(set(a.links), set(b.links)) for a, b in zip(ours, theirs, strict=True)]
        report.heading(
            "`--alignment-method awesome` against awesome-align's command",
            *("Pairs", "Pairs with the same links", "Links of both", "Links of only one"),
        )
        same, both = sum(a == b for a, b in pairs), sum(len(a & b) for a, b in pairs)
        report.row(*(f"{count:,}" for count in (len(pairs), same, both, sum(len(a ^ b) for a, b in pairs))))

    def pipeline(self) -> None:
        talks, first = self._talks, self._annotate(self._args.preset[0])
        report.cost_heading(f"Annotating {talks}", "Download, MB")
        for preset in self._args.preset:
            download = f"{apart(_download_bytes, preset) / 1e6:,.0f}"
            report.cost_row(f"`--preset {preset}`", self._annotate(preset), talks.words, first, download)
        if self._args.alone:
            return
        awesome = rivals.awesome_align(talks.folder / "pairs.txt", talks.folder / "links", self._args.models)
        both = rivals.neuralcoref(talks).then(awesome)
        report.cost_row("NeuralCoref, then awesome-align", both, talks.words, first, "")
        report.cost_heading("Aligning the same talks")
        runs = {name: cost for name, (cost, _) in self._aligned(talks.folder / "pairs.txt").items()}
        self._rows(runs | {"`awesome-align`": awesome})

    def release(self) -> None:
        for preset in self._args.preset:
            report.cost_heading(f"--preset {preset} on {self._talks}")
            self._rows(
                {"this one": self._annotate(preset), "--against": self._annotate(preset, self._args.against)}
            )

    def workers(self) -> None:
        for preset in self._args.preset:
            report.cost_heading(f"--preset {preset} on {self._talks}", "The parent's share of the CPU time")
            many = self._annotate(preset)
            for name, cost in (("default", many), ("`--workers 1`", self._annotate(preset, workers=1))):
                share = f"{cost.parent_cpu_seconds / cost.cpu_seconds:.1%}"
                report.cost_row(name, cost, self._talks.words, many, share)

    def documents(self) -> None:
        talks, preset = self._talks, self._args.preset[0]
        report.cost_heading(f"The same text in other documents, with --preset {preset}")
        self._rows(
            {
                f"{talks.documents} talks": self._annotate(preset),
                "one document": self._annotate(preset, ids="one-id.txt"),
                f"{talks.segments // 2:,} documents of two segments": self._annotate(
                    preset, ids="short-ids.txt"
                ),
            }
        )

    def scale(self) -> None:
        preset, workers = self._args.preset[0], self._args.threads
        report.cost_heading(f"{SCALE} times the input, with --preset {preset} --workers {workers}")
        first = self._annotate(preset, workers=workers)
        for words in (self._args.words, SCALE * self._args.words):
            cost = self._annotate(preset, words=words, workers=workers)
            report.cost_row(f"{words:,} words", cost, words, first)

    def strings(self) -> None:
        texts = strings.short_texts(self._args.data_dir, self._args.texts)
        strings.compare(texts, self._args.preset, self._scratch, alone=self._args.alone)

    def others(self) -> None:
        sizes = _SMALL_WORDS, self._args.words
        report.heading(
            "The other commands", "", *(f"{unit}, {n:,} words" for n in sizes for unit in ("Seconds", "GB"))
        )
        folders = [self._write_talks(words, others.CORPUS).folder for words in sizes]
        for folder in folders:
            (folder / "recipe.toml").write_text(others.RECIPE, encoding="utf-8")
        for name, command in others.COMMANDS.items():
            costs = [run(command, folder=folder) for folder in folders]
            report.row(name, *(f"{n:.1f}" for cost in costs for n in (cost.seconds, cost.peak_bytes / 1e9)))

    def _rows(self, costs: dict[str, Cost]) -> None:
        for name, cost in costs.items():
            report.cost_row(name, cost, self._talks.words, next(iter(costs.values())))

    def _comealps(self, *arguments: str | Path, output: str) -> Cost:
        return run([installed("comealps"), *arguments, "--output", self._scratch / output])

    @cached_property
    def _gold(self) -> list[GoldPair]:
        return gold_pairs(self._args.data_dir, self._args.pairs)

    @cached_property
    def _gold_file(self) -> Path:
        return write_lines(self._scratch / "pairs.txt", (pair.line for pair in self._gold))

    @cached_property
    def _awesome_on_gold(self) -> tuple[Cost, Path]:
        links = self._scratch / "awesome.txt"
        return rivals.awesome_align(self._gold_file, links, self._args.models), links

    def _write_talks(self, words: int, corpus: str = TALKS) -> Talks:
        folder = self._scratch / f"{corpus}-{words}"
        if folder not in self._texts:
            self._texts[folder] = apart(write_talks, self._args.data_dir, corpus, words, folder)
        return self._texts[folder]

    @property
    def _talks(self) -> Talks:
        return self._write_talks(self._args.words)

    def _annotate(
        self,
        preset: str,
        program: Path | None = None,
        *,
        words: int = 0,
        ids: str = "ids.txt",
        workers: int = 0,
    ) -> Cost:
        """The quickest of --repeat runs."""
        folder = self._write_talks(words or self._args.words).folder
        command: tuple[str | Path, ...] = (
            *(program or installed("comealps"), "annotate", "--preset", preset, "--no-cache"),
            *("--file-source", "source.txt", "--file-target", "target.txt", "--target", TARGET_LANG),
            *("--doc-ids", ids, *["--workers", str(workers)] * bool(workers)),
            *("--output", f"{ids}-{bool(program)}"),
        )
        if (folder, command) not in self._costs:
            self._costs[folder, command] = min(run(command, folder=folder) for _ in range(self._args.repeat))
        return self._costs[folder, command]

    def _aligned(self, pairs: Path) -> dict[str, tuple[Cost, Path]]:
        return {
            f"`comealps align --preset {preset}`": (
                self._comealps("align", pairs, "--preset", preset, "--no-cache", output=f"{preset}.txt"),
                self._scratch / f"{preset}.txt",
            )
            for preset in self._args.preset
        }


def _read_links(path: Path) -> list[Alignment]:
    return [Alignment(plain_links(line)) for line in read_lines(path)]


def _error_rates(pairs: Sequence[GoldPair], links: Path) -> list[str]:
    from scripts.measure.aligner import error_rate

    found = list(zip(_read_links(links), pairs, strict=True))
    parts = (
        [(alignment, pair.links) for alignment, pair in found if pair.name == name] for name in GOLD_SETS
    )
    return [f"{error_rate(*zip(*part, strict=True)):.2f}" if part else "" for part in parts]


def _download_bytes(preset: str) -> int:
    """The files of the pretrained encoders that the preset's tools name."""
    from comealps_datasets.models.catalogue import ENSEMBLED_WITH, find_model, read_config
    from comealps_datasets.models.files import ModelFiles
    from comealps_datasets.pipeline.annotation import Pipeline
    from comealps_datasets.records.settings import Settings
    from comealps_datasets.tools.trained import TrainedTool

    tools = Pipeline(Settings(preset=preset), "en", TARGET_LANG).tools
    ours = [tool.name for tool in tools if isinstance(tool, TrainedTool)]
    configs = [
        read_config(find_model(name)) for name in (*ours, *filter(None, map(ENSEMBLED_WITH.get, ours)))
    ]
    encoders = {ModelFiles(config.architecture.encoder, config.encoder_revision) for config in configs}
    names = ("config.json", "tokenizer.json", "model.safetensors")
    return sum(files.path(name).stat().st_size for files in encoders for name in names)
