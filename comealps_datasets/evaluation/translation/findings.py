"""Every translation of one document, judged."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from comealps_datasets.evaluation.translation.names import renderings
from comealps_datasets.evaluation.translation.passages import passage
from comealps_datasets.evaluation.translation.questions import Pronoun, Questions, last_word
from comealps_datasets.evaluation.translation.renderings import Rendering, render
from comealps_datasets.evaluation.translation.results import Judgement, Name, Words
from comealps_datasets.evaluation.translation.verdicts import REASONS, decides, judge
from comealps_datasets.records.document import Mention, Side
from comealps_datasets.steps.projection.bitext import Bitext
from comealps_datasets.text.grammars.base import Grammar

Findings = tuple[list[Judgement], list[Name]]  # of one system in one document


def findings(
    document: Questions, reference: Bitext, translations: Sequence[Bitext], grammar: Grammar | None
) -> Iterator[Findings]:
    asked = [_judge_of(pronoun, document, reference, grammar) for pronoun in document.pronouns]
    for aligned in translations:
        judgements = [judged(aligned) for judged in asked]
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


def _judge_of(
    pronoun: Pronoun, document: Questions, reference: Bitext, grammar: Grammar | None
) -> Callable[[Bitext], Judgement]:
    """What the source and the reference settle is found once, for all systems."""
    theirs = render(pronoun, reference, grammar)
    judgement = partial(
        Judgement,
        doc_id=document.doc_id,
        mention_id=pronoun.mention.mention_id,
        segment=pronoun.mention.segment,
        distance=pronoun.distance,
        source=_source_words(pronoun, document.source),
        reference=_target_words(pronoun, theirs, reference),
        reliability=pronoun.mention.reliability,
        hard=pronoun.is_hard(grammar),
        reference_decides=decides(pronoun, theirs, grammar),
    )

    def judged(aligned: Bitext) -> Judgement:
        ours = render(pronoun, aligned, grammar)
        reason = judge(pronoun, ours, theirs, grammar)
        output = _target_words(pronoun, ours, aligned)
        return judgement(verdict=REASONS[reason].verdict, reason=reason, output=output)

    return judged


def _source_words(pronoun: Pronoun, source: Side) -> Words:
    def sentence(mention: Mention) -> str:
        return source.text_of(source.sentences[source.sentence_at(mention.head)])

    own, noun = pronoun.mention, pronoun.antecedent
    return Words(
        pronoun=own.text,
        sentence=sentence(own),
        antecedent=noun.text if noun else None,
        antecedent_sentence=sentence(noun) if noun else None,
        passage=passage(
            source,
            source.words_in(own.head),
            [source.words_in(noun.head)] if noun else [],
            {"pronoun": own.span, "antecedent": noun.head if noun else None},
        ),
    )


def _target_words(pronoun: Pronoun, rendering: Rendering, aligned: Bitext) -> Words:
    def block(mention: Mention) -> range:
        return aligned.block_of(last_word(aligned.source, mention.head)).target

    def text(words: range) -> str:
        return aligned.target.text_of(aligned.target.span_of(words)) if words else ""

    used, noun = rendering.pronoun or rendering.repeated, rendering.antecedent
    own, earlier = block(pronoun.mention), block(pronoun.antecedent) if pronoun.antecedent else range(0)
    return Words(
        pronoun=used.text if used else None,
        sentence=text(own),
        antecedent=noun.text if noun else None,
        antecedent_sentence=text(earlier) if pronoun.antecedent else None,
        pronoun_classes=tuple(sorted(used.classes)) if used else (),
        antecedent_classes=tuple(sorted(noun.classes)) if noun else (),
        passage=passage(
            aligned.target,
            own,
            [earlier],
            {"pronoun": used.span if used else None, "antecedent": noun.span if noun else None},
        ),
    )
