"""Every translation of some documents, judged."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from comealps_datasets.evaluation.agreement import Grammar, names_of
from comealps_datasets.evaluation.translation.aligned import Translation, aligned_translations
from comealps_datasets.evaluation.translation.instances import Instances, Pronoun
from comealps_datasets.evaluation.translation.names import renderings
from comealps_datasets.evaluation.translation.passages import passage
from comealps_datasets.evaluation.translation.renderings import Rendering, render
from comealps_datasets.evaluation.translation.results import Findings, Judgement, Name, PronounContext
from comealps_datasets.evaluation.translation.verdicts import REASONS, decides, judge
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Mention, Side


class Work(NamedTuple):
    instances: Instances
    outputs: list[tuple[str, ...]]  # the segments of each system


def judge_batch(pipeline: Pipeline, batch: Sequence[Work]) -> list[list[Findings]]:
    grammar, asked = Grammar(pipeline.target_language), [work for work in batch if work.instances.mentions]
    texts = [(instances, [instances.reference.segments, *outputs]) for instances, outputs in asked]
    aligned = iter(aligned_translations(texts, pipeline))
    return [
        _findings(instances, next(aligned), grammar) if instances.mentions else [([], []) for _ in outputs]
        for instances, outputs in batch
    ]


def _findings(instances: Instances, translations: Sequence[Translation], grammar: Grammar) -> list[Findings]:
    reference, *systems = translations
    document = instances.document
    others = {mention.mention_id: mention for mention in document.target_mentions}
    found: list[Findings] = [([], list(_names(instances, translation))) for translation in systems]
    for pronoun in instances.pronouns:
        mention, noun = pronoun.mention, pronoun.antecedent
        theirs = render(pronoun, reference, instances.given, grammar)
        if instances.reverse:
            source = _given_words(document.target, mention, noun, others)
        else:
            source = _stored_words(document.source, mention, noun)
        judgement = partial(
            Judgement,
            doc_id=document.doc_id,
            mention_id=mention.mention_id,
            segment=mention.segment,
            pronoun=mention.text,
            distance=pronoun.distance,
            source=source,
            reference=_target_words(pronoun, theirs, reference),
            reliability=mention.reliability,
            hard=pronoun.hard,
            reference_decides=decides(pronoun, theirs, grammar),
        )
        for (judgements, _), translation in zip(found, systems, strict=True):
            ours = render(pronoun, translation, instances.given, grammar)
            reason, output = judge(pronoun, ours, theirs, grammar), _target_words(pronoun, ours, translation)
            judgements.append(judgement(verdict=REASONS[reason].verdict, reason=reason, output=output))
    return found


def _names(instances: Instances, translation: Translation) -> Iterator[Name]:
    document = instances.document
    for mentions in instances.names:
        if len(found := renderings(mentions, translation)) > 1:
            name, chain = document.source.text_of(mentions[0].head), mentions[0].cluster_id
            yield Name(doc_id=document.doc_id, cluster_id=chain, name=name, renderings=tuple(found))


def _stored_words(side: Side, own: Mention, noun: Mention | None) -> PronounContext:
    return _words(side, range(own.sentence, own.sentence + 1), own, noun)


def _given_words(
    side: Side, english: Mention, noun: Mention | None, projections: dict[str, Mention]
) -> PronounContext:
    """A pronoun that has no place may be anywhere in its segment."""
    other = projections.get(noun.mention_id) if noun else None
    if own := projections.get(english.mention_id):
        return _stored_words(side, own, other)
    first, stop = (bisect_left(side.sentences, (english.segment + step, 0)) for step in (0, 1))
    return _words(side, range(first, stop), None, other)


def _words(side: Side, sentences: range, own: Mention | None, noun: Mention | None) -> PronounContext:
    earlier = range(noun.sentence, noun.sentence + 1) if noun else range(0)
    return PronounContext(
        pronoun=own.text if own else None,
        sentence=_text(side, sentences),
        antecedent=noun.text if noun else None,
        antecedent_sentence=_text(side, earlier) if noun else None,
        passage=passage(
            side,
            sentences,
            earlier,
            {"pronoun": own.span if own else None, "antecedent": noun.head if noun else None},
        ),
    )


def _target_words(pronoun: Pronoun, rendering: Rendering, translation: Translation) -> PronounContext:
    used, verb, noun = rendering.pronoun or rendering.repeated, rendering.verb, rendering.antecedent
    side, own = translation.target, translation.sentences_of(pronoun.mention)
    earlier = translation.sentences_of(pronoun.antecedent) if pronoun.antecedent else range(0)
    shown = used or verb
    return PronounContext(
        pronoun=used.text if used else None,
        sentence=_text(side, own),
        antecedent=noun.text if noun else None,
        antecedent_sentence=_text(side, earlier) if pronoun.antecedent else None,
        pronoun_classes=names_of(rendering.classes),
        antecedent_classes=names_of(noun.classes) if noun else (),
        verb=verb.text if verb else None,
        passage=passage(
            side,
            own,
            earlier,
            {"pronoun": shown.span if shown else None, "antecedent": noun.span if noun else None},
        ),
    )


def _text(side: Side, sentences: range) -> str:
    if not sentences:
        return ""
    return side.text_of(side.sentences[sentences[0]]._replace(end=side.sentences[sentences[-1]].end))
