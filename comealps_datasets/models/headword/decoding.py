"""From word vectors to candidates and their antecedents' probabilities, one sub-document after another."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice

import torch
from torch import Tensor
from torch.nn import functional

from comealps_datasets.models.headword.chains import Chains
from comealps_datasets.models.headword.network import Network
from comealps_datasets.models.headword.predictions import AntecedentProbabilities, NetworkOutput, Prediction
from comealps_datasets.models.headword.scorer import Antecedents, Candidates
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
    active: Candidates | None = None
    numbers: list[int] = []  # of the active candidates
    first = 0  # the place of the first that is new
    for vectors, words in subdocuments:
        hidden = network.in_scheme(vectors, scheme)
        output.tags.extend(UPOS[tag] for tag in network.tagger(hidden).argmax(1).tolist())
        _, new = network.propose(hidden, words)
        if active is None:
            active = new
        else:
            for number in numbers[first:]:
                draft.choose(number, output.distributions[number])
            near = words.offset - OVERLAP_WORDS
            kept = _carried_over(draft, numbers, found, near)
            places = [p for p, number in enumerate(numbers) if number in kept or found[number].head >= near]
            active = new.after(active.take(torch.tensor(places, dtype=torch.long)))
            numbers, first = [numbers[p] for p in places], len(places)
        numbers += range(len(found), len(found) + len(new.head))
        found += _predictions(new)
        antecedents = network.scorer(active, first, network.architecture.antecedents)
        output.distributions.extend(_distributions(antecedents, numbers, link_bias))
    return output


def decode_together(
    network: Network,
    texts: Sequence[tuple[Tensor, WordFeatures, Sequence[Sequence[str]]]],
    scheme: int,
    link_bias: float,
) -> Iterator[NetworkOutput]:
    """What `decode` gives for each of some short texts, in one pass, which saves most of the time."""
    vectors, words, sentences = zip(*texts, strict=True)
    sizes = list(map(len, words))
    offsets = torch.tensor([0, *accumulate(sizes[:-1])])
    joined = WordFeatures(
        0,
        torch.cat([own.sentence + offset for own, offset in zip(words, offsets, strict=True)]),
        torch.cat([own.form for own in words]),
        torch.cat([own.stem for own in words]),
    )
    hidden = network.in_scheme(torch.cat(vectors), scheme)
    tags = (UPOS[tag] for tag in network.tagger(hidden).argmax(1).tolist())
    _, found = network.propose(hidden, joined, sizes=sizes)
    offsets = offsets.to(hidden.device)
    text = torch.bucketize(found.head, offsets, right=True) - 1  # of each candidate
    counts, before = text.bincount(minlength=len(texts)).tolist(), offsets[text]
    antecedents = network.scorer(found, 0, min(network.architecture.antecedents, max(counts)), text)
    distributions = _distributions(
        antecedents, [number for count in counts for number in range(count)], link_bias
    )
    found = found._replace(start=found.start - before, end=found.end - before, head=found.head - before)
    predictions = iter(_predictions(found))
    for own, size, count in zip(sentences, sizes, counts, strict=True):
        yield NetworkOutput(
            own,
            tags=list(islice(tags, size)),
            candidates=list(islice(predictions, count)),
            distributions=list(islice(distributions, count)),
        )


def _distributions(
    antecedents: Antecedents, numbers: Sequence[int], link_bias: float
) -> Iterator[AntecedentProbabilities]:
    rows = functional.pad(antecedents.fine + link_bias, (1, 0)).softmax(1).tolist()
    for best, (unlinked, *row) in zip(antecedents.best.tolist(), rows, strict=True):
        likely = {numbers[place]: p for place, p in zip(best, row, strict=True) if p > _NEGLIGIBLE}
        yield AntecedentProbabilities(likely, unlinked)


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
