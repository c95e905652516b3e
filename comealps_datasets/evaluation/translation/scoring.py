"""An evaluation, and the order of its steps: read, align, judge, resample."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

from comealps_datasets.corpus.language_records import read_records
from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.dataset.views.links import check_min_reliability
from comealps_datasets.evaluation.agreement import Grammar, languages_with_rules
from comealps_datasets.evaluation.bootstrap import RESAMPLES, SEED, check_sampling
from comealps_datasets.evaluation.filters import Filters, check_english
from comealps_datasets.evaluation.translation.instances import Instances, instances_of
from comealps_datasets.evaluation.translation.judging import Work, judge_batch
from comealps_datasets.evaluation.translation.outputs import Output, Systems, named, read_output
from comealps_datasets.evaluation.translation.page import page
from comealps_datasets.evaluation.translation.results import (
    Findings,
    SystemScore,
    system_estimates,
    system_score,
)
from comealps_datasets.evaluation.translation.signature import signature
from comealps_datasets.languages.record import language_of
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.pipeline.workers import map_in_workers
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.settings import Settings
from comealps_datasets.records.validated import validated
from comealps_datasets.system.batching import batched
from comealps_datasets.system.output import write_files
from comealps_datasets.tools.protocols import Aligner, can_run_in_workers

_BATCH_MENTIONS = 1000  # in all translations together: some tens of seconds of one core
FORMAT_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    signature: str
    systems: tuple[SystemScore, ...]
    notes: tuple[str, ...] = ()  # what a reader of these scores must be told
    second_reference: SystemScore | None = None  # another human translation: the level to expect
    source_lang: str = ""
    target_lang: str = ""

    def as_dict(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "signature": self.signature,
            "notes": list(self.notes),
            "systems": [system.as_dict() for system in self.systems],
            "second_reference": self.second_reference and self.second_reference.as_dict(),
        }

    def write_details(self, path: str | Path) -> None:
        """JSON Lines, one for each system and pronoun. An older file is replaced only by a complete one."""
        lines = (
            {
                "format_version": FORMAT_VERSION,
                "system": system.name,
                **asdict(judgement, dict_factory=_stored),
            }
            for system in self.systems
            for judgement in system.judgements
        )
        write_files({Path(path): (json.dumps(line, ensure_ascii=False) + "\n" for line in lines)})

    def write_page(self, path: str | Path) -> None:
        """An HTML page of the wrong and the missing pronouns, each in its context."""
        write_files({Path(path): page(self.systems, evaluation=self)})


def _stored(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in fields if name != "passage"}


def evaluate(
    config: str,
    systems: Systems,
    *,
    dataset: str | Path = "comealps",
    split: str = "test",
    subset: str | None = None,
    reverse: bool = False,
    pronouns: str | Iterable[str] | None = None,
    min_distance: int = 0,
    min_reliability: float = 0.0,
    second_reference: Output | None = None,
    aligner: str | Aligner = "embedding",
    device: str = "auto",
    precision: str = "auto",
    workers: int | None = None,
    cache: bool = True,
    encoding: str | None = None,
    word_lists: str | Path | None = None,
    resamples: int = RESAMPLES,
    seed: int = SEED,
    progress: bool = False,
) -> Evaluation:
    """Score translations on their third-person pronouns and their names.

    Args:
        config: The config whose source was translated.
        systems: Files with a line for each segment, or a mapping from names to files or to lists of lines.
            Each is tested against the first. All are read and checked before a model is loaded.
        dataset: A folder, or a dataset on the Hub.
        split: The split that was translated.
        subset: Only the documents of this subset.
        reverse: The systems translated the config's target into its English.
        pronouns: Only these English pronouns.
        min_distance: Only pronouns so many sentences or more after their noun.
        min_reliability: Only pronouns whose link is rated so or higher.
        second_reference: Another human translation, which is scored as a system is.
        aligner: A pretrained aligner, or its name.
        device: `auto`, `cpu`, `cuda` or `cuda:N`.
        precision: `auto`, `fp32`, `bf16` or `int8`.
        workers: Processes; by default one for each core that memory and the work allow.
        cache: Keep the parses and alignments for later runs.
        encoding: Of the files, if it is not UTF-8.
        word_lists: A file of language records that extend ours.
        resamples: Of the bootstrap.
        seed: Of the bootstrap.
        progress: Show a progress bar.

    Returns:
        Each system's scores and judgements, in the order given, and the signature.

    Example:
        >>> result = evaluate("wmt24-en-de", ["baseline.de", "mine.de"])
        >>> result.systems[1].strict_delta, result.systems[1].strict_p
    """
    check_sampling(resamples, seed)
    stored = StoredDataset(dataset)
    check_english(info := stored.split(config, split).info)
    filters = Filters.of(pronouns, min_distance, min_reliability)
    ratings = (m.reliability for row in stored.documents(config, split) for m in row.source_mentions)
    check_min_reliability(min_reliability, ratings, config)
    other = Grammar(language_of(info.target_lang, read_records(Path(word_lists) if word_lists else None)))
    rows = stored.documents(config, split, subset)
    documents = [_kept(instances_of(row, other, reverse=reverse), filters) for row in rows]
    segments = [segment for document in documents for segment in document.given.segments]
    given = [*named(systems), *([] if second_reference is None else [("second reference", second_reference)])]
    outputs = [(name, read_output(name, output, segments, config, encoding)) for name, output in given]
    if not any(document.pronouns for document in documents):
        which = "that the filters keep" if filters.given() else "with an antecedent"
        raise InputError(f"{config} has no third-person pronoun {which}, so there is nothing to judge")

    name = aligner if isinstance(aligner, str) else type(aligner).__name__
    options = {"device": device, "precision": precision, "no_cache": not cache, "word_lists": word_lists}
    options |= {"alignment_method": aligner} if isinstance(aligner, str) else {}
    settings = validated(
        Settings, options | {"tokenized": bool(info.settings.get("tokenized"))}, "the settings"
    )
    pipeline = Pipeline(settings, "en", "en" if reverse else info.target_lang)
    if not isinstance(aligner, str):
        pipeline.aligners = {name: aligner}
    if pipeline.learners:
        raise InputError(
            f"{name} learns from the text that it aligns, so it would judge each system "
            "by other standards; use a pretrained aligner, such as embedding"
        )
    (model,) = pipeline.aligners.values()
    tools = {
        "aligner": model.fingerprint(),
        "analyser": pipeline.analyser.fingerprint(),
        "flags": pipeline.steps.flag_weights,
    }
    if not isinstance(aligner, str) or not can_run_in_workers(model) or pipeline.models.is_on_gpu:
        workers = 1
    by_document = _judged(documents, [lines for _, lines in outputs], pipeline, workers, progress)

    scores, first = [], None
    for (system, _), found in zip(outputs, zip(*by_document, strict=True), strict=True):
        estimated = system_estimates((judgements for judgements, _ in found), resamples, seed)
        scores.append(system_score(system, found, estimated, first))
        first = first or estimated
    human = None if second_reference is None else scores.pop()

    test_set = {
        "config": config,
        "split": split,
        "subset": subset,
        "reverse": "yes" if reverse else None,
        **filters.given(),
    }
    sampling = {"resamples": resamples, "seed": seed}
    grammar = Grammar(pipeline.target_language)
    return Evaluation(
        signature=signature(test_set, documents, grammar, name, tools, sampling),
        systems=tuple(scores),
        notes=tuple(_notes(grammar, documents)),
        second_reference=human,
        source_lang=documents[0].given.lang,
        target_lang=documents[0].reference.lang,
    )


def _judged(
    documents: Sequence[Instances],
    outputs: Sequence[Sequence[str]],
    pipeline: Pipeline,
    workers: int | None,
    progress: bool,
) -> list[list[Findings]]:
    """For each document, those of each system."""
    readers = list(map(iter, outputs))
    work = (Work(d, [tuple(islice(reader, len(d.given.segments))) for reader in readers]) for d in documents)
    batches = batched(work, lambda item: len(item.instances.mentions) * (len(outputs) + 1), _BATCH_MENTIONS)
    with closing(
        map_in_workers(judge_batch, batches, pipeline, pipeline.remake, workers, pipeline.memory)
    ) as judged:
        found = (each for batch in judged for each in batch)
        return list(tqdm(found, "judging", len(documents), disable=None if progress else True))


def _kept(asked: Instances, filters: Filters) -> Instances:
    return replace(asked, pronouns=tuple(p for p in asked.pronouns if filters.keeps(p.mention, p.distance)))


def _notes(grammar: Grammar, documents: Sequence[Instances]) -> Iterator[str]:
    if not grammar.has_rules:
        known = ", ".join(languages_with_rules())
        yield (
            f"there are agreement rules for {known} only, so {grammar.language.code} gets the reference "
            "match alone: a pronoun that differs from the reference's is wrong, even if it fits its own noun"
        )
    if (count := sum(bool(document.pronouns) for document in documents)) < 10:
        yield (
            f"only {count} document{' has' if count == 1 else 's have'} a pronoun to judge; "
            "intervals and tests resample documents, and mean little with so few"
        )
