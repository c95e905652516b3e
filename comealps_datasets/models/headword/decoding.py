"""From word vectors to candidates and their antecedents' probabilities, one sub-document after another."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from comealps_datasets.models.headword.analysis import Choice, Evidence, Prediction
from comealps_datasets.models.headword.chains import Chains
from comealps_datasets.models.headword.network import Network
from comealps_datasets.models.headword.scorer import Candidates
from comealps_datasets.models.windows import Words
from comealps_datasets.records.parse import UPOS

OVERLAP_WORDS = 400  # every candidate this near to a sub-document's end stays in view for the next
REMEMBERED = 300  # and so do this many earlier mentions: the first and the last of the latest chains,
LONE_NAMES = 60  # and this many names that are in no chain yet
_NEGLIGIBLE = 1e-6


def decode(
    network: Network,
    subdocuments: Iterable[tuple[Tensor, Words]],
    scheme: int,
    sentences: Sequence[Sequence[str]],
    link_bias: float = 0.0,
) -> Evidence:
    evidence = Evidence(sentences, [], [], [])
    found, draft = evidence.candidates, Chains()  # the draft only says which candidates to keep in view
    carried: Candidates | None = None
    numbers: list[int] = []
    for vectors, words in subdocuments:
        read = network.read(vectors, scheme)
        evidence.tags.extend(UPOS[tag] for tag in network.tagger(read).argmax(1).tolist())
        _, fresh = network.propose(read, words)
        in_view = fresh if carried is None else fresh.after(carried)
        first = len(numbers)
        numbers += range(len(found), len(found) + len(fresh.head))
        found += _predictions(fresh)

        antecedents = network.scorer(in_view, first, network.architecture.antecedents)
        rows = functional.pad(antecedents.fine + link_bias, (1, 0)).softmax(1).tolist()
        for number, best, (unlinked, *row) in zip(
            numbers[first:], antecedents.best.tolist(), rows, strict=True
        ):
            likely = {numbers[place]: p for place, p in zip(best, row, strict=True) if p > _NEGLIGIBLE}
            evidence.choices.append(Choice(likely, unlinked))
            draft.choose(number, evidence.choices[-1])

        near = words.offset + len(words) - OVERLAP_WORDS
        landmarks = _landmarks(draft, numbers, found, near)
        places = [p for p, number in enumerate(numbers) if number in landmarks or found[number].head >= near]
        carried, numbers = in_view.take(torch.tensor(places, dtype=torch.long)), [numbers[p] for p in places]
    return evidence


def _landmarks(chains: Chains, numbers: Sequence[int], found: Sequence[Prediction], near: int) -> set[int]:
    """Among `numbers`, the ends of the chains that were mentioned last, and the last names without one."""
    lasts: dict[int, int] = {}
    for number in reversed(numbers):
        if number in chains.links:
            lasts.setdefault(chains.chain_of(number), number)
    lone = [n for n in numbers if n not in chains.links and n not in lasts and found[n].upos == "PROPN"]
    names = [n for n in lone if found[n].confidence > 0.5 and found[n].head < near]
    return {number for ends in list(lasts.items())[: REMEMBERED // 2] for number in ends}.union(
        names[-LONE_NAMES:]
    )


def _predictions(found: Candidates) -> list[Prediction]:
    columns = (
        part.tolist() for part in (found.start, found.end, found.head, found.upos, found.mention.sigmoid())
    )
    return [
        Prediction(start, end, head, UPOS[upos], p)
        for start, end, head, upos, p in zip(*columns, strict=True)
    ]
