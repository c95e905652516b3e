"""The order of an evaluation's steps: read, align, judge, resample."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from comealps_datasets.corpus.language_records import read_records
from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.dataset.reading import StoredDataset
from comealps_datasets.evaluation.translation import bootstrap, results
from comealps_datasets.evaluation.translation.aligned import align_translations
from comealps_datasets.evaluation.translation.names import renderings
from comealps_datasets.evaluation.translation.outputs import Systems, named, read_output
from comealps_datasets.evaluation.translation.questions import Pronoun, Questions, last_word, questions_of
from comealps_datasets.evaluation.translation.renderings import Rendering, render
from comealps_datasets.evaluation.translation.results import Evaluation, Judgement, Name, SystemScore, Words
from comealps_datasets.evaluation.translation.signature import signature
from comealps_datasets.evaluation.translation.verdicts import VERDICTS, judge
from comealps_datasets.languages.record import SHIPPED, Language, language_of, shipped
from comealps_datasets.pipeline.cache import Cache, separately_cached_alignments
from comealps_datasets.pipeline.threads import map_in_threads, worker_count
from comealps_datasets.records.document import Mention, Side
from comealps_datasets.records.errors import InputError
from comealps_datasets.steps.projection.bitext import Bitext
from comealps_datasets.text.grammars import grammar_of
from comealps_datasets.text.grammars.base import Grammar
from comealps_datasets.tools.aligners.registry import make_aligner
from comealps_datasets.tools.protocols import Aligner, Learner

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
    word_lists: str | Path | None = None,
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
    own = read_records(Path(word_lists) if word_lists else None)
    source, target = language_of(info.source_lang, own), language_of(info.target_lang, own)
    if not source.agreement.is_source:
        raise InputError(
            f"{config} has the source language {source.code!r}, but evaluate judges the pronouns of an "
            "English source only; annotate the corpus with English as its source"
        )
    rows = stored.documents(config, split, subset)
    documents = [questions_of(row, source, tokenized=tokenized) for row in rows]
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
    if isinstance(model, Learner):
        raise InputError(
            f"{aligner_name} learns from the text that it aligns, so it would judge each system "
            "by other standards; use a pretrained aligner, such as embedding"
        )
    grammar = grammar_of(target)
    align = partial(separately_cached_alignments, model, cache=Cache() if cache else Cache(None))
    readers = [iter(lines) for _, lines in outputs]
    work = ((d, [tuple(islice(reader, len(d.reference))) for reader in readers]) for d in documents)

    def findings(item: tuple[Questions, list[tuple[str, ...]]]) -> list[Findings]:
        document, texts = item
        if not document.sentences:
            return [([], []) for _ in texts]
        reference, *translations = align_translations(
            document, [document.reference, *texts], target, align, tokenized=tokenized
        )
        return list(_findings(document, reference, translations, grammar))

    judged = map_in_threads(findings, work, worker_count([model]))
    by_document = list(tqdm(judged, "judging", len(documents), disable=None if progress else True))

    test_set = {"config": config, "split": split, "subset": subset}
    sampling = {"resamples": resamples, "seed": seed}
    lists = list(read_lines(word_lists)) if word_lists else None
    return Evaluation(
        signature=signature(test_set, documents, grammar, lists, aligner_name, model.fingerprint(), sampling),
        systems=tuple(_scores([name for name, _ in outputs], by_document, resamples, seed)),
        notes=tuple(_notes(target, documents)),
    )


def _findings(
    document: Questions, reference: Bitext, translations: Sequence[Bitext], grammar: Grammar | None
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
                    source=_source_words(pronoun, document.source),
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


def _source_words(pronoun: Pronoun, source: Side) -> Words:
    def sentence(mention: Mention) -> str:
        return source.text_of(source.sentences[source.sentence_at(mention.head)])

    noun = pronoun.antecedent
    return Words(
        pronoun=pronoun.mention.text,
        sentence=sentence(pronoun.mention),
        antecedent=noun.text if noun else None,
        antecedent_sentence=sentence(noun) if noun else None,
    )


def _target_words(pronoun: Pronoun, rendering: Rendering, aligned: Bitext) -> Words:
    def sentence(mention: Mention) -> str:
        words = aligned.block_of(last_word(aligned.source, mention.head)).target
        return aligned.target.text_of(aligned.target.span_of(words)) if words else ""

    used, noun = rendering.pronoun or rendering.repeated, rendering.antecedent
    return Words(
        pronoun=used.text if used else None,
        sentence=sentence(pronoun.mention),
        antecedent=noun.text if noun else None,
        antecedent_sentence=sentence(pronoun.antecedent) if pronoun.antecedent else None,
        pronoun_classes=tuple(sorted(used.classes)) if used else (),
        antecedent_classes=tuple(sorted(noun.classes)) if noun else (),
    )


def _scores(
    names: Sequence[str], by_document: Sequence[Sequence[Findings]], resamples: int, seed: int
) -> Iterator[SystemScore]:
    first = None
    for name, findings in zip(names, zip(*by_document, strict=True), strict=True):
        tallies = [results.tally(judgements) for judgements, _ in findings if judgements]
        samples = bootstrap.resampled([(t["correct"], t["n"]) for t in tallies], resamples, seed)
        judgements = tuple(judgement for found, _ in findings for judgement in found)
        total = results.tally(judgements)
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


def _notes(target: Language, documents: Sequence[Questions]) -> Iterator[str]:
    if target.agreement.scheme == "none":
        known = ", ".join(code for code in SHIPPED if shipped(code).agreement.scheme != "none")
        yield (
            f"there are agreement rules for {known} only, so {target.code} gets the reference match "
            "alone: a pronoun that differs from the reference's is wrong, even if it fits the system's noun"
        )
    if (count := sum(bool(document.pronouns) for document in documents)) < 10:
        yield (
            f"only {count} document{' has' if count == 1 else 's have'} a pronoun to judge; "
            "intervals and tests resample documents, and mean little with so few"
        )
