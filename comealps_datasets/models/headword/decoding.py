"""From antecedent scores to chains, one sub-document after another."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn import functional

from comealps_datasets.models.headword.config import Scheme
from comealps_datasets.models.headword.gold import UPOS
from comealps_datasets.models.headword.network import Network
from comealps_datasets.models.headword.scorer import Candidates
from comealps_datasets.models.headword.windows import Words

OVERLAP_WORDS = 400  # every candidate this near to a sub-document's end stays in view for the next
REMEMBERED = 300  # and so do this many earlier mentions: the first and the last of the latest chains,
LONE_NAMES = 60  # and this many names that are in no chain yet

# The scorer sees pairs, so it can lead `he` and `they` to one noun. `it` is left out: a firm is `they` too.
_GENDERS = {
    form: forms
    for forms in ("he him his himself", "she her hers herself", "they them their theirs themselves")
    for form in forms.split()
}


@dataclass(frozen=True, slots=True)
class Prediction:
    """A mention, by word indices; `end` is inclusive."""

    start: int
    end: int
    head: int
    upos: str
    confidence: float


@dataclass(frozen=True)
class Analysis:
    chains: list[list[Prediction]]
    phrases: list[Prediction]  # every likely mention, whether or not it is in a chain
    tags: list[str]  # each word's part of speech


class Chains:
    """Each candidate chooses its chain once, so sub-documents that overlap cannot disagree on it."""

    def __init__(self) -> None:
        self.chain_of: list[int] = []  # for each candidate, the first candidate of its chain
        self.members: dict[int, list[int]] = {}
        self.confidence: dict[int, float] = {}
        self.gender: dict[int, str] = {}  # of the chains whose pronouns have shown one

    def add(
        self, antecedents: Sequence[int], probabilities: Sequence[float], unlinked: float, gender: str = ""
    ) -> None:
        """Place the next candidate, given the probability of each antecedent and of having none."""
        number = len(self.chain_of)
        # Training spreads the probability over all mentions of the right chain, so it is summed again.
        support: dict[int, float] = defaultdict(float)
        for antecedent, probability in zip(antecedents, probabilities, strict=True):
            if antecedent < number:
                support[self.chain_of[antecedent]] += probability
        fitting = [chain for chain in support if not gender or self.gender.get(chain, gender) == gender]
        chain = max(fitting, key=support.__getitem__, default=number)
        if support[chain] <= unlinked:
            chain = number
        self.chain_of.append(chain)
        if gender:
            self.gender[chain] = gender
        if chain == number:
            return
        self.members.setdefault(chain, [chain]).append(number)
        self.confidence[number] = support[chain] / (unlinked + sum(support[other] for other in fitting))
        # A first mention has no link of its own; it is as sure as the link that made it one.
        self.confidence.setdefault(chain, self.confidence[number])

    def landmarks(self, numbers: Sequence[int]) -> set[int]:
        """Among `numbers`, the first and last mentions of the chains that were mentioned last."""
        chains = (self.members.get(self.chain_of[number]) for number in reversed(numbers))
        latest = list(dict.fromkeys((members[0], members[-1]) for members in chains if members))
        return {number for ends in latest[: REMEMBERED // 2] for number in ends}


def decode(
    network: Network,
    subdocuments: Iterable[tuple[Tensor, Words]],
    scheme: Scheme,
    index: int,
    forms: Sequence[str],
) -> Analysis:
    """The chains include singletons if `scheme`, which is the model's `index`th, has them."""
    chains = Chains()
    found: list[Prediction] = []
    carried: Candidates | None = None
    numbers: list[int] = []
    tags: list[str] = []
    for vectors, words in subdocuments:
        read = network.read(vectors, index)
        tags += [UPOS[tag] for tag in network.tagger(read).argmax(1).tolist()]
        _, fresh = network.propose(read, words)
        in_view = fresh if carried is None else fresh.after(carried)
        first = len(numbers)
        numbers += range(len(found), len(found) + len(fresh.head))
        found += _predictions(fresh)

        antecedents = network.scorer(in_view, first, network.architecture.antecedents)
        choices = functional.pad(antecedents.fine + scheme.link_bias, (1, 0)).softmax(1).tolist()
        for best, (unlinked, *probabilities) in zip(antecedents.best.tolist(), choices, strict=True):
            mention = found[len(chains.chain_of)]
            is_english_word = scheme.lang == "en" and mention.start == mention.end
            gender = _GENDERS.get(forms[mention.head].casefold(), "") if is_english_word else ""
            chains.add([numbers[place] for place in best], probabilities, unlinked, gender)

        landmarks, near = chains.landmarks(numbers), words.offset + len(words) - OVERLAP_WORDS
        lone = [n for n in numbers if n not in chains.confidence and found[n].upos == "PROPN"]
        landmarks.update(
            [n for n in lone if found[n].confidence > 0.5 and found[n].head < near][-LONE_NAMES:]
        )
        places = [p for p, number in enumerate(numbers) if number in landmarks or found[number].head >= near]
        carried, numbers = in_view.take(torch.tensor(places, dtype=torch.long)), [numbers[p] for p in places]

    entities = [
        [replace(found[number], confidence=chains.confidence[number]) for number in members]
        for members in chains.members.values()
    ]
    if scheme.singletons:
        entities += [
            [one] for n, one in enumerate(found) if n not in chains.confidence and one.confidence > 0.5
        ]
    phrases = [one for n, one in enumerate(found) if n in chains.confidence or one.confidence > 0.5]
    return Analysis(_distinct(entities, scheme.singletons), phrases, tags)


def _predictions(found: Candidates) -> list[Prediction]:
    columns = (
        part.tolist() for part in (found.start, found.end, found.head, found.upos, found.mention.sigmoid())
    )
    return [
        Prediction(start, end, head, UPOS[upos], p)
        for start, end, head, upos, p in zip(*columns, strict=True)
    ]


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
