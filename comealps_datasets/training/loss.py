"""The paper's objective, and the auxiliary losses for spans and syntax."""

import torch
from torch import Tensor
from torch.nn import functional

from comealps_datasets.models.config import REACH
from comealps_datasets.models.headword.gold import GoldMentions, Syntax
from comealps_datasets.models.headword.network import Network
from comealps_datasets.models.headword.proposers import pointer_loss
from comealps_datasets.models.pointer import IMPOSSIBLE, neighbourhood
from comealps_datasets.models.windows import WordFeatures

_ROUGH, _MENTION, _BOUNDARY = 0.5, 0.5, 0.25  # weights beside the fine scorer's 1


def marginal_log_loss(scores: Tensor, correct: Tensor) -> Tensor:
    """Equation 1: minus the log of the probability of all correct antecedents together, for each row.

    Where none is correct, the right choice is to have none, which scores 0.
    """
    scores = functional.pad(scores, (1, 0))
    correct = torch.cat([~correct.any(1, keepdim=True), correct], 1)
    return scores.logsumexp(1) - scores.masked_fill(~correct, IMPOSSIBLE).logsumexp(1)


def coreference_loss(
    network: Network, vectors: Tensor, words: WordFeatures, gold: GoldMentions, singletons: bool
) -> Tensor:
    """Summed over the words. `singletons` says whether the corpus marks them."""
    sentence = words.sentence.to(vectors.device)
    items = network.proposer.items(gold, sentence)
    chained = (items >= 0) & (gold.entity >= 0)
    proposal, candidates = network.propose(vectors, words, items[chained])

    entity = items.new_full((len(proposal.logits),), -1).index_put((items[chained],), gold.entity[chained])
    detection = _binary_loss(proposal.logits[:, 0], items[chained])
    if singletons:
        # Equation 2. A corpus that leaves singletons unmarked would make them negative examples.
        detection = detection + _binary_loss(proposal.logits[:, 1], items[items >= 0])

    antecedents = network.scorer(candidates, 0, network.architecture.antecedents)
    kept = entity[proposal.kept]
    correct = ((kept[:, None] == kept) & (kept >= 0)).tril(-1)
    among_best = correct.gather(1, antecedents.best)
    # The fine scorer has no loss where the rough one pruned every correct antecedent.
    reachable = among_best.any(1) == correct.any(1)
    return (
        marginal_log_loss(antecedents.fine, among_best)[reachable].sum()
        + _ROUGH * marginal_log_loss(antecedents.rough, correct).sum()
        + _MENTION * detection
        + _BOUNDARY * network.proposer.boundary_loss(vectors, sentence, gold)
    )


def pair_loss(network: Network, vectors: Tensor, words: WordFeatures, gold: GoldMentions) -> Tensor:
    """For a text in which only a few mentions are marked: does each two of them end up in one chain?"""
    items = network.proposer.items(gold, words.sentence.to(vectors.device))
    items, entity = items[items >= 0], gold.entity[items >= 0]
    proposal, candidates = network.propose(vectors, words, items)
    antecedents = network.scorer(candidates, 0, network.architecture.antecedents)
    choices = functional.pad(antecedents.fine.float(), (1, 0)).softmax(1)[:, 1:]
    links = choices.new_zeros(len(choices), len(choices)).scatter(1, antecedents.best, choices)
    places = torch.searchsorted(proposal.kept, items)
    together = same_chain(links)[places[:, None], places]
    right = torch.where(entity[:, None] == entity, together, 1 - together)
    return -(right.clamp_min(0) + 1e-5).log().tril(-1).sum()


def same_chain(links: Tensor) -> Tensor:
    """[mentions, mentions]: the probability of sharing a chain, from that of each link back."""
    with torch.autocast(links.device.type, enabled=False):
        identity = torch.eye(len(links), device=links.device)
        reaches = torch.linalg.solve_triangular(identity - links, identity, upper=False)
        # Two paths may meet in any mention. Its weight there is what makes the diagonal 1.
        weights = torch.linalg.solve_triangular(reaches**2, links.new_ones(len(links), 1), upper=False)
        together: Tensor = reaches * weights.T @ reaches.T
    return together


def _binary_loss(logits: Tensor, true: Tensor) -> Tensor:
    targets = torch.zeros_like(logits).index_fill_(0, true, 1.0)
    return functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")


def syntax_loss(network: Network, vectors: Tensor, words: WordFeatures, syntax: Syntax) -> Tensor:
    """Parts of speech and dependency parents, summed over the words that have them."""
    upos, parent = (part[words.offset : words.offset + len(words)].to(vectors.device) for part in syntax)
    anchors = (parent.abs() <= REACH).nonzero()[:, 0]
    around, outside = neighbourhood(anchors, words.sentence.to(vectors.device))
    parents = network.parser(vectors, anchors, around).masked_fill(outside, IMPOSSIBLE)
    tags = functional.cross_entropy(network.tagger(vectors).float(), upos, reduction="sum")
    return tags / 2 + pointer_loss(parents, parent[anchors] + REACH)
