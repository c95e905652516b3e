"""What most formats write into one file: one language of each document, with its mentions."""

from collections import defaultdict
from collections.abc import Sequence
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


def source_of(document: Document) -> AnnotatedSide:
    return AnnotatedSide(document, document.source, document.source_mentions)


def target_of(document: Document) -> AnnotatedSide:
    return AnnotatedSide(document, document.target, document.target_mentions)
