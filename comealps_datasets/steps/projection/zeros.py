"""Where a pronoun that the translation leaves out would stand, unless its clause was recast.

The tree decides. In Chinese and Japanese, whose parses are the least accurate, two linear models do: one
chooses among the gaps between words, and one says if the pronoun was dropped there.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import exp, log
from typing import NamedTuple

from comealps_datasets.records.document import Document, SourceMention, Zero
from comealps_datasets.steps.fitted import Features, fitted, probability, score
from comealps_datasets.steps.projection.bitext import Bitext
from comealps_datasets.steps.projection.missing import MissingPronoun
from comealps_datasets.steps.projection.pronouns import is_one_word_pronoun

MIN_CONFIDENCE = 0.5

_AGREEING, _UNMARKED = 0.97, 0.8  # the confidence where a verb shows the subject's person, and elsewhere


class Gap(NamedTuple):
    word: int  # the one after it
    confidence: float


def with_zeros(document: Document, text: Bitext, min_confidence: float) -> Document:
    taken: dict[tuple[int, int], Zero] = {}
    for pronoun in missing_pronouns(document.source_mentions, text):
        mention, gap = pronoun.mention, _dropped_at(pronoun)
        if not gap or gap.confidence < max(MIN_CONFIDENCE, min_confidence / (mention.confidence or 1.0)):
            continue
        place = mention.segment, pronoun.position(pronoun.start_of_phrase(gap.word))
        if place not in taken or (taken[place].confidence or 0) < gap.confidence:
            taken[place] = Zero(
                mention_id=mention.mention_id,
                cluster_id=mention.cluster_id,
                segment=place[0],
                position=place[1],
                confidence=round(gap.confidence, 3),
            )
    dropped = {zero.mention_id for zero in taken.values()}
    sources = (
        replace(m, projection="dropped") if m.mention_id in dropped else m for m in document.source_mentions
    )
    return replace(
        document, source_mentions=tuple(sources), target_zeros=tuple(taken[p] for p in sorted(taken))
    )


def missing_pronouns(mentions: Iterable[SourceMention], text: Bitext) -> Iterator[MissingPronoun]:
    """Those that the target's language may drop, and whose neighbours have a translation."""
    roles = text.target_language.dropping.roles
    for mention in mentions if roles else ():
        is_personal = mention.pronoun_type in ("personal", "possessive")
        is_missing = mention.projection not in ("projected", "low_confidence")
        if is_missing and is_personal and is_one_word_pronoun(mention, text):
            pronoun = MissingPronoun(mention, text)
            if pronoun.role in roles and pronoun.gaps:
                yield pronoun


def _dropped_at(pronoun: MissingPronoun) -> Gap | None:
    dropping, model = pronoun.text.target_language.dropping, fitted("zeros")
    if pronoun.text.target.lang not in model["languages"] or (
        dropping.verb_final and pronoun.role == "object"
    ):
        return _by_tree(pronoun)
    gap = best_gap(pronoun, model["place"])
    near = map(pronoun.form, (gap.word, *pronoun.anchors.values()))
    if any(form in dropping.set_phrases for form in near):
        return None
    # The corpora mark too few objects for the model to learn their commonest place.
    if pronoun.role == "object" and not pronoun.fillers() and (end := pronoun.end_of_verb()):
        return Gap(end, _UNMARKED * pronoun.support)
    if pronoun.is_filled(gap.word):
        return None
    dropped = probability(model["dropped"], dropping_features(pronoun, gap))
    return Gap(gap.word, min(dropped / model["marked"], 0.99))


def _by_tree(pronoun: MissingPronoun) -> Gap | None:
    parse, head = pronoun.parse, pronoun.governor
    if head is None or pronoun.fillers():
        return None
    if pronoun.role == "possessive":
        start = min([head, *parse.dependents(head, "amod", "nummod", "compound")])
        return Gap(start, _UNMARKED * pronoun.support) if parse[head].upos == "NOUN" else None
    verbs = [w for w in (head, *parse.dependents(head, "aux", "cop")) if parse[w].upos in ("VERB", "AUX")]
    forms = {parse[verb].features.verb_form for verb in verbs}
    is_attribute = forms == {"Part"} and parse[head].relation in ("acl", "amod")
    if not verbs or (pronoun.role == "subject" and (is_attribute or not forms & {"Fin", "Part", ""})):
        return None
    persons = {parse[verb].features.person for verb in verbs} - {""} if pronoun.role == "subject" else set()
    # Many languages address people in the third person.
    if persons and pronoun.mention.person != 2 and str(pronoun.mention.person) not in persons:
        return None
    return Gap(_beside_verb(pronoun, [head, *verbs]), (_AGREEING if persons else _UNMARKED) * pronoun.support)


def _beside_verb(pronoun: MissingPronoun, verbs: Sequence[int]) -> int:
    """A subject stands before its verb's clitics and negation, and in a verb-final clause its objects too."""
    parse, start, is_final = pronoun.parse, min(verbs), pronoun.text.target_language.dropping.verb_final
    if pronoun.role == "object":
        return start if is_final else verbs[0] + 1
    for child in reversed([child for child in parse.children[verbs[0]] if child < start]):
        token, words = parse[child], parse.subtree(child)
        is_clitic = token.upos == "PRON" and token.features.pron_type == "Prs"
        is_adverb = (
            token.upos in ("ADV", "PART") and min(pronoun.text.sources(child), default=0) > pronoun.word
        )
        is_argument = is_final and token.relation in ("obj", "iobj", "obl", "xcomp", "compound")
        if words[-1] != start - 1 or not (is_clitic or is_adverb or is_argument):
            break
        start = words[0]
    return start


def gap_features(pronoun: MissingPronoun, gap: int) -> Features:
    return _by_role(pronoun, pronoun.place_features(gap))


def _by_role(pronoun: MissingPronoun, names: Iterable[str]) -> dict[str, float]:
    roles = [pronoun.role, *[f"verb-final {pronoun.role}"] * pronoun.text.target_language.dropping.verb_final]
    return {f"{role}: {name}": 1.0 for name in names for role in roles}


def best_gap(pronoun: MissingPronoun, weights: Features) -> Gap:
    """With its probability among the gaps."""
    scores = {gap: score(weights, gap_features(pronoun, gap)) for gap in pronoun.gaps}
    gap = max(scores, key=scores.__getitem__)
    return Gap(gap, 1 / sum(exp(each - scores[gap]) for each in scores.values()))


def dropping_features(pronoun: MissingPronoun, gap: Gap) -> Features:
    names = [*pronoun.clause_features(), *pronoun.context_features(gap.word)]
    neighbours = pronoun.ahead + pronoun.behind
    linked = sum(max(pronoun.text.targets([word]).values(), default=0.0) for word in neighbours)
    return {f"{pronoun.role}: {name}": 1.0 for name in names} | {
        "place": log(gap.confidence),
        "neighbours linked": linked / max(len(neighbours), 1),
        "governor's link": pronoun.support,
    }
