"""`reliability`: the probability that a link is right, by a logistic model for each resolver."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import log, log1p

from comealps_datasets.records.document import Document, Mention, Side, SourceMention
from comealps_datasets.records.parse import Token
from comealps_datasets.steps.fitted import Features, fitted, probability
from comealps_datasets.text.morphology import agrees

_MAX_MARGIN = 9.0  # past it, a wider margin says no more
_LONGEST_PATH = 20  # links back towards the noun, which keeps a chain of thousands of pronouns linear


def weights_for(resolver: Mapping[str, str]) -> Features | None:
    """By a resolver's fingerprint. Other weights, rules or schemes make other errors, and get no rating."""
    for model in fitted("reliability")["models"].values():
        if model["resolver"].items() <= resolver.items():
            return dict(model["weights"])
    return None


def with_reliability(document: Document, weights: Features) -> Document:
    ratings = {
        mention.mention_id: round(probability(weights, features), 3)
        for mention, _, features in links(document)
    }
    mentions = (replace(m, reliability=ratings.get(m.mention_id)) for m in document.source_mentions)
    return replace(document, source_mentions=tuple(mentions))


def links(document: Document) -> Iterator[tuple[SourceMention, SourceMention, Features]]:
    """Each mention that has an antecedent, the antecedent that is rated, and the link's features."""
    by_id = {mention.mention_id: mention for mention in document.source_mentions}
    targets = {mention.mention_id: mention for mention in document.target_mentions}
    nouns = {mention.nominal_antecedent_id for mention in document.source_mentions}
    paths: dict[str, list[SourceMention]] = defaultdict(list)  # by chain: its mentions since its last noun
    for mention in document.source_mentions:
        path = paths[mention.cluster_id]
        if antecedent := by_id.get(mention.nominal_antecedent_id or mention.antecedent_id or ""):
            between = path[-_LONGEST_PATH:] if mention.nominal_antecedent_id else []
            features = _of_resolver(mention, between, antecedent)
            features |= _of_text(mention, antecedent, document.source)
            if mention.mention_id in targets and antecedent.mention_id in targets:
                pair = targets[mention.mention_id], targets[antecedent.mention_id]
                features |= _of_translation(*pair, document.target)
            # Every feature has a weight for all mentions, and a correction for each family of them.
            family, kind = kind_of(mention)
            own = {f"{family}: {name}": value for name, value in features.items()}
            yield mention, antecedent, {"bias": 1.0, f"is {kind}": 1.0, **features, **own}
        path[:] = [] if mention.mention_id in nouns else [*path[-_LONGEST_PATH:], mention]


def kind_of(mention: SourceMention) -> tuple[str, str]:
    """A family of mentions that are resolved alike, and a kind within it."""
    if mention.type != "pronoun":
        return "noun", mention.type or "verb"
    if mention.person in (1, 2):
        is_speaker = (mention.person, mention.number) == (1, "singular")
        return "participant", "speaker" if is_speaker else f"person {mention.person}"
    if mention.pronoun_type in ("personal", "possessive"):
        if mention.gender in ("masculine", "feminine"):
            return "third person", "person"
        return "third person", "group" if mention.number == "plural" else "thing"
    return "other pronoun", mention.pronoun_type or "indefinite"


def _of_resolver(
    mention: SourceMention, between: Sequence[SourceMention], antecedent: SourceMention
) -> dict[str, float]:
    """A pronoun reaches its noun through the pronouns between them, and any of their links may be wrong."""
    joint = 1.0
    for step in (mention, *between):
        joint *= step.confidence or 1.0
    is_first = antecedent.antecedent_id is None
    return {
        "margin": _margin(mention),
        "least margin": min(map(_margin, (mention, *between))),
        "doubt": -log(max(joint, 0.05)),
        "pronouns between": log1p(len(between)),
        "possessive": mention.pronoun_type == "possessive",
        "antecedent is first": is_first,
        "antecedent's margin": 0.0 if is_first else _margin(antecedent),
    }


def _margin(mention: SourceMention) -> float:
    """On a scale that counts the first doublings of the odds most. A link by rule has none."""
    return log1p(min(max(mention.margin or 0.0, 0.0), _MAX_MARGIN))


def _token(mention: Mention, side: Side) -> Token:
    return side.parse[side.words_in(mention.head).start]


def _of_text(mention: SourceMention, antecedent: SourceMention, side: Side) -> dict[str, float]:
    head, theirs = (side.text_of(m.head).casefold() for m in (mention, antecedent))
    words = side.words_in(mention.head).start - side.words_in(antecedent.head).start
    has_noun = mention.nominal_antecedent_id is not None
    roles = [_token(m, side).relation for m in (mention, antecedent)]
    is_coordination = bool(side.parse.dependents(side.words_in(antecedent.head).start, "conj"))
    numbers = {mention.number, antecedent.number} - {None}
    return {
        "sentences apart": log1p(mention.sentence - antecedent.sentence),
        "words apart": log1p(abs(words)) / 2,
        "same head": head == theirs,
        "same words": mention.text.casefold() == antecedent.text.casefold(),
        "antecedent is a name": antecedent.type == "name",
        "antecedent is a verb": antecedent.type is None,
        "antecedent's length": log(len(side.words_in(antecedent.span))),
        "no noun": not has_noun,
        "numbers differ": has_noun and len(numbers) > 1 and not is_coordination,
        "antecedent is a coordination": is_coordination,
        "is a subject": roles[0] == "nsubj",
        "is an expletive": roles[0] == "expl",
        "antecedent is a subject": roles[1] == "nsubj",
        "antecedent is a modifier": roles[1] in ("nmod", "compound", "obl"),
    }


def _of_translation(mention: Mention, antecedent: Mention, side: Side) -> dict[str, float]:
    """If `it` became `elle` and its noun became masculine, the link is probably wrong."""
    if mention.type != "pronoun":
        is_same = side.text_of(mention.head).casefold() == side.text_of(antecedent.head).casefold()
        return {"translated alike" if is_same else "translated apart": 1.0}
    if antecedent.type == "pronoun":
        return {}
    pronoun = _token(mention, side)
    if pronoun.features.pron_type == "Dem":
        return {"translated as a demonstrative": 1.0}
    verdict = agrees(pronoun, _token(antecedent, side))
    return {} if verdict is None else {"agrees" if verdict else "disagrees": 1.0}
