"""Our commands against the paper's tools, and against themselves."""

from argparse import Namespace
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from comealps_datasets.records.document import Alignment, Link
from scripts.benchmark import report, rivals
from scripts.benchmark.processes import Cost, apart, installed, run
from scripts.benchmark.texts import (
    GOLD_SETS,
    TARGET_LANG,
    GoldPair,
    Talks,
    gold_pairs,
    read_lines,
    write_lines,
    write_talks,
)

SCALE = 10


class Commands:
    """A public method is a part of the benchmark. Parts share the runs that they have in common."""

    def __init__(self, args: Namespace, scratch: Path) -> None:
        self._args, self._scratch = args, scratch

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
        talks, first = self._talks, self._annotated
        report.cost_heading(f"Annotating {talks}", "Download, MB")
        for preset in self._args.preset:
            cost = first if preset == self._args.preset[0] else self._annotate(talks, preset)
            download = f"{apart(_download_bytes, preset) / 1e6:,.0f}"
            report.cost_row(f"`comealps annotate --preset {preset}`", cost, talks.words, first, download)
        if self._args.alone:
            return
        awesome = rivals.awesome_align(talks.folder / "pairs.txt", talks.folder / "links", self._args.models)
        resolvers = {"NeuralCoref": rivals.neuralcoref(talks)}
        if self._args.fcoref:
            resolvers["F-coref"] = rivals.fcoref(talks, self._args.models)
            resolvers["NeuralCoref + F-coref"] = resolvers["NeuralCoref"].then(resolvers["F-coref"])
        for name, cost in resolvers.items():
            report.cost_row(f"{name} + awesome-align", cost.then(awesome), talks.words, first, "")
        report.cost_heading("Aligning the same talks")
        ((name, (ours, _)),) = self._aligned(talks.folder / "pairs.txt", self._args.preset[:1]).items()
        report.cost_row(name, ours, talks.words, ours)
        report.cost_row("`awesome-align`", awesome, talks.words, ours)

    def document(self) -> None:
        talks, parted = self._talks, self._annotated
        whole = self._annotate(talks, self._args.preset[0], as_one=True)
        report.cost_heading(f"The talks as one document, with --preset {self._args.preset[0]}")
        report.cost_row(f"{talks.documents} documents", parted, talks.words, parted)
        report.cost_row("one document", whole, talks.words, parted)

    def scale(self) -> None:
        small, large = self._talks, self._write_talks(SCALE * self._args.words)
        first, second = self._annotated, self._annotate(large, self._args.preset[0])
        report.cost_heading(f"{SCALE} times the input; {large}", "Peak / first row's")
        for talks, cost in ((small, first), (large, second)):
            peak = f"{cost.peak_bytes / first.peak_bytes:.2f}"
            report.cost_row(f"{talks.words:,} words", cost, talks.words, first, peak)
        more = second.seconds - first.seconds
        print(
            f"\nStart-up aside: {(large.words - small.words) / more:,.0f} words, "
            f"or {(large.segments - small.segments) / more:,.1f} segment pairs, a second"
        )

    def cache(self) -> None:
        cold, words = self._cold_build
        warm = self._build("warm")
        report.cost_heading(f"Building {self._corpus} again, {words:,} English words")
        report.cost_row("`comealps build`, warm cache", warm, words, warm)
        report.cost_row("`comealps build`, cold cache", cold, words, warm)

    def get(self) -> None:
        cold, words = self._cold_build
        config, release = self._args.config, self._scratch / "release"
        apart(_write_release, self._scratch / "cold", release, config)
        got = self._comealps(
            "get", config, "--from", release, "--data-dir", self._args.data_dir, output="got"
        )
        report.cost_heading(f"Getting {self._corpus} from stand-off in a folder, {words:,} English words")
        report.cost_row("`comealps get`", got, words, got)
        report.cost_row("`comealps build`, cold cache", cold, words, got)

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

    def _write_talks(self, words: int) -> Talks:
        return apart(write_talks, self._args.data_dir, words, self._scratch / f"talks-{words}")

    @cached_property
    def _talks(self) -> Talks:
        return self._write_talks(self._args.words)

    @cached_property
    def _annotated(self) -> Cost:
        return self._annotate(self._talks, self._args.preset[0])

    def _annotate(self, talks: Talks, preset: str, *, as_one: bool = False) -> Cost:
        return self._comealps(
            *("annotate", "--preset", preset, "--no-cache", "--target", TARGET_LANG),
            *(() if as_one else ("--doc-ids", talks.folder / "ids.txt")),
            *("--file-source", talks.folder / "source.txt", "--file-target", talks.folder / "target.txt"),
            output=f"annotated-{talks.words}",
        )

    def _aligned(self, pairs: Path, presets: Sequence[str] = ()) -> dict[str, tuple[Cost, Path]]:
        return {
            f"`comealps align --preset {preset}`": (
                self._comealps("align", pairs, "--preset", preset, "--no-cache", output=f"{preset}.txt"),
                self._scratch / f"{preset}.txt",
            )
            for preset in presets or self._args.preset
        }

    @property
    def _corpus(self) -> str:
        return " ".join(filter(None, (self._args.config, self._args.subset)))

    def _build(self, output: str) -> Cost:
        subset = ["--subset", self._args.subset] if self._args.subset else []
        return self._comealps(
            "build", self._args.config, *subset, "--data-dir", self._args.data_dir, output=output
        )

    @cached_property
    def _cold_build(self) -> tuple[Cost, int]:
        return self._build("cold"), apart(_source_words, self._scratch / "cold", self._args.config)


def _read_links(path: Path) -> list[Alignment]:
    lines = ([link.split("-") for link in line.split()] for line in read_lines(path))
    return [Alignment(tuple(Link(int(i), int(j)) for i, j in line)) for line in lines]


def _error_rates(pairs: Sequence[GoldPair], links: Path) -> list[str]:
    from scripts.measure.aligner import error_rate

    found = list(zip(_read_links(links), pairs, strict=True))
    parts = (
        [(alignment, pair.links) for alignment, pair in found if pair.name == name] for name in GOLD_SETS
    )
    return [f"{error_rate(*zip(*part, strict=True)):.2f}" if part else "" for part in parts]


def _download_bytes(preset: str) -> int:
    """The files of the pretrained encoders that the preset's tools name."""
    from comealps_datasets.models.catalogue import PARTNERS, find_model, read_config
    from comealps_datasets.models.files import ModelFiles
    from comealps_datasets.pipeline.annotation import Pipeline
    from comealps_datasets.records.settings import Settings
    from comealps_datasets.tools.aligners.embedding import EmbeddingAligner
    from comealps_datasets.tools.headword import HeadwordTool

    tools = Pipeline(Settings(preset=preset), "en", TARGET_LANG).tools
    ours = [tool.name for tool in tools if isinstance(tool, HeadwordTool)]
    configs = [read_config(find_model(name)) for name in (*ours, *filter(None, map(PARTNERS.get, ours)))]
    encoders = {ModelFiles(config.architecture.encoder, config.encoder_revision) for config in configs}
    encoders |= {tool.files for tool in tools if isinstance(tool, EmbeddingAligner)}
    names = ("config.json", "tokenizer.json", "model.safetensors")
    return sum(files.path(name).stat().st_size for files in encoders for name in names)


def _source_words(dataset: Path, config: str) -> int:
    from comealps_datasets.dataset.store.reading import StoredDataset

    return sum(
        len(line.split()) for row in StoredDataset(dataset).rows(config, "test") for line in row["source"]
    )


def _write_release(dataset: Path, release: Path, config: str) -> None:
    from comealps_datasets.dataset.publishing.release import write_release

    write_release(dataset, config, "test", release)
