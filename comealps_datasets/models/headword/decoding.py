"""From word vectors to candidates and their antecedents' probabilities, one sub-document after another."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from comealps_datasets.models.headword.chains import Chains
from comealps_datasets.models.headword.network import Network
from comealps_datasets.models.headword.predictions import AntecedentProbabilities, NetworkOutput, Prediction
from comealps_datasets.models.headword.scorer import Candidates
from comealps_datasets.models.windows import WordFeatures
from comealps_datasets.records.parse import UPOS

OVERLAP_WORDS = 400  # every candidate this near to a sub-document's end is carried over to the next
CARRIED_MENTIONS = 300  # and so are this many earlier mentions: the first and the last of the latest chains,
CARRIED_NAMES = 60  # and this many names that are in no chain yet
_NEGLIGIBLE = 1e-6


def decode(
    network: Network,
    subdocuments: Iterable[tuple[Tensor, WordFeatures]],
    scheme: int,
    sentences: Sequence[Sequence[str]],
    link_bias: float = 0.0,
) -> NetworkOutput:
    output = NetworkOutput(sentences, [], [], [])
    found, draft = output.candidates, Chains()  # the draft only says which candidates to carry over
    carried: Candidates | None = None
    numbers: list[int] = []
    for vectors, words in subdocuments:
        hidden = network.in_scheme(vectors, scheme)
        output.tags.extend(UPOS[tag] for tag in network.tagger(hidden).argmax(1).tolist())
        _, new = network.propose(hidden, words)
        active = new if carried is None else new.after(carried)
        first = len(numbers)
        numbers += range(len(found), len(found) + len(new.head))
        found += _predictions(new)

        antecedents = network.scorer(active, first, network.architecture.antecedents)
        rows = functional.pad(antecedents.fine + link_bias, (1, 0)).softmax(1).tolist()
        for number, best, (unlinked, *row) in zip(
            numbers[first:], antecedents.best.tolist(), rows, strict=True
        ):
            likely = {numbers[place]: p for place, p in zip(best, row, strict=True) if p > _NEGLIGIBLE}
            output.distributions.append(AntecedentProbabilities(likely, unlinked))
            draft.choose(number, output.distributions[-1])

        near = words.offset + len(words) - OVERLAP_WORDS
        kept = _carried_over(draft, numbers, found, near)
        places = [p for p, number in enumerate(numbers) if number in kept or found[number].head >= near]
        carried, numbers = active.take(torch.tensor(places, dtype=torch.long)), [numbers[p] for p in places]
    return output


def _carried_over(chains: Chains, numbers: Sequence[int], found: Sequence[Prediction], near: int) -> set[int]:
    """Among `numbers`, the ends of the chains that were mentioned last, and the last names without one."""
    lasts: dict[int, int] = {}
    for number in reversed(numbers):
        if number in chains.links:
            lasts.setdefault(chains.chain_of(number), number)
    singletons = [n for n in numbers if n not in chains.links and n not in lasts and found[n].upos == "PROPN"]
    names = [n for n in singletons if found[n].confidence > 0.5 and found[n].head < near]
    return {number for ends in list(lasts.items())[: CARRIED_MENTIONS // 2] for number in ends}.union(
        names[-CARRIED_NAMES:]
    )


def _predictions(found: Candidates) -> list[Prediction]:
    columns = (
        part.tolist() for part in (found.start, found.end, found.head, found.upos, found.mention.sigmoid())
    )
    return [
        Prediction(start, end, head, UPOS[upos], p)
        for start, end, head, upos, p in zip(*columns, strict=True)
    ]
