"""From the network's probabilities to chains. It scores pairs; what holds of whole chains is added here."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from comealps_datasets.languages.record import Language
from comealps_datasets.models.config import Scheme
from comealps_datasets.models.headword.analysis import Analysis, Evidence, Prediction
from comealps_datasets.models.headword.chains import Chains, Link
from comealps_datasets.models.headword.participants import Participants, participants
from comealps_datasets.text.speakers import Turn

RULES_VERSION = "2"  # in the fingerprint; raise it when a rule here, or of the participants, changes

_REPEATED = Link(0.97, 3.5)
_EVENT_CONFIDENCE = 0.6


def link(evidence: Evidence, scheme: Scheme, language: Language, turns: Sequence[Turn] = ()) -> Analysis:
    """The chains include singletons if `scheme` has them."""
    found = evidence.candidates
    knows_persons = evidence.parse or language.speech.speaker_pronouns
    known = participants(evidence, turns, language) if knows_persons else Participants({}, {})
    traits = defaultdict(dict, known.traits)
    for number, mention in enumerate(found):
        if (group := _pronoun_group(mention, evidence, language)) is not None:
            traits[number]["pronoun"] = group
    for whole, part in _inside_coordinations(evidence):
        traits[whole]["coordination", whole], traits[part]["coordination", whole] = "whole", "part"
    chains = Chains(traits)
    for number, (leader, how) in (_repeated_names(evidence, language) | known.followers).items():
        if chains.fit(number, leader):
            chains.join(number, leader, how)
    for number, choice in enumerate(evidence.choices):
        if number not in chains.links:
            chains.choose(number, choice)

    members = defaultdict(list)
    for number in range(len(found)):
        members[chains.chain_of(number)].append(number)
    linked = [_rated(numbers, chains, found) for numbers in members.values() if len(numbers) > 1]
    lone = [found[n] for n, *others in members.values() if not others and found[n].confidence > 0.5]
    entities = [_without_doubtful_event(entity, evidence) for entity in linked]
    if scheme.singletons:
        entities += ([mention] for mention in lone)
    phrases = [m for n, m in enumerate(found) if len(members[chains.chain_of(n)]) > 1 or m.confidence > 0.5]
    return Analysis(_distinct(entities, scheme.singletons), phrases, evidence.tags)


def _pronoun_group(mention: Prediction, evidence: Evidence, language: Language) -> int | None:
    """Pronouns of different groups never meet, so `he` and `they` cannot both be led to one noun."""
    groups = enumerate(language.models.pronoun_groups if mention.start == mention.end else ())
    return next((number for number, forms in groups if evidence.forms[mention.head] in forms), None)


def _inside_coordinations(evidence: Evidence) -> Iterator[tuple[int, int]]:
    """`its` in `the firm and its rivals` does not refer to the whole."""
    pronouns = {m.head: number for number, m in enumerate(evidence.candidates) if m.upos == "PRON"}
    for whole, mention in enumerate(evidence.candidates):
        for word in range(mention.head + 2, mention.end + 1):
            if evidence.tags[word - 1] == "CCONJ" and word in pronouns:
                yield whole, pronouns[word]


def _repeated_names(evidence: Evidence, language: Language) -> dict[int, tuple[int, Link]]:
    """A coordination of names that comes again word for word is the same people."""
    firsts: dict[tuple[str, ...], int] = {}
    followers = {}
    for number, mention in enumerate(evidence.candidates):
        words, tags = evidence.words_of(mention), evidence.tags[mention.start : mention.end + 1]
        is_coordination = any(word in language.coordinators for word in words[1:-1])
        if is_coordination and set(tags) <= {"PROPN", "CCONJ", "PUNCT"} and mention.confidence > 0.5:
            leader = firsts.setdefault(tuple(words), number)
            if evidence.candidates[leader].end < mention.start:
                followers[number] = leader, _REPEATED
    return followers


def _rated(numbers: Sequence[int], chains: Chains, found: Sequence[Prediction]) -> list[Prediction]:
    """One mention has made no link; it is as sure as the first that was made."""
    first = next(chains.links[number] for number in numbers if number in chains.links)
    return [replace(found[number], **chains.links.get(number, first)._asdict()) for number in numbers]


def _without_doubtful_event(entity: list[Prediction], evidence: Evidence) -> list[Prediction]:
    """A verb stands for an event only if the next sentence at the latest surely takes it up."""
    first, second = entity[:2]
    distance = evidence.sentence_of[second.head] - evidence.sentence_of[first.head]
    is_sound = not _is_verb(second) and distance <= 1 and second.confidence >= _EVENT_CONFIDENCE
    return [mention for mention in entity if not _is_verb(mention) or (mention is first and is_sound)]


def _is_verb(mention: Prediction) -> bool:
    return mention.upos in ("VERB", "AUX") and mention.start == mention.end


def _outermost(entity: list[Prediction]) -> list[Prediction]:
    """`my friend Jeff` and its `Jeff` are one mention, found at two anchors."""
    widest: dict[int, int] = {}
    for mention in entity:
        widest[mention.end] = min(mention.start, widest.get(mention.end, mention.start))
    return [mention for mention in entity if mention.upos == "PRON" or mention.start == widest[mention.end]]


def _distinct(entities: list[list[Prediction]], singletons: bool) -> list[list[Prediction]]:
    """Two anchors can predict one span; it stays with the surer, and a chain's before a singleton's."""
    ranked = sorted(((len(e) > 1, m.confidence, m) for e in entities for m in e), key=lambda row: row[:2])
    owner = {(mention.start, mention.end): mention for *_, mention in ranked}
    kept = [
        [mention for mention in entity if owner[mention.start, mention.end] is mention] for entity in entities
    ]
    kept = [_outermost(entity) for entity in kept]
    ordered = [sorted(e, key=lambda m: (m.start, -m.end)) for e in kept if len(e) >= (1 if singletons else 2)]
    return sorted(ordered, key=lambda entity: (entity[0].start, -entity[0].end))
