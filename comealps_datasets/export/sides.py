"""What most formats write into one file: one language of each document, with its mentions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from comealps_datasets.records.document import Document, Mention, Side


class AnnotatedSide(NamedTuple):
    document: Document
    side: Side
    mentions: Sequence[Mention]

    def clusters(self) -> dict[str, list[Mention]]:
        clusters = defaultdict(list)
        for mention in self.mentions:
            clusters[mention.cluster_id].append(mention)
        return dict(clusters)


def sides_of(documents: Iterable[Document], side: str) -> Iterator[AnnotatedSide]:
    return (AnnotatedSide(d, getattr(d, side), getattr(d, f"{side}_mentions")) for d in documents)
