"""What most formats write into one file: one language of each document, with its mentions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from comealps_datasets.records.document import Document, Mention, Side, Zero
from comealps_datasets.steps.mentions import text_order


class AnnotatedSide(NamedTuple):
    document: Document
    side: Side
    mentions: Sequence[Mention]
    zeros: Sequence[Zero] = ()
    is_whole: bool = False  # the target with all that only it has

    def clusters(self) -> dict[str, list[Mention]]:
        clusters = defaultdict(list)
        for mention in self.mentions:
            clusters[mention.cluster_id].append(mention)
        return dict(clusters)


def sides_of(documents: Iterable[Document], side: str) -> Iterator[AnnotatedSide]:
    return (AnnotatedSide(d, getattr(d, side), getattr(d, f"{side}_mentions")) for d in documents)


def whole_targets(documents: Iterable[Document]) -> Iterator[AnnotatedSide]:
    for document in documents:
        mentions = sorted(
            document.target_mentions + document.target_only_mentions, key=lambda m: text_order(m.span)
        )
        yield AnnotatedSide(document, document.target, mentions, document.target_zeros, is_whole=True)
