"""What most formats write into one file: one language of each document, with its mentions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from comealps_datasets.export.base import Base
from comealps_datasets.records.document import Document, Mention, Side, Zero
from comealps_datasets.steps.mentions import text_order


class AnnotatedSide(NamedTuple):
    document: Document
    name: str  # `source` or `target`
    revision: int  # how many edits its split has had
    mentions: Sequence[Mention]
    zeros: Sequence[Zero] = ()
    is_whole: bool = False  # the target with all that only it has

    @property
    def side(self) -> Side:
        return getattr(self.document, self.name)

    @property
    def base(self) -> str:
        return Base.of(self.document, self.name, self.revision, is_whole=self.is_whole).encoded()

    def clusters(self) -> dict[str, list[Mention]]:
        clusters = defaultdict(list)
        for mention in self.mentions:
            clusters[mention.cluster_id].append(mention)
        return dict(clusters)


def sides_of(
    documents: Iterable[Document], side: str, revision: int, is_whole: bool
) -> Iterator[AnnotatedSide]:
    for document in documents:
        mentions, zeros = getattr(document, f"{side}_mentions"), document.target_zeros if is_whole else ()
        if is_whole:
            mentions = sorted(mentions + document.target_only_mentions, key=lambda m: text_order(m.span))
        yield AnnotatedSide(document, side, revision, mentions, zeros, is_whole)
