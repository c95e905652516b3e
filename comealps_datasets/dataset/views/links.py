"""Keeping the links that are reliable enough.

A link joins a source mention to the one that its `reliability` rates: its nominal antecedent or,
without one, its antecedent.
"""

from collections import Counter
from collections.abc import Iterable

from comealps_datasets.dataset.schema.features import Row, antecedent_ids, poor_ids
from comealps_datasets.records.errors import InputError


def check_min_reliability(minimum: float, ratings: Iterable[float | None], place: str) -> None:
    """`ratings` are those of the source mentions of `place`. They are read only up to the first number."""
    if not 0 <= minimum <= 1:
        raise InputError(f"the minimum reliability is a probability from 0 to 1, and cannot be {minimum}")
    if minimum > 0 and all(rating is None for rating in ratings):
        raise InputError(
            f"{place} has no link with a reliability; build it again with a resolver that is rated, "
            "or leave the minimum reliability at 0"
        )


def is_kept(rating: float | None, minimum: float) -> bool:
    return (rating or 0) >= minimum


def with_reliable_links(row: Row, minimum: float) -> Row:
    """A valid row whose chains are cut at every link that is not kept. A mention that is left alone goes.

    The part with a chain's first mention keeps the chain's id. Another takes that of its own first mention.
    """
    if not minimum:
        return row
    chains: dict[str, str] = {}  # by mention
    sources = []
    for mention in row["source_mentions"]:
        own, antecedent = mention["mention_id"], mention["nominal_antecedent_id"] or mention["antecedent_id"]
        if antecedent and is_kept(mention["reliability"], minimum):
            chains[own] = chains[antecedent]
            sources.append(mention)
        else:
            chains[own] = own if antecedent else mention["cluster_id"]
            sources.append(mention | {"reliability": None})
    sizes = Counter(chains.values())

    def kept(items: Iterable[Row]) -> list[Row]:
        return [m | {"cluster_id": chain} for m in items if sizes[chain := chains[m["mention_id"]]] > 1]

    sources = kept(sources)
    return row | {
        "source_mentions": [
            m | ids
            for m, ids in zip(sources, antecedent_ids(sources, poor_ids(row["source_mentions"])), strict=True)
        ],
        "target_mentions": kept(row["target_mentions"]),
        "target_zeros": kept(row["target_zeros"]),
        "target_only_mentions": [m for m in row["target_only_mentions"] if sizes[m["cluster_id"]] > 1],
    }
