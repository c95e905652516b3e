"""Where a pronoun that the translation leaves out would stand, unless its sentence was recast.

One linear model chooses among the gaps between words, and a second says if the pronoun was dropped there.
Both go by the links and tags of its neighbours, so what they learnt on Chinese carries over to others.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import exp, log
from typing import NamedTuple

from comealps_datasets.languages.record import Language
from comealps_datasets.records.document import Document, SourceMention, Zero
from comealps_datasets.steps.fitted import Features, fitted, probability, score
from comealps_datasets.steps.projection.bitext import Bitext, is_punctuation
from comealps_datasets.steps.projection.missing import Missing, may_be_dropped

_CLASSES = ("conjunctions", "adpositions", "auxiliaries", "articles", "particles", "pronouns")


class Best(NamedTuple):
    gap: int
    chance: float


def with_zeros(document: Document, text: Bitext, min_confidence: float) -> Document:
    model = fitted("zeros")
    taken: dict[tuple[int, int], Zero] = {}
    for pronoun in missing_pronouns(document.source_mentions, text):
        best = best_gap(pronoun, model["place"])
        mention, confidence = pronoun.mention, round(confidence_of(pronoun, best, model["dropped"]), 3)
        if confidence >= model["threshold"] and confidence * (mention.confidence or 1.0) >= min_confidence:
            place = mention.segment, pronoun.position(best.gap)
            if place not in taken or (taken[place].confidence or 0) < confidence:
                taken[place] = Zero(
                    mention_id=mention.mention_id,
                    cluster_id=mention.cluster_id,
                    segment=place[0],
                    position=place[1],
                    confidence=confidence,
                )
    dropped = {zero.mention_id for zero in taken.values()}
    sources = (
        replace(m, projection="dropped") if m.mention_id in dropped else m for m in document.source_mentions
    )
    return replace(
        document, source_mentions=tuple(sources), target_zeros=tuple(taken[p] for p in sorted(taken))
    )


def missing_pronouns(mentions: Iterable[SourceMention], text: Bitext) -> Iterator[Missing]:
    """Those that the target's language may drop, and whose neighbours have a translation."""
    for mention in mentions:
        if mention.projection not in ("projected", "low_confidence") and may_be_dropped(mention, text):
            pronoun = Missing(mention, text)
            if pronoun.gaps:
                yield pronoun


def _signs(pronoun: Missing, gap: int) -> list[str]:
    left, right, lists = pronoun.form(gap - 1), pronoun.form(gap), pronoun.text.target_lists
    signs = [f"left is {_class(left, lists)}", f"right is {_class(right, lists)}"]
    signs += [f"left {left}", f"right {right}", f"from {pronoun.origin(gap - 1)}, {pronoun.origin(gap)}"]
    if pronoun.text.readings:
        tags = [pronoun.tag(word) for word in range(gap - 1, gap + 2)]
        signs += [f"tag left {tags[0]}", f"tag right {tags[1]}", f"tags around {tags[0]} {tags[1]}"]
        signs += ["follows its verb"] * bool(pronoun.link_to_verb(gap))
        signs += [f"next tags {tags[1]} {tags[2]}"]
        for side, nouns in zip(("before", "after"), pronoun.nouns_before_verb(gap), strict=True):
            signs += {f"noun {side}, from {pronoun.origin(noun)}" for noun in nouns}
            signs += [f"noun {side}"] * bool(nouns)
    if starts := pronoun.starts_clause(gap):
        signs += ["starts a clause", f"starts a clause, in the source {pronoun.opens_clause}"]
    if is_punctuation(right) or pronoun.is_cut(gap):
        signs += [f"ends a clause, in the source {not pronoun.ahead}"]
    for name, place in pronoun.anchors.items():
        between = range(min(gap, place), max(gap, place))
        if any(pronoun.starts_clause(word + 1) for word in between):
            signs += [f"in another clause than {name}"]
            continue
        signs += [f"{name} {max(min(gap - place, 3), -4):+}"]
        if gap <= place and starts:
            signs += [f"starts the clause of {name}"]
        if gap < place and all(pronoun.origin(word) in ("nowhere", "own") for word in between):
            signs += [f"only unlinked words before {name}"]
    return signs


def gap_features(pronoun: Missing, gap: int) -> Features:
    return _by_role(pronoun, _signs(pronoun, gap))


def _by_role(pronoun: Missing, signs: Iterable[str]) -> dict[str, float]:
    """A subject and an object stand in different places, so only `either` borrows their weights."""
    roles = {pronoun.role: 1.0} | ({"subject": 0.5, "object": 0.5} if pronoun.role == "either" else {})
    return {f"{role}: {sign}": share for sign in signs for role, share in roles.items()}


def best_gap(pronoun: Missing, weights: Features) -> Best:
    scores = {gap: score(weights, gap_features(pronoun, gap)) for gap in pronoun.gaps}
    gap = max(scores, key=scores.__getitem__)
    return Best(gap, 1 / sum(exp(each - scores[gap]) for each in scores.values()))


def confidence_of(pronoun: Missing, best: Best, weights: Features) -> float:
    """Gold data marks few dropped objects and possessives, but they are if their verb or noun is there."""
    if pronoun.is_filled(best.gap) or pronoun.is_in_set_phrase(best.gap):
        return 0.0
    link = 0.0
    if pronoun.role == "possessive" and pronoun.ahead[:1] == pronoun.content[:1]:
        link = pronoun.text.targets(pronoun.content[:1]).get(best.gap, 0.0)
    elif pronoun.role in ("object", "either"):
        link = pronoun.link_to_verb(best.gap)
    return best.chance * max(probability(weights, evidence(pronoun, best)), link)


def evidence(pronoun: Missing, best: Best) -> Features:
    """Of a clause that is still there, and lacks only the pronoun."""
    text, forms = pronoun.text, pronoun.text.source.forms
    neighbours = pronoun.ahead + pronoun.behind
    near = (pronoun.form(word) for word in range(best.gap - 3, best.gap + 3))
    before = _class(forms[pronoun.behind[0]], text.source_lists) if pronoun.behind else "nothing"
    signs = [
        "bias",
        f"pronoun {pronoun.mention.text.casefold()}",
        f"source before is {before}",
        f"first content word is linked {bool(text.targets(pronoun.content[:1]))}",
        f"is linked {bool(text.targets([pronoun.word]))}",
        f"its person is near {pronoun.mention.person in map(text.target_lists.person, near)}",
        *(
            sign
            for sign in _signs(pronoun, best.gap)
            if sign.startswith(("from", "starts", "ends", "left is", "right is", "tag ", "noun", "follows"))
        ),
    ]
    linked = sum(max(text.targets([word]).values(), default=0.0) for word in neighbours) / len(neighbours)
    return _by_role(pronoun, signs) | {"place": log(best.chance), "neighbours linked": linked}


def _class(form: str, language: Language) -> str:
    if is_punctuation(form):
        return "punctuation"
    return next((name for name in _CLASSES if form in getattr(language, name)), "open")
