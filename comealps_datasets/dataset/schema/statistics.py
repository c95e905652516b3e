"""What a split holds, counted while it is written."""

from collections import Counter

from pydantic import BaseModel

from comealps_datasets.records.document import Document

_FLAGGED_NAMED = 10


class Statistics(BaseModel):
    documents: int = 0
    segments: int = 0
    source_words: int = 0
    source_chains: int = 0
    source_mentions: int = 0
    target_chains: int = 0
    target_mentions: int = 0
    target_only_mentions: int = 0
    unlinked_pronouns: int = 0
    amended_mentions: int = 0
    amendments: int = 0  # all that `amend` has changed, deletions too
    projection: Counter[str] = Counter()  # source mentions by status; empty if projection did not run
    adjustments: Counter[str] = Counter()
    flags: Counter[str] = Counter()  # segments by flag
    first_flagged: dict[str, list[tuple[str, int]]] = {}  # by flag, the first few as (doc_id, segment)

    def add(self, document: Document) -> None:
        self.documents += 1
        self.segments += len(document.source.segments)
        self.source_words += len(document.source.words)
        self.source_chains += len({mention.cluster_id for mention in document.source_mentions})
        self.source_mentions += len(document.source_mentions)
        self.target_chains += len({mention.cluster_id for mention in document.target_mentions})
        self.target_mentions += len(document.target_mentions)
        self.target_only_mentions += len(document.target_only_mentions)
        self.unlinked_pronouns += len(document.unlinked_pronouns)
        mentions = document.source_mentions + document.target_mentions + document.target_only_mentions
        self.amended_mentions += sum(mention.amended for mention in mentions)
        self.projection.update(m.projection for m in document.source_mentions if m.projection)
        self.adjustments.update(document.adjustments)
        for segment, flags in sorted(document.segment_flags.items()):
            for flag in flags:
                self.flags[flag] += 1
                if self.flags[flag] <= _FLAGGED_NAMED:
                    self.first_flagged.setdefault(flag, []).append((document.doc_id, segment))
