"""From the network's pairwise probabilities to chains, with the constraints that hold of whole chains."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from comealps_datasets.languages.record import Language
from comealps_datasets.models.config import Scheme
from comealps_datasets.models.headword.chains import Chains, LinkScore
from comealps_datasets.models.headword.participants import Participants, participants
from comealps_datasets.models.headword.predictions import Decoded, NetworkOutput, Prediction
from comealps_datasets.text.speakers import Turn

RULES_VERSION = "2"  # in the fingerprint; raise it when a rule here, or of the participants, changes

_REPEATED = LinkScore(0.97, 3.5)
_EVENT_CONFIDENCE = 0.6


def link(output: NetworkOutput, scheme: Scheme, language: Language, turns: Sequence[Turn] = ()) -> Decoded:
    """The chains include singletons if `scheme` has them."""
    found = output.candidates
    knows_persons = output.parse or language.speech.speaker_pronouns
    known = participants(output, turns, language) if knows_persons else Participants({}, {})
    constraints = defaultdict(dict, known.constraints)
    for number, mention in enumerate(found):
        if (group := _pronoun_group(mention, output, language)) is not None:
            constraints[number]["pronoun"] = group
    for whole, part in _inside_coordinations(output):
        constraints[whole]["coordination", whole], constraints[part]["coordination", whole] = "whole", "part"
    chains = Chains(constraints)
    for number, (antecedent, score) in (_repeated_names(output, language) | known.rule_links).items():
        if chains.are_compatible(number, antecedent):
            chains.join(number, antecedent, score)
    for number, distribution in enumerate(output.distributions):
        if number not in chains.links:
            chains.choose(number, distribution)

    members = defaultdict(list)
    for number in range(len(found)):
        members[chains.chain_of(number)].append(number)
    linked = [_with_scores(numbers, chains, found) for numbers in members.values() if len(numbers) > 1]
    singletons = [found[n] for n, *others in members.values() if not others and found[n].confidence > 0.5]
    entities = [_without_unlikely_event(entity, output) for entity in linked]
    if scheme.singletons:
        entities += ([mention] for mention in singletons)
    phrases = [m for n, m in enumerate(found) if len(members[chains.chain_of(n)]) > 1 or m.confidence > 0.5]
    return Decoded(_distinct(entities, scheme.singletons), phrases, output.tags)


def _pronoun_group(mention: Prediction, output: NetworkOutput, language: Language) -> int | None:
    """A chain has pronouns of one group, so `he` and `they` cannot corefer through one noun."""
    groups = enumerate(language.models.pronoun_groups if mention.start == mention.end else ())
    return next((number for number, forms in groups if output.forms[mention.head] in forms), None)


def _inside_coordinations(output: NetworkOutput) -> Iterator[tuple[int, int]]:
    """`its` in `the firm and its others` does not refer to the whole."""
    pronouns = {m.head: number for number, m in enumerate(output.candidates) if m.upos == "PRON"}
    for whole, mention in enumerate(output.candidates):
        for word in range(mention.head + 2, mention.end + 1):
            if output.tags[word - 1] == "CCONJ" and word in pronouns:
                yield whole, pronouns[word]


def _repeated_names(output: NetworkOutput, language: Language) -> dict[int, tuple[int, LinkScore]]:
    """A coordination of names that comes again word for word is the same people."""
    firsts: dict[tuple[str, ...], int] = {}
    rule_links = {}
    for number, mention in enumerate(output.candidates):
        words, tags = output.words_of(mention), output.tags[mention.start : mention.end + 1]
        is_coordination = any(word in language.coordinators for word in words[1:-1])
        if is_coordination and set(tags) <= {"PROPN", "CCONJ", "PUNCT"} and mention.confidence > 0.5:
            antecedent = firsts.setdefault(tuple(words), number)
            if output.candidates[antecedent].end < mention.start:
                rule_links[number] = antecedent, _REPEATED
    return rule_links


def _with_scores(numbers: Sequence[int], chains: Chains, found: Sequence[Prediction]) -> list[Prediction]:
    """The mention that has no link takes the scores of the chain's first link."""
    first = next(chains.links[number] for number in numbers if number in chains.links)
    return [replace(found[number], **chains.links.get(number, first)._asdict()) for number in numbers]


def _without_unlikely_event(entity: list[Prediction], output: NetworkOutput) -> list[Prediction]:
    """A verb is an event mention only if a confident anaphor follows, by the next sentence."""
    first, second = entity[:2]
    distance = output.sentence_of[second.head] - output.sentence_of[first.head]
    is_likely = not _is_verb(second) and distance <= 1 and second.confidence >= _EVENT_CONFIDENCE
    return [mention for mention in entity if not _is_verb(mention) or (mention is first and is_likely)]


def _is_verb(mention: Prediction) -> bool:
    return mention.upos in ("VERB", "AUX") and mention.start == mention.end


def _outermost(entity: list[Prediction]) -> list[Prediction]:
    """`my friend Jeff` and its `Jeff` are one mention, found at two anchors."""
    widest: dict[int, int] = {}
    for mention in entity:
        widest[mention.end] = min(mention.start, widest.get(mention.end, mention.start))
    return [mention for mention in entity if mention.upos == "PRON" or mention.start == widest[mention.end]]


def _distinct(entities: list[list[Prediction]], singletons: bool) -> list[list[Prediction]]:
    """Two anchors can predict one span; a chain's beats a singleton's, then the more confident wins."""
    ranked = sorted(((len(e) > 1, m.confidence, m) for e in entities for m in e), key=lambda row: row[:2])
    owner = {(mention.start, mention.end): mention for *_, mention in ranked}
    kept = [
        [mention for mention in entity if owner[mention.start, mention.end] is mention] for entity in entities
    ]
    kept = [_outermost(entity) for entity in kept]
    ordered = [sorted(e, key=lambda m: (m.start, -m.end)) for e in kept if len(e) >= (1 if singletons else 2)]
    return sorted(ordered, key=lambda entity: (entity[0].start, -entity[0].end))
