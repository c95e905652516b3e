"""Every translation of one document, judged."""

from collections.abc import Iterator, Sequence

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
    expected = [render(pronoun, reference, grammar) for pronoun in document.pronouns]
    shared = [
        (_source_words(pronoun, document.source), _target_words(pronoun, theirs, reference))
        for pronoun, theirs in zip(document.pronouns, expected, strict=True)
    ]
    for aligned in translations:
        judgements = []
        for pronoun, theirs, words in zip(document.pronouns, expected, shared, strict=True):
            ours = render(pronoun, aligned, grammar)
            reason = judge(pronoun, ours, theirs, grammar)
            judgements.append(
                Judgement(
                    doc_id=document.doc_id,
                    mention_id=pronoun.mention.mention_id,
                    segment=pronoun.mention.segment,
                    distance=pronoun.distance,
                    verdict=REASONS[reason].verdict,
                    reason=reason,
                    source=words[0],
                    reference=words[1],
                    output=_target_words(pronoun, ours, aligned),
                    reliability=pronoun.mention.reliability,
                    hard=pronoun.is_hard(grammar),
                    reference_decides=decides(pronoun, theirs, grammar),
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
