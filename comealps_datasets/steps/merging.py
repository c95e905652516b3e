"""Merges several tools' chains over one text: resolvers' on the source, or projections on the target."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import combinations
from math import prod
from typing import NamedTuple, TypeVar

from comealps_datasets.records.document import Candidate, Chain
from comealps_datasets.records.errors import InputError, unknown

Match = Callable[[Candidate, Candidate], bool]
T = TypeVar("T")

# The confidence of a tool that gives none.
UNSCORED_CONFIDENCE = 0.5


class Vote(NamedTuple):
    """One tool's claim that a mention belongs to one of its chains."""

    tool: int
    chain: int
    mention: Candidate


def merge(results: Sequence[Sequence[Chain]], *, strategy: str, alpha: float) -> list[Chain]:
    """One set of chains from each tool's own, the most trusted tool first; docs/tools.md has the rules.

    Every mention keeps the span, head and type that some tool gave it, and is in one chain. A chain
    may be left with a single mention, which is of use on the target side.
    """
    if strategy not in STRATEGIES:
        raise unknown("merging strategy", strategy, STRATEGIES)
    if not 0 <= alpha <= 1:
        raise InputError(f"alpha is a fraction between 0 and 1, not {alpha:g}")
    tools = [_tidy(chains) for chains in results]
    return _tidy(STRATEGIES[strategy](tools, alpha)) if tools else []


def _overlap(a: Candidate, b: Candidate) -> float:
    """The share of their characters that two mentions have in common; not above 0 if they are apart."""
    return (min(a.end, b.end) - max(a.start, b.start)) / (max(a.end, b.end) - min(a.start, b.start))


def _overlapping(a: Candidate, b: Candidate) -> bool:
    return _overlap(a, b) > 0


def _alike(a: Candidate, b: Candidate) -> bool:
    """Whether two tools mean the same mention, if with other boundaries."""
    if (a.start, a.end) == (b.start, b.end) or (a.head is not None and a.head == b.head):
        return True
    if a.type and b.type and (a.type == "pronoun") != (b.type == "pronoun"):
        return False  # "their" is more than half of "their job"
    return _overlap(a, b) >= 0.5


def _validate(results: Sequence[Sequence[Chain]], alpha: float, *, match: Match) -> Sequence[Chain]:
    """Section 3.2 of the COME-ALPs paper. Each further tool validates the result so far."""
    return reduce(partial(_validate_pair, alpha=alpha, match=match), results)


def _validate_pair(
    first: Sequence[Chain], second: Sequence[Chain], *, alpha: float, match: Match
) -> list[Chain]:
    votes = _votes([first, second])
    matched: dict[tuple[int, int], set[Vote]] = defaultdict(set)
    for one, other in _matches(votes, match):
        if one.tool != other.tool:
            matched[one.chain, other.chain] |= {one, other}
    share = {(a, b): len(both) / (len(first[a]) + len(second[b])) for (a, b), both in matched.items()}

    partner: dict[int, int] = {}  # of each of the first tool's chains that is kept, the closest pair first
    for a, b in sorted(share, key=lambda pair: (-share[pair], pair)):
        if share[a, b] >= alpha:
            partner.setdefault(a, b)

    # The paper leaves two conflicts open. A mention of a kept chain stays in it; and of several chains
    # with one partner, the closest gets those of the partner's mentions that none of them matches.
    home = {vote: vote.chain for vote in votes if vote.tool == 0 and vote.chain in partner}
    owner = {place: chain for vote, chain in home.items() for place in _places(vote.mention)}
    closest: dict[int, int] = {}
    matching: dict[Vote, int] = {}
    for a, b in reversed(partner.items()):
        closest[b] = a
        matching |= dict.fromkeys(matched[a, b], a)
    for vote in votes:
        if vote.tool == 1 and vote.chain in closest:
            owners = (owner[place] for place in _places(vote.mention) if place in owner)
            chain = next(owners, matching.get(vote, closest[vote.chain]))
            if partner[chain] == vote.chain:
                home[vote] = chain
    return [_keep_longest(chain, match) for chain in _group((chain, vote) for vote, chain in home.items())]


def _places(mention: Candidate) -> list[Hashable]:
    """What identifies a mention, whichever tool found it."""
    return [("span", mention.start, mention.end), *([("head", mention.head)] if mention.head else [])]


def _keep_longest(votes: Sequence[Vote], match: Match) -> Chain:
    """The chain in which each mention has absorbed the shorter ones that it matches."""
    neighbours = defaultdict(list)
    for a, b in _matches(votes, match):
        neighbours[a].append(b)
        neighbours[b].append(a)
    kept: dict[Vote, list[Vote]] = {}
    for vote in sorted(votes, key=lambda vote: (vote.mention.start - vote.mention.end, vote.tool)):
        longer = next((other for other in neighbours[vote] if other in kept), vote)
        kept.setdefault(longer, []).append(vote)
    return tuple(map(_fuse, kept.values()))


def _agreement(results: Sequence[Sequence[Chain]], alpha: float) -> Sequence[Chain]:
    """Two mentions are linked if more than half of the tools have them in one chain."""
    from scipy.cluster.hierarchy import DisjointSet

    groups = _mention_groups(results)
    majorities = _group(
        (tuple((vote.tool, vote.chain) for vote in majority), (index, majority))
        for index, group in enumerate(groups)
        for majority in combinations(group, len(results) // 2 + 1)
    )
    linked = DisjointSet(range(len(groups)))
    supporters: dict[int, set[Vote]] = defaultdict(set)
    for members in majorities:
        for index, majority in members:
            linked.merge(members[0][0], index)
            if len(members) > 1:
                supporters[index].update(majority)
    found = {index: groups[index] for members in majorities for index, _ in members}
    return _chains(
        (linked[index], _fuse(sorted(supporters.get(index, group)))) for index, group in found.items()
    )


def _union(results: Sequence[Sequence[Chain]], alpha: float) -> Sequence[Chain]:
    """Nothing is lost: a later tool's new mentions join the corresponding chain, or make their own."""
    return reduce(partial(_union_pair, alpha=alpha), results)


def _union_pair(first: Sequence[Chain], second: Sequence[Chain], *, alpha: float) -> list[Chain]:
    groups = _mention_groups([first, second])
    shared = Counter((group[0].chain, group[1].chain) for group in groups if len(group) == 2)
    share = {(a, b): 2 * count / (len(first[a]) + len(second[b])) for (a, b), count in shared.items()}
    partner = {b: a for a, b in sorted(share, key=share.__getitem__) if share[a, b] >= alpha}

    def home(vote: Vote) -> int:
        return partner.get(vote.chain, len(first) + vote.chain) if vote.tool else vote.chain

    return _chains(
        (home(group[0]), _fuse([vote for vote in group if home(vote) == home(group[0])])) for group in groups
    )


STRATEGIES: dict[str, Callable[[Sequence[Sequence[Chain]], float], Sequence[Chain]]] = {
    "paper": partial(_validate, match=_overlapping),
    "overlap": partial(_validate, match=_alike),
    "agreement": _agreement,
    "union": _union,
}


def _votes(results: Sequence[Sequence[Chain]]) -> list[Vote]:
    return [
        Vote(tool, index, mention)
        for tool, chains in enumerate(results)
        for index, chain in enumerate(chains)
        for mention in chain
    ]


def _matches(votes: Iterable[Vote], match: Match) -> Iterator[tuple[Vote, Vote]]:
    """Each pair of votes whose mentions overlap and match, the earlier tool's first: one sweep."""
    active: list[Vote] = []
    for vote in sorted(votes, key=lambda vote: vote.mention.start):
        active = [other for other in active if other.mention.end > vote.mention.start]
        for other in active:
            if match(other.mention, vote.mention):
                yield (other, vote) if other.tool <= vote.tool else (vote, other)
        active.append(vote)


def _mention_groups(results: Sequence[Sequence[Chain]]) -> list[list[Vote]]:
    """The votes on each mention: at most one from each tool, in the tools' order."""
    votes = _votes(results)
    group_of = {vote: [vote] for vote in votes}
    for a, b in sorted(_matches(votes, _alike), key=lambda pair: -_overlap(pair[0].mention, pair[1].mention)):
        group = group_of[a] + group_of[b]
        if len({vote.tool for vote in group}) == len(group):
            group_of |= dict.fromkeys(group, sorted(group))
    return [group for vote, group in group_of.items() if group[0] is vote]


def _fuse(votes: Sequence[Vote]) -> Candidate:
    """The first vote's mention, credited to every tool. Its confidence is their noisy-OR, `1 - ∏(1 - p)`."""
    by_tool: dict[int, Candidate] = {}
    for vote in votes:
        by_tool.setdefault(vote.tool, vote.mention)
    if len(by_tool) == 1:
        return votes[0].mention
    mentions = [by_tool[tool] for tool in sorted(by_tool)]
    scores = [mention.confidence for mention in mentions]
    all_wrong = prod(1 - (UNSCORED_CONFIDENCE if score is None else score) for score in scores)
    return replace(
        votes[0].mention,
        confidence=None if all(score is None for score in scores) else 1 - all_wrong,
        resolvers=tuple(dict.fromkeys(name for mention in mentions for name in mention.resolvers)),
    )


def _group(items: Iterable[tuple[Hashable, T]]) -> list[list[T]]:
    groups = defaultdict(list)
    for key, item in items:
        groups[key].append(item)
    return list(groups.values())


def _chains(mentions: Iterable[tuple[int, Candidate]]) -> list[Chain]:
    return list(map(tuple, _group(mentions)))


def _tidy(chains: Sequence[Chain]) -> list[Chain]:
    """The chains in text order, with each span only in the first chain that has it."""
    first: dict[tuple[int, int], tuple[int, Candidate]] = {}
    for index, chain in enumerate(chains):
        for mention in chain:
            first.setdefault((mention.start, -mention.end), (index, mention))
    return _chains(first[span] for span in sorted(first))
