"""The attention metrics over a whole config, from a model or from a dump."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Protocol, cast

from tqdm import tqdm

from comealps_datasets.dataset.store.reading import read_documents
from comealps_datasets.evaluation.attention.dump import Dump
from comealps_datasets.evaluation.attention.links import (
    AttentionMap,
    ScoredLink,
    SideName,
    links_by_segment,
    score_on,
    side_of,
)
from comealps_datasets.evaluation.attention.metrics import Figures, mean
from comealps_datasets.evaluation.attention.translations import Origin, with_translation
from comealps_datasets.evaluation.translators.task import Task
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.pipeline.cache import Cache
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError, unknown
from comealps_datasets.records.settings import Settings

DEFAULT_CONTEXT = 3
SIDES: dict[str, tuple[SideName, ...]] = {
    "both": ("source", "target"),
    "source": ("source",),
    "target": ("target",),
}
ORIGINS = ("source", "reference")


class _System(Protocol):
    def translate(self, documents: Sequence[Document]) -> list[tuple[str, ...]]: ...

    def maps(
        self, document: Document, side: SideName, segments: Sequence[int]
    ) -> Iterator[tuple[int, AttentionMap]]:
        """The map of each of `segments` that has one."""
        ...


@dataclass(frozen=True)
class LinkScores:
    """Means over a set of links; None where the set is empty."""

    links: int
    figures: Figures | None
    chance: Figures | None

    @classmethod
    def of(cls, scored: Sequence[ScoredLink]) -> "LinkScores":
        if not scored:
            return cls(0, None, None)
        return cls(len(scored), mean([s.figures for s in scored]), mean([s.chance for s in scored]))

    def as_dict(self) -> dict[str, Any]:
        undefined = dict.fromkeys(field.name for field in fields(Figures))
        figures, chance = (asdict(each) if each else undefined for each in (self.figures, self.chance))
        return {"links": self.links, **figures, "chance": chance}


@dataclass(frozen=True)
class SideScores:
    overall: LinkScores
    same_words: LinkScores  # the mention repeats its antecedent, which matching strings would find too
    other_words: LinkScores
    unscored: int  # links that the weights do not cover

    def as_dict(self) -> dict[str, Any]:
        groups = {"same_words": self.same_words.as_dict(), "other_words": self.other_words.as_dict()}
        return self.overall.as_dict() | {"unscored": self.unscored} | groups


@dataclass(frozen=True)
class AttentionScores:
    source: SideScores | None  # None for a side that was not scored
    target: SideScores | None
    documents: int
    settings: dict[str, Any]  # what reproduces the figures

    def as_dict(self) -> dict[str, Any]:
        return {
            "source": self.source and self.source.as_dict(),
            "target": self.target and self.target.as_dict(),
            "documents": self.documents,
            "settings": self.settings,
        }


def score_attention(
    config: str,
    *,
    model: str | Path | None = None,
    dump: str | Path | None = None,
    dataset: str | Path = "comealps",
    split: str = "test",
    subset: str | None = None,
    context: int | None = None,
    side: str = "both",
    separator: str = "",
    prefix: str | None = None,
    prompt: str | Path | None = None,
    forced: bool = False,
    project_from: str = "source",
    device: str = "auto",
    precision: str = "auto",
    no_cache: bool = False,
    progress: bool = False,
) -> AttentionScores:
    """Measure how much of a translation model's attention falls on a config's coreference links.

    Args:
        config: The config whose links are scored.
        model: A Hugging Face encoder-decoder or decoder-only model: its id or its folder.
        dump: Instead of a model, a file of any model's weights.
        dataset: A folder, or a dataset on the Hub.
        split: The split to read.
        subset: Only the documents of this subset.
        context: Sentences to look back: 3, or as far as the dump does.
        side: `source`, `target` or `both`.
        separator: The model's token between segments.
        prefix: Text before the source; by default the task's, in the model's config.
        prompt: A file with the model's input, in which `{source}` stands for the text.
        forced: The target is the reference, not the model's own translation.
        project_from: `source` or `reference`, whose mentions are projected onto that translation.
        device: `auto`, `cpu`, `cuda` or `cuda:N`.
        precision: `auto`, `fp32` or `bf16`.
        no_cache: Keep no translations or alignments.
        progress: Show progress bars.

    Returns:
        The metrics of each side, beside their chance levels.

    Example:
        >>> scores = score_attention("demo-en-fr", model="google-t5/t5-small", forced=True)
        >>> scores.source.overall.figures.max_weight
    """
    if (model is None) == (dump is None):
        raise InputError("name either a model with --model or a file of weights with --dump")
    if dump is not None and (prompt or prefix or separator):
        raise InputError(
            "--prompt, --prefix and --separator shape a model's input; leave them out with --dump"
        )
    if context is not None and context < 1:
        raise InputError(f"--context is the number of sentences to look back, at least 1, not {context}")
    if side not in SIDES:
        raise unknown("side", side, SIDES)
    if project_from not in ORIGINS:
        raise unknown("side to project from", project_from, ORIGINS)
    if forced and project_from != "source":
        raise InputError("--forced scores the reference's own mentions; leave out --project-from")

    documents = list(read_documents(dataset, config, split=split, subset=subset))
    sides = SIDES[side]
    settings: dict[str, Any] = {"config": config, "split": split, "subset": subset, "forced": forced}
    system: _System
    if dump is not None:
        system = stored = Dump(dump)
        documents = _dumped(documents, stored, config, whole_split=subset is None)
        sides = tuple(each for each in sides if each in stored.sides)
        if not sides:
            raise InputError(f"{dump} has no weights for the {side} side; leave out --side")
        context = context or max(stored.context, 1)
        settings["dump"] = Path(dump).name
    else:
        from comealps_datasets.evaluation.attention.concatenation import ConcatenationModel
        from comealps_datasets.evaluation.translators.loading import load_translator

        task = Task.of(config, documents[0], prompt, prefix, separator)
        cache = Cache(None if no_cache else "default")
        translator = load_translator(str(model), task, device, precision, cache, with_attention=True)
        context = context or DEFAULT_CONTEXT
        system = ConcatenationModel(translator, context=context, progress=progress)
        settings |= translator.fingerprint() | translator.wording
    settings["context"] = context

    scores = {}
    for name in sides:
        scored: Iterable[Document] = documents
        if name == "target" and not forced:
            target_lang = documents[0].target.lang
            origin_lang = target_lang if project_from == "reference" else documents[0].source.lang
            runtime = Settings(device=device, precision=precision, no_cache=no_cache)
            pipeline = Pipeline(runtime, origin_lang, target_lang)
            pairs = zip(documents, system.translate(documents), strict=True)
            scored = (with_translation(*pair, cast(Origin, project_from), pipeline) for pair in pairs)
            settings["project_from"] = project_from
        bar = tqdm(scored, desc=name, total=len(documents), unit="document", disable=not progress)
        scores[name] = _score_side(system, bar, name, context)
    return AttentionScores(scores.get("source"), scores.get("target"), len(documents), settings)


def _dumped(documents: Sequence[Document], dump: Dump, config: str, *, whole_split: bool) -> list[Document]:
    strangers = sorted(dump.doc_ids - {document.doc_id for document in documents})
    if strangers and (whole_split or len(strangers) == len(dump.doc_ids)):
        raise InputError(
            f"{dump.path} has the document {strangers[0]!r}, which is not among those read from {config}, "
            f"such as {documents[0].doc_id!r}; check --split and --subset"
        )
    return [document for document in documents if document.doc_id in dump.doc_ids]


def _score_side(system: _System, documents: Iterable[Document], side: SideName, context: int) -> SideScores:
    scored: list[ScoredLink] = []
    total = 0
    for document in documents:
        text, mentions = side_of(document, side)
        links = links_by_segment(mentions, context)
        total += sum(map(len, links.values()))
        for segment, attention in system.maps(document, side, list(links)):
            scored += filter(None, (score_on(attention, link, text) for link in links[segment]))
    return SideScores(
        overall=LinkScores.of(scored),
        same_words=LinkScores.of([each for each in scored if each.link.repeats_words]),
        other_words=LinkScores.of([each for each in scored if not each.link.repeats_words]),
        unscored=total - len(scored),
    )
