"""An evaluation, and the order of its steps: read, align, judge, resample."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.dataset.views.links import check_min_reliability
from comealps_datasets.evaluation.bootstrap import RESAMPLES, SEED, check_sampling
from comealps_datasets.evaluation.filters import Filters
from comealps_datasets.evaluation.language_pair import judged_pair
from comealps_datasets.evaluation.translation.aligned import align_translations
from comealps_datasets.evaluation.translation.figures import estimates, system_score
from comealps_datasets.evaluation.translation.findings import Findings, findings
from comealps_datasets.evaluation.translation.outputs import Output, Systems, named, read_output
from comealps_datasets.evaluation.translation.page import page
from comealps_datasets.evaluation.translation.questions import Questions, questions_of
from comealps_datasets.evaluation.translation.results import SystemScore
from comealps_datasets.evaluation.translation.signature import signature
from comealps_datasets.languages.record import Language
from comealps_datasets.models.store import ModelStore
from comealps_datasets.pipeline.cache import Cache, separately_cached_alignments
from comealps_datasets.records.errors import InputError
from comealps_datasets.system.output import write_files
from comealps_datasets.text.grammars import grammar_of, languages_with_rules
from comealps_datasets.tools.aligners.registry import ALIGNERS
from comealps_datasets.tools.protocols import Aligner, Learner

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
        """An HTML page of the pronouns on which the systems' verdicts differ, each in its context."""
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
    pronouns: str | Iterable[str] | None = None,
    min_distance: int = 0,
    min_reliability: float = 0.0,
    second_reference: Output | None = None,
    aligner: str | Aligner = "embedding",
    device: str = "auto",
    precision: str = "auto",
    cache: bool = True,
    encoding: str | None = None,
    word_lists: str | Path | None = None,
    resamples: int = RESAMPLES,
    seed: int = SEED,
    progress: bool = False,
) -> Evaluation:
    """Score translations of a config's source text on their third-person pronouns and their names.

    `systems` are files with a line for each segment, or a mapping from names to files or to lists of
    lines. Each is tested against the first. All are read and checked before the aligner is loaded.
    `pronouns`, `min_distance` and `min_reliability` choose among the source's pronouns.
    `second_reference` is another human translation, which is scored as a system is.
    """
    check_sampling(resamples, seed)
    stored = StoredDataset(dataset)
    source, target, tokenized = judged_pair(stored.split(config, split).info, word_lists)
    filters = Filters.of(pronouns, min_distance, min_reliability, source)
    ratings = (m.reliability for row in stored.documents(config, split) for m in row.source_mentions)
    check_min_reliability(min_reliability, ratings, config)
    rows = stored.documents(config, split, subset)
    documents = [_kept(questions_of(row, source, tokenized=tokenized), filters) for row in rows]
    segments = [segment for document in documents for segment in document.source.segments]
    given = [*named(systems), *([] if second_reference is None else [("second reference", second_reference)])]
    outputs = [(name, read_output(name, output, segments, config, encoding)) for name, output in given]
    if not any(document.pronouns for document in documents):
        which = "that the filters keep" if filters.given() else "with an antecedent"
        raise InputError(f"{config} has no third-person pronoun {which}, so there is nothing to judge")

    model = ALIGNERS.make(aligner, ModelStore(device, precision)) if isinstance(aligner, str) else aligner
    aligner_name = aligner if isinstance(aligner, str) else type(aligner).__name__
    if isinstance(model, Learner):
        raise InputError(
            f"{aligner_name} learns from the text that it aligns, so it would judge each system "
            "by other standards; use a pretrained aligner, such as embedding"
        )
    grammar = grammar_of(target)
    align = partial(separately_cached_alignments, model, cache=Cache() if cache else Cache(None))
    readers = [iter(lines) for _, lines in outputs]
    work = ((d, [tuple(islice(reader, len(d.reference))) for reader in readers]) for d in documents)

    def judged_document(item: tuple[Questions, list[tuple[str, ...]]]) -> list[Findings]:
        document, texts = item
        if not document.sentences:
            return [([], []) for _ in texts]
        reference, *translations = align_translations(
            document, [document.reference, *texts], target, align, tokenized=tokenized
        )
        return list(findings(document, reference, translations, grammar))

    judged = map(judged_document, work)
    by_document = list(tqdm(judged, "judging", len(documents), disable=None if progress else True))

    scores, first = [], None
    for (name, _), found in zip(outputs, zip(*by_document, strict=True), strict=True):
        estimated = estimates((judgements for judgements, _ in found), resamples, seed)
        scores.append(system_score(name, found, estimated, first))
        first = first or estimated
    human = None if second_reference is None else scores.pop()

    test_set = {"config": config, "split": split, "subset": subset, **filters.given()}
    sampling = {"resamples": resamples, "seed": seed}
    lists = list(read_lines(word_lists)) if word_lists else None
    return Evaluation(
        signature=signature(test_set, documents, grammar, lists, aligner_name, model.fingerprint(), sampling),
        systems=tuple(scores),
        notes=tuple(_notes(target, documents)),
        second_reference=human,
        source_lang=source.code,
        target_lang=target.code,
    )


def _kept(asked: Questions, filters: Filters) -> Questions:
    return replace(asked, pronouns=tuple(p for p in asked.pronouns if filters.keeps(p.mention, p.distance)))


def _notes(target: Language, documents: Sequence[Questions]) -> Iterator[str]:
    if target.agreement.scheme == "none":
        known = ", ".join(languages_with_rules())
        yield (
            f"there are agreement rules for {known} only, so {target.code} gets the reference match "
            "alone: a pronoun that differs from the reference's is wrong, even if it fits the system's noun"
        )
    if (count := sum(bool(document.pronouns) for document in documents)) < 10:
        yield (
            f"only {count} document{' has' if count == 1 else 's have'} a pronoun to judge; "
            "intervals and tests resample documents, and mean little with so few"
        )
