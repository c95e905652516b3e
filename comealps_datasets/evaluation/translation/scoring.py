"""The order of an evaluation's steps: read, align, judge, resample."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from comealps_datasets.dataset.reading import StoredDataset
from comealps_datasets.evaluation.translation import bootstrap
from comealps_datasets.evaluation.translation.aligned import Aligned, align_translations
from comealps_datasets.evaluation.translation.grammars import GRAMMARS, grammar_of
from comealps_datasets.evaluation.translation.grammars.base import Grammar
from comealps_datasets.evaluation.translation.names import renderings
from comealps_datasets.evaluation.translation.outputs import Systems, named, read_output
from comealps_datasets.evaluation.translation.questions import Pronoun, Questions, questions_of
from comealps_datasets.evaluation.translation.renderings import Rendering, render
from comealps_datasets.evaluation.translation.results import (
    Evaluation,
    Judgement,
    Name,
    SystemScore,
    Words,
    tally,
)
from comealps_datasets.evaluation.translation.signature import signature
from comealps_datasets.evaluation.translation.verdicts import VERDICTS, judge
from comealps_datasets.pipeline.cache import Cache, separately_cached_alignments
from comealps_datasets.pipeline.threads import map_in_threads, worker_count
from comealps_datasets.records.errors import InputError
from comealps_datasets.tools.aligners.registry import make_aligner
from comealps_datasets.tools.protocols import Aligner

RESAMPLES = 1000
SEED = 12345
_MAX_RESAMPLES = 1_000_000

Findings = tuple[list[Judgement], list[Name]]  # of one system in one document


def evaluate(
    config: str,
    systems: Systems,
    *,
    dataset: str | Path = "comealps",
    split: str = "test",
    subset: str | None = None,
    aligner: str | Aligner = "embedding",
    device: str = "auto",
    precision: str = "auto",
    cache: bool = True,
    encoding: str | None = None,
    resamples: int = RESAMPLES,
    seed: int = SEED,
    progress: bool = False,
) -> Evaluation:
    """Score translations of a config's source text on their third-person pronouns and their names.

    `systems` are files with a line for each segment, or a mapping from names to files or to lists of
    lines. Each is tested against the first. All are read and checked before the aligner is loaded.
    """
    if not 1 <= resamples <= _MAX_RESAMPLES:
        raise InputError(f"the number of resamples must be from 1 to {_MAX_RESAMPLES:,}, not {resamples:,}")
    if not 0 <= seed < 2**32:
        raise InputError(f"the seed must be from 0 to {2**32 - 1}, not {seed}")
    stored = StoredDataset(dataset)
    info = stored.split(config, split).info
    tokenized = bool(info.settings.get("tokenized"))
    documents = [questions_of(d, tokenized=tokenized) for d in stored.documents(config, split, subset)]
    segments = [segment for document in documents for segment in document.source.segments]
    outputs = [
        (name, read_output(name, output, segments, config, encoding)) for name, output in named(systems)
    ]
    if not any(document.pronouns for document in documents):
        raise InputError(
            f"{config} has no third-person pronoun with an antecedent, so there is nothing to judge"
        )

    model = make_aligner(aligner, device=device, precision=precision) if isinstance(aligner, str) else aligner
    aligner_name = aligner if isinstance(aligner, str) else type(aligner).__name__
    if hasattr(model, "fit"):
        raise InputError(
            f"{aligner_name} learns from the text that it aligns, so it would judge each system "
            "by other standards; use a pretrained aligner, such as embedding"
        )
    grammar = grammar_of(info.target_lang)
    align = partial(separately_cached_alignments, model, cache=Cache() if cache else Cache(None))
    readers = [iter(lines) for _, lines in outputs]
    work = ((d, [tuple(islice(reader, len(d.reference))) for reader in readers]) for d in documents)

    def findings(item: tuple[Questions, list[tuple[str, ...]]]) -> list[Findings]:
        document, texts = item
        if not document.sentences:
            return [([], []) for _ in texts]
        reference, *translations = align_translations(
            document, [document.reference, *texts], info.target_lang, align, tokenized=tokenized
        )
        return list(_findings(document, reference, translations, grammar))

    judged = map_in_threads(findings, work, worker_count([model]))
    by_document = list(tqdm(judged, "judging", len(documents), disable=None if progress else True))

    return Evaluation(
        signature=signature(
            config=config,
            split=split,
            subset=subset,
            documents=documents,
            grammar=grammar,
            aligner=aligner_name,
            fingerprint=model.fingerprint(),
            resamples=resamples,
            seed=seed,
        ),
        systems=tuple(_scores([name for name, _ in outputs], by_document, resamples, seed)),
        notes=tuple(_notes(info.target_lang, documents)),
    )


def _findings(
    document: Questions, reference: Aligned, translations: Sequence[Aligned], grammar: Grammar | None
) -> Iterator[Findings]:
    expected = [render(pronoun, reference, grammar) for pronoun in document.pronouns]
    for aligned in translations:
        judgements = []
        for pronoun, theirs in zip(document.pronouns, expected, strict=True):
            ours = render(pronoun, aligned, grammar)
            reason = judge(pronoun, ours, theirs, grammar)
            judgements.append(
                Judgement(
                    doc_id=document.doc_id,
                    mention_id=pronoun.mention.mention_id,
                    segment=pronoun.mention.segment,
                    distance=pronoun.distance,
                    verdict=VERDICTS[reason],
                    reason=reason,
                    source=_source_words(pronoun, document),
                    reference=_target_words(pronoun, theirs, reference),
                    output=_target_words(pronoun, ours, aligned),
                )
            )
        names = [
            Name(
                doc_id=document.doc_id,
                cluster_id=mentions[0].cluster_id,
                name=document.source.text_of(mentions[0].head),
                renderings=tuple(renderings(mentions, aligned)),
            )
            for mentions in document.names
        ]
        yield judgements, [name for name in names if len(name.renderings) > 1]


def _source_words(pronoun: Pronoun, document: Questions) -> Words:
    source, antecedent = document.source, pronoun.antecedent
    return Words(
        pronoun=pronoun.mention.text,
        sentence=source.text_of(source.sentences[source.sentence_at(pronoun.mention.head)]),
        antecedent=antecedent.text if antecedent else None,
        antecedent_sentence=(
            source.text_of(source.sentences[source.sentence_at(antecedent.head)]) if antecedent else None
        ),
    )


def _target_words(pronoun: Pronoun, rendering: Rendering, aligned: Aligned) -> Words:
    used, noun = rendering.pronoun or rendering.repeated, rendering.antecedent
    return Words(
        pronoun=used.text if used else None,
        sentence=aligned.text_around(pronoun.mention.head),
        antecedent=noun.text if noun else None,
        antecedent_sentence=aligned.text_around(pronoun.antecedent.head) if pronoun.antecedent else None,
        pronoun_classes=tuple(sorted(used.classes)) if used else (),
        antecedent_classes=tuple(sorted(noun.classes)) if noun else (),
    )


def _scores(
    names: Sequence[str], by_document: Sequence[Sequence[Findings]], resamples: int, seed: int
) -> Iterator[SystemScore]:
    first = None
    for name, findings in zip(names, zip(*by_document, strict=True), strict=True):
        tallies = [tally(judgements) for judgements, _ in findings if judgements]
        samples = bootstrap.resampled([(t["correct"], t["n"]) for t in tallies], resamples, seed)
        judgements = tuple(judgement for found, _ in findings for judgement in found)
        total = tally(judgements)
        delta = p = None
        if first is None:
            first = total["score"], samples
        elif first[0] is not None and total["score"] is not None:
            delta = total["score"] - first[0]
            # All resamples of one document are the same, which would make any difference look certain.
            p = bootstrap.p_value(samples - first[1], delta) if len(tallies) > 1 else None
        low, high = bootstrap.interval(samples)
        yield SystemScore(
            name=name,
            score=total["score"],
            low=low,
            high=high,
            n=total["n"],
            delta=delta,
            p=p,
            judgements=judgements,
            names=tuple(name for _, found in findings for name in found),
        )


def _notes(lang: str, documents: Sequence[Questions]) -> Iterator[str]:
    if lang not in GRAMMARS:
        yield (
            f"there are agreement rules for {', '.join(GRAMMARS)} only, so {lang} gets the reference match "
            "alone: a pronoun that differs from the reference's is wrong, even if it fits the system's noun"
        )
    if (count := sum(bool(document.pronouns) for document in documents)) < 10:
        yield (
            f"only {count} document{' has' if count == 1 else 's have'} a pronoun to judge; "
            "intervals and tests resample documents, and mean little with so few"
        )
